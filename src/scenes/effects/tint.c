#include "scenes/effects/tint.h"

#include "pixel/kernels.h"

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

void tint_init(struct tint *tint, const struct color_list *colors, uint32_t fog, float reserve,
               const struct surface *texels)
{
	struct color_list stops = tint_colors(colors);
	struct ramp ramp;
	ramp_init(&ramp, stops.colors, stops.count);
	int darkest, lightest;
	find_range(texels, &darkest, &lightest);
	for (int i = 0; i < RAMP_SIZE; i++) {
		float place = min_float((float)(i - darkest) / (float)(lightest - darkest), 1);
		tint->ramp.colors[i] = ramp_at(&ramp, (1 - reserve) * place);
	}

	uint32_t shadow = stops.colors[0], highlight = stops.colors[0];
	for (int i = 1; i < stops.count; i++) {
		shadow = color_luma(stops.colors[i]) < color_luma(shadow) ? stops.colors[i] : shadow;
		highlight =
			color_luma(stops.colors[i]) >= color_luma(highlight) ? stops.colors[i] : highlight;
	}
	tint->lighting = (struct lighting){(fog ? fog : shadow) | COLOR_BLACK, highlight | COLOR_BLACK};
}

void tint_mix(struct tint *out, const struct tint *a, const struct tint *b, int weight)
{
	pixel_kernels()->mix(out->ramp.colors, a->ramp.colors, b->ramp.colors, weight, RAMP_SIZE);
	out->lighting =
		(struct lighting){color_mix(a->lighting.shadow, b->lighting.shadow, weight),
	                      color_mix(a->lighting.highlight, b->lighting.highlight, weight)};
}

void tint_measure(uint8_t *brightness, const uint32_t *texels, size_t count)
{
	for (size_t i = 0; i < count; i++)
		brightness[i] = (uint8_t)brightness_of(texels[i]);
}

void tint_apply(const struct tint *tint, uint32_t *restrict out, const uint8_t *brightness,
                const uint32_t *texels, size_t count)
{
	for (size_t i = 0; i < count; i++)
		out[i] = tint->ramp.colors[brightness[i]];
	for (size_t i = 0; texels && i < count; i++)
		out[i] = color_scale(out[i], color_alpha(texels[i]));
}

void tint_translate_palette(const struct palette *palette, const struct tint *from,
                            const struct tint *to, uint32_t colors[PALETTE_SIZE])
{
	/* Each entry stands for some brightness under some light: find which, and look that up anew. */
	const struct lighting *lighting = &palette->lighting;
	const int steps = 32;
	int sums[PALETTE_SIZE][3] = {0}, counts[PALETTE_SIZE] = {0};
	for (int step = 0; step <= steps; step++) {
		int light = lighting->darkest + (lighting->brightest - lighting->darkest) * step / steps;
		for (int i = 0; i < RAMP_SIZE; i++) {
			uint8_t index = palette_nearest(
				palette, lighting_apply(&from->lighting, from->ramp.colors[i], light));
			for (int c = 0; c < 3; c++)
				sums[index][c] +=
					color_channel(lighting_apply(&to->lighting, to->ramp.colors[i], light), c);
			counts[index]++;
		}
	}
	for (int i = 0; i < PALETTE_SIZE; i++) {
		int n = counts[i];
		colors[i] = n ? color_pack(255, sums[i][2] / n, sums[i][1] / n, sums[i][0] / n)
		              : palette->colors[i];
	}
}
