#pragma once

#include "base/error.h"
#include "base/rect.h"

/* Premultiplied ARGB pixels. A `stride` counts pixels; a pitch in bytes is named so. */
struct surface {
	uint32_t *pixels;
	int width, height;
	ptrdiff_t stride;
};

/* Allocates clear pixels. */
bool surface_init(struct surface *surface, struct size size, struct error *error);
void surface_finish(struct surface *surface);

static inline uint32_t *surface_row(const struct surface *surface, int y)
{
	return surface->pixels + y * surface->stride;
}

static inline struct size surface_size(const struct surface *surface)
{
	return (struct size){surface->width, surface->height};
}

/* A view of the same pixels. */
static inline struct surface surface_part(const struct surface *surface, struct rect part)
{
	return (struct surface){surface_row(surface, part.y) + part.x, part.width, part.height,
	                        surface->stride};
}

void surface_fill(const struct surface *surface, uint32_t color);
/* The two are the same size. */
void surface_copy(const struct surface *to, const struct surface *from);
/* Stretches `from` over `to`, averaging where it shrinks. For set-up, not for every frame. */
bool surface_resize(const struct surface *to, const struct surface *from, struct error *error);
