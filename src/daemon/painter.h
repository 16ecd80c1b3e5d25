#pragma once

#include "compose/compositor.h"

/* How the show is meant to lie on the panel. */
struct layout {
	struct size canvas, panel;
	enum rotation rotation;
	struct rect viewport; /* all of the canvas, unless that is a wall's */
};

/* A worker pool and a compositor that follows changes of layout. */
struct painter;

struct painter *painter_create(int threads, struct error *error);
void painter_destroy(struct painter *painter);

/*
 * After a change of layout, frames keep their old canvas for a while. They are shown the old way
 * if the panel is still the same; otherwise this returns false, and there is nothing to draw.
 */
bool painter_prepare(struct painter *painter, const struct frame *frame, struct size canvas,
                     const struct layout *layout, struct frame_report *report);
/* Call this before the frame's scenes may be destroyed. */
void painter_forget_frame(struct painter *painter);
bool painter_has_frame(const struct painter *painter);

void painter_draw(struct painter *painter, const struct target *target,
                  const struct region *region);
/* XRGB8888 rows without padding, all black if no frame is prepared for that size. -1 on failure. */
int painter_draw_to_memfd(struct painter *painter, struct size panel, struct error *error);
