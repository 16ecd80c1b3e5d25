/* `resolution`: a scene drawn small, and enlarged with hard pixels. */

#include <stdlib.h>
#include <string.h>

#include "scenes/filters/filters.h"

struct enlarged {
	struct scene scene;
	struct surface small;
	bool drawn;
};

/* The small pixel under the centre of a large one. */
static int shrink(int position, int small_side, int large_side)
{
	return (2 * position + 1) * small_side / (2 * large_side);
}

static struct rect enlarge_rect(struct rect rect, struct size small, struct size large)
{
	int x = rect.x * large.width / small.width, y = rect.y * large.height / small.height;
	return (struct rect){x, y, divide_up(rect_right(rect) * large.width, small.width) - x,
	                     divide_up(rect_bottom(rect) * large.height, small.height) - y};
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct enlarged *enlarged = CONTAINER_OF(scene, struct enlarged, scene);
	struct scene_frame whole = *frame;
	whole.viewport = rect_of_size(scene->inner->size);
	const struct scene_report *inner = scene_prepare(scene->inner, &whole);

	struct rect damage = enlarged->drawn ? inner->damage : whole.viewport;
	struct surface part = surface_part(&enlarged->small, damage);
	scene_render(scene->inner, damage, &part, frame->pool);
	enlarged->drawn = true;

	report->opaque = inner->opaque && rect_equal(inner->bounds, whole.viewport);
	report->bounds = enlarge_rect(inner->bounds, scene->inner->size, scene->size);
	report->damage = enlarge_rect(damage, scene->inner->size, scene->size);
	report->still_ns = inner->still_ns;
	report->write_only = true;
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct surface *small = &CONTAINER_OF(scene, struct enlarged, scene)->small;
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint16_t *columns = scratch_take(&scratch, area.width * sizeof(*columns));
	uint32_t *row = scratch_take(&scratch, area.width * sizeof(*row));
	for (int i = 0; i < area.width; i++)
		columns[i] = (uint16_t)shrink(area.x + i, small->width, scene->size.width);

	const uint32_t *in_row = NULL;
	for (int y = area.y; y < rect_bottom(area); y++) {
		const uint32_t *from = surface_row(small, shrink(y, small->height, scene->size.height));
		for (int i = 0; from != in_row && i < area.width; i++)
			row[i] = from[columns[i]];
		in_row = from;
		memcpy(tile_at(tile, area.x, y), row, area.width * sizeof(*row));
	}
}

static void destroy(struct scene *scene)
{
	struct enlarged *enlarged = CONTAINER_OF(scene, struct enlarged, scene);
	surface_finish(&enlarged->small);
	free(enlarged);
}

struct scene *filter_enlarge(struct scene *inner, struct size size, struct error *error)
{
	static const struct scene_class class = {.destroy = destroy, .prepare = prepare, .draw = draw};
	struct enlarged *enlarged = filter_create(&class, sizeof(*enlarged), inner, error);
	if (!enlarged)
		return NULL;
	enlarged->scene.size = enlarged->scene.full_size = size;
	enlarged->scene.palette = NULL; /* indices turn into colours while they are few */
	if (!surface_init(&enlarged->small, inner->size, error)) {
		scene_destroy(&enlarged->scene);
		return NULL;
	}
	return &enlarged->scene;
}
