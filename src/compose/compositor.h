#pragma once

#include "base/region.h"
#include "compose/frame.h"
#include "pixel/planes.h"
#include "pixel/target.h"

/* How a canvas reaches one panel. */
struct view {
	struct rect viewport; /* the part of the canvas that the panel shows */
	enum rotation rotation;
	struct size panel;
	int x, y; /* where on the panel the turned viewport starts; around it the panel is black */
	struct size wall; /* the canvas, if the viewport is only a part of it */
};

/* The whole canvas, turned and centred on a panel that is at least as large. */
struct view view_centered(struct size canvas, enum rotation rotation, struct size panel);
/* The same for the part of a canvas that one screen of a wall shows. */
struct view view_of_part(struct size canvas, struct rect viewport, enum rotation rotation,
                         struct size panel);

/* What changes more often than this is seen to move. */
#define MOTION_MAX_STILL_NS (100 * NS_PER_MS)

struct frame_report {
	struct region damage; /* on the panel, since the frame prepared before; empty if none */
	int64_t still_ns;     /* how long its scenes stay as they are: 0 to TIME_NEVER */
	bool reducible;       /* something moves that compositor_set_scale makes cheaper */
	bool reduced;         /* something is drawn smaller */
};

/* Turns frame descriptions into pixels, for one view and from one thread. */
struct compositor;

/* With `wait`, scenes block for their media, as they should when rendering offline. */
struct compositor *compositor_create(const struct view *view, struct pool *pool, bool wait,
                                     struct error *error);
void compositor_destroy(struct compositor *compositor);

/*
 * From the next frame on, effects and 3D scenes are drawn at 10 to 100 percent of their size, and
 * enlarged. Text, pictures and video stay as they are.
 */
void compositor_set_scale(struct compositor *compositor, int percent);

/* All that is drawn from now on is dimmed as it is stored: from 0 to DIMMING_BLACK. */
void compositor_set_dimming(struct compositor *compositor, int dimming);

/* Copies the description and prepares its scenes. The first frame damages all of the panel. */
struct frame_report compositor_prepare(struct compositor *compositor, const struct frame *frame);

/*
 * Draws the prepared frame on a target of the panel's size: only `region`, or all if that is NULL.
 * It may be called again for another target, such as a screenshot's.
 */
void compositor_draw(struct compositor *compositor, const struct target *target,
                     const struct region *region);

/*
 * For a display with planes, between preparing and drawing each frame:
 *
 *     bool used = compositor_offer_planes(…) && the display takes them;
 *     compositor_settle_planes(compositor, used, &report.damage);
 *     used ? compositor_draw_planes(…) : compositor_draw(…);
 *
 * `changed` says whether the frame must be shown even if there is no damage.
 */
bool compositor_offer_planes(struct compositor *compositor, struct planes *planes, bool *changed);
/* Makes the damage that of the panel's usual buffer, whichever role it has. */
void compositor_settle_planes(struct compositor *compositor, bool used, struct region *damage);
/* `region` is the overlay's. The underlay is drawn whole, unless there is a video. */
void compositor_draw_planes(struct compositor *compositor, const struct target *overlay,
                            const struct region *region, const struct target *underlay);
