/* How pictures become textures, and how tints colour them. */

#include <math.h>
#include <string.h>

#include "scenes/registry.h"
#include "support/pictures.h"

static const struct size canvas = {480, 270};

static uint32_t gradient(int x, int y)
{
	return color_pack(255, 2 * x, 4 * y, 0);
}

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("photo.png", (struct size){128, 64}, gradient);
	write_text(
		"logo.svg",
		"<svg xmlns='http://www.w3.org/2000/svg' width='300' height='100'><circle cx='150' cy='50' r='50' fill='white'/></svg>");
	return 0;
}

static void a_photo_that_does_not_tile_is_mirrored(void **state UNUSED)
{
	struct surface picture =
		picture_of(canvas, 0, "effect = rotozoom\ntexture = photo.png\nzoom = 0.5");
	struct surface left =
		surface_part(&picture, (struct rect){0, 0, canvas.width - 1, canvas.height - 1});
	struct surface right =
		surface_part(&picture, (struct rect){1, 1, canvas.width - 1, canvas.height - 1});
	assert_in_range(difference_of(&left, &right).worst, 2, 4);
	surface_finish(&picture);
}

/* How far the white at the centre reaches in one direction. */
static int white_run(const struct surface *picture, int dx, int dy)
{
	int length = 0;
	while (color_red(pixel_at(picture, canvas.width / 2 + length * dx,
	                          canvas.height / 2 + length * dy)) > 128)
		length++;
	return length;
}

static void a_logo_stays_round_on_its_background(void **state UNUSED)
{
	const char *effects[] = {"rotozoom", "ripple\nstrength = 0%"};
	for (size_t i = 0; i < LENGTH_OF(effects); i++) {
		struct surface picture = picture_of(
			canvas, 0, "effect = %s\ntexture = logo.svg\nbackground = #004080", effects[i]);
		int radius = white_run(&picture, 1, 0);
		assert_in_range(radius, 40, 100);
		assert_in_range(white_run(&picture, 0, 1), radius - 1, radius + 1);
		assert_in_range(white_run(&picture, -1, 0), radius, radius + 2);
		assert_int_equal(pixel_at(&picture, canvas.width / 2, canvas.height / 2 + radius + 8),
		                 0xff004080);
		surface_finish(&picture);
	}
}

static void a_poster_covers_the_canvas_in_proportion(void **state UNUSED)
{
	struct size portrait = {135, 240};
	struct surface poster =
		picture_of(portrait, 0, "effect = ripple\nstrength = 0%%\ntexture = photo.png");
	struct surface cover = picture_of(portrait, 0, "image = photo.png\nfit = cover");
	require(difference_of(&poster, &cover).mean < 1);
	surface_finish(&poster);
	surface_finish(&cover);
}

static void a_layer_is_a_live_texture(void **state UNUSED)
{
	struct stage stage = open_stage(
		canvas,
		"effect = ripple\nstrength = 0%%\nspeed = 0\ntexture = layer:live\n[layer live]\neffect = plasma");
	struct surface plasma = picture_of(canvas, SECONDS(5), "effect = plasma");
	assert_in_range(difference_of(stage_draw(&stage, SECONDS(5)), &plasma).worst, 0, 1);
	assert_int_equal(stage.scene->shown.still_ns, 0);
	surface_finish(&plasma);
	stage_finish(&stage);
}

static double mean_channel(const struct surface *picture, int channel)
{
	double sum = 0;
	for (int i = 0; i < picture->width * picture->height; i++)
		sum += color_channel(picture->pixels[i], channel);
	return sum / (picture->width * picture->height);
}

static void every_effect_blends_between_two_tints(void **state UNUSED)
{
	for (int i = 0; effect_classes[i]; i++) {
		struct stage stage = open_stage(
			(struct size){96, 54},
			"effect = %s\ncolors = %s\ntint = #200000, red\ntint-to = #000020, blue\ntint-time = 3s",
			effect_classes[i]->choice, i % 2 ? "256" : "true");
		double leads[3];
		for (int step = 0; step < 3; step++) {
			const struct surface *picture = stage_draw(&stage, SECONDS(1.5 * step));
			double red = mean_channel(picture, 2), blue = mean_channel(picture, 0);
			leads[step] = (red - blue) / (red + blue);
		}
		/* Feedback's trails keep the colour that they were drawn in. */
		require_that(leads[0] > 0.4 && fabs(leads[1]) < 0.5 && leads[2] < -0.1,
		             "%s: red leads by %.2f, %.2f, %.2f", effect_classes[i]->choice, leads[0],
		             leads[1], leads[2]);
		stage_finish(&stage);
	}
}

static void a_stopped_effect_is_a_still(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "effect = tunnel\nspeed = 0");
	require(!rect_empty(stage_prepare(&stage, 0, rect_of_size(canvas))->damage));
	const struct scene_report *report = stage_prepare(&stage, SECONDS(1), rect_of_size(canvas));
	require(rect_empty(report->damage) && report->still_ns == TIME_NEVER);
	stage_finish(&stage);
}

static void mistakes_are_named(void **state UNUSED)
{
	const char *cases[][2] = {
		{"effect = wave\ntexture = mosiac", "did you mean 'mosaic'"},
		{"effect = wave\ntexture = logo", "'./logo'"},
		{"effect = wave\ntexture = gone.png", "gone.png"},
		{"effect = wave\ntint-to = red", "no 'tint'"},
		{"effect = morph\nbetween = wave", "2 to 8"},
		{"effect = morph\nbetween = wave, feedback", "feedback"},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct stage stage;
		struct error error;
		require(!stage_init(&stage, cases[i][0], canvas, 1, &error));
		require_that(strstr(error.message, cases[i][1]), "%s", error.message);
	}
}

static void a_palette_has_the_colours_that_a_live_texture_gets_later(void **state UNUSED)
{
	static const char *const wearers[] = {"effect = ripple", "model = plane\nlight = none"};
	for (size_t i = 0; i < LENGTH_OF(wearers); i++) {
		struct surface picture = picture_of(
			canvas, SECONDS(3),
			"%s\ncolors = 256\ntexture = layer:news\n[layer news]\ntext = Fresh bread every morning\ntext-color = red\nscroll = 50%%",
			wearers[i]);
		int red = 0;
		for (int k = 0; k < canvas.width * canvas.height; k++)
			red += color_red(picture.pixels[k]) > color_green(picture.pixels[k]) + 200;
		require_that(red > 100, "%s: %d red pixels", wearers[i], red);
		surface_finish(&picture);
	}
}

static void no_effect_leaves_its_tint(void **state UNUSED)
{
	for (int i = 0; effect_classes[i]; i++) {
		const char *name = effect_classes[i]->choice;
		struct surface picture =
			picture_of((struct size){160, 90}, SECONDS(0.5),
		               "effect = %s\ncolors = %s\nbackground = #200000\ntint = #200000, #400000",
		               name, i % 3 ? "true" : "256");
		for (int p = 0; p < picture.width * picture.height; p++)
			require_that(picture.pixels[p] >= 0xff200000 && picture.pixels[p] <= 0xff400000 &&
			                 (picture.pixels[p] & 0xffff) == 0,
			             "%s has %08x", name, picture.pixels[p]);
		surface_finish(&picture);
	}
	struct surface picture = picture_of(
		canvas, 0, "effect = tunnel\nwander = 0%%\ntint = navy, gold\nfog-color = black");
	assert_int_equal(pixel_at(&picture, canvas.width / 2, canvas.height / 2), COLOR_BLACK);
	surface_finish(&picture);
}

static void stars_outshine_a_tinted_nebula(void **state UNUSED)
{
	struct surface picture =
		picture_of(canvas, SECONDS(3), "effect = starfield\nstars = 60\ntint = black, white");
	int bright = 0, count = picture.width * picture.height;
	for (int i = 0; i < count; i++)
		bright += color_red(picture.pixels[i]) > 200;
	assert_in_range(bright, 1, count / 1000);
	surface_finish(&picture);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_photo_that_does_not_tile_is_mirrored),
		cmocka_unit_test(a_logo_stays_round_on_its_background),
		cmocka_unit_test(a_poster_covers_the_canvas_in_proportion),
		cmocka_unit_test(a_layer_is_a_live_texture),
		cmocka_unit_test(every_effect_blends_between_two_tints),
		cmocka_unit_test(a_stopped_effect_is_a_still),
		cmocka_unit_test(mistakes_are_named),
		cmocka_unit_test(a_palette_has_the_colours_that_a_live_texture_gets_later),
		cmocka_unit_test(no_effect_leaves_its_tint),
		cmocka_unit_test(stars_outshine_a_tinted_nebula),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
