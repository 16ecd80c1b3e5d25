/* `colors = 256` for sources that have no indices of their own, such as pictures and text. */

#include <stdlib.h>
#include <string.h>

#include "pixel/dither.h"
#include "scenes/filters/filters.h"

#define SAMPLE_ROWS 96

struct indexed {
	struct scene scene;
	struct palette *palette;
	bool dither;
	uint8_t *still; /* the whole canvas, if it never changes and so can be mapped exactly */
};

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	const struct scene_report *inner = scene_prepare(scene->inner, frame);
	report->damage = inner->damage;
	report->still_ns = inner->still_ns;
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

	if (still) {
		indexed->still = allocate(size.height, size.width, error);
		if (!indexed->still)
			return false;
		pool_run(pool, size.height, map_still_row, indexed);
	}
	return true;
}

struct scene *filter_to_indices(struct scene *inner, const struct scene_setup *setup,
                                struct error *error)
{
	static const struct scene_class class = {
		.destroy = destroy,
		.prepare = prepare,
		.draw_indices = draw_indices,
	};
	struct indexed *indexed = filter_create(&class, sizeof(*indexed), inner, error);
	if (!indexed)
		return NULL;
	indexed->dither = setup->look->dither;

	struct pool *pool = pool_create(1, error);
	bool built = pool && build_tables(indexed, setup, pool, error);
	pool_destroy(pool);
	if (!built) {
		scene_destroy(&indexed->scene);
		return NULL;
	}
	indexed->scene.palette = indexed->palette;
	return &indexed->scene;
}
