#pragma once

#include "assets/loader.h"
#include "media/video.h"

/* An MP4 file being written, without sound. Every call blocks. */
struct video_encoder {
	struct encoder_parameters parameters;
	struct loader loader;
};

/* For frames laid out as `shape` is. `fd` is an empty file. Finish it even if this fails. */
bool video_encoder_init(struct video_encoder *encoder, int fd, const struct surface *shape,
                        float fps, struct error *error);
bool video_encoder_add(struct video_encoder *encoder, const struct surface *frame,
                       struct error *error);
/* Without this the file does not play. */
bool video_encoder_complete(struct video_encoder *encoder, struct error *error);
void video_encoder_finish(struct video_encoder *encoder);
