#include "compose/compositor.h"

#include <stdlib.h>

#include "compose/reduce.h"
#include "compose/split.h"
#include "pixel/color.h"
#include "pixel/kernels.h"

struct compositor {
	struct view view;
	struct tree_setup setup;
	bool started;
	int percent;
	int dimming, prepared_dimming;
	bool dimming_changed; /* with the frame that is prepared */
	struct frame reduced;
	struct tree tree;

	struct split offered, shown; /* `shown` is zero unless the frame before was on planes */
};

struct view view_centered(struct size canvas, enum rotation rotation, struct size panel)
{
	struct size turned = size_rotated(canvas, rotation);
	return (struct view){rect_of_size(canvas), rotation, panel, (panel.width - turned.width) / 2,
	                     (panel.height - turned.height) / 2};
}

struct view view_of_part(struct size canvas, struct rect viewport, enum rotation rotation,
                         struct size panel)
{
	struct view view = view_centered(rect_size(viewport), rotation, panel);
	view.viewport = viewport;
	view.wall = canvas;
	return view;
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
	struct size most = {clamp_int(view->wall.width, view->viewport.width, TEXTURE_MAX_SIDE),
	                    clamp_int(view->wall.height, view->viewport.height, TEXTURE_MAX_SIDE)};
	size_t bytes = 2 * bent_bytes(most);
	uint8_t *offscreen = aligned_alloc(64, bytes);
	if (!offscreen) {
		error_no_memory(error);
		free(compositor);
		return NULL;
	}
	compositor->view = *view;
	compositor->percent = 100;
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

void compositor_set_scale(struct compositor *compositor, int percent)
{
	compositor->percent = percent;
}

void compositor_set_dimming(struct compositor *compositor, int dimming)
{
	compositor->dimming = dimming;
}

struct frame_report compositor_prepare(struct compositor *compositor, const struct frame *frame)
{
	frame_reduce(&compositor->reduced, frame, compositor->percent);
	struct frame_report report =
		tree_prepare(&compositor->tree, &compositor->reduced, &compositor->setup);
	for (int i = 0; i < report.damage.count; i++)
		report.damage.rects[i] = to_panel(&compositor->view, report.damage.rects[i]);
	compositor->dimming_changed = compositor->dimming != compositor->prepared_dimming;
	compositor->prepared_dimming = compositor->dimming;
	if (!compositor->started || compositor->dimming_changed)
		region_add(&report.damage, rect_of_size(compositor->view.panel));
	compositor->started = true;
	return report;
}

struct drawing {
	const struct tree *tree;
	int node;
	const struct view *view; /* whose canvas is the node's */
	const struct target *target;
	int dimming;
	struct tiling tilings[REGION_MAX_RECTS];
};

/* This lays black over it, so a clear part of an overlay dims the plane below. */
static void dim(const struct tile *tile, int dimming)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct scratch scratch = tile->scratch;
	int width = tile->area.width;
	uint32_t *black = scratch_take(&scratch, width * sizeof(*black));
	kernels->fill(black, COLOR_BLACK, width);
	for (int y = 0; y < tile->area.height; y++) {
		uint32_t *row = tile->pixels + y * tile->stride;
		kernels->mix(row, row, black, dimming, width);
	}
}

static void draw_tile(void *context, int index, struct scratch scratch)
{
	const struct drawing *drawing = context;
	const struct tiling *tiling = drawing->tilings;
	for (; index >= tiling->count; tiling++)
		index -= tiling->count;

	const struct view *view = drawing->view;
	const struct tree *tree = drawing->tree;
	const struct target *target = drawing->target;
	struct rect area = tiling_at(tiling, index), place = to_panel(view, area);

	bool as_drawn = view->rotation == ROTATION_0 && target->format == PIXEL_FORMAT_XRGB8888 &&
	                target->pitch_bytes % sizeof(uint32_t) == 0 && drawing->dimming == 0;
	if (as_drawn && tree_only_writes(tree, drawing->node, area)) {
		uint32_t *pixels = (uint32_t *)(target->bytes + place.y * target->pitch_bytes) + place.x;
		struct tile tile = {area, pixels, (ptrdiff_t)(target->pitch_bytes / sizeof(*pixels)),
		                    scratch, true};
		tree_draw(tree, drawing->node, &tile);
		return;
	}
	struct tile tile = tile_take(&scratch, area);
	tree_draw(tree, drawing->node, &tile);
	if (drawing->dimming > 0)
		dim(&tile, drawing->dimming);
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

static enum tile_shape tile_shape_for(const struct tree *tree, int node, enum rotation rotation)
{
	if (rotation % 2)
		return TILE_SQUARE;
	enum tile_shape shape = TILE_BAND;
	for (int i = node; i < tree->frame.node_count && i < next_sibling(&tree->frame, node); i++) {
		const struct prepared *prepared = &tree->prepared[i];
		if (prepared->transformed && prepared->transform.xy != 0)
			return TILE_SQUARE;
		if (tree->frame.nodes[i].kind == NODE_ENLARGE && rect_empty(prepared->hole))
			shape = TILE_OBLONG;
	}
	return shape;
}

/* Draws what of `region` lies in `limit`; both are on the panel. */
static void draw(struct drawing *drawing, const struct region *region, struct rect limit,
                 struct pool *pool)
{
	const struct view *view = drawing->view;
	enum tile_shape shape = tile_shape_for(drawing->tree, drawing->node, view->rotation);
	int tile_count = 0;
	for (int i = 0; i < region->count; i++) {
		struct rect area = rect_intersection(region->rects[i], limit);
		struct rect picture = rect_intersection(area, to_panel(view, view->viewport));
		blacken_around(drawing->target, area, picture);
		drawing->tilings[i] = tiling_of(to_canvas(view, picture), shape);
		tile_count += drawing->tilings[i].count;
	}
	pool_run(pool, tile_count, draw_tile, drawing);
}

void compositor_draw(struct compositor *compositor, const struct target *target,
                     const struct region *region)
{
	struct rect panel = rect_of_size(compositor->view.panel);
	tree_tell_videos(&compositor->tree, -1);
	draw(&(struct drawing){&compositor->tree, 0, &compositor->view, target, compositor->dimming},
	     region ? region : &(struct region){1, {panel}}, panel, compositor->setup.pool);
}

/* How an enlarged picture lies in the underlay: turned as the panel is, in the top left corner. */
static struct view underlay_view(const struct compositor *compositor)
{
	struct rect source = compositor->offered.source;
	enum rotation rotation = compositor->view.rotation;
	return (struct view){source, rotation, size_rotated(rect_size(source), rotation)};
}

static bool is_rearranged(const struct compositor *compositor)
{
	const struct split *now = &compositor->offered, *before = &compositor->shown;
	return compositor->tree.rearranged || compositor->dimming_changed ||
	       now->node != before->node || !rect_equal(now->hole, before->hole) ||
	       !rect_equal(now->overlay, before->overlay);
}

bool compositor_offer_planes(struct compositor *compositor, struct planes *planes, bool *changed)
{
	const struct view *view = &compositor->view;
	struct split *split = &compositor->offered;
	if (!split_find(&compositor->tree, view->rotation == ROTATION_0, split))
		return false;
	if (compositor->dimming > 0)
		split->overlay = rect_union(split->overlay, split->hole);
	*planes = (struct planes){
		.video = split->video,
		.source = split->video ? split->source : rect_of_size(underlay_view(compositor).panel),
		.place = to_panel(view, split->hole),
	};
	if (!rect_empty(split->overlay))
		planes->overlay = to_panel(view, split->overlay);
	*changed = split->changed || is_rearranged(compositor);
	return true;
}

void compositor_settle_planes(struct compositor *compositor, bool used, struct region *damage)
{
	const struct split *split = &compositor->offered;
	if (!used) {
		if (!rect_empty(compositor->shown.hole))
			region_add(damage, rect_of_size(compositor->view.panel));
		compositor->shown = (struct split){0};
		return;
	}
	struct region rest = split->damage;
	if (split->changed)
		region_add(&rest, rect_union(split->cover, compositor->shown.cover));
	if (is_rearranged(compositor))
		region_add(&rest, split->overlay);
	*damage = (struct region){0};
	for (int i = 0; i < rest.count; i++)
		region_add(damage, to_panel(&compositor->view, rest.rects[i]));
	compositor->shown = *split;
}

void compositor_draw_planes(struct compositor *compositor, const struct target *overlay,
                            const struct region *region, const struct target *underlay)
{
	struct tree *tree = &compositor->tree;
	struct pool *pool = compositor->setup.pool;
	const struct split *split = &compositor->shown;
	tree_tell_videos(tree, split->node);
	if (!split->video) {
		struct view view = underlay_view(compositor);
		struct rect all = rect_of_size(view.panel);
		draw(&(struct drawing){tree, split->node + 1, &view, underlay}, &(struct region){1, {all}},
		     all, pool);
	}
	split_set_hole(tree, split, true);
	draw(&(struct drawing){tree, 0, &compositor->view, overlay, compositor->dimming}, region,
	     to_panel(&compositor->view, split->overlay), pool);
	split_set_hole(tree, split, false);
}
