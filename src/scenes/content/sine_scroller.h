#pragma once

#include "pixel/tile.h"

/* Lifts and lowers each column of a ticker along a travelling sine. Zero is a flat ticker. */
struct sine_scroller {
	int reach; /* in whole rows, either way */
	float height, length;
	int columns;
	int16_t *rows;    /* for each column: how far below a pixel the row above its source lies */
	uint8_t *weights; /* of the row below that */
};

/* `height` is how far the letters go either way, in pixels. */
bool sine_scroller_init(struct sine_scroller *scroller, float height, struct size canvas,
                        struct error *error);
void sine_scroller_finish(struct sine_scroller *scroller);

/* The canvas's left edge lies `fraction_q8` of a pixel into a column of the strip. */
void sine_scroller_prepare(struct sine_scroller *scroller, int64_t time_ns, int fraction_q8);

/* `strip` starts at that column, and its top would lie at row `top` if it were flat. */
void sine_scroller_draw(const struct sine_scroller *scroller, const struct surface *strip, int top,
                        int fraction_q8, const struct tile *tile);
