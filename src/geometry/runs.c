/* Turns each row of face ids into stretches, and sets up only the faces that show. */

#include <string.h>

#include "geometry/facet.h"
#include "geometry/shade.h"
#include "pixel/kernels.h"

#define CACHE_BITS 11
/* Room for two rows in which every pixel shows another face. */
#define CACHE_FACETS (2 * (BLOCK_MAX_WIDTH + 4 * LOD_GROUP))

/* A face that has lost its slot is set up again, so no facet moves while a row points to it. */
struct facet_cache {
	struct {
		uint32_t id, index;
	} slots[1 << CACHE_BITS];
	uint32_t count;
	struct facet facets[CACHE_FACETS];
};

static void cache_clear(struct facet_cache *cache)
{
	memset(cache->slots, 0, sizeof(cache->slots));
	cache->count = 0;
}

static const struct facet *find_facet(struct facet_cache *cache, const struct renderer *renderer,
                                      uint32_t id)
{
	uint32_t slot = id * 0x9e3779b1u >> (32 - CACHE_BITS);
	if (cache->slots[slot].id != id) {
		cache->slots[slot].id = id;
		cache->slots[slot].index = cache->count;
		facet_init(&cache->facets[cache->count++], renderer, batch_of_id(renderer, id),
		           id & FACE_MASK);
	}
	return &cache->facets[cache->slots[slot].index];
}

static bool shade_alike(const struct renderer *renderer, uint32_t id, uint32_t other)
{
	if ((id ^ other) <= FACE_MASK)
		return true;
	if (other == 0)
		return false;
	const struct batch *a = batch_of_id(renderer, id), *b = batch_of_id(renderer, other);
	return a->pose == b->pose && a->material == b->material;
}

struct row_cutter {
	struct shader shader;
	struct facet_cache *cache;
	int *starts;
	struct run *runs;
};

static void shade_row(struct row_cutter *cutter, int y)
{
	const struct block *block = cutter->shader.block;
	const struct renderer *renderer = block->renderer;
	struct rect area = block->buffer.area;
	ptrdiff_t row = depth_buffer_offset(&block->buffer, area.x, y);
	const uint32_t *ids = block->buffer.ids + row;

	int *starts = cutter->starts;
	int count = 1 + fill_kernels()->find_changes(starts + 1, ids, area.width);
	starts[0] = 0;
	starts[count] = area.width;
	if (cutter->cache->count + count > CACHE_FACETS)
		cache_clear(cutter->cache);

	for (int i = 0; i < count;) {
		uint32_t *out = block->pixels + row + starts[i], first_id = ids[starts[i]];
		if (first_id == 0 || batch_of_id(renderer, first_id)->pose->shading == SHADING_BLANK) {
			pixel_kernels()->fill(out, renderer->background, starts[i + 1] - starts[i]);
			i++;
			continue;
		}
		struct run *run = cutter->runs;
		do {
			*run++ = (struct run){&find_facet(cutter->cache, renderer, ids[starts[i]])->planes,
			                      area.x + starts[i], starts[i + 1] - starts[i]};
		} while (++i < count && shade_alike(renderer, first_id, ids[starts[i]]));
		shade_stretch(&cutter->shader, out,
		              &(struct stretch){cutter->runs, (int)(run - cutter->runs), y});
	}
}

void shade_faces(const struct block *block, struct scratch scratch)
{
	struct rect area = block->buffer.area;
	struct row_cutter cutter;
	shader_init(&cutter.shader, block, &scratch);
	cutter.starts = scratch_take(&scratch, (area.width + 1) * sizeof(*cutter.starts));
	cutter.runs = scratch_take(&scratch, area.width * sizeof(*cutter.runs));
	cutter.cache = scratch_take(&scratch, sizeof(*cutter.cache));
	cache_clear(cutter.cache);
	for (int y = area.y; y < rect_bottom(area); y++)
		shade_row(&cutter, y);
}
