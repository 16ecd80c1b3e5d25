/* `colors = 256` for sources that have no indices of their own, such as pictures and text. */

#include <stdlib.h>
#include <string.h>

#include "pixel/dither.h"
#include "scenes/filters/filters.h"

#define SAMPLE_ROWS 96

struct indexed {
	struct scene scene;
	struct palette *palette;
	bool dither, keeps_alpha;
	uint8_t *still; /* the whole canvas, if it never changes and so can be mapped exactly */
};

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	const struct scene_report *inner = scene_prepare(scene->inner, frame);
	report->damage = inner->damage;
	report->still_ns = inner->still_ns;
}

static void prepare_with_alpha(struct scene *scene, const struct scene_frame *frame,
                               struct scene_report *report)
{
	const struct scene_report *inner = scene_prepare(scene->inner, frame);
	*report = (struct scene_report){inner->bounds, inner->opaque, inner->damage, inner->still_ns,
	                                .write_only = true};
}

static uint32_t unpremultiply(uint32_t color)
{
	int alpha = color_alpha(color);
	if (alpha == 0 || alpha == 255)
		return color;
	return color_pack(255, color_red(color) * 255 / alpha, color_green(color) * 255 / alpha,
	                  color_blue(color) * 255 / alpha);
}

static void draw_with_alpha(const struct scene *scene, const struct tile *tile)
{
	const struct indexed *indexed = CONTAINER_OF(scene, struct indexed, scene);
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint32_t *straight = scratch_take(&scratch, area.width * sizeof(*straight));
	uint8_t *indices = scratch_take(&scratch, area.width);
	struct surface colors = scene_fetch(scene->inner, area, &scratch);
	for (int y = area.y; y < rect_bottom(area); y++) {
		const uint32_t *in = surface_row(&colors, y - area.y);
		uint32_t *out = tile_at(tile, area.x, y);
		for (int i = 0; i < area.width; i++)
			straight[i] = unpremultiply(in[i]);
		palette_map(indexed->palette, indices, straight, dither_if(indexed->dither, area.x, y),
		            area.width);
		for (int i = 0; i < area.width; i++)
			out[i] = color_scale(indexed->palette->colors[indices[i]], color_alpha(in[i]));
	}
}

static void map_tile(const struct indexed *indexed, const struct index_tile *tile,
                     __typeof__(palette_map) map)
{
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	struct surface colors = scene_fetch(indexed->scene.inner, area, &scratch);
	for (int y = area.y; y < rect_bottom(area); y++)
		map(indexed->palette, index_tile_at(tile, area.x, y), surface_row(&colors, y - area.y),
		    dither_if(indexed->dither, area.x, y), area.width);
}

static void draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct indexed *indexed = CONTAINER_OF(scene, struct indexed, scene);
	struct rect area = tile->area;
	if (!indexed->still) {
		map_tile(indexed, tile, palette_map);
		return;
	}
	for (int y = area.y; y < rect_bottom(area); y++)
		memcpy(index_tile_at(tile, area.x, y), indexed->still + y * scene->size.width + area.x,
		       area.width);
}

static void destroy(struct scene *scene)
{
	struct indexed *indexed = CONTAINER_OF(scene, struct indexed, scene);
	free(indexed->still);
	free(indexed->palette);
	free(indexed);
}

static void map_still_row(void *context, int y, struct scratch scratch)
{
	const struct indexed *indexed = context;
	int width = indexed->scene.size.width;
	struct index_tile row = {{0, y, width, 1}, indexed->still + y * width, width, scratch};
	map_tile(indexed, &row, palette_map_exactly);
}

static bool build_tables(struct indexed *indexed, const struct scene_setup *setup,
                         struct pool *pool, struct error *error)
{
	struct size size = indexed->scene.size;
	struct swatch swatch = {.weight = 1, .unlit = true};
	if (!surface_init(&swatch.surface, (struct size){size.width, min_int(size.height, SAMPLE_ROWS)},
	                  error))
		return false;
	bool still = scene_sample(indexed->scene.inner, &swatch.surface, pool);
	indexed->palette = scene_create_palette(setup, &swatch, 1, (struct lighting){0}, error);
	surface_finish(&swatch.surface);
	if (!indexed->palette)
		return false;

	if (still && !indexed->keeps_alpha) {
		indexed->still = allocate(size.height, size.width, error);
		if (!indexed->still)
			return false;
		pool_run(pool, size.height, map_still_row, indexed);
	}
	return true;
}

static const struct scene_class opaque_class = {
	.destroy = destroy,
	.prepare = prepare,
	.draw_indices = draw_indices,
};

static const struct scene_class clear_class = {
	.destroy = destroy,
	.prepare = prepare_with_alpha,
	.draw = draw_with_alpha,
};

bool scene_has_256_colors(const struct scene *scene)
{
	while (scene && !scene->palette && scene->class != &clear_class)
		scene = scene->inner;
	return scene != NULL;
}

struct scene *filter_to_indices(struct scene *inner, const struct scene_setup *setup,
                                bool keeps_alpha, struct error *error)
{
	struct indexed *indexed =
		filter_create(keeps_alpha ? &clear_class : &opaque_class, sizeof(*indexed), inner, error);
	if (!indexed)
		return NULL;
	indexed->dither = setup->look->dither;
	indexed->keeps_alpha = keeps_alpha;

	struct pool *pool = pool_create(1, error);
	bool built = pool && build_tables(indexed, setup, pool, error);
	pool_destroy(pool);
	if (!built) {
		scene_destroy(&indexed->scene);
		return NULL;
	}
	indexed->scene.palette = keeps_alpha ? NULL : indexed->palette;
	return &indexed->scene;
}
