#include "scenes/models/mapper_trial.h"

#include <stdlib.h>

#include "base/time.h"
#include "geometry/mesh/shapes.h"
#include "geometry/renderer.h"
#include "pixel/color.h"
#include "pixel/tile_jobs.h"
#include "scenes/patterns.h"

#define TEXTURE_SIDE 256
#define TIMED_FRAMES 7
#define FOV_DEGREES 70

static const struct mapper contenders[MAPPER_TRIAL_COUNT] = {
	{MAPPING_EXACT},        {MAPPING_AFFINE}, {MAPPING_TRIANGLES, 100},    {MAPPING_TRIANGLES, 10},
	{MAPPING_TRIANGLES, 1}, {MAPPING_SPANS},  {MAPPING_ADAPTIVE_SPANS, 1}, {MAPPING_CONSTANT_Z},
	{MAPPING_QUADRATIC},
};

/* Its far corner is about four times as deep as its near one. */
static const struct placement face_placement = {
	{{-0.25f, -0.1f, -1.75f}}, {{-28, 48, 12}}, .scale = {{1, 1, 1}}};

struct trial {
	struct mesh mesh;
	struct texture texture;
	struct material material;
	struct instance instance;
	struct surface picture;
	struct renderer *renderer;
};

static void draw_colors(const void *renderer, const struct tile *tile)
{
	renderer_draw(renderer, tile);
}

static void draw_positions(const void *renderer, const struct tile *tile)
{
	renderer_draw_positions(renderer, tile);
}

static void draw_picture(const struct trial *trial, tile_drawer *draw, struct pool *pool)
{
	const struct surface *picture = &trial->picture;
	struct tile whole = {rect_of_size(surface_size(picture)), picture->pixels, picture->stride};
	tile_jobs_run(pool, &whole, whole.area, draw, trial->renderer);
}

static int compare_times(const void *a, const void *b)
{
	return (*(const int64_t *)a > *(const int64_t *)b) -
	       (*(const int64_t *)a < *(const int64_t *)b);
}

static double median_frame_ms(struct trial *trial, const struct render_params *params,
                              struct pool *pool)
{
	int64_t times_ns[TIMED_FRAMES];
	for (int i = 0; i < TIMED_FRAMES; i++) {
		int64_t start_ns = monotonic_ns();
		renderer_prepare(trial->renderer, params, rect_of_size(surface_size(&trial->picture)),
		                 pool);
		draw_picture(trial, draw_colors, pool);
		times_ns[i] = monotonic_ns() - start_ns;
	}
	qsort(times_ns, TIMED_FRAMES, sizeof(*times_ns), compare_times);
	int64_t median_ns = times_ns[TIMED_FRAMES / 2];
	return (double)median_ns / NS_PER_MS;
}

/* The short way round the texture. */
static double texels_apart(uint32_t position, double truth)
{
	return TEXTURE_SIDE * remainder((position + 0.5) / 65536 - truth, 1);
}

/* Casts a ray through each pixel, in the face's own space, where the face is z = 0. */
static void measure_error(const struct trial *trial, struct mapper_result *result)
{
	const struct surface *picture = &trial->picture;
	mat4s to_face = glms_mat4_inv(trial->instance.placement);
	vec3s eye = glms_vec3(to_face.col[3]);
	float per_pixel = 2 * tanf(glm_rad(FOV_DEGREES) / 2) / picture->height;
	double sum = 0, count = 0;
	for (int y = 0; y < picture->height; y++) {
		for (int x = 0; x < picture->width; x++) {
			uint32_t position = surface_row(picture, y)[x];
			if (position == 0)
				continue;
			vec3s ray = transform_direction(
				&to_face, (vec3s){{(x + 0.5f - picture->width / 2.0f) * per_pixel,
			                       (picture->height / 2.0f - y - 0.5f) * per_pixel, -1}});
			double reach = -(double)eye.z / ray.z;
			double across = texels_apart(position & 0xffff, (1 + eye.x + reach * ray.x) / 2);
			double down = texels_apart(position >> 16, (1 - eye.y - reach * ray.y) / 2);
			double error = sqrt(across * across + down * down);
			result->worst_error_texels = fmax(result->worst_error_texels, error);
			sum += error;
			count++;
		}
	}
	result->mean_error_texels = count > 0 ? sum / count : 0;
}

static struct mapper_result try_mapper(struct trial *trial, struct mapper mapper, struct pool *pool)
{
	struct render_params params = {
		.camera = {glms_mat4_identity(), PROJECTION_PERSPECTIVE, FOV_DEGREES, 1, .far = INFINITY},
		.lamps = LAMPS_NONE,
		.mapper = mapper,
		.filter = FILTER_BILINEAR,
	};
	struct mapper_result result = {mapping_names[mapper.mapping], mapper.tolerance_pixels,
	                               median_frame_ms(trial, &params, pool)};
	draw_picture(trial, draw_positions, pool);
	measure_error(trial, &result);
	return result;
}

static bool trial_init(struct trial *trial, struct size size, struct error *error)
{
	if (!shape_build(shape_named("plane"), 1, &trial->mesh, error) ||
	    !texture_init(&trial->texture, (struct size){TEXTURE_SIDE, TEXTURE_SIDE}, TEXTURE_REPEAT,
	                  false, error) ||
	    !surface_init(&trial->picture, size, error))
		return false;
	pattern_draw(pattern_at(0), 0, trial->texture.levels);
	texture_update(&trial->texture);
	trial->material = (struct material){COLOR_WHITE, &trial->texture};
	trial->instance = (struct instance){&trial->mesh, &trial->material,
	                                    placement_matrix(&face_placement), .style = STYLE_FLAT};
	trial->renderer = renderer_create(&trial->instance, 1, size, error);
	return trial->renderer;
}

bool mapper_trial_run(struct mapper_result results[MAPPER_TRIAL_COUNT], struct size size,
                      struct pool *pool, struct error *error)
{
	struct trial trial = {0};
	bool ready = trial_init(&trial, size, error);
	for (int i = 0; ready && i < MAPPER_TRIAL_COUNT; i++)
		results[i] = try_mapper(&trial, contenders[i], pool);
	renderer_destroy(trial.renderer);
	surface_finish(&trial.picture);
	texture_finish(&trial.texture);
	mesh_finish(&trial.mesh);
	return ready;
}
