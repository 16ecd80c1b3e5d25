#pragma once

#include "loaders/text/typeface.h"

/* Text in its place. */
struct piece {
	PangoLayout *layout;
	double x, y;
};

/* A row of dots that leads the eye to a price. */
struct leader {
	double from_x, to_x, y;
};

struct page {
	double size_px;
	struct rect box; /* nothing shows outside it */
	GArray *pieces, *leaders, *letters;
	struct extent panel;
	double panel_radius;
};

struct page page_create(double size_px, struct rect box);
void page_destroy(struct page *page);

/* All that painting it may touch. */
struct rect page_bounds(const struct page *page, enum text_backing backing);

/* Paints `area` of the page, with the task's colours and backing, as the task's output. */
bool page_paint(const struct page *page, struct rect area, struct task *task, struct error *error);

/* `color` is not premultiplied. */
void paint_use_color(cairo_t *cairo, uint32_t color, double opacity);
void paint_leader(cairo_t *cairo, const struct leader *leader, double size_px, uint32_t color);

/* Where something starts that has `spare` room beside it. */
double aligned(enum text_align align, double spare);
