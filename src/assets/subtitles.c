#include "assets/subtitles.h"

#include <stdio.h>
#include <string.h>

#include "assets/deps_private.h"
#include "assets/video.h"

static bool is_valid(const struct subtitles *subtitles)
{
	const char *bytes = subtitles->blob.bytes;
	size_t size = subtitles->blob.size;
	bool valid = (size_t)subtitles->count <= size / sizeof(struct cue) &&
	             (size == 0 || bytes[size - 1] == '\0');
	for (int i = 0; valid && i < subtitles->count; i++)
		valid = subtitles->cues[i].text_offset < size;
	return valid;
}

bool subtitles_load(struct subtitles *subtitles, struct asset_deps *deps, struct loader *loader,
                    const char *video_path, const struct subtitle_parameters *wanted,
                    struct error *error)
{
	struct subtitle_info info;
	struct load load = video_describe_load(VIDEO_SUBTITLES);
	load.path = video_path;
	load.spare = SPARE_READ;
	load.parameters = wanted;
	load.parameters_size = sizeof(*wanted);
	load.info = &info;
	load.info_size = sizeof(info);
	if (!(loader ? asset_load_with(deps, loader, &load, error) : asset_load(deps, &load, error)))
		return false;
	*subtitles =
		(struct subtitles){info.count, info.from_ns, info.until_ns, load.blob.bytes, load.blob};
	if (is_valid(subtitles) && info.from_ns >= 0 && subtitles_cover(subtitles, wanted->time_ns))
		return true;
	subtitles_finish(subtitles);
	return error_set(error, "%s: the loader's subtitles are malformed", video_path);
}

void subtitles_finish(struct subtitles *subtitles)
{
	blob_finish(&subtitles->blob);
	*subtitles = (struct subtitles){0};
}

static void narrow(struct subtitle *found, int64_t time_ns, int64_t change_ns)
{
	if (change_ns <= time_ns)
		found->from_ns = max_int64(found->from_ns, change_ns);
	else
		found->until_ns = min_int64(found->until_ns, change_ns);
}

void subtitles_find(const struct subtitles *subtitles, int64_t time_ns, struct subtitle *found)
{
	*found = (struct subtitle){subtitles->from_ns, subtitles->until_ns};
	for (int i = 0; i < subtitles->count; i++) {
		const struct cue *cue = &subtitles->cues[i];
		narrow(found, time_ns, cue->from_ns);
		narrow(found, time_ns, cue->until_ns);
		if (time_ns < cue->from_ns || time_ns >= cue->until_ns)
			continue;
		size_t length = strlen(found->text);
		snprintf(found->text + length, sizeof(found->text) - length, "%s%s", length ? "\n" : "",
		         (const char *)subtitles->blob.bytes + cue->text_offset);
	}
}
