#pragma once

#include <libswscale/swscale.h>

#include "loaders/video/reader.h"
#include "loaders/video/tone_map.h"
#include "loaders/video/turn.h"
#include "media/video.h"

/* Makes whatever a decoder gives into the ring's frames. For most clips that is a copy. */
struct developer {
	struct video_info info; /* but for the length and the sound */
	bool shows_as_decoded;  /* so that a plane could take a dmabuf */

	struct turn turn;
	bool deinterlace;
	struct yuv_format unturned_format;
	struct yuv_frame unturned;
	struct SwsContext *scaler;
	struct tone_map *tone_map;
	AVFrame *deep; /* what the tone map reads */
};

/* `first` is the reader's first frame, in ordinary memory. A loader exits rather than finish one.
 */
bool developer_init(struct developer *developer, const struct reader *reader, const AVFrame *first,
                    const struct video_parameters *wanted, struct error *error);
bool develop(struct developer *developer, const AVFrame *frame, const struct yuv_frame *out,
             struct error *error);
