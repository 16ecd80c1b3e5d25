#include <stdio.h>
#include <string.h>

#include "composing.h"
#include "scenes/effects/grid_scene.h"

static const struct size canvas = {330, 186};

struct pair {
	struct stage stages[2];
	struct frame frame;
};

static struct pair *open_pair(const char *outgoing, const char *incoming, const char *transition)
{
	struct pair *pair = calloc(1, sizeof(*pair));
	require(pair);
	pair->stages[0] = open_stage(canvas, "%s", outgoing);
	pair->stages[1] = open_stage(canvas, "%s\ntransition = %s", incoming, transition);
	pair->frame.nodes[pair->frame.node_count++] =
		(struct node){NODE_TRANSITION, rect_of_size(canvas), 255, 2,
	                  .transition = &stage_slide(&pair->stages[1])->transition};
	for (int i = 0; i < 2; i++) {
		add_scene(&pair->frame, &pair->stages[i], 0, 0, 255);
		stage_draw(&pair->stages[i], SECONDS(1));
	}
	return pair;
}

static void close_pair(struct pair *pair)
{
	stage_finish(&pair->stages[0]);
	stage_finish(&pair->stages[1]);
	free(pair);
}

static struct surface picture_at(struct pair *pair, float progress)
{
	pair->frame.nodes[0].progress = progress;
	return composed(&pair->frame, pair->stages[0].pool);
}

static struct difference distance_from(struct pair *pair, float progress,
                                       const struct surface *other)
{
	struct surface picture = picture_at(pair, progress);
	struct difference difference = difference_of(&picture, other);
	surface_finish(&picture);
	return difference;
}

static void check_viewport(struct pair *pair, const struct surface *whole, struct rect viewport)
{
	struct surface part = new_surface(rect_size(viewport)),
				   expected = surface_part(whole, viewport);
	struct target target = target_of(&part);
	struct view view = view_of_part(surface_size(whole), viewport, ROTATION_0, rect_size(viewport));
	compose_onto(&target, &pair->frame, &view, pair->stages[0].pool);
	assert_int_equal(difference_of(&part, &expected).worst, 0);
	surface_finish(&part);
}

static void each_leads_from_one_slide_to_the_other(void **state UNUSED)
{
	for (size_t i = 1; transition_name_at(i, NULL); i++) {
		const char *name = transition_name_at(i, NULL);
		struct pair *pair =
			open_pair("effect = rotozoom\ntexture = checker", "effect = plasma", name);
		for (int end = 0; end < 2; end++) {
			struct difference jump = distance_from(pair, (float)end, &pair->stages[end].picture);
			require_that(jump.mean < 0.2 && jump.worst <= 4, "%s jumps by %d at %d", name,
			             jump.worst, end);
			require_that(distance_from(pair, 0.5f, &pair->stages[end].picture).mean > 10,
			             "%s is a cut", name);
		}
		struct surface middle = picture_at(pair, 0.45f);
		check_viewport(pair, &middle, (struct rect){21, 7, 301, 170});
		surface_finish(&middle);
		close_pair(pair);
	}
}

static void a_walls_screens_show_their_part_of_each(void **state UNUSED)
{
	for (size_t i = 1; transition_name_at(i, NULL); i++) {
		struct pair *pair =
			open_pair("effect = rotozoom", "effect = plasma", transition_name_at(i, NULL));
		for (int fifths = 1; fifths < 5; fifths++) {
			struct surface whole = picture_at(pair, (float)fifths / 5);
			struct size part = {whole.width / 4, whole.height / 3};
			for (int tile = 0; tile < 12; tile++)
				check_viewport(pair, &whole,
				               (struct rect){tile % 4 * part.width, tile / 4 * part.height,
				                             part.width, part.height});
			surface_finish(&whole);
		}
		close_pair(pair);
	}
}

static uint32_t color_at(struct pair *pair, float progress, int x, int y)
{
	struct surface picture = picture_at(pair, progress);
	uint32_t color = pixel_at(&picture, x, y) & 0xffffff;
	surface_finish(&picture);
	return color;
}

static void fade_is_even_and_dip_passes_through_its_colour(void **state UNUSED)
{
	struct pair *pair = open_pair("color = #c80000", "color = #0000c8", "fade");
	assert_int_equal(color_at(pair, 0.25f, 9, 9), 0x960032);
	close_pair(pair);
	pair = open_pair("color = #c80000", "color = #0000c8", "dip\ntransition-color = #00c800");
	assert_int_equal(color_at(pair, 0.25f, 9, 9), 0x646400);
	assert_int_equal(color_at(pair, 0.5f, 9, 9), 0x00c800);
	assert_int_equal(color_at(pair, 0.75f, 9, 9), 0x006464);
	close_pair(pair);
}

static void wipe_and_push_go_the_way_they_are_told(void **state UNUSED)
{
	const struct {
		const char *name;
		int dx, dy;
	} ways[] = {{"left", -1, 0}, {"right", 1, 0}, {"up", 0, -1}, {"down", 0, 1}};
	for (size_t i = 0; i < LENGTH_OF(ways); i++) {
		char lines[64];
		int dx = ways[i].dx * canvas.width / 2, dy = ways[i].dy * canvas.height / 2;
		int x = canvas.width / 2, y = canvas.height / 2;
		snprintf(lines, sizeof(lines), "wipe\ntransition-direction = %s", ways[i].name);
		struct pair *pair = open_pair("color = red", "color = blue", lines);
		assert_int_equal(color_at(pair, 0.5f, x + dx / 2, y + dy / 2), 0xff0000);
		assert_int_equal(color_at(pair, 0.5f, x - dx / 2, y - dy / 2), 0x0000ff);
		close_pair(pair);

		snprintf(lines, sizeof(lines), "push\ntransition-direction = %s", ways[i].name);
		pair = open_pair("effect = plasma", "effect = metaballs", lines);
		struct surface picture = picture_at(pair, 0.5f);
		for (int p = 0; p < canvas.width * canvas.height; p++) {
			x = p % canvas.width - dx;
			y = p / canvas.width - dy;
			bool outgoing = rect_contains(rect_of_size(canvas), (struct rect){x, y, 1, 1});
			assert_int_equal(picture.pixels[p],
			                 outgoing ? pixel_at(&pair->stages[0].picture, x, y)
			                          : pixel_at(&pair->stages[1].picture, x + 2 * dx, y + 2 * dy));
		}
		surface_finish(&picture);
		close_pair(pair);
	}
}

static double morph_beside_fade(const char *outgoing, const char *incoming)
{
	struct pair *fade = open_pair(outgoing, incoming, "fade"),
				*morph = open_pair(outgoing, incoming, "morph");
	struct surface faded = picture_at(fade, 0.5f);
	double difference = distance_from(morph, 0.5f, &faded).mean;
	surface_finish(&faded);
	close_pair(fade);
	close_pair(morph);
	return difference;
}

static void morph_is_a_fade_unless_both_are_grids(void **state UNUSED)
{
	require(morph_beside_fade("effect = rotozoom", "color = blue") == 0);
	require(morph_beside_fade("effect = rotozoom", "effect = planes") > 10);
	require(morph_beside_fade("effect = rotozoom\nresolution = 110x62",
	                          "effect = planes\ncolors = 256") > 10);
}

static void random_picks_each_and_keeps_to_its_seed(void **state UNUSED)
{
	struct pair *pair = open_pair("color = red", "color = blue", "random");
	const struct transition_config *config = pair->frame.nodes[0].transition;
	for (size_t i = 1; transition_name_at(i + 1, NULL); i++) {
		int picked = 0;
		for (uint32_t seed = 0; seed < 200; seed++) {
			const struct transition_class *class = transition_at(config, canvas, 0.1f, seed).class;
			require(class == transition_at(config, canvas, 0.9f, seed).class);
			picked += strcmp(class->name, transition_name_at(i, NULL)) == 0;
		}
		assert_in_range(picked, 8, 45);
	}
	close_pair(pair);
}

/* Of a black and white texture: the share of the lower half that is neither. Fog keeps above. */
static double share_of_grey(const struct surface *picture)
{
	int grey = 0, count = picture->width * (picture->height / 2);
	for (int i = 0; i < count; i++)
		grey += abs(color_green(pixel_at(picture, i % picture->width,
		                                 picture->height - 1 - i / picture->width)) -
		            140) < 40;
	return (double)grey / count;
}

static void a_morph_on_one_texture_is_one_picture(void **state UNUSED)
{
	const char *others[] = {"effect = wave\ntexture = checker\nzoom = 3",
	                        "effect = tunnel\ntexture = checker\nzoom = 3\nfog = 0%"};
	for (size_t i = 0; i < LENGTH_OF(others); i++) {
		for (int morphs = 0; morphs < 2; morphs++) {
			struct pair *pair = open_pair("effect = rotozoom\ntexture = checker\nzoom = 2",
			                              others[i], morphs ? "morph" : "fade");
			pair->frame.nodes[1].time_ns = SECONDS(9);
			struct surface middle = picture_at(pair, 0.5f);
			double grey = share_of_grey(&middle);
			require_that(morphs ? grey < 0.06 : grey > 0.3, "%.2f is grey with:\n%s", grey,
			             others[i]);
			surface_finish(&middle);
			close_pair(pair);
		}
	}
}

/* A `tint-to` that equals the tint changes no colour, but makes each side draw for itself. */
static void a_morph_that_is_drawn_once_is_the_same_as_both_sides_mixed(void **state UNUSED)
{
	const char *const incoming[] = {
		"effect = wave\ntint = navy, gold", "effect = tunnel\ntint = navy, gold",
		"effect = wave\ntint = navy, red", "effect = starfield\ntint = navy, gold",
		"effect = planes\ntint = navy, gold\nfog-color = red"};
	const char *outgoing = "effect = rotozoom\ntexture = aurora\ntint = navy, gold";
	for (size_t i = 0; i < LENGTH_OF(incoming); i++) {
		char lines[2][128];
		snprintf(lines[0], sizeof(lines[0]), "%s\ntint-to = navy, gold", outgoing);
		snprintf(lines[1], sizeof(lines[1]), "%s\ntexture = aurora", incoming[i]);
		struct pair *shared = open_pair(outgoing, lines[1], "morph");
		struct pair *apart = open_pair(lines[0], lines[1], "morph");
		assert_int_equal(grid_scenes_morph_alike(shared->stages[0].scene, shared->stages[1].scene),
		                 i < 2);
		assert_false(grid_scenes_morph_alike(apart->stages[0].scene, apart->stages[1].scene));
		for (int tenths = 1; tenths < 10; tenths += 2) {
			struct surface expected = picture_at(apart, (float)tenths / 10);
			struct difference difference = distance_from(shared, (float)tenths / 10, &expected);
			require_that(difference.mean < 0.05, "%.2f off at %d tenths with:\n%s", difference.mean,
			             tenths, lines[1]);
			surface_finish(&expected);
		}
		close_pair(shared);
		close_pair(apart);
	}
}

/* The outgoing slide has played for 400 days, and the two drifts pass each other twice. */
static void a_morph_into_a_tunnel_never_jumps(void **state UNUSED)
{
	struct pair *pair =
		open_pair("effect = rotozoom\ntexture = aurora",
	              "effect = tunnel\ntexture = aurora\ntwist = 1\nspeed = 2\nwander = 0%", "morph");
	const int steps = 240;
	struct surface before = {0};
	for (int step = 0; step <= steps; step++) {
		pair->frame.nodes[2].time_ns = SECONDS(3.0 * step / steps);
		pair->frame.nodes[1].time_ns = pair->frame.nodes[2].time_ns + SECONDS(400 * 86400.0);
		struct surface picture = picture_at(pair, (float)step / (float)steps);
		double change = step > 0 ? difference_of(&before, &picture).mean : 0;
		require_that(change < 14, "step %d changes the picture by %.1f", step, change);
		surface_finish(&before);
		before = picture;
	}
	double jump = difference_of(&before, stage_draw(&pair->stages[1], SECONDS(3))).mean;
	require_that(jump < 1.5, "the movelist differs from its grid by %.1f", jump);
	surface_finish(&before);
	close_pair(pair);
}

/* The angle jumps by whole repeats along the left half of the middle row. */
static void a_morph_into_a_formula_shows_no_cut(void **state UNUSED)
{
	struct pair *pair = open_pair("effect = formula\ntexture = aurora\nv = 0",
	                              "effect = formula\ntexture = aurora\nu = a / pi\nv = 0", "morph");
	for (int tenths = 1; tenths < 10; tenths++) {
		struct surface picture = picture_at(pair, (float)tenths / 10);
		struct rect strip = {0, picture.height / 2 - 8, 40, 16};
		struct surface upper = surface_part(&picture, strip);
		struct surface lower = surface_part(&picture, rect_moved(strip, 0, 1));
		int step = difference_of(&upper, &lower).worst;
		require_that(step < 50, "neighbours differ by %d at %d tenths", step, tenths);
		surface_finish(&picture);
	}
	close_pair(pair);
}

/* A compositor keeps a bent picture while that stays the same, which a new one cannot. */
static void bending_frame_after_frame_is_the_same_as_afresh(void **state UNUSED)
{
	const char *const names[] = {"swirl", "zoom", "ripple"};
	const char *const slides[] = {"effect = wave\nspeed = 0", "effect = plasma",
	                              "effect = lens\nspeed = 0"};
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	struct surface picture = new_surface(canvas);
	for (int i = 0; i < 3; i++) {
		struct pair *pair = open_pair(slides[i], slides[(i + 1) % 3], names[i]);
		struct pair *fresh = open_pair(slides[i], slides[(i + 1) % 3], names[i]);
		struct compositor *compositor = new_compositor(&view, pair->stages[0].pool);
		for (int step = 0; step <= 20; step++) {
			for (int node = 0; node < 3; node++) {
				pair->frame.nodes[node].progress = (float)step / 20;
				pair->frame.nodes[node].time_ns = fresh->frame.nodes[node].time_ns =
					SECONDS(step / 10.0);
			}
			struct target target = target_of(&picture);
			compositor_prepare(compositor, &pair->frame);
			compositor_draw(compositor, &target, NULL);
			require_that(distance_from(fresh, (float)step / 20, &picture).worst == 0,
			             "%s differs at step %d", names[i], step);
		}
		compositor_destroy(compositor);
		close_pair(pair);
		close_pair(fresh);
	}
	surface_finish(&picture);
}

static void zoom_adds_no_colour_of_its_own(void **state UNUSED)
{
	struct pair *pair = open_pair("color = #102040", "color = #102040", "zoom");
	for (int tenths = 1; tenths < 10; tenths++)
		assert_int_equal(distance_from(pair, (float)tenths / 10, &pair->stages[0].picture).worst,
		                 0);
	close_pair(pair);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_leads_from_one_slide_to_the_other),
		cmocka_unit_test(a_walls_screens_show_their_part_of_each),
		cmocka_unit_test(fade_is_even_and_dip_passes_through_its_colour),
		cmocka_unit_test(wipe_and_push_go_the_way_they_are_told),
		cmocka_unit_test(morph_is_a_fade_unless_both_are_grids),
		cmocka_unit_test(random_picks_each_and_keeps_to_its_seed),
		cmocka_unit_test(a_morph_on_one_texture_is_one_picture),
		cmocka_unit_test(a_morph_that_is_drawn_once_is_the_same_as_both_sides_mixed),
		cmocka_unit_test(a_morph_into_a_tunnel_never_jumps),
		cmocka_unit_test(a_morph_into_a_formula_shows_no_cut),
		cmocka_unit_test(bending_frame_after_frame_is_the_same_as_afresh),
		cmocka_unit_test(zoom_adds_no_colour_of_its_own),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
