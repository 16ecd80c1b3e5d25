#include "compose/bent.h"

#include "pixel/tile_jobs.h"

size_t bent_bytes(struct size size)
{
	return align_up(sizeof(struct bent), 64) + align_up(texture_bytes(size), 64) +
	       align_up(grid_bytes(size), 64);
}

static struct paint paint_of(const struct bent *bent, bool lit)
{
	struct paint paint = {&bent->texture, FILTER_BILINEAR};
	if (lit)
		paint.lighting = (struct lighting){COLOR_BLACK, COLOR_WHITE, -LIGHT_FULL, LIGHT_FULL};
	return paint;
}

struct bent *bent_take(struct scratch *memory, const struct transition *transition,
                       struct rect viewport, struct pool *pool)
{
	struct size size = transition->size;
	if (max_int(size.width, size.height) > TEXTURE_MAX_SIDE ||
	    bent_bytes(size) > (size_t)(memory->end - memory->next))
		return NULL;
	struct bent *bent = scratch_take(memory, sizeof(*bent));
	bent->texture =
		texture_in_memory(size, TEXTURE_MIRROR, scratch_take(memory, texture_bytes(size)));
	grid_init(&bent->grid, size, scratch_take(memory, grid_bytes(size)));

	struct paint paint = paint_of(bent, transition->class->lit);
	struct grid_update update = {
		.warp = {transition->class->warp, transition}, .viewport = viewport, .paint = &paint};
	grid_update_cover(&update, &bent->texture);
	grid_update(&bent->grid, &update, pool);
	bent->reach = grid_reach(&bent->grid, viewport);
	return bent;
}

static void draw_straight(const void *context, const struct tile *tile)
{
	const struct transition *transition = context;
	transition->class->draw(transition, tile);
}

void bent_fill(struct bent *bent, const struct transition *transition, struct pool *pool)
{
	const struct surface *texels = &bent->texture.levels[0];
	struct tile whole = {rect_of_size(transition->size), texels->pixels, texels->stride};
	tile_jobs_run(pool, &whole, bent->reach, draw_straight, transition);
	texture_update(&bent->texture);
}

void bent_draw(const struct bent *bent, bool lit, const struct tile *tile)
{
	struct paint paint = paint_of(bent, lit);
	struct span_source spans = grid_spans(&bent->grid);
	paint_tile(&paint, &spans, tile);
}
