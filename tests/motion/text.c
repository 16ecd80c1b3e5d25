/* Text that comes by letters or words, and tickers that wave. */

#include "support/pictures.h"

static const struct size canvas = {400, 200};

static struct rect ink_in(const struct surface *picture, struct rect part)
{
	struct rect ink = {0};
	for (int y = part.y; y < rect_bottom(part); y++) {
		for (int x = part.x; x < rect_right(part); x++) {
			if (color_green(pixel_at(picture, x, y)) > 128)
				ink = rect_union(ink, (struct rect){x, y, 1, 1});
		}
	}
	return ink;
}

static struct rect ink_of(const struct surface *picture)
{
	return ink_in(picture, rect_of_size(canvas));
}

/* Gives the stage a scene whose text knows its letters. */
static struct stage open_text(const char *lines)
{
	struct stage stage = open_stage(canvas, "size = 40px\n%s", lines);
	struct source source = stage_slide(&stage)->source;
	source.look.by_letter = true;
	struct error error;
	scene_destroy(stage.scene);
	stage.scene =
		scene_create(&source, &(struct scene_setup){canvas, canvas, .deps = stage.deps}, &error);
	require_ok(stage.scene, error);
	return stage;
}

static const struct surface *revealed(struct stage *stage, struct reveal reveal)
{
	struct rect all = rect_of_size(canvas);
	scene_prepare(stage->scene, &(struct scene_frame){.wall_trusted = true,
	                                                  .wait = true,
	                                                  .viewport = all,
	                                                  .pool = stage->pool,
	                                                  .reveal = reveal});
	scene_render(stage->scene, all, &stage->picture, stage->pool);
	return &stage->picture;
}

static void typed_text_is_its_own_beginning(void **state UNUSED)
{
	struct stage whole =
		open_text("text = HIT THE\ntext = LIE\nalign = left\nvertical-align = top");
	static const struct {
		float coming;
		const char *shown;
	} cases[] = {{7 / 9.f, "HI"}, {5 / 9.f, "HIT T"}, {2 / 9.f, "HIT THE\ntext = L"}};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct surface wanted =
			picture_of(canvas, 0, "size = 40px\nalign = left\nvertical-align = top\ntext = %s",
		               cases[i].shown);
		const struct surface *found =
			revealed(&whole, (struct reveal){ENTRANCE_TYPE, cases[i].coming});
		require_that(difference_of(found, &wanted).mean < 0.05, "%s", cases[i].shown);
		surface_finish(&wanted);
	}
	stage_finish(&whole);
}

static void all_or_nothing_shows_at_the_ends(void **state UNUSED)
{
	static const char *const texts[] = {
		"text = A line that wraps, and wraps again\nbacking = panel",
		"text = Tea\t2.50\ntext = Coffee\t3", "text = office e\u0301 你好 ☕", "text = X",
		"text = {time}"};
	for (size_t i = 0; i < LENGTH_OF(texts); i++) {
		struct stage stage = open_text(texts[i]);
		struct surface whole = copy_of(revealed(&stage, (struct reveal){0}));
		for (enum entrance kind = ENTRANCE_TYPE; kind <= ENTRANCE_WORDS; kind++) {
			assert_int_equal(difference_of(revealed(&stage, (struct reveal){kind}), &whole).worst,
			                 0);
			assert_int_equal(count_colors(revealed(&stage, (struct reveal){kind, .coming = 1})), 1);
			assert_int_equal(count_colors(revealed(&stage, (struct reveal){kind, .gone = 1})), 1);
		}
		surface_finish(&whole);
		stage_finish(&stage);
	}
}

static void words_come_in_reading_order(void **state UNUSED)
{
	static const char *const texts[] = {"text = ab cd ef gh ij", "text = אב גד הו זח טי"};
	for (int right_to_left = 0; right_to_left < 2; right_to_left++) {
		struct stage stage = open_text(texts[right_to_left]);
		struct rect ink = ink_of(revealed(&stage, (struct reveal){ENTRANCE_WORDS, 0.6f}));
		require(!rect_empty(ink));
		require(right_to_left ? ink.x > canvas.width / 2 : rect_right(ink) < canvas.width / 2);
		stage_finish(&stage);
	}
}

static void a_wave_goes_as_far_as_it_says(void **state UNUSED)
{
#define RULE "text = ________________________________________\nsize = 30px\nscroll = 100px\n"
	struct surface flat = picture_of(canvas, SECONDS(5), RULE);
	struct surface waved = picture_of(canvas, SECONDS(5), RULE "wave = 25px");
	struct rect line = ink_of(&flat), band = ink_of(&waved);
	require(abs(band.y - (line.y - 25)) <= 1 && abs(band.height - (line.height + 50)) <= 2);
	for (int x = 0; x < canvas.width; x++)
		require(ink_in(&waved, (struct rect){x, 0, 1, canvas.height}).height <= line.height + 1);
	surface_finish(&flat);
	surface_finish(&waved);

	struct stage stage = open_stage(canvas, "text = Waving along\nscroll = 77px\nwave = 50%%");
	struct surface whole = copy_of(stage_draw(&stage, SECONDS(4.1)));
	struct rect part = {131, 13, 77, 160};
	struct surface alone = new_surface(rect_size(part)), same = surface_part(&whole, part);
	scene_render(stage.scene, part, &alone, stage.pool);
	require(count_colors(&alone) > 1 && difference_of(&alone, &same).worst == 0);
	surface_finish(&whole);
	surface_finish(&alone);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(typed_text_is_its_own_beginning),
		cmocka_unit_test(all_or_nothing_shows_at_the_ends),
		cmocka_unit_test(words_come_in_reading_order),
		cmocka_unit_test(a_wave_goes_as_far_as_it_says),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
