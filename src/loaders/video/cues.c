#include "loaders/video/cues.h"

#include <libavutil/avstring.h>

#include "base/unicode.h"
#include "loaders/video/codec.h"

/* Even its times take more of a file than this. */
#define SMALLEST_CUE_BYTES 16
/* A decoder's line has this many fields before its text. */
#define ASS_FIELDS 8

struct cue_list {
	AVRational tick_s;
	int64_t origin_ns;
	AVCodecContext *codec; /* NULL for SubRip, whose decoder drops any word in angle brackets */

	struct cue cues[SUBTITLES_MAX_BYTES / SMALLEST_CUE_BYTES];
	int count;
	char texts[SUBTITLES_MAX_UTF8_BYTES];
	size_t text_size;
};

struct cue_list *cue_list_create(const AVStream *stream, int64_t origin_ns, struct error *error)
{
	struct cue_list *list = allocate(1, sizeof(*list), error);
	if (!list)
		return NULL;
	list->tick_s = stream->time_base;
	list->origin_ns = origin_ns;
	if (stream->codecpar->codec_id == AV_CODEC_ID_SUBRIP ||
	    (list->codec = codec_open(stream, 1, error)))
		return list;
	free(list);
	return NULL;
}

void cue_list_destroy(struct cue_list *list)
{
	if (list)
		avcodec_free_context(&list->codec);
	free(list);
}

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

/* Each of these returns the end of what it wrote, which is no longer than the text. */

static char *strip_subrip(char *out, const char *text)
{
	while (*text) {
		size_t skipped = tag_length(text);
		if (skipped == 0)
			*out++ = *text++;
		text += skipped;
	}
	return out;
}

/* Braces hold styles, or are empty to end an escape. What follows {\p1} is a drawing. */
static char *strip_ass(char *out, const char *text)
{
	for (int field = 0; field < ASS_FIELDS && strchr(text, ','); field++)
		text = strchr(text, ',') + 1;
	for (const char *end; *text; text++) {
		if (*text == '{' && (text[1] == '\\' || text[1] == '}') && (end = strchr(text, '}'))) {
			if (av_strnstr(text, "\\p1", (size_t)(end - text)))
				break;
			text = end;
		} else if (*text == '\\' && text[1] && strchr("Nnh{}", text[1])) {
			text++;
			*out++ = (char)(*text == 'N' ? '\n' : av_toupper(*text) != *text ? ' ' : *text);
		} else if (*text != '\r') {
			*out++ = *text;
		}
	}
	return out;
}

static int64_t to_ns(const struct cue_list *list, int64_t ticks)
{
	int64_t time_ns = av_sat_sub64(av_rescale_q(ticks, list->tick_s, NANOSECONDS), list->origin_ns);
	return av_clip64(time_ns, 0, VIDEO_MAX_LENGTH_S * NS_PER_S);
}

static bool add_text(struct cue_list *list, const AVPacket *packet, const char *text,
                     struct error *error)
{
	size_t length = strlen(text);
	if (!is_utf8(text))
		return error_set(error, "is not UTF-8 text");
	if (list->count == LENGTH_OF(list->cues) || length >= sizeof(list->texts) - list->text_size)
		return error_set(error, "holds too many subtitles");
	char *start = list->texts + list->text_size;
	char *end = list->codec ? strip_ass(start, text) : strip_subrip(start, text);
	if (end == start)
		return true;
	list->cues[list->count++] = (struct cue){
		to_ns(list, packet->pts), to_ns(list, av_sat_add64(packet->pts, packet->duration)),
		(uint32_t)list->text_size};
	list->text_size += (size_t)(end - start) + 1;
	return true;
}

/* A packet's data is followed by zeros. One that cannot be decoded is left out. */
bool cue_list_add(struct cue_list *list, AVPacket *packet, struct error *error)
{
	if (!list->codec)
		return packet->size == 0 || add_text(list, packet, (const char *)packet->data, error);
	AVSubtitle subtitle;
	int has_subtitle;
	if (avcodec_decode_subtitle2(list->codec, &subtitle, &has_subtitle, packet) < 0 ||
	    !has_subtitle)
		return true;
	bool added = true;
	for (unsigned i = 0; added && i < subtitle.num_rects; i++)
		added = !subtitle.rects[i]->ass || add_text(list, packet, subtitle.rects[i]->ass, error);
	avsubtitle_free(&subtitle);
	return added;
}

bool cue_list_send(const struct cue_list *list, struct task *task, int32_t *count,
                   struct error *error)
{
	if (list->count == 0)
		return true;
	size_t cue_bytes = (size_t)list->count * sizeof(struct cue);
	struct cue *cues = task_output(task, cue_bytes + list->text_size, error);
	if (!cues)
		return false;
	for (int i = 0; i < list->count; i++) {
		cues[i] = list->cues[i];
		cues[i].text_offset += (uint32_t)cue_bytes;
	}
	memcpy(cues + list->count, list->texts, list->text_size);
	*count = list->count;
	return true;
}
