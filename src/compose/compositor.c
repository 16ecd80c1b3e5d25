#include "compose/compositor.h"

#include <stdlib.h>

#include "compose/tree.h"

struct compositor {
	struct view view;
	struct tree_setup setup;
	bool started;
	struct tree tree;
};

struct view view_centered(struct size canvas, enum rotation rotation, struct size panel)
{
	struct size turned = size_rotated(canvas, rotation);
	return (struct view){rect_of_size(canvas), rotation, panel, (panel.width - turned.width) / 2,
	                     (panel.height - turned.height) / 2};
}

static struct rect to_panel(const struct view *view, struct rect on_canvas)
{
	struct rect in_viewport = rect_moved(on_canvas, -view->viewport.x, -view->viewport.y);
	return rect_moved(rect_rotated(in_viewport, rect_size(view->viewport), view->rotation), view->x,
	                  view->y);
}

static struct rect to_canvas(const struct view *view, struct rect on_panel)
{
	struct rect in_viewport = rect_rotated(rect_moved(on_panel, -view->x, -view->y),
	                                       size_rotated(rect_size(view->viewport), view->rotation),
	                                       rotation_inverse(view->rotation));
	return rect_moved(in_viewport, view->viewport.x, view->viewport.y);
}

struct compositor *compositor_create(const struct view *view, struct pool *pool, bool wait,
                                     struct error *error)
{
	struct compositor *compositor = allocate(1, sizeof(*compositor), error);
	if (!compositor)
		return NULL;
	/* Room to bend the canvas and its zones at once. It takes no memory until it is drawn on. */
	size_t bytes = 2 * bent_bytes(rect_size(view->viewport));
	uint8_t *offscreen = aligned_alloc(64, bytes);
	if (!offscreen) {
		error_no_memory(error);
		free(compositor);
		return NULL;
	}
	compositor->view = *view;
	compositor->setup =
		(struct tree_setup){view->viewport, pool, wait, {offscreen, offscreen + bytes}};
	return compositor;
}

void compositor_destroy(struct compositor *compositor)
{
	if (!compositor)
		return;
	free(compositor->setup.offscreen.next);
	free(compositor);
}

struct frame_report compositor_prepare(struct compositor *compositor, const struct frame *frame)
{
	struct frame_report report = tree_prepare(&compositor->tree, frame, &compositor->setup);
	for (int i = 0; i < report.damage.count; i++)
		report.damage.rects[i] = to_panel(&compositor->view, report.damage.rects[i]);
	if (!compositor->started)
		region_add(&report.damage, rect_of_size(compositor->view.panel));
	compositor->started = true;
	return report;
}

struct drawing {
	const struct compositor *compositor;
	const struct target *target;
	struct tiling tilings[REGION_MAX_RECTS];
};

static void draw_tile(void *context, int index, struct scratch scratch)
{
	const struct drawing *drawing = context;
	const struct tiling *tiling = drawing->tilings;
	for (; index >= tiling->count; tiling++)
		index -= tiling->count;

	const struct view *view = &drawing->compositor->view;
	const struct tree *tree = &drawing->compositor->tree;
	const struct target *target = drawing->target;
	struct rect area = tiling_at(tiling, index), place = to_panel(view, area);

	bool as_drawn = view->rotation == ROTATION_0 && target->format == PIXEL_FORMAT_XRGB8888 &&
	                target->pitch_bytes % sizeof(uint32_t) == 0;
	if (as_drawn && tree_only_writes(tree, 0, area)) {
		uint32_t *pixels = (uint32_t *)(target->bytes + place.y * target->pitch_bytes) + place.x;
		struct tile tile = {area, pixels, (ptrdiff_t)(target->pitch_bytes / sizeof(*pixels)),
		                    scratch};
		tree_draw(tree, 0, &tile);
		return;
	}
	struct tile tile = tile_take(&scratch, area);
	tree_draw(tree, 0, &tile);
	target_store(target, place.x, place.y, &tile, view->rotation);
}

/* Black is zero in every format. */
static void blacken_around(const struct target *target, struct rect area, struct rect picture)
{
	struct rect parts[4];
	rect_surround(area, picture, parts);
	size_t pixel_bytes = pixel_format_bytes(target->format);
	for (int i = 0; i < 4; i++) {
		for (int y = parts[i].y; parts[i].width > 0 && y < rect_bottom(parts[i]); y++)
			memset(target->bytes + y * target->pitch_bytes + parts[i].x * pixel_bytes, 0,
			       parts[i].width * pixel_bytes);
	}
}

void compositor_draw(struct compositor *compositor, const struct target *target,
                     const struct region *region)
{
	const struct view *view = &compositor->view;
	struct rect panel = rect_of_size(view->panel);
	struct region all = {1, {panel}};
	if (!region)
		region = &all;

	struct drawing drawing = {compositor, target};
	int tile_count = 0;
	for (int i = 0; i < region->count; i++) {
		struct rect area = rect_intersection(region->rects[i], panel);
		struct rect picture = rect_intersection(area, to_panel(view, view->viewport));
		blacken_around(target, area, picture);
		drawing.tilings[i] = tiling_of(to_canvas(view, picture), view->rotation % 2);
		tile_count += drawing.tilings[i].count;
	}
	pool_run(compositor->setup.pool, tile_count, draw_tile, &drawing);
}
