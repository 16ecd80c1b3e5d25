#include "base/random.h"
#include "pixel/dither.h"
#include "support/pictures.h"
#include "support/reference.h"

static const struct lighting darkening = {COLOR_BLACK, COLOR_WHITE, -LIGHT_FULL, 0};

static double squared_distance(uint32_t color, struct real_color goal)
{
	double sum = 0;
	for (int c = 0; c < 3; c++)
		sum += (color_channel(color, c) - goal.channels[c]) *
		       (color_channel(color, c) - goal.channels[c]);
	return sum;
}

static struct real_color real(uint32_t color, double scale)
{
	return (struct real_color){
		{scale * color_blue(color), scale * color_green(color), scale * color_red(color)}};
}

static double least_squared_distance(const uint32_t *colors, int count, struct real_color goal)
{
	double least = INFINITY;
	/* With fmin here, gcc 12 for arm64 crashes. */
	for (int i = 0; i < count; i++) {
		double distance = squared_distance(colors[i], goal);
		if (distance < least)
			least = distance;
	}
	return least;
}

static struct palette *palette_for(const struct swatch *swatches, size_t count,
                                   struct lighting lighting)
{
	struct palette_recipe recipe = {swatches, count, .lighting = lighting, .level_count = 32};
	struct error error;
	struct palette *palette = palette_create(&recipe, &error);
	require_ok(palette, error);
	return palette;
}

/* Tables round their goal to whole levels first, which may cost twice a half diagonal. */
static void check_entry(const struct palette *palette, uint8_t entry, struct real_color goal)
{
	require(sqrt(squared_distance(palette->colors[entry], goal)) <=
	        sqrt(least_squared_distance(palette->colors, palette->count, goal)) + 2.7);
}

static void tables_hold_the_nearest_entries(void **state UNUSED)
{
	struct swatch swatch = {picture_of_pattern("glass", 128), 1};
	struct palette *palette = palette_for(&swatch, 1, darkening);
	assert_int_equal(palette->count, 256);
	struct random random = {5};
	for (int trial = 0; trial < 4000; trial++) {
		uint32_t color = random_bits(&random);
		require(
			squared_distance(palette->colors[palette_nearest(palette, color)], real(color, 1)) ==
			least_squared_distance(palette->colors, 256, real(color, 1)));

		int a = color_red(color), b = color_green(color), level = color_blue(color) % 32;
		check_entry(palette, palette->light[level][a], real(palette->colors[a], level / 31.0));
		struct real_color mean = real(palette->colors[a], 0.5);
		for (int c = 0; c < 3; c++)
			mean.channels[c] += 0.5 * color_channel(palette->colors[b], c);
		check_entry(palette, palette->mid[a][b], mean);

		uint8_t index = (uint8_t)a, shaded;
		int16_t light = (int16_t)(-LIGHT_FULL + LIGHT_FULL * level / 31);
		palette_shade(palette, &shaded, &index, &light, dither_none, 1);
		assert_int_equal(shaded, palette->light[level][a]);
	}
	free(palette);
	surface_finish(&swatch.surface);
}

static double mean_squared_error(const uint32_t *colors, int count, const struct surface *picture,
                                 double brightness)
{
	double sum = 0;
	int samples = 0;
	for (int i = 0; i < picture->width * picture->height; i += 13, samples++)
		sum += least_squared_distance(colors, count, real(picture->pixels[i], brightness));
	return sum / samples;
}

static void one_palette_serves_all_textures_under_light(void **state UNUSED)
{
	uint32_t brand = 0xff12ab34;
	struct swatch swatches[] = {{picture_of_pattern("wood", 128), 1},
	                            {picture_of_pattern("scales", 128), 1},
	                            {{&brand, 1, 1, 1}, 0.01f}};
	struct palette *lit = palette_for(swatches, 3, darkening),
				   *unlit = palette_for(swatches, 3, (struct lighting){0});
	for (int i = 0; i < 2; i++) {
		const struct surface *texture = &swatches[i].surface;
		require(mean_squared_error(lit->colors, 256, texture, 1) < 60);
		require(mean_squared_error(lit->colors, 256, texture, 0.35) <
		        0.5 * mean_squared_error(unlit->colors, 256, texture, 0.35));
		surface_finish(&swatches[i].surface);
	}
	assert_int_equal(lit->colors[palette_nearest(lit, brand)], brand);
	free(lit);
	free(unlit);
}

static int compare_channel(const void *a, const void *b, void *channel)
{
	return color_channel(*(const uint32_t *)a, *(int *)channel) -
	       color_channel(*(const uint32_t *)b, *(int *)channel);
}

/* Heckbert's: halve each box at the median of its longest side, and take the boxes' means. */
static void median_cut(uint32_t *pixels, int count, uint32_t *colors, int color_count)
{
	int longest = 0, longest_range = -1;
	int64_t sums[3] = {0};
	for (int c = 0; c < 3; c++) {
		int low = 255, high = 0;
		for (int i = 0; i < count; i++) {
			low = min_int(low, color_channel(pixels[i], c));
			high = max_int(high, color_channel(pixels[i], c));
			sums[c] += color_channel(pixels[i], c);
		}
		if (high - low > longest_range) {
			longest_range = high - low;
			longest = c;
		}
	}
	require(count > 0);
	if (color_count == 1) {
		*colors =
			color_pack(255, (int)((sums[2] + count / 2) / count),
		               (int)((sums[1] + count / 2) / count), (int)((sums[0] + count / 2) / count));
		return;
	}
	qsort_r(pixels, count, sizeof(*pixels), compare_channel, &longest);
	median_cut(pixels, count / 2, colors, color_count / 2);
	median_cut(pixels + count / 2, count - count / 2, colors + color_count / 2, color_count / 2);
}

static void beats_median_cut(const struct surface *picture, const char *name)
{
	struct surface sorted = copy_of(picture);
	uint32_t rival[PALETTE_SIZE];
	median_cut(sorted.pixels, sorted.width * sorted.height, rival, PALETTE_SIZE);
	struct palette *palette = palette_for(&(struct swatch){*picture, 1}, 1, (struct lighting){0});
	double own_error = mean_squared_error(palette->colors, palette->count, picture, 1);
	double rival_error = mean_squared_error(rival, PALETTE_SIZE, picture, 1);
	print_message("# %s: squared error %.1f; median cut's %.1f\n", name, own_error, rival_error);
	require(own_error <= rival_error);
	free(palette);
	surface_finish(&sorted);
}

static void beats_median_cut_on_patterns(void **state UNUSED)
{
	const char *names[] = {"marble", "glass", "neon"};
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		struct surface picture = picture_of_pattern(names[i], 128);
		beats_median_cut(&picture, names[i]);
		surface_finish(&picture);
	}
}

static void beats_median_cut_on_photographs(void **state UNUSED)
{
	const char *names[] = {"images/photos/coffee.png", "images/photos/rocket.jpg",
	                       "images/photos/hubble_deep_field.jpg", "images/exif/Landscape_1.jpg"};
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		struct surface picture = picture_of((struct size){420, 280}, 0, "image = %s\nfit = cover",
		                                    corpus_path(names[i]));
		beats_median_cut(&picture, names[i]);
		surface_finish(&picture);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tables_hold_the_nearest_entries),
		cmocka_unit_test(one_palette_serves_all_textures_under_light),
		cmocka_unit_test(beats_median_cut_on_patterns),
		cmocka_unit_test(beats_median_cut_on_photographs),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
