/* Effects against plain floating-point statements of them, evaluated at every pixel. */

#include <string.h>

#include "scenes/effects/grid_scene.h"
#include "scenes/registry.h"
#include "support/pictures.h"
#include "support/reference.h"

#define TILE_SIDE 128

static const struct size canvas = {1366, 768};

struct point {
	double u, v, light; /* u and v are from the picture's top left, in pictures */
};

/* Smooth, seamless and lopsided: any shift, flip or turn shows. */
static uint32_t tile_color(int x, int y)
{
	double u = 2 * M_PI * (x + 0.5) / TILE_SIDE, v = 2 * M_PI * (y + 0.5) / TILE_SIDE;
	return color_pack(255, (int)(128 + 120 * sin(u)), (int)(128 + 120 * sin(v)),
	                  (int)(128 + 120 * cos(u - v)));
}

static int write_tile(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("tile.png", (struct size){TILE_SIDE, TILE_SIDE}, tile_color);
	return 0;
}

static double turn(double turns)
{
	return 2 * M_PI * turns;
}

static double eased(double start, double end, double value)
{
	double t = fmax(0, fmin(1, (value - start) / (end - start)));
	return t * t * (3 - 2 * t);
}

/* Compares a sparse lattice of pixels that meets every place in a cell. */
static void check_statement(struct stage *stage,
                            struct point (*statement)(const struct stage *, double x, double y,
                                                      double seconds),
                            double seconds, const struct surface *texels, enum texture_wrap wrap,
                            double mean_limit, int worst_limit)
{
	const struct surface *picture = stage_draw(stage, SECONDS(seconds));
	struct size size = {picture->width / 5, picture->height / 5};
	struct surface found = new_surface(size), expected = new_surface(size);
	double unit = min_int(picture->width, picture->height);
	for (int i = 0; i < size.width * size.height; i++) {
		int x = i % size.width * 5, y = i / size.width * 5;
		struct point point = statement(stage, (x + 0.5 - picture->width / 2.0) / unit,
		                               (y + 0.5 - picture->height / 2.0) / unit, seconds);
		found.pixels[i] = pixel_at(picture, x, y);
		expected.pixels[i] =
			reference_shade(reference_bilinear(texels, wrap, point.u, point.v), point.light);
	}
	struct difference difference = difference_of(&found, &expected);
	require_that(difference.mean <= mean_limit && difference.worst <= worst_limit,
	             "%s at %g s: mean error %.2f, worst %d", stage->scene->class->choice, seconds,
	             difference.mean, difference.worst);
	surface_finish(&found);
	surface_finish(&expected);
}

static void check_tiled(const char *lines,
                        struct point (*statement)(const struct stage *, double, double, double),
                        enum texture_wrap wrap, int worst_limit)
{
	struct surface texels = new_surface((struct size){TILE_SIDE, TILE_SIDE});
	for (int i = 0; i < TILE_SIDE * TILE_SIDE; i++)
		texels.pixels[i] = tile_color(i % TILE_SIDE, i / TILE_SIDE);
	struct stage stage = open_stage(canvas, "%s\ntexture = tile.png\nfilter = bilinear", lines);
	for (int i = 0; i < 3; i++)
		check_statement(&stage, statement, 7.3 * i, &texels, wrap, 0.5, worst_limit);
	stage_finish(&stage);
	surface_finish(&texels);
}

static struct point rotozoom(const struct stage *stage UNUSED, double x, double y, double t)
{
	double angle = turn(0.016 * t + 0.05 * sin(turn(0.043 * t))),
		   scale = pow(1 + 0.35 * sin(turn(0.067 * t)), 2);
	return (struct point){0.5 + 0.05 * t + scale * (x * cos(angle) - y * sin(angle)),
	                      0.5 + 0.03 * t + scale * (x * sin(angle) + y * cos(angle))};
}

static void rotozoom_turns_and_scales(void **state UNUSED)
{
	check_tiled("effect = rotozoom", rotozoom, TEXTURE_REPEAT, 1);
}

static struct point tunnel(const struct stage *stage UNUSED, double x, double y, double t)
{
	double radius = hypot(x, y) + 1e-4, nearness = eased(0.015, 0.42, radius);
	return (struct point){-4 * atan2(y, x) / turn(1) + 0.07 * t, -1 / (M_PI * radius) - 0.3 * t,
	                      nearness * (2 - nearness) - 1};
}

static void tunnel_is_angle_and_inverse_radius(void **state UNUSED)
{
	check_tiled("effect = tunnel\nwander = 0%", tunnel, TEXTURE_REPEAT, 2);
}

static struct point planes(const struct stage *stage UNUSED, double x, double y, double t)
{
	double roll = turn(0.022 * sin(turn(0.047 * t))), heading = turn(0.06 * sin(turn(0.029 * t)));
	double level_x = x * cos(roll) - y * sin(roll), level_y = fabs(x * sin(roll) + y * cos(roll));
	double z = 0.42 * 0.75 / fmax(level_y, 1e-3), across = level_x * z / 0.75,
		   nearness = eased(0.01, 0.34, level_y);
	return (struct point){0.5 + 0.06 * t + across * cos(heading) + z * sin(heading),
	                      0.5 - 0.32 * t + across * sin(heading) - z * cos(heading),
	                      nearness * (2 - nearness) - 1};
}

/* Cells are coarsest near the horizon, where the fog hides it. */
static void planes_are_in_perspective(void **state UNUSED)
{
	check_tiled("effect = planes", planes, TEXTURE_REPEAT, 24);
}

static struct point wave(const struct stage *stage UNUSED, double x, double y, double t)
{
	double a = turn(0.35 * x + 1.05 * y + 0.19 * t), b = turn(0.95 * x - 0.3 * y - 0.13 * t);
	double c = turn(0.6 * x + 0.55 * y + 0.11 * t), d = turn(-1.3 * x + 1.1 * y + 0.23 * t);
	double slope = 0.4 * cos(a) + 0.35 * cos(b) + 0.25 * cos(d),
		   cover = (double)canvas.width / canvas.height;
	return (struct point){0.5 + (0.92 * x + 0.035 * sin(a) + 0.02 * sin(c)) / cover,
	                      0.5 + (0.92 * y + 0.032 * sin(b) + 0.012 * sin(d)) / cover,
	                      slope * (0.32 - 0.12 * slope)};
}

static void wave_is_sums_of_sines(void **state UNUSED)
{
	check_tiled("effect = wave", wave, TEXTURE_MIRROR, 2);
}

static struct point morph(const struct stage *stage, double x, double y, double t)
{
	struct point from = rotozoom(stage, x, y, t), to = wave(stage, x, y, t);
	double weight = eased(0.35, 1, t / 6), cover = (double)canvas.width / canvas.height;
	return (struct point){
		0.5 + 0.05 * t + (1 - weight) * (from.u - 0.5 - 0.05 * t) + weight * cover * (to.u - 0.5),
		0.5 - 0.2 * t + (1 - weight) * (from.v - 0.5 - 0.03 * t) + weight * cover * (to.v - 0.5),
		weight * to.light};
}

/* The effect's own formula, at a pixel rather than at a corner. */
static struct point own_formula(const struct stage *stage, double x, double y, double seconds)
{
	const struct scene *scene = stage->scene;
	const struct effect_texture *texture = &CONTAINER_OF(scene, struct grid_scene, scene)->texture;
	const struct grid_effect *effect = scene->class->grid;
	float at = (float)x, u, v, light, unit = (float)min_int(scene->size.width, scene->size.height);
	struct motion motion = motion_at(scene->config, SECONDS(seconds));
	struct warp_row row = {1,
	                       &at,
	                       (float)y,
	                       0.5f * (float)scene->size.width / unit,
	                       0.5f * (float)scene->size.height / unit,
	                       &u,
	                       &v,
	                       &light,
	                       1 / unit,
	                       texture->u_periods,
	                       texture->v_periods};
	effect->formula(scene->config, &motion, &row);
	double pictures = texture->paint.texture->wrap == TEXTURE_MIRROR ? 2 : 1,
		   drift = texture->loaded.once ? 0 : seconds;
	return (struct point){0.5 + pictures * texture->u_periods * (u + drift * effect->drift_u),
	                      0.5 + pictures * texture->v_periods * (v + drift * effect->drift_v),
	                      light};
}

/* Facets are what interpolation loses, so there are none where it loses nothing visible. */
static void no_grid_effect_shows_its_cells(void **state UNUSED)
{
	const struct size sizes[] = {{1920, 1080}, {1080, 1920}};
	int checked = 0;
	for (int i = 0; effect_classes[i]; i++) {
		const struct scene_class *class = effect_classes[i];
		if (class->create != grid_scene_create)
			continue;
		struct stage stage = open_stage(sizes[checked++ % 2], "effect = %s\n%s", class->choice,
		                                class->grid->texel ? "" : "texture = tile.png");
		const struct texture *texture =
			CONTAINER_OF(stage.scene, struct grid_scene, scene)->texture.paint.texture;
		/* Metaballs have a hard edge, on which a fraction of a pixel is many levels. */
		check_statement(&stage, own_formula, 12.5, texture->levels, texture->wrap, 0.7,
		                strcmp(class->choice, "metaballs") ? 16 : 160);
		stage_finish(&stage);
	}
	require(checked >= 10);
}

static void spotlights_reach_from_ambient_to_white(void **state UNUSED)
{
	write_text(
		"red.svg",
		"<svg xmlns='http://www.w3.org/2000/svg' width='16' height='9'><rect width='16' height='9' fill='#c80000'/></svg>");
	struct surface picture =
		picture_of((struct size){320, 180}, SECONDS(1),
	               "effect = spotlight\ntexture = red.svg\nlights = 1\nambient = 10%%");
	int darkest = 255, whitest = 0;
	for (int i = 0; i < picture.width * picture.height; i++) {
		darkest = min_int(darkest, color_red(picture.pixels[i]));
		whitest = max_int(whitest, color_green(picture.pixels[i]));
	}
	assert_in_range(darkest, 19, 21);
	assert_in_range(whitest, 40, 128);
	surface_finish(&picture);
}

static void morph_blends_two_grids(void **state UNUSED)
{
	struct stage stage = open_stage(
		canvas, "effect = morph\nbetween = rotozoom, wave\ntexture = tile.png\nfilter = bilinear");
	const struct texture *texture =
		CONTAINER_OF(stage.scene, struct grid_scene, scene)->texture.paint.texture;
	check_statement(&stage, morph, 1, texture->levels, TEXTURE_REPEAT, 0.5, 1);
	check_statement(&stage, morph, 4.05, texture->levels, TEXTURE_REPEAT, 0.5, 2);
	stage_finish(&stage);
}

/* For weights of 0, and from 0.3 to 0.7, at which both have their full strength. */
static struct point tunnel_and_planes(const struct stage *stage, double x, double y, double t)
{
	double weight = eased(0.35, 1, t / 6);
	struct point from = tunnel(stage, x - 0.1 * sin(turn(0.083 * t)),
	                           y - 0.07 * sin(turn(0.061 * t)) + 0.86 * pow(weight / 0.7, 2), 0);
	struct point to = planes(stage, x, y + 0.86 * pow((1 - weight) / 0.7, 2), t);
	if (weight == 0)
		to = (struct point){0.5 + 0.06 * t, 0.5 - 0.32 * t};
	return (struct point){from.u + to.u - 0.01 * t, from.v + to.v + 0.12 * t,
	                      (1 + from.light) * (1 + to.light) - 1};
}

static void a_morphs_tunnel_goes_right_round_and_its_horizon_stays_in_fog(void **state UNUSED)
{
	struct stage stage = open_stage(
		canvas, "effect = morph\nbetween = tunnel, planes\ntexture = tile.png\nfilter = bilinear");
	const struct texture *texture =
		CONTAINER_OF(stage.scene, struct grid_scene, scene)->texture.paint.texture;
	const double times[] = {1, 3.8, 4.3};
	for (size_t i = 0; i < LENGTH_OF(times); i++)
		check_statement(&stage, tunnel_and_planes, times[i], texture->levels, TEXTURE_REPEAT, 0.5,
		                24);
	stage_finish(&stage);
}

static void a_lens_magnifies_evenly_up_to_its_bevel(void **state UNUSED)
{
	struct stage stage = open_stage(canvas, "effect = lens\ntexture = tile.png");
	struct point centre = own_formula(&stage, 0, 0, 0);
	double per_unit = (own_formula(&stage, 0.8, 0, 0).u - centre.u) / 0.8;
	for (int i = 1; i <= 27; i++)
		require(fabs(own_formula(&stage, 0.01 * i, 0, 0).u - centre.u - 0.005 * i * per_unit) <
		        1e-5);
	stage_finish(&stage);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rotozoom_turns_and_scales),
		cmocka_unit_test(tunnel_is_angle_and_inverse_radius),
		cmocka_unit_test(planes_are_in_perspective),
		cmocka_unit_test(wave_is_sums_of_sines),
		cmocka_unit_test(morph_blends_two_grids),
		cmocka_unit_test(spotlights_reach_from_ambient_to_white),
		cmocka_unit_test(no_grid_effect_shows_its_cells),
		cmocka_unit_test(a_morphs_tunnel_goes_right_round_and_its_horizon_stays_in_fog),
		cmocka_unit_test(a_lens_magnifies_evenly_up_to_its_bevel),
	};
	return cmocka_run_group_tests(tests, write_tile, leave_scratch_folder);
}
