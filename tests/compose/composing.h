#pragma once

#include "compose/compositor.h"
#include "support/pictures.h"

static inline void add_scene(struct frame *frame, const struct stage *stage, int x, int y,
                             uint8_t opacity)
{
	struct rect area = rect_moved(rect_of_size(stage->scene->full_size), x, y);
	frame->nodes[frame->node_count++] =
		(struct node){NODE_SCENE, area, opacity, .scene = stage->scene, .time_ns = SECONDS(1)};
}

static inline struct target target_of(const struct surface *surface)
{
	return (struct target){(uint8_t *)surface->pixels, surface_size(surface),
	                       surface->stride * sizeof(uint32_t)};
}

static inline struct compositor *new_compositor(const struct view *view, struct pool *pool)
{
	struct error error;
	struct compositor *compositor = compositor_create(view, pool, true, &error);
	require_ok(compositor, error);
	return compositor;
}

static inline void compose_onto(const struct target *target, const struct frame *frame,
                                const struct view *view, struct pool *pool)
{
	struct compositor *compositor = new_compositor(view, pool);
	compositor_prepare(compositor, frame);
	compositor_draw(compositor, target, NULL);
	compositor_destroy(compositor);
}

/* The whole canvas, upright. */
static inline struct surface composed(const struct frame *frame, struct pool *pool)
{
	struct size size = rect_size(frame->nodes[0].area);
	struct surface surface = new_surface(size);
	struct view view = view_centered(size, ROTATION_0, size);
	struct target target = target_of(&surface);
	compose_onto(&target, frame, &view, pool);
	return surface;
}
