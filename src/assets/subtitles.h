#pragma once

#include "assets/loader.h"
#include "media/video.h"

/* Those of a video, or of a part of a long one. Zero is none. */
struct subtitles {
	int count;
	int64_t from_ns, until_ns;
	const struct cue *cues;
	struct blob blob;
};

/* It blocks. A missing file gives none, as does a bad one, with a warning. `loader` is optional. */
bool subtitles_load(struct subtitles *subtitles, struct asset_deps *deps, struct loader *loader,
                    const char *video_path, const struct subtitle_parameters *wanted,
                    struct error *error);
void subtitles_finish(struct subtitles *subtitles);

static inline bool subtitles_cover(const struct subtitles *subtitles, int64_t time_ns)
{
	return subtitles->from_ns <= time_ns && time_ns < subtitles->until_ns;
}

#define SUBTITLE_MAX_BYTES 2048

/* What shows during a stretch of time. Cues that overlap each get their own lines. */
struct subtitle {
	int64_t from_ns, until_ns;
	char text[SUBTITLE_MAX_BYTES];
};

void subtitles_find(const struct subtitles *subtitles, int64_t time_ns, struct subtitle *found);
