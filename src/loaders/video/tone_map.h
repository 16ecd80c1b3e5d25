#pragma once

#include <libavutil/frame.h>

#include "pixel/yuv.h"

/* What a frame's numbers mean. */
struct color_signal {
	enum yuv_encoding encoding;
	bool full_range;
	enum AVColorTransferCharacteristic transfer;
};

static inline bool color_signal_is_hdr(struct color_signal signal)
{
	return signal.transfer == AVCOL_TRC_SMPTE2084 || signal.transfer == AVCOL_TRC_ARIB_STD_B67;
}

#define TONE_MAP_INPUT AV_PIX_FMT_YUV420P10

/* From PQ or HLG to 8-bit 4:2:0 in limited BT.709. Release it with free(). */
struct tone_map;

/* `first` may say how bright the clip gets. */
struct tone_map *tone_map_create(struct color_signal signal, const AVFrame *first,
                                 struct error *error);
void tone_map_apply(const struct tone_map *map, const AVFrame *in, const struct yuv_frame *out);
