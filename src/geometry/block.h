#pragma once

#include "geometry/occlusion.h"
#include "pixel/color.h"

#define BLOCK_MAX_WIDTH 512

enum block_output {
	BLOCK_COLORS,
	BLOCK_INDICES, /* one in each uint32_t */
	BLOCK_POSITIONS,
};

/* Part of one band while it is drawn. All its pixel arrays are laid out as the depth buffer is. */
struct block {
	const struct renderer *renderer;
	enum block_output output;
	int band;
	struct rect wanted; /* the buffer's area is this and a margin */
	struct depth_buffer buffer;
	struct occluders occluders;
	struct layers layers;
	bool is_layer; /* `buffer` is one of the layers, which goes over the pixels */
	uint32_t *pixels;
	uint32_t *positions;  /* only for constant-z */
	struct facet *facets; /* which the buffer's ids count; the first stands for the background */
	uint32_t facet_count;
	struct face_planes *planes, *bodies; /* of each facet */
};

static inline const struct facet *block_facet(const struct block *block, uint32_t id)
{
	return &block->facets[id & ID_FACET];
}

static inline struct stretch block_stretch(const struct block *block, int x, int y, int count)
{
	return (struct stretch){block->buffer.ids + depth_buffer_offset(&block->buffer, x, y), x, y,
	                        count};
}

/* `top` over `weight` 256ths of a pixel. Indices can only be one, the other or their mid colour. */
static inline uint32_t block_blend(const struct block *block, uint32_t bottom, uint32_t top,
                                   int weight)
{
	if (block->output != BLOCK_INDICES)
		return color_mix(bottom, top, weight);
	return weight < 64    ? bottom
	       : weight > 192 ? top
	                      : block->renderer->params.palette->mid[bottom][top];
}

/* The stages of `draw`, in order. The first takes room for the facets from `scratch`. */
void find_visible_faces(struct block *block, struct scratch *scratch);
void fit_facets(const struct block *block, struct scratch scratch);
void shade_faces(const struct block *block, struct scratch scratch);
void fade_reflections(const struct block *block);
void shade_layers(const struct block *block, struct scratch scratch);
void smooth_outlines(const struct block *block, struct scratch scratch);
void draw_strokes(const struct block *block);

/* Room for the layers, which are cleared as they come into use. */
void layers_init(struct block *block, struct scratch *scratch);

/* The one depth by which the painter's order ranks a face. */
float face_rank(const struct renderer *renderer, const struct pose *pose,
                const struct screen_vertex *const corners[3]);

/* Whether an instance's faces hide each other by rank, and not pixel by pixel. */
static inline bool pose_is_ranked(const struct renderer *renderer, const struct pose *pose)
{
	return renderer->params.visibility == VISIBILITY_SORT && pose->shading != SHADING_BLANK;
}
