#pragma once

#include <libswscale/swscale.h>

#include "loaders/video/orientation.h"
#include "loaders/video/reader.h"
#include "loaders/video/tone_map.h"
#include "media/video.h"

/* Makes whatever a decoder gives into the ring's frames. For most clips that is a copy. */
struct converter {
	struct video_info info; /* but for the length and the sound */

	struct orientation orientation;
	int deinterlace; /* as in the parameters */
	bool container_is_interlaced;
	struct yuv_format coded_format;
	struct yuv_frame coded;
	struct SwsContext *scaler;
	struct tone_map *tone_map;
	AVFrame *deep; /* what the tone map reads */
};

/* For a reader that has just been probed. It lasts until the loader exits. */
bool converter_init(struct converter *converter, const struct reader *reader,
                    const struct video_parameters *wanted, struct error *error);
/* Whether a frame is right as it was decoded, so that a plane could show it. */
bool converter_can_pass(const struct converter *converter, const AVFrame *frame);
/* `next` is optional, and tells what moves in an interlaced frame. */
bool converter_convert(struct converter *converter, const AVFrame *frame, const AVFrame *next,
                       const struct yuv_frame *out, struct error *error);
