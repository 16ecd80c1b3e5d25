#include "base/random.h"
#include "pixel/dither.h"
#include "pixel/kernels.h"
#include "support/pictures.h"
#include "support/reference.h"

static struct texture random_texture(struct random *random, enum texture_wrap wrap)
{
	struct size size = {1 + (int)random_below(random, 70), 0};
	size.height = 1 + (int)random_below(random, 70);
	struct texture texture;
	struct error error;
	require_ok(texture_init(&texture, size, wrap, true, &error), error);
	for (int i = 0; i < size.width * size.height; i++)
		surface_row(texture.levels, i / size.width)[i % size.width] =
			random_bits(random) | COLOR_BLACK;
	texture_update(&texture);
	return texture;
}

static void check_near(uint32_t found, uint32_t expected, int tolerance)
{
	for (int c = 0; c < 3; c++)
		require_that(abs(color_channel(found, c) - color_channel(expected, c)) <= tolerance,
		             "%08x is not within %d of %08x", found, tolerance, expected);
}

static void filters_match_floating_point(void **state UNUSED)
{
	struct random random = {2};
	for (int trial = 0; trial < 60; trial++) {
		enum texture_wrap wrap = trial % 2;
		struct texture texture = random_texture(&random, wrap);
		const struct surface *level = texture.levels;
		uint32_t positions[200], smooth[200], nearest[200];
		for (int i = 0; i < 200; i++)
			positions[i] = random_bits(&random);
		texture_sample(&texture, FILTER_BILINEAR, smooth, positions, NULL, 200);
		texture_sample(&texture, FILTER_NEAREST, nearest, positions, NULL, 200);

		double pictures = wrap == TEXTURE_MIRROR ? 2 : 1;
		for (int i = 0; i < 200; i++) {
			double u = pictures * ((positions[i] & 0xffff) + 0.5) / 65536,
				   v = pictures * ((positions[i] >> 16) + 0.5) / 65536;
			check_near(smooth[i], reference_shade(reference_bilinear(level, wrap, u, v), 0), 3);
			double x = u * level->width, y = v * level->height;
			if (fabs(x - round(x)) > 0.01 && fabs(y - round(y)) > 0.01)
				assert_int_equal(nearest[i],
				                 pixel_at(level, wrapped_texel((int)x, level->width, wrap),
				                          wrapped_texel((int)y, level->height, wrap)));
		}
		texture_finish(&texture);
	}
}

static void levels_blend_without_a_jump(void **state UNUSED)
{
	struct texture texture;
	struct error error;
	require_ok(texture_init(&texture, (struct size){8, 8}, TEXTURE_REPEAT, true, &error), error);
	assert_int_equal(texture.level_count, 4);
	for (int i = 0; i < texture.level_count; i++) {
		struct surface bordered = texture.levels[i];
		bordered.width++;
		bordered.height++;
		surface_fill(&bordered, color_pack(255, 0, 0, 80 * i));
	}
	enum {
		LODS = 5 * LOD_ONE
	};
	uint32_t positions[LODS * LOD_GROUP] = {0}, colors[LODS * LOD_GROUP];
	uint8_t lods[LODS];
	for (int i = 0; i < LODS; i++)
		lods[i] = (uint8_t)i;
	texture_sample(&texture, FILTER_MIPMAP, colors, positions, lods, LODS * LOD_GROUP);
	for (int lod = 1; lod < LODS; lod++) {
		int blue = color_blue(colors[lod * LOD_GROUP]);
		assert_in_range(blue - color_blue(colors[lod * LOD_GROUP - 1]), 0, 11);
		if (lod % LOD_ONE == 0)
			assert_int_equal(blue, 80 * min_int(lod / LOD_ONE, 3));
	}
	texture_finish(&texture);
}

static void dithered_shading_averages_to_the_exact_value(void **state UNUSED)
{
	struct random random = {3};
	struct lighting lighting = {COLOR_BLACK, COLOR_WHITE};
	for (int trial = 0; trial < 500; trial++) {
		int own = (int)random_below(&random, 256),
			light = (int)random_below(&random, 2 * LIGHT_FULL) - LIGHT_FULL;
		uint32_t colors[DITHER_SIDE], shaded[DITHER_SIDE];
		int16_t lights[DITHER_SIDE];
		for (int i = 0; i < DITHER_SIDE; i++) {
			colors[i] = color_pack(255, own, own, own);
			lights[i] = (int16_t)light;
		}
		double sum = 0;
		for (int y = 0; y < DITHER_SIDE; y++) {
			pixel_kernels()->shade(shaded, colors, lights, &lighting, dither_at(0, y), DITHER_SIDE);
			for (int i = 0; i < DITHER_SIDE; i++)
				sum += color_green(shaded[i]);
		}
		require(fabs(sum / DITHER_LEVELS -
		             (own + abs(light) / 32768.0 * ((light < 0 ? 0 : 255) - own))) < 0.02);
	}
}

static void blends_round_to_nearest(void **state UNUSED)
{
	struct random random = {4};
	for (int trial = 0; trial < 5000; trial++) {
		uint32_t top = color_premultiply(random_bits(&random)), bottom = random_bits(&random), over,
				 mixed;
		int weight = (int)random_below(&random, 257);
		pixel_kernels()->over(&over, &top, &bottom, 255, 1);
		pixel_kernels()->mix(&mixed, &top, &bottom, weight, 1);
		for (int c = 0; c < 4; c++) {
			double a = color_channel(top, c), b = color_channel(bottom, c);
			require(fabs(color_channel(over, c) - (a + b * (1 - color_alpha(top) / 255.0))) <= 0.5);
			require(fabs(color_channel(mixed, c) - (a + (b - a) * weight / 256)) <= 0.5);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(filters_match_floating_point),
		cmocka_unit_test(levels_blend_without_a_jump),
		cmocka_unit_test(dithered_shading_averages_to_the_exact_value),
		cmocka_unit_test(blends_round_to_nearest),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
