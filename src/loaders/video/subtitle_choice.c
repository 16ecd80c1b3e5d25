#include "loaders/video/subtitle_choice.h"

#include <dirent.h>
#include <libavutil/avstring.h>
#include <unistd.h>

#include "loaders/video/language.h"

/* A score is a rank, and then the small reasons to prefer one of two. */
enum score {
	SCORE_WHOLE = 1, /* not just the foreign lines */
	SCORE_DEFAULT = 2,
	SCORE_FILE = 4, /* times the format's place from the end of the list */

	SCORE_FOREIGN = 100,
	SCORE_LOCAL = 200,
	SCORE_PLAIN = 300,
	SCORE_ASKED_FOR = 400,
};

static const struct {
	const char *extension, *format;
} formats[] = {{"srt", "srt"}, {"vtt", "webvtt"}, {"ass", "ass"}, {"ssa", "ass"}};

/* 0 if they will not do. */
static int rank(const struct subtitle_parameters *wanted, const char *language, bool is_file)
{
	if (language_equal(language, wanted->language))
		return SCORE_ASKED_FOR;
	if (!*language && is_file)
		return SCORE_PLAIN;
	if (*language && *wanted->language)
		return 0;
	return language_equal(language, wanted->locale) ? SCORE_LOCAL : SCORE_FOREIGN;
}

/* Of what follows the video's own name and a dot, as in "srt" or "pt-BR.forced.vtt". */
static void add_file(struct subtitle_choice *choice, const struct subtitle_parameters *wanted,
                     const char *stem, const char *rest)
{
	const char *dot = strrchr(rest, '.'), *language = dot ? rest : "";
	int score = rank(wanted, language, true);
	if (score == 0 || (dot && !language_is_plausible(language)))
		return;
	score += dot && av_stristr(rest, ".forced.") ? 0 : SCORE_WHOLE;
	char path[sizeof(choice->path)];
	snprintf(path, sizeof(path), "%s.%s", stem, rest);
	for (size_t i = 0; i < LENGTH_OF(formats); i++) {
		int own = score + SCORE_FILE * (int)(LENGTH_OF(formats) - i);
		if (av_strcasecmp(dot ? dot + 1 : rest, formats[i].extension) == 0 &&
		    (own > choice->score || (own == choice->score && strcmp(path, choice->path) < 0))) {
			*choice = (struct subtitle_choice){own, .format = formats[i].format};
			strcpy(choice->path, path);
		}
	}
}

/* Trying to open one has it watched, so that it is noticed when it comes. */
static void add_usual_files(struct subtitle_choice *choice, struct task *task, const char *stem)
{
	for (const char *const *rest = (const char *const[]){"srt", "vtt", NULL}; *rest; rest++) {
		char path[sizeof(choice->path)];
		snprintf(path, sizeof(path), "%s.%s", stem, *rest);
		int fd = task_open(task, path, &(struct error){""});
		if (fd >= 0) {
			close(fd);
			add_file(choice, task->parameters, stem, *rest);
		}
	}
}

void subtitle_choice_add_files(struct subtitle_choice *choice, struct task *task)
{
	char stem[PATH_MAX], folder[PATH_MAX];
	const char *name = basename(task->path), *dot = strrchr(name, '.');
	size_t length = dot ? (size_t)(dot - name) : strlen(name);
	snprintf(folder, sizeof(folder), "%.*s", (int)(name - task->path), task->path);
	snprintf(stem, sizeof(stem), "%.*s", (int)(name + length - task->path), task->path);
	add_usual_files(choice, task, stem);

	DIR *listing = opendir(folder);
	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));) {
		if (strncmp(entry->d_name, name, length) == 0 && entry->d_name[length] == '.')
			add_file(choice, task->parameters, stem, entry->d_name + length + 1);
	}
	closedir(listing);
}

void subtitle_choice_add_streams(struct subtitle_choice *choice, struct task *task,
                                 const AVFormatContext *video)
{
	bool has_pictures = false;
	for (unsigned i = 0; i < video->nb_streams; i++) {
		AVStream *stream = video->streams[i];
		const AVCodecDescriptor *codec = avcodec_descriptor_get(stream->codecpar->codec_id);
		const AVDictionaryEntry *tag = av_dict_get(stream->metadata, "language", NULL, 0);
		int score =
			rank(task->parameters, tag && strcmp(tag->value, "und") != 0 ? tag->value : "", false);
		if (!codec || codec->type != AVMEDIA_TYPE_SUBTITLE || score == 0)
			continue;
		has_pictures |= codec->props & AV_CODEC_PROP_BITMAP_SUB;
		score += (stream->disposition & AV_DISPOSITION_FORCED ? 0 : SCORE_WHOLE) +
		         (stream->disposition & AV_DISPOSITION_DEFAULT ? SCORE_DEFAULT : 0);
		if (codec->props & AV_CODEC_PROP_TEXT_SUB && score > choice->score)
			*choice = (struct subtitle_choice){score, .stream = stream};
	}
	if (has_pictures && choice->score == 0)
		task_warn(task,
		          "plays without its subtitles, which are pictures; put an .srt file beside it");
}
