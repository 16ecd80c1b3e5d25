#pragma once

#include "pixel/palette.h"
#include "pixel/tile.h"

/* Pixels painted at a time: short enough that the texels under a row are still near for the next.
 */
#define SPAN_PIXELS 256
#define SPAN_ROWS 8
#define SPAN_CAPACITY (SPAN_PIXELS + LOD_GROUP)

/* What positions and light turn into pixels with. */
struct paint {
	const struct texture *texture;
	enum texture_filter filter;
	struct lighting lighting; /* unlit if its range is empty */

	const struct palette *palette; /* for indices only, as is `dither` */
	bool dither;
};

static inline bool paint_is_lit(const struct paint *paint)
{
	return lighting_is_on(&paint->lighting);
}

/* Where the pixels of eight spans look. Row y of the canvas is row y % SPAN_ROWS here. */
struct spans {
	_Alignas(32) uint32_t positions[SPAN_ROWS][SPAN_CAPACITY];
	_Alignas(32) int16_t light[SPAN_ROWS][SPAN_CAPACITY];
	uint8_t lods[SPAN_ROWS][SPAN_CAPACITY / LOD_GROUP];
};

/* Whatever knows where each pixel looks: a grid, or a movelist. */
struct span_source {
	/*
	 * Fills in an area of whole groups that crosses no multiple of SPAN_ROWS. The paint says which
	 * parts are needed: light if it is lit, and levels of detail for FILTER_MIPMAP.
	 */
	void (*fill)(const void *context, const struct paint *paint, struct spans *spans,
	             struct rect area);
	const void *context;
	int group_x; /* where some group starts; the others follow from it */
};

/* Neither reads its tile. */
void paint_tile(const struct paint *paint, const struct span_source *source,
                const struct tile *tile);
void paint_index_tile(const struct paint *paint, const struct span_source *source,
                      const struct index_tile *tile);
