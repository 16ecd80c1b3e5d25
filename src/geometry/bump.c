#include "geometry/bump.h"

#include "pixel/color.h"

#define LEVEL 128
#define STEPS_PER_SLOPE 127.0f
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
	return LEVEL + (int)lrintf(STEPS_PER_SLOPE * clamp_float(slope, -1, 1));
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

void bump_bend(float *normals, ptrdiff_t stride, struct bump_q q, const uint32_t *slopes,
               vec3s tangent, vec3s bitangent, int count)
{
	float *restrict x = normals, *restrict y = x + stride, *restrict z = y + stride;
	for (int i = 0; i < count; i++) {
		float scale = (q.at + q.step * (float)(q.first + i)) * (1 / STEPS_PER_SLOPE);
		float along_u = (float)(color_red(slopes[i]) - LEVEL) * scale;
		float along_v = (float)(color_green(slopes[i]) - LEVEL) * scale;
		x[i] -= along_u * tangent.x + along_v * bitangent.x;
		y[i] -= along_u * tangent.y + along_v * bitangent.y;
		z[i] -= along_u * tangent.z + along_v * bitangent.z;
	}
}
