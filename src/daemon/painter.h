#pragma once

#include "compose/compositor.h"
#include "daemon/governor.h"
#include "display/display.h"

/* How the show is meant to lie on the panel. */
struct layout {
	struct size canvas, panel;
	enum rotation rotation;
	struct rect viewport; /* all of the canvas, unless that is a wall's */
};

/* A frame, with what the painter needs to know about it. */
struct painting {
	const struct frame *frame;
	struct size canvas; /* the frame's */
	struct layout layout;
	const char *slide; /* the name under which its quality is remembered */
	bool paused;
	int fixed_percent; /* 0 for `quality = auto` */
	int dimming;
};

/* How the latest frame was made. */
struct painter_status {
	struct quality quality;
	bool enlarged_by_plane, video_on_plane;
	enum dimmer dimmer;
};

/* Takes frames to a display: at a quality that keeps them even, and on its planes where it can. */
struct painter;

struct painter *painter_create(int threads, struct error *error);
void painter_destroy(struct painter *painter);

/*
 * Shows the frame that the display has begun, and returns how long it stays as it is. After a
 * change of layout, frames keep their old canvas for a while. They are shown the old way if the
 * panel is still the same, and otherwise not at all.
 */
int64_t painter_paint(struct painter *painter, struct display *display,
                      const struct painting *painting);
struct painter_status painter_status(const struct painter *painter);

/* Call this before the frame's scenes may be destroyed. */
void painter_forget_frame(struct painter *painter);
bool painter_has_frame(const struct painter *painter);

/* XRGB8888 rows without padding, all black if no frame is prepared for that size. -1 on failure. */
int painter_draw_to_memfd(struct painter *painter, struct size panel, struct error *error);
