#pragma once

#include <string.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "pixel/light.h"
#include "pixel/texture.h"

/*
 * A row of points to evaluate. The canvas's centre is (0, 0), its shorter side is 1 long and y
 * grows downward, so a formula gives the same picture at any size.
 */
struct warp_row {
	int count;
	const float *restrict x;
	float y;
	float half_width, half_height; /* of the canvas */

	/* Where each point looks. These never wrap: whole repeats are what carries a steep slope. */
	float *restrict u, *restrict v;
	float *restrict light; /* from -1, all shadow, through 0 to 1, all highlight */

	float step;                 /* from each x to the next */
	float u_periods, v_periods; /* of the texture, in a distance of 1 */
};

/* The points of a row from `first` to before `end`. */
struct warp_range {
	int first, end;
};

/* Those within `reach` of `x`, and one more at either end. */
static inline struct warp_range warp_range_around(const struct warp_row *row, float x, float reach)
{
	float count = (float)row->count;
	return (struct warp_range){(int)clamp_float((x - reach - row->x[0]) / row->step - 1, 0, count),
	                           (int)clamp_float((x + reach - row->x[0]) / row->step + 2, 0, count)};
}

/* The most points in a row, so that a formula can keep a row of its own on the stack. */
#define WARP_ROW_MAX 272

/* A formula, and how its results reach a texture. */
struct warp {
	void (*formula)(const void *context, const struct warp_row *row);
	const void *context;
	const struct texture *texture;
	float u_periods, v_periods; /* of the texture, in a distance of 1 */
};

/* A row with memory of its own. */
struct warp_points {
	float x[WARP_ROW_MAX], u[WARP_ROW_MAX], v[WARP_ROW_MAX], light[WARP_ROW_MAX];
};

/* Evaluates `count` points, `step` pixels apart, rightward from (x, y) pixels off the centre. */
static inline void warp_evaluate(const struct warp *warp, struct size canvas, float x, float y,
                                 int step, int count, struct warp_points *points)
{
	float unit = 1 / (float)min_int(canvas.width, canvas.height);
	for (int i = 0; i < count; i++)
		points->x[i] = (x + (float)(i * step)) * unit;
	struct warp_row row = {
		.count = count,
		.x = points->x,
		.y = y * unit,
		.half_width = 0.5f * (float)canvas.width * unit,
		.half_height = 0.5f * (float)canvas.height * unit,
		.u = points->u,
		.v = points->v,
		.light = points->light,
		.step = (float)step * unit,
		.u_periods = warp->u_periods,
		.v_periods = warp->v_periods,
	};
	warp->formula(warp->context, &row);
}

/* How many texels of the largest level a distance of 1 spans, for levels of detail. */
struct texel_scale {
	float u, v;
};

static inline struct texel_scale warp_texel_scale(const struct warp *warp)
{
	float pictures = warp->texture->wrap == TEXTURE_MIRROR ? 2 : 1;
	pictures *= warp->texture->close_up_level ? 2 : 1;
	return (struct texel_scale){warp->u_periods * pictures * (float)warp->texture->levels[0].width,
	                            warp->v_periods * pictures *
	                                (float)warp->texture->levels[0].height};
}

/* From the texels that one pixel's step spans, across and down. */
static inline uint8_t level_of_detail(float across_u, float across_v, float down_u, float down_v)
{
	float longest_squared =
		max_float(across_u * across_u + across_v * across_v, down_u * down_u + down_v * down_v);
	longest_squared = clamp_float(longest_squared, 1, 0x1p30f);
	/* A float's bits, less the exponent's bias, are its logarithm to within 0.09. */
	int32_t bits;
	memcpy(&bits, &longest_squared, sizeof(bits));
	return (uint8_t)((bits - (127 << 23)) / (2 * (1 << 23) / LOD_ONE));
}
