#pragma once

#include "pixel/palette.h"
#include "pixel/tile.h"

/* Short enough that the texels under one row are still in the cache for the next. */
#define SPAN_PIXELS SAMPLE_BATCH
#define SPAN_ROWS 8
/* A little more, so that the rows do not crowd into the same cache sets. */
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

/*
 * The whole groups of a span whose light may be other than 0. If there are none, it is not filled
 * in.
 */
struct lit_part {
	int first, end;
	bool has_highlights;
};

/* Where the pixels of eight spans look. Row y of the canvas is row y % SPAN_ROWS here. */
struct spans {
	_Alignas(32) uint32_t positions[SPAN_ROWS][SPAN_CAPACITY];
	_Alignas(32) int16_t light[SPAN_ROWS][SPAN_CAPACITY];
	uint8_t lods[SPAN_ROWS][SPAN_CAPACITY / LOD_GROUP];
	struct lit_part lit[SPAN_ROWS];
};

/* What must be shaded of `count` pixels. A palette's table is read whatever the light is. */
static inline struct lit_part lit_part_for(const struct paint *paint, struct lit_part lit,
                                           int count)
{
	if (!paint_is_lit(paint))
		return (struct lit_part){0};
	return paint->palette ? (struct lit_part){0, count} : lit;
}

/* Whatever knows where each pixel looks: a grid, or a movelist. */
struct span_source {
	/*
	 * Fills in an area of whole groups that crosses no multiple of SPAN_ROWS. The paint says which
	 * parts are needed: light as lit_part_for says, and levels of detail for FILTER_MIPMAP.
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
