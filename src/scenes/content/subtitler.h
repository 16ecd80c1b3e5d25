#pragma once

#include "assets/picture_stream.h"
#include "assets/video.h"
#include "media/text.h"
#include "scenes/scene.h"

/* Sets a video's subtitles, each while the one before it shows. It must not move. Zero is none. */
struct subtitler {
	struct picture_stream *stream; /* of pictures, which may be empty, placed within the video's */
	const struct video *video;
	struct text_parameters parameters;
	struct subtitles later; /* a part that the video's first do not cover */
};

/* It blocks. The video outlives it; if that has no subtitles, there is no stream. */
bool subtitler_init(struct subtitler *subtitler, const struct video *video,
                    const struct scene_setup *setup, struct error *error);
void subtitler_finish(struct subtitler *subtitler);
