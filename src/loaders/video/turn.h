#pragma once

#include <libavformat/avformat.h>

#include "pixel/yuv.h"

/* How a phone, or an editor, says that frames are to be shown. The flips follow the transposition.
 */
struct turn {
	bool transposes, flips_across, flips_down;
};

struct turn turn_of(const AVStream *stream);

static inline bool turn_is_none(struct turn turn)
{
	return !turn.transposes && !turn.flips_across && !turn.flips_down;
}

struct yuv_format turn_format(struct turn turn, struct yuv_format format);
struct yuv_format turn_format_back(struct turn turn, struct yuv_format format);

/* `format` is that of `in`. */
void turn_frame(struct turn turn, const struct yuv_format *format, const struct yuv_frame *in,
                const struct yuv_frame *out);
