#include "scenes/effects/tint.h"

/* The darkest and the lightest texels, one in this many each, do not count toward the range. */
#define OUTLIER_SHARE 200

static int brightness_of(uint32_t texel)
{
	int alpha = color_alpha(texel);
	return alpha == 255 ? color_luma(texel)
	                    : min_int(color_luma(texel) * 255 / max_int(alpha, 1), 255);
}

static void find_range(const struct surface *texels, int *darkest, int *lightest)
{
	int counts[256] = {0}, total = 0;
	for (int y = 0; y < texels->height; y++) {
		for (int x = 0; x < texels->width; x++) {
			uint32_t texel = surface_row(texels, y)[x];
			bool visible = color_alpha(texel) >= 128;
			counts[brightness_of(texel)] += visible;
			total += visible;
		}
	}
	*darkest = 0;
	for (int passed = counts[0]; *darkest < 255 && passed <= total / OUTLIER_SHARE;)
		passed += counts[++*darkest];
	*lightest = 255;
	for (int passed = counts[255]; *lightest > 0 && passed <= total / OUTLIER_SHARE;)
		passed += counts[--*lightest];

	/* Stretching a nearly flat picture would only show its noise. */
	if (*lightest - *darkest < 32) {
		*darkest = 0;
		*lightest = 255;
	}
}

struct color_list tint_colors(const struct color_list *typed)
{
	uint32_t only = typed->colors[0];
	if (typed->count != 1)
		return *typed;
	return (struct color_list){
		3, {color_mix(only, COLOR_BLACK, 224), only, color_mix(only, COLOR_WHITE, 190)}};
}

void tint_init(struct ramp *tint, const struct color_list *colors, const struct surface *texels)
{
	struct color_list stops = tint_colors(colors);
	struct ramp ramp;
	ramp_init(&ramp, stops.colors, stops.count);

	int darkest, lightest;
	find_range(texels, &darkest, &lightest);
	for (int i = 0; i < RAMP_SIZE; i++)
		tint->colors[i] = ramp_at(&ramp, (float)(i - darkest) / (float)(lightest - darkest));
}

void tint_apply(const struct ramp *tint, uint32_t *out, const uint32_t *texels, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t color = tint->colors[brightness_of(texels[i])];
		int alpha = color_alpha(texels[i]);
		out[i] = alpha == 255 ? color : color_scale(color, alpha);
	}
}

void tint_translate_palette(const struct palette *palette, const struct ramp *from,
                            const struct ramp *to, uint32_t colors[PALETTE_SIZE])
{
	/* Each entry stands for some brightness under some light: find which, and look that up anew. */
	const struct lighting *lighting = &palette->lighting;
	const int steps = 32;
	int sums[PALETTE_SIZE][3] = {0}, counts[PALETTE_SIZE] = {0};
	for (int step = 0; step <= steps; step++) {
		int light = lighting->darkest + (lighting->brightest - lighting->darkest) * step / steps;
		for (int i = 0; i < RAMP_SIZE; i++) {
			uint8_t index =
				palette_nearest(palette, lighting_apply(lighting, from->colors[i], light));
			for (int c = 0; c < 3; c++)
				sums[index][c] += color_channel(lighting_apply(lighting, to->colors[i], light), c);
			counts[index]++;
		}
	}
	for (int i = 0; i < PALETTE_SIZE; i++) {
		int n = counts[i];
		colors[i] = n ? color_pack(255, sums[i][2] / n, sums[i][1] / n, sums[i][0] / n)
		              : palette->colors[i];
	}
}
