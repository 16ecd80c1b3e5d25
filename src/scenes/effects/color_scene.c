#include "scenes/effects/color_scene.h"

#include <stdlib.h>

#include "scenes/effects/tint.h"

/* A palette is chosen from rows of the effect, each at another moment. */
#define SAMPLE_SIDE 128
#define SAMPLE_INTERVAL_NS (NS_PER_S * 37 / 100)

struct color_scene {
	struct scene scene;
	const struct color_effect *effect;
	const struct effect_config *config;
	struct color_list tints[2];
	struct grid grid;
	struct palette *palette;
	bool dither;
	int64_t duration_ns, drawn_ns;
};

struct moment {
	const struct color_scene *scene;
	struct motion motion;
	struct tint_stops tint;
};

/* One channel of stop `index`, if the list were spread over `count` stops. */
static float channel_at(const struct color_list *list, int index, int count, int channel)
{
	float place = (float)(index * (list->count - 1)) / (float)(count - 1);
	int before = (int)place, after = min_int(before + 1, list->count - 1);
	return mix_float((float)color_channel(list->colors[before], channel),
	                 (float)color_channel(list->colors[after], channel), place - (float)before) /
	       255;
}

static struct moment moment_at(const struct color_scene *self, int64_t time_ns, float tint_weight)
{
	int count = max_int(self->tints[0].count, self->tints[1].count);
	struct moment moment = {self, motion_during(self->config, time_ns, self->duration_ns), {count}};
	for (int i = 0; i < count; i++) {
		for (int c = 0; c < 3; c++)
			moment.tint.colors[i][c] =
				mix_float(channel_at(&self->tints[0], i, count, 2 - c),
			              channel_at(&self->tints[1], i, count, 2 - c), tint_weight);
	}
	return moment;
}

static void evaluate(const void *context, const struct warp_row *row)
{
	const struct moment *moment = context;
	moment->scene->effect->formula(moment->scene->config, &moment->motion, &moment->tint, row);
}

/* max(value, 0) with its corner rounded: the eye takes a corner in a gradient for a line. */
static inline float soft_ramp(float value)
{
	float near = max_float(0.4f - fabsf(value), 0);
	return max_float(value, 0) + near * near * (0.25f / 0.4f);
}

WIDEST_VECTORS
void tint_stops_paint(const struct tint_stops *tint, const float *places,
                      const struct warp_row *row)
{
	float *restrict red = row->u, *restrict green = row->v, *restrict blue = row->light;
	float steps = (float)(tint->count - 1), slope[3];
	for (int c = 0; c < 3; c++)
		slope[c] = tint->colors[1][c] - tint->colors[0][c];
	for (int i = 0; i < row->count; i++) {
		float along = steps * clamp_float(places[i], 0, 1);
		red[i] = tint->colors[0][0] + along * slope[0];
		green[i] = tint->colors[0][1] + along * slope[1];
		blue[i] = tint->colors[0][2] + along * slope[2];
	}
	for (int n = 1; n < tint->count - 1; n++) {
		float bend[3];
		for (int c = 0; c < 3; c++)
			bend[c] = tint->colors[n + 1][c] - 2 * tint->colors[n][c] + tint->colors[n - 1][c];
		for (int i = 0; i < row->count; i++) {
			float past = soft_ramp(steps * clamp_float(places[i], 0, 1) - (float)n);
			red[i] += past * bend[0];
			green[i] += past * bend[1];
			blue[i] += past * bend[2];
		}
	}
}

static int level_of(float value)
{
	return (int)(255 * clamp_float(value, 0, 1) + 0.5f);
}

static bool init_palette(struct color_scene *self, const struct scene_setup *setup,
                         struct error *error)
{
	struct swatch swatch = {.weight = 1, .unlit = true};
	if (!surface_init(&swatch.surface, (struct size){SAMPLE_SIDE, SAMPLE_SIDE}, error))
		return false;
	struct size canvas = {SAMPLE_SIDE,
	                      max_int(SAMPLE_SIDE * setup->size.height / setup->size.width, 1)};
	for (int y = 0; y < SAMPLE_SIDE; y++) {
		struct moment moment =
			moment_at(self, y * SAMPLE_INTERVAL_NS, (float)y / (SAMPLE_SIDE - 1));
		float down = (float)(y * 53 % SAMPLE_SIDE) / SAMPLE_SIDE - 0.5f;
		struct warp_points points;
		warp_evaluate(&(struct warp){evaluate, &moment}, canvas, -0.5f * SAMPLE_SIDE,
		              down * (float)canvas.height, 1, SAMPLE_SIDE, &points);
		for (int x = 0; x < SAMPLE_SIDE; x++)
			surface_row(&swatch.surface, y)[x] = color_pack(
				255, level_of(points.u[x]), level_of(points.v[x]), level_of(points.light[x]));
	}
	self->palette = scene_create_palette(setup, &swatch, 1, (struct lighting){0}, error);
	surface_finish(&swatch.surface);
	return self->palette != NULL;
}

struct scene *color_scene_create(const void *config, const struct color_effect *effect,
                                 const struct scene_setup *setup, struct error *error)
{
	struct color_scene *self = allocate(1, sizeof(*self) + grid_bytes(setup->size), error);
	if (!self)
		return NULL;
	*self = (struct color_scene){.effect = effect,
	                             .config = config,
	                             .dither = setup->look->dither,
	                             .duration_ns = setup->duration_ns,
	                             .drawn_ns = INT64_MIN};
	self->tints[0] =
		tint_colors(self->config->tint.count > 0 ? &self->config->tint : &effect->tint);
	self->tints[1] =
		self->config->tint_to.count > 0 ? tint_colors(&self->config->tint_to) : self->tints[0];
	grid_init(&self->grid, setup->size, self + 1);
	if (setup->look->colors == LOOK_256_COLORS && !init_palette(self, setup, error)) {
		free(self);
		return NULL;
	}
	self->scene.palette = self->palette;
	self->scene.scalable = true;
	return &self->scene;
}

void color_scene_destroy(struct scene *scene)
{
	struct color_scene *self = CONTAINER_OF(scene, struct color_scene, scene);
	free(self->palette);
	free(self);
}

void color_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                         struct scene_report *report)
{
	struct color_scene *self = CONTAINER_OF(scene, struct color_scene, scene);
	effect_report(self->config, frame, &self->drawn_ns, report);
	struct moment moment =
		moment_at(self, frame->time_ns, tint_weight_at(self->config, frame->time_ns));
	struct grid_update update = {
		.warp = {evaluate, &moment}, .viewport = frame->viewport, .colors_at_corners = true};
	self->grid.canvas = scene->size;
	grid_update(&self->grid, &update, frame->pool);
}

void color_scene_draw(const struct scene *scene, const struct tile *tile)
{
	grid_draw_colors(&CONTAINER_OF(scene, struct color_scene, scene)->grid, tile);
}

void color_scene_draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct color_scene *self = CONTAINER_OF(scene, struct color_scene, scene);
	struct scratch scratch = tile->scratch;
	struct tile colors = tile_take(&scratch, tile->area);
	grid_draw_colors(&self->grid, &colors);
	palette_map_tile(self->palette, tile, &colors, self->dither);
}
