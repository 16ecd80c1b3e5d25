#pragma once

#include "assets/loader.h"
#include "media/video.h"

/* An MP4 file being written, without sound. Every call blocks. */
struct movie {
	struct encoder_parameters parameters;
	struct loader loader;
};

/* For frames laid out as `shape` is. `fd` is an empty file. Finish it even if this fails. */
bool movie_init(struct movie *movie, int fd, const struct surface *shape, float fps,
                struct error *error);
bool movie_add(struct movie *movie, const struct surface *frame, struct error *error);
/* Without this the file does not play. */
bool movie_complete(struct movie *movie, struct error *error);
void movie_finish(struct movie *movie);
