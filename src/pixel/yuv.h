#pragma once

#include "pixel/tile.h"
#include "pixel/yuv_kernels.h"

/* Planar 8-bit video frames, and how they get onto a canvas. */

/* A projection shrinks by no more than this. */
#define YUV_MAX_SHRINK 2

/* The values of a KMS plane's COLOR_ENCODING property. */
enum yuv_encoding {
	YUV_BT601,
	YUV_BT709,
	YUV_BT2020,
};

/* How much of luma is red, and how much blue. */
struct yuv_shares {
	float red, blue;
};

struct yuv_shares yuv_shares_of(enum yuv_encoding encoding);
struct yuv_matrix yuv_matrix_of(enum yuv_encoding encoding, bool full_range);

/* How chroma is sampled along one axis. */
struct yuv_sampling {
	int32_t shift;  /* 1 if a sample serves two pixels, else 0 */
	int32_t siting; /* where the first sample lies, in half pixels from the first pixel's centre */
};

struct yuv_format {
	struct size size;
	struct yuv_sampling across, down;
	int32_t has_alpha; /* which is straight, and at full size */
};

/* Y, U, V and perhaps alpha. YUV_REACH bytes can be read from anywhere in a row. */
struct yuv_frame {
	uint8_t *planes[4];
	int pitches_bytes[4];
};

static inline int yuv_plane_count(const struct yuv_format *format)
{
	return format->has_alpha ? 4 : 3;
}

struct size yuv_plane_size(const struct yuv_format *format, int plane);
size_t yuv_frame_bytes(const struct yuv_format *format);
/* `memory` is that large, and aligned to a cache line. */
struct yuv_frame yuv_frame_in_memory(const struct yuv_format *format, void *memory);

/* Part of a frame stretched over part of a canvas, bilinearly. Zero is none. */
struct yuv_projection {
	struct rect area;
	bool keeps_width, has_alpha;
	struct yuv_plane_map {
		struct size size;
		struct yuv_taps *taps;
		int64_t y_q16, y_step_q16;
	} luma, chroma;
};

bool yuv_projection_init(struct yuv_projection *projection, const struct yuv_format *format,
                         struct rect window, struct rect area, struct error *error);
void yuv_projection_finish(struct yuv_projection *projection);

/* The tile lies inside the area, and is never read. It takes scratch for a few rows. */
void yuv_project(const struct yuv_projection *projection, const struct yuv_frame *frame,
                 const struct yuv_matrix *matrix, const struct tile *tile);
