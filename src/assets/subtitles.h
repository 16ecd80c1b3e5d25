#pragma once

#include "assets/loader.h"
#include "media/video.h"

/* Those of the .srt file beside a video. Zero is none. */
struct subtitles {
	int count;
	const struct cue *cues;
	struct blob blob;
};

/* It blocks. A file that is missing gives none, and so does a bad one, with a warning. */
bool subtitles_load(struct subtitles *subtitles, struct asset_deps *deps, struct loader *loader,
                    const char *video_path, struct error *error);
void subtitles_finish(struct subtitles *subtitles);

#define SUBTITLE_MAX_BYTES 2048

/* What shows during a stretch of time. Cues that overlap each get their own lines. */
struct subtitle {
	int64_t from_ns, until_ns;
	char text[SUBTITLE_MAX_BYTES];
};

void subtitles_find(const struct subtitles *subtitles, int64_t time_ns, struct subtitle *found);
