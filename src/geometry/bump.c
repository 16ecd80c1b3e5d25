#include "geometry/bump.h"

#include "geometry/kernels/fill.h"
#include "geometry/vector.h"
#include "pixel/color.h"

#define TYPICAL_SLOPE 0.3f

static float height_at(const struct surface *heights, int x, int y)
{
	uint32_t texel = surface_row(
		heights, (y + heights->height) % heights->height)[(x + heights->width) % heights->width];
	return 0.21f * color_red(texel) + 0.72f * color_green(texel) + 0.07f * color_blue(texel);
}

/* Sobel's weights smooth the steps between eight-bit heights. */
static vec2s slope_at(const struct surface *heights, int x, int y)
{
	vec2s slope = {{0}};
	for (int aside = -1; aside <= 1; aside++) {
		float weight = aside ? 1 : 2;
		slope.x +=
			weight * (height_at(heights, x + 1, y + aside) - height_at(heights, x - 1, y + aside));
		slope.y +=
			weight * (height_at(heights, x + aside, y + 1) - height_at(heights, x + aside, y - 1));
	}
	return slope;
}

static int encode(float slope)
{
	return SLOPE_LEVEL + (int)lrintf(SLOPE_STEPS * clamp_float(slope, -1, 1));
}

bool bump_slopes_init(struct texture *slopes, const struct texture *heights, struct error *error)
{
	const struct surface *in = heights->levels;
	if (!texture_init(slopes, surface_size(in), TEXTURE_REPEAT, true, error))
		return false;
	double sum = 0;
	for (int y = 0; y < in->height; y++)
		for (int x = 0; x < in->width; x++)
			sum += glms_vec2_norm2(slope_at(in, x, y));
	float typical = sqrtf((float)(sum / in->width / in->height));
	float scale = TYPICAL_SLOPE / max_float(typical, 1);
	for (int y = 0; y < in->height; y++) {
		for (int x = 0; x < in->width; x++) {
			vec2s slope = glms_vec2_scale(slope_at(in, x, y), scale);
			surface_row(slopes->levels, y)[x] =
				color_pack(255, encode(slope.x), encode(slope.y), 0);
		}
	}
	texture_update(slopes);
	return true;
}
