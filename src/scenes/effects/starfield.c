#include "base/random.h"
#include "scenes/effects/grid_scene.h"

#define MAX_STARS 4000
#define SECONDS_TO_PASS 9

struct config {
	struct effect_config effect;
	int stars;
};

static const struct key keys[] = {
	TEXTURE_KEYS("clouds"),
	{"stars", &key_integer, offsetof(struct config, stars), "1000", "how many stars there are", 1,
     MAX_STARS},
	{0},
};

/* A streak with a round head, in pixels. */
struct star {
	struct rect bounds;
	float x, y, tail_x, tail_y;
	float radius, brightness;
};

struct starfield {
	struct grid_scene sky;
	int star_count;
	struct star stars[MAX_STARS];
};

static void sky(const void *config UNUSED, const struct motion *motion, const struct warp_row *row)
{
	float angle = cycle(motion, 0.003), cosine = 0.62f * cos_turns(angle),
		  sine = 0.62f * sin_turns(angle);
	for (int i = 0; i < row->count; i++) {
		row->u[i] = row->x[i] * cosine - row->y * sine;
		row->v[i] = row->x[i] * sine + row->y * cosine;
		row->light[i] = 0;
	}
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	struct scene *scene = grid_scene_create_sized(sizeof(struct starfield), config, setup, error);
	if (scene)
		CONTAINER_OF(scene, struct grid_scene, scene)->draws_more = true;
	return scene;
}

static struct star star_at(struct episode pass, struct size canvas)
{
	struct random random = {pass.seed};
	float unit = (float)min_int(canvas.width, canvas.height);
	float reach = 0.5f * (float)max_int(canvas.width, canvas.height);
	float x = reach * random_between(&random, -0.8f, 0.8f),
		  y = reach * random_between(&random, -0.8f, 0.8f);
	float depth = 1.04f - pass.progress, size = random_between(&random, 0.6f, 1.4f);
	float radius = unit * 0.0023f * size / sqrtf(depth), trail = 1 / (depth + 0.022f) - 1 / depth;

	/* A star smaller than a pixel would twinkle as it moved, so it dims instead. */
	struct star star = {
		.x = 0.5f * (float)canvas.width + x / depth,
		.y = 0.5f * (float)canvas.height + y / depth,
		.tail_x = x * trail,
		.tail_y = y * trail,
		.radius = max_float(radius, 1.5f),
		.brightness = smoothstep(0, 0.3f, pass.progress) * smoothstep(1, 0.95f, pass.progress) *
	                  min_float(radius / 1.5f, 1),
	};
	star.bounds = (struct rect){(int)floorf(star.x + min_float(star.tail_x, 0) - star.radius),
	                            (int)floorf(star.y + min_float(star.tail_y, 0) - star.radius),
	                            (int)(fabsf(star.tail_x) + 2 * star.radius) + 2,
	                            (int)(fabsf(star.tail_y) + 2 * star.radius) + 2};
	return star;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct starfield *self = CONTAINER_OF(scene, struct starfield, sky.scene);
	const struct config *config = scene->config;
	struct motion motion = motion_at(&config->effect, frame->time_ns);
	grid_scene_prepare(scene, frame, report);
	report->write_only = false;
	/* The range of light is for the stars. The sky itself has none, unless it morphs. */
	if (!frame->morph.scene)
		self->sky.texture.paint.lighting.brightest = 0;

	self->star_count = 0;
	for (int i = 0; i < config->stars; i++) {
		struct star star =
			star_at(episode_at(&motion, 1.0 / SECONDS_TO_PASS, (uint32_t)i), scene->size);
		if (!rect_empty(rect_intersection(star.bounds, frame->viewport)))
			self->stars[self->star_count++] = star;
	}
}

/* From 0 to 1. */
static inline float glow_at(const struct star *star, int x, int y)
{
	float dx = (float)x + 0.5f - star->x, dy = (float)y + 0.5f - star->y;
	float length_squared = star->tail_x * star->tail_x + star->tail_y * star->tail_y + 1e-6f;
	float along = clamp_float((dx * star->tail_x + dy * star->tail_y) * (1 / length_squared), 0, 1);
	dx -= along * star->tail_x;
	dy -= along * star->tail_y;
	float core = max_float(1 - (dx * dx + dy * dy) * (1 / (star->radius * star->radius)), 0);
	return star->brightness * core * (1 - 0.85f * along);
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct starfield *self = CONTAINER_OF(scene, struct starfield, sky.scene);
	uint32_t highlight = self->sky.texture.paint.lighting.highlight;
	grid_scene_draw(scene, tile);
	for (int i = 0; i < self->star_count; i++) {
		struct star star = self->stars[i];
		struct rect area = rect_intersection(star.bounds, tile->area);
		for (int y = area.y; y < rect_bottom(area); y++) {
			uint32_t *row = tile_at(tile, area.x, y);
			for (int x = 0; x < area.width; x++)
				row[x] = color_mix(row[x], highlight, (int)(256 * glow_at(&star, area.x + x, y)));
		}
	}
}

static void draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct starfield *self = CONTAINER_OF(scene, struct starfield, sky.scene);
	const struct palette *palette = scene->palette;
	grid_scene_draw_indices(scene, tile);
	for (int i = 0; i < self->star_count; i++) {
		struct rect area = rect_intersection(self->stars[i].bounds, tile->area);
		for (int y = area.y; y < rect_bottom(area); y++) {
			for (int x = area.x; x < rect_right(area); x++) {
				/* The light table runs from a colour's own to the highlight. */
				int level =
					(int)(glow_at(&self->stars[i], x, y) * (float)(palette->level_count - 1) +
				          0.5f);
				uint8_t *index = index_tile_at(tile, x, y);
				*index = palette->light[level][*index];
			}
		}
	}
}

const struct scene_class effect_starfield = {
	EFFECT_CLASS("starfield", struct config, keys),
	.summary = "a flight through stars, before a nebula",
	.create = create,
	.destroy = grid_scene_destroy,
	.prepare = prepare,
	.draw = draw,
	.draw_indices = draw_indices,
	.grid =
		&(const struct grid_effect){
			.formula = sky,
			.brightest = 1,
			.drift_u = 0.004f,
			.use = TEXTURE_USE_TILED,
			.tint_reserve = 0.45f,
		},
};
