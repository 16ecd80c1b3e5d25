/* `padding` and gradients: a scene that lies on a ground, which may be larger than itself. */

#include <stdlib.h>
#include <string.h>

#include "pixel/kernels.h"
#include "scenes/filters/filters.h"

struct mount {
	struct scene scene;
	struct rect place; /* of the inner scene */
	struct outline corners;
	bool inner_is_seen;

	uint32_t color;
	struct surface gradient; /* if it has pixels, they take the place of the colour */
	struct rect painted;     /* what they are of the canvas, at its full size */
	bool is_opaque;

	struct size prepared_size;
};

static struct rect inner_bounds(const struct mount *mount)
{
	if (!mount->inner_is_seen)
		return (struct rect){0};
	return rect_moved(mount->scene.inner->shown.bounds, mount->place.x, mount->place.y);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct mount *mount = CONTAINER_OF(scene, struct mount, scene);
	if (scene->scalable) {
		scene->inner->size = scene->size;
		mount->place = rect_of_size(scene->size);
	}
	struct rect place = mount->place, damage = {0};
	struct scene_frame own = *frame;
	own.viewport = rect_moved(rect_intersection(frame->viewport, place), -place.x, -place.y);
	report->still_ns = TIME_NEVER;
	mount->inner_is_seen = !rect_empty(own.viewport);
	if (mount->inner_is_seen) {
		const struct scene_report *inner = scene_prepare(scene->inner, &own);
		damage = rect_moved(inner->damage, place.x, place.y);
		report->still_ns = inner->still_ns;
	}
	if (size_equal(mount->prepared_size, scene->size))
		report->damage = damage;
	mount->prepared_size = scene->size;
	report->opaque = mount->is_opaque;
	report->write_only = true;
}

/* A row of the ground. `spare` has room for it. */
static const uint32_t *ground_row(const struct mount *mount, struct rect row, uint32_t *spare)
{
	struct size size = mount->scene.size, full = mount->scene.full_size;
	struct rect painted = mount->painted;
	if (!mount->gradient.pixels) {
		pixel_kernels()->fill(spare, mount->color, row.width);
		return spare;
	}
	int y = clamp_int(row.y * full.height / size.height - painted.y, 0, painted.height - 1);
	const uint32_t *pixels = surface_row(&mount->gradient, y);
	if (size_equal(size, full) && row.x >= painted.x && rect_right(row) <= rect_right(painted))
		return pixels + (row.x - painted.x);
	int64_t step_q16 = ((int64_t)full.width << 16) / size.width;
	for (int i = 0; i < row.width; i++) {
		int x = (int)((row.x + i) * step_q16 >> 16) - painted.x;
		spare[i] = pixels[clamp_int(x, 0, painted.width - 1)];
	}
	return spare;
}

static struct surface fetch_inner(const struct mount *mount, struct rect area,
                                  struct scratch *scratch)
{
	const struct scene *inner = mount->scene.inner;
	area = rect_moved(area, -mount->place.x, -mount->place.y);
	if (!outline_touches(mount->corners, inner->size, area))
		return scene_fetch(inner, area, scratch);
	struct tile tile = tile_take(scratch, area);
	scene_draw(inner, &tile);
	outline_apply(mount->corners, inner->size, &tile);
	return tile_surface(&tile);
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct mount *mount = CONTAINER_OF(scene, struct mount, scene);
	struct rect area = tile->area, inside = rect_intersection(area, inner_bounds(mount));
	struct scratch scratch = tile->scratch;
	uint32_t *spare = scratch_take(&scratch, area.width * sizeof(*spare));
	struct surface top = {0};
	if (!rect_empty(inside))
		top = fetch_inner(mount, inside, &scratch);

	for (int y = area.y; y < rect_bottom(area); y++) {
		const uint32_t *ground = ground_row(mount, (struct rect){area.x, y, area.width, 1}, spare);
		uint32_t *out = tile_at(tile, area.x, y);
		if (!top.pixels || y < inside.y || y >= rect_bottom(inside)) {
			memcpy(out, ground, area.width * sizeof(*out));
			continue;
		}
		int from = inside.x - area.x, to = from + inside.width;
		memcpy(out, ground, from * sizeof(*out));
		pixel_kernels()->over(out + from, surface_row(&top, y - inside.y), ground + from, 255,
		                      inside.width);
		memcpy(out + to, ground + to, (area.width - to) * sizeof(*out));
	}
}

static void destroy(struct scene *scene)
{
	struct mount *mount = CONTAINER_OF(scene, struct mount, scene);
	surface_finish(&mount->gradient);
	free(mount);
}

static bool paint_gradient(struct mount *mount, const struct scene_setup *setup,
                           struct error *error)
{
	struct rect seen = rect_intersection(setup->viewport, rect_of_size(setup->size));
	mount->painted = rect_empty(seen) ? rect_of_size(setup->size) : seen;
	if (!surface_init(&mount->gradient, rect_size(mount->painted), error))
		return false;
	gradient_paint(&setup->look->gradient, setup->size, mount->painted.x, mount->painted.y,
	               &mount->gradient);
	return true;
}

struct scene *filter_mount(struct scene *inner, const struct scene_setup *setup, struct rect place,
                           struct outline corners, struct error *error)
{
	static const struct scene_class class = {.destroy = destroy, .prepare = prepare, .draw = draw};
	struct mount *mount = filter_create(&class, sizeof(*mount), inner, error);
	if (!mount)
		return NULL;
	mount->scene.size = mount->scene.full_size = setup->size;
	mount->scene.palette = NULL;
	mount->scene.scalable = inner->scalable && size_equal(inner->size, setup->size);
	mount->place = place;
	mount->corners = corners;
	if (inner->is_empty)
		return &mount->scene;

	uint32_t chosen = inner->chooses_background ? inner->background : 0;
	mount->color = chosen ? chosen : color_premultiply(setup->look->background);
	mount->is_opaque = color_alpha(mount->color) == 255;
	inner->background = 0;
	if (setup->look->gradient.count == 0 || paint_gradient(mount, setup, error))
		return &mount->scene;
	scene_destroy(&mount->scene);
	return NULL;
}
