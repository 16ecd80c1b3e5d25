/* Holds every mapper against a ray caster in double precision. */

#include "base/random.h"
#include "geometry/mesh/shapes.h"
#include "geometry/near.h"
#include "geometry/renderer.h"
#include "scenes/models/mapper_trial.h"

#define WIDTH 256
#define HEIGHT 192
#define FOV_DEGREES 80
#define UNDRAWN 0x00010001u

struct rig {
	struct mesh mesh;
	struct texture texture;
	struct material material;
	struct instance instance;
	struct renderer *renderer;
	struct pool *pool;
	void (*draw)(const struct renderer *renderer, const struct tile *tile);
	uint32_t pixels[HEIGHT][WIDTH];
};

static struct rig *rig_create(const char *shape)
{
	struct error error;
	struct rig *rig = allocate(1, sizeof(*rig), &error);
	require_ok(rig && shape_build(shape_named(shape), 1, &rig->mesh, &error) &&
	               texture_init(&rig->texture, (struct size){4, 4}, TEXTURE_REPEAT, false, &error),
	           error);
	rig->material = (struct material){COLOR_WHITE, &rig->texture};
	rig->instance = (struct instance){&rig->mesh, &rig->material, .style = STYLE_FLAT};
	rig->renderer = renderer_create(&rig->instance, 1, (struct size){WIDTH, HEIGHT}, &error);
	rig->pool = pool_create(3, &error);
	require_ok(rig->renderer && rig->pool, error);
	rig->draw = renderer_draw_positions;
	return rig;
}

static void rig_destroy(struct rig *rig)
{
	pool_destroy(rig->pool);
	renderer_destroy(rig->renderer);
	texture_finish(&rig->texture);
	mesh_finish(&rig->mesh);
	free(rig);
}

/* Strips that fit no band and no span. */
static void draw_strip(void *context, int index, struct scratch scratch)
{
	struct rig *rig = context;
	struct tile whole = {{0, 0, WIDTH, HEIGHT}, rig->pixels[0], WIDTH, scratch};
	struct rect strip = {index % 3 * 99, index / 3 * 27, 99, 27};
	struct tile tile = tile_part(&whole, rect_intersection(strip, whole.area));
	rig->draw(rig->renderer, &tile);
}

static void draw(struct rig *rig, struct mapper mapper)
{
	struct render_params params = {
		.camera = {glms_mat4_identity(), PROJECTION_PERSPECTIVE, FOV_DEGREES, 1, .far = INFINITY},
		.lamps = LAMPS_NONE,
		.mapper = mapper,
		.filter = FILTER_NEAREST,
		.background = UNDRAWN,
	};
	renderer_prepare(rig->renderer, &params, (struct rect){0, 0, WIDTH, HEIGHT}, rig->pool);
	pool_run(rig->pool, 3 * divide_up(HEIGHT, 27), draw_strip, rig);
}

struct hit {
	double u, v; /* from the picture's top left; outside 0 to 1 if the ray misses the square */
	double distance;
};

static double dot(vec4s axis, const double *vector)
{
	return axis.x * vector[0] + axis.y * vector[1] + axis.z * vector[2];
}

/* At the `plane` shape, placed without scaling. */
static struct hit cast_ray(const mat4s *placement, double x, double y)
{
	const vec4s *axes = placement->col;
	double scale = 2 * tan(FOV_DEGREES * M_PI / 360) / HEIGHT;
	double ray[] = {(x - WIDTH / 2.0) * scale, (HEIGHT / 2.0 - y) * scale, -1};
	double origin[] = {axes[3].x, axes[3].y, axes[3].z};
	double distance = dot(axes[2], origin) / dot(axes[2], ray);
	return (struct hit){(1 + distance * dot(axes[0], ray) - dot(axes[0], origin)) / 2,
	                    (1 - distance * dot(axes[1], ray) + dot(axes[1], origin)) / 2, distance};
}

static bool is_inside(struct hit hit)
{
	return hit.distance > 0 && fabs(hit.u - 0.5) < 0.5 && fabs(hit.v - 0.5) < 0.5;
}

struct stray {
	double mean, worst; /* how many pixels away the drawn texel belongs */
};

/* Also checks that just the pixels whose rays hit the square are drawn. */
static struct stray measure(struct rig *rig, struct mapper mapper)
{
	const mat4s *placement = &rig->instance.placement;
	const double edge = 0.01;
	double scale = 2 * tan(FOV_DEGREES * M_PI / 360) / HEIGHT, count = 0;
	struct stray stray = {0};
	draw(rig, mapper);
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			int inside = 0;
			for (int k = 0; k < 4; k++)
				inside += is_inside(cast_ray(placement, x + 0.5 + (k & 1 ? edge : -edge),
				                             y + 0.5 + (k & 2 ? edge : -edge)));
			uint32_t position = rig->pixels[y][x];
			require_that(inside % 4 || (position != UNDRAWN) == (inside == 4), "%s at %d %d",
			             mapping_names[mapper.mapping], x, y);
			if (inside < 4)
				continue;
			struct hit hit = cast_ray(placement, x + 0.5, y + 0.5);
			double u = hit.u + remainder((position & 0xffff) / 65536.0 - hit.u, 1);
			double v = hit.v + remainder((position >> 16) / 65536.0 - hit.v, 1);
			vec3s seen = transform_point(placement, (vec3s){{2 * u - 1, 1 - 2 * v, 0}});
			double off = hypot(seen.x / -seen.z / scale - (x + 0.5 - WIDTH / 2.0),
			                   seen.y / -seen.z / scale - (HEIGHT / 2.0 - y - 0.5));
			stray.worst = fmax(stray.worst, off);
			stray.mean += off;
			count++;
		}
	}
	require(count > 0);
	stray.mean /= count;
	return stray;
}

static mat4s placed(vec3s position, vec3s degrees)
{
	return placement_matrix(&(struct placement){position, degrees, .scale = {{1, 1, 1}}});
}

static vec3s any_vector(struct random *random, float reach)
{
	vec3s vector;
	for (int axis = 0; axis < 3; axis++)
		vector.raw[axis] = random_between(random, -reach, reach);
	return vector;
}

static void every_mapper_stays_within_its_bound(void **state UNUSED)
{
	/* Affine pieces stray a little more between the middles of their edges than at them. */
	static const struct {
		struct mapper mapper;
		double worst_pixels;
	} bounds[] = {
		{{MAPPING_EXACT}, 0.03},
		{{MAPPING_TRIANGLES, 10}, 14},
		{{MAPPING_TRIANGLES, 1}, 1.4},
		{{MAPPING_SPANS}, 1.5},
		{{MAPPING_ADAPTIVE_SPANS, 2}, 2.03},
		{{MAPPING_ADAPTIVE_SPANS, 0.25f}, 0.28},
		{{MAPPING_CONSTANT_Z}, 0.04},
		{{MAPPING_QUADRATIC}, 14},
	};
	struct random random = {5};
	struct rig *rig = rig_create("plane");
	for (int trial = 0; trial < 12; trial++) {
		vec3s position = any_vector(&random, 0.4f), degrees = any_vector(&random, 50);
		position.z -= 2.1f;
		degrees.y += 180 * (trial % 2);
		degrees.z *= 4;
		rig->instance.placement = placed(position, degrees);
		for (size_t i = 0; i < LENGTH_OF(bounds); i++) {
			double worst = measure(rig, bounds[i].mapper).worst;
			require_that(worst <= bounds[i].worst_pixels, "%s strays by %g pixels in trial %d",
			             mapping_names[bounds[i].mapper.mapping], worst, trial);
		}
	}
	rig_destroy(rig);
}

static void all_are_exact_on_a_face_parallel_to_the_screen(void **state UNUSED)
{
	struct rig *rig = rig_create("plane");
	rig->instance.placement = placed((vec3s){{0.2f, 0.1f, -1.7f}}, (vec3s){{0, 0, 33}});
	for (int mapping = 0; mapping < MAPPING_COUNT; mapping++)
		require_near(measure(rig, (struct mapper){mapping, 1}).worst, 0, 0.03);
	rig_destroy(rig);
}

/* An approximation that erred less than it should would be the exact mapper in disguise. */
static void each_approximation_errs_as_its_theory_says(void **state UNUSED)
{
	/* A wall from a distance of 0.6 to 2.4. */
	struct rig *rig = rig_create("plane");
	rig->instance.placement = placed((vec3s){{-0.1f, 0, -1.5f}}, (vec3s){{0, 64.16f, 0}});
	struct stray affine = measure(rig, (struct mapper){MAPPING_AFFINE});
	struct stray quadratic = measure(rig, (struct mapper){MAPPING_QUADRATIC});
	struct stray spans = measure(rig, (struct mapper){MAPPING_SPANS});
	assert_true(affine.worst > 25);
	assert_true(quadratic.mean < affine.mean / 3 && quadratic.mean > spans.mean);
	assert_true(spans.worst > 0.2);
	assert_true(measure(rig, (struct mapper){MAPPING_ADAPTIVE_SPANS, 2}).worst > 1.2);
	assert_true(measure(rig, (struct mapper){MAPPING_TRIANGLES, 10}).worst > 3);
	assert_true(measure(rig, (struct mapper){MAPPING_TRIANGLES, 1}).worst > 0.3);

	/*
	 * Its lines of equal depth are upright, so they need no rounding, or correction, until it
	 * rolls.
	 */
	require_near(measure(rig, (struct mapper){MAPPING_CONSTANT_Z}).worst, 0, 0.03);
	rig->instance.placement = placed((vec3s){{-0.1f, 0, -1.5f}}, (vec3s){{0, 64.16f, 20}});
	require_near(measure(rig, (struct mapper){MAPPING_CONSTANT_Z}).worst, 0, 0.04);
	rig_destroy(rig);
}

static void a_floor_that_passes_under_the_camera_is_clipped_true(void **state UNUSED)
{
	struct rig *rig = rig_create("plane");
	rig->instance.placement = placed((vec3s){{0.1f, -0.15f, -0.3f}}, (vec3s){{-88, 25, 6}});
	require_near(measure(rig, (struct mapper){MAPPING_EXACT}).worst, 0, 0.15);
	require_near(measure(rig, (struct mapper){MAPPING_CONSTANT_Z}).worst, 0, 0.3);
	require_near(measure(rig, (struct mapper){MAPPING_TRIANGLES, 2}).worst, 0, 2.8);
	rig_destroy(rig);
}

/* From inside a closed shape, any pixel of background is a hole or a crack. */
static void no_mapper_cracks_with_the_camera_inside_a_model(void **state UNUSED)
{
	static const char *const shapes[] = {"cube", "icosahedron", "sphere"};
	struct random random = {6};
	for (size_t shape = 0; shape < LENGTH_OF(shapes); shape++) {
		struct rig *rig = rig_create(shapes[shape]);
		rig->draw = renderer_draw;
		for (int trial = 0; trial < 8 * MAPPING_COUNT; trial++) {
			vec3s position = any_vector(&random, 0.52f);
			rig->instance.placement = placed(position, any_vector(&random, 180));
			draw(rig, (struct mapper){trial % MAPPING_COUNT, random_between(&random, 0.5f, 8)});
			for (int i = 0; i < WIDTH * HEIGHT; i++)
				require_that(rig->pixels[i / WIDTH][i % WIDTH] != UNDRAWN, "%s, trial %d, pixel %d",
				             shapes[shape], trial, i);
		}
		rig_destroy(rig);
	}
}

static void the_trial_reports_the_same_order_of_errors(void **state UNUSED)
{
	struct error error;
	struct mapper_result results[MAPPER_TRIAL_COUNT];
	struct pool *pool = pool_create(2, &error);
	require_ok(pool && mapper_trial_run(results, (struct size){480, 270}, pool, &error), error);
	pool_destroy(pool);
	assert_string_equal(results[0].mapping, "exact");
	assert_string_equal(results[1].mapping, "affine");
	require_near(results[0].worst_error_texels, 0, 0.05);
	for (int i = 1; i < MAPPER_TRIAL_COUNT; i++) {
		assert_true(results[i].frame_ms > 0);
		assert_true(results[i].mean_error_texels > results[0].mean_error_texels);
		assert_true(results[i].mean_error_texels <= results[1].mean_error_texels);
		assert_true(results[i].worst_error_texels > results[i].mean_error_texels);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_mapper_stays_within_its_bound),
		cmocka_unit_test(all_are_exact_on_a_face_parallel_to_the_screen),
		cmocka_unit_test(each_approximation_errs_as_its_theory_says),
		cmocka_unit_test(a_floor_that_passes_under_the_camera_is_clipped_true),
		cmocka_unit_test(no_mapper_cracks_with_the_camera_inside_a_model),
		cmocka_unit_test(the_trial_reports_the_same_order_of_errors),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
