#include "loaders/video/subtitles.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <unistd.h>

#include "loaders/video/demuxer.h"
#include "media/video.h"

/* Even its times take more of the file than this. */
#define SMALLEST_CUE_BYTES 16

struct cue_list {
	struct cue cues[SUBTITLES_MAX_BYTES / SMALLEST_CUE_BYTES];
	int count;
	char texts[2 * SUBTITLES_MAX_BYTES]; /* UTF-16 grows as it becomes UTF-8 */
	size_t text_size;
};

/* The length of a tag such as <i>, </font> or {\an8} at the start of the text, or 0. */
static size_t tag_length(const char *text)
{
	static const char *const names[] = {"b", "font", "i", "s", "u"};
	bool is_tag = text[0] == '{' && text[1] == '\\';
	for (size_t i = 0; text[0] == '<' && i < LENGTH_OF(names); i++) {
		const char *rest;
		is_tag |= av_stristart(text + 1 + (text[1] == '/'), names[i], &rest) &&
		          (*rest == '>' || (*rest == ' ' && strlen(names[i]) > 1));
	}
	size_t length = is_tag ? strcspn(text + 1, text[0] == '<' ? "<>\n" : "{}\n") + 1 : 0;
	return is_tag && (text[length] == '>' || text[length] == '}') ? length + 1 : 0;
}

static bool is_utf8(const uint8_t *bytes, const uint8_t *end)
{
	for (int32_t code; bytes < end;) {
		if (av_utf8_decode(&code, &bytes, end, 0) < 0)
			return false;
	}
	return true;
}

static int64_t to_ns(int64_t milliseconds)
{
	return av_clip64(milliseconds, 0, (int64_t)VIDEO_MAX_LENGTH_S * 1000) * NS_PER_MS;
}

/* A packet's data is followed by zeros. */
static bool add_cue(struct cue_list *list, const AVPacket *packet, struct error *error)
{
	if (!is_utf8(packet->data, packet->data + packet->size))
		return error_set(error, "is not UTF-8 text; save it in that encoding");
	if (list->count == LENGTH_OF(list->cues) ||
	    (size_t)packet->size >= sizeof(list->texts) - list->text_size)
		return error_set(error, "holds too many subtitles");
	list->cues[list->count++] =
		(struct cue){to_ns(packet->pts), to_ns(av_sat_add64(packet->pts, packet->duration)),
	                 (uint32_t)list->text_size};
	for (const char *text = (const char *)packet->data; *text;) {
		size_t skipped = tag_length(text);
		if (skipped == 0)
			list->texts[list->text_size++] = *text++;
		text += skipped;
	}
	list->text_size++;
	return true;
}

static bool read_cues(struct cue_list *list, int fd, struct error *error)
{
	if (lseek(fd, 0, SEEK_END) > SUBTITLES_MAX_BYTES)
		return error_set(error, "is larger than the limit of %d KiB", SUBTITLES_MAX_BYTES >> 10);
	struct demuxer demuxer = {0};
	AVPacket *packet = av_packet_alloc();
	if (!packet)
		return error_no_memory(error);
	bool good = demuxer_open_subtitles(&demuxer, fd, error);
	while (good && demuxer_read(&demuxer, packet))
		good = add_cue(list, packet, error);
	demuxer_close(&demuxer);
	av_packet_free(&packet);
	return good && (list->count > 0 || error_set(error, "holds no subtitles"));
}

static bool send_cues(struct job *job, const struct cue_list *list, struct error *error)
{
	size_t cue_bytes = (size_t)list->count * sizeof(struct cue);
	struct cue *cues = job_output(job, cue_bytes + list->text_size, error);
	if (!cues)
		return false;
	for (int i = 0; i < list->count; i++) {
		cues[i] = list->cues[i];
		cues[i].text_offset += (uint32_t)cue_bytes;
	}
	memcpy(cues + list->count, list->texts, list->text_size);
	*(int32_t *)job->info = list->count;
	return true;
}

bool subtitles_read(struct job *job, struct error *error)
{
	char path[PATH_MAX + sizeof(".srt")];
	const char *dot = strrchr(basename(job->path), '.');
	int stem_length = (int)(dot ? (size_t)(dot - job->path) : strlen(job->path));
	snprintf(path, sizeof(path), "%.*s.srt", stem_length, job->path);

	int fd = job_open(job, path, error);
	if (fd < 0 && access(path, F_OK) != 0)
		return true;
	struct cue_list *list = fd >= 0 ? allocate(1, sizeof(*list), error) : NULL;
	if (!list || !read_cues(list, fd, error) || !send_cues(job, list, error))
		job_warn(job, "plays without subtitles: %s: %s", path, error->message);
	free(list);
	if (fd >= 0)
		close(fd);
	return true;
}
