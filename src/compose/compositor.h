#pragma once

#include "base/region.h"
#include "compose/frame.h"
#include "pixel/target.h"

/* How a canvas reaches one panel. */
struct view {
	struct rect viewport; /* the part of the canvas that the panel shows */
	enum rotation rotation;
	struct size panel;
	int x, y; /* where on the panel the turned viewport starts; around it the panel is black */
};

/* The whole canvas, turned and centred on a panel that is at least as large. */
struct view view_centered(struct size canvas, enum rotation rotation, struct size panel);

struct frame_report {
	struct region damage; /* on the panel, since the frame prepared before; empty if none */
	int64_t still_ns;     /* how long its scenes stay as they are: 0 to TIME_NEVER */
};

/* Turns frame descriptions into pixels, for one view and from one thread. */
struct compositor;

/* With `wait`, scenes block for their media, as they should when rendering offline. */
struct compositor *compositor_create(const struct view *view, struct pool *pool, bool wait,
                                     struct error *error);
void compositor_destroy(struct compositor *compositor);

/* Copies the description and prepares its scenes. The first frame damages all of the panel. */
struct frame_report compositor_prepare(struct compositor *compositor, const struct frame *frame);

/*
 * Draws the prepared frame on a target of the panel's size: only `region`, or all if that is NULL.
 * It may be called again for another target, such as a screenshot's.
 */
void compositor_draw(struct compositor *compositor, const struct target *target,
                     const struct region *region);
