#pragma once

#include <libavformat/avformat.h>

#include "pixel/yuv.h"

/* How the file says that frames are to be shown. The flips follow the transposition. */
struct orientation {
	bool transposes, flips_across, flips_down;
};

struct orientation orientation_of(const AVStream *stream);

static inline bool orientation_is_upright(struct orientation orientation)
{
	return !orientation.transposes && !orientation.flips_across && !orientation.flips_down;
}

struct yuv_format orientation_apply_format(struct orientation orientation,
                                           struct yuv_format format);
struct yuv_format orientation_undo_format(struct orientation orientation, struct yuv_format format);

/* `format` is that of `in`. */
void orientation_apply(struct orientation orientation, const struct yuv_format *format,
                       const struct yuv_frame *in, const struct yuv_frame *out);
