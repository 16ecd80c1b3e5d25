#pragma once

#include "pixel/yuv.h"
#include "scenes/content/projection.h"

/* A small, blurred and dimmed copy of a picture's middle, stretched over a canvas. Zero is none. */
struct backdrop {
	struct surface surface;
	struct projection projection;
};

bool backdrop_init(struct backdrop *backdrop, const struct surface *picture, struct size canvas,
                   struct error *error);
void backdrop_finish(struct backdrop *backdrop);

/* A coarser one, which is cheap enough to make anew for each frame of a video. */
bool backdrop_init_moving(struct backdrop *backdrop, struct size canvas, struct error *error);
void backdrop_follow(struct backdrop *backdrop, const struct yuv_format *format,
                     const struct yuv_frame *frame, const struct yuv_matrix *matrix,
                     struct size shown);

/* Sets the pixels of the tile that lie outside `hole`, a part of its area. */
void backdrop_draw_around(const struct backdrop *backdrop, const struct tile *tile,
                          struct rect hole);
