/* Cuts each row of a block into runs of one face, and those into stretches that shade alike. */

#include "geometry/shade.h"
#include "pixel/kernels.h"

struct row_cutter {
	struct shader shader;
	int *starts;
	struct run *runs;
};

static void shade_row(const struct row_cutter *cutter, int y)
{
	const struct block *block = cutter->shader.block;
	const struct facet *facets = block->facets;
	struct rect area = block->buffer.area;
	ptrdiff_t row = depth_buffer_offset(&block->buffer, area.x, y);
	const uint32_t *ids = block->buffer.ids + row;

	int *start = cutter->starts;
	int *end = start + 1 + fill_kernels()->find_changes(start + 1, ids, area.width);
	*start = 0;
	*end = area.width;
	while (start < end) {
		int first = *start;
		const struct facet *facet = &facets[ids[first]];
		uint32_t look = facet->look;
		struct run *run = cutter->runs;
		do {
			*run++ = (struct run){&facet->planes, area.x + start[0], start[1] - start[0]};
		} while (++start < end && (facet = &facets[ids[*start]])->look == look);

		uint32_t *out = block->pixels + row + first;
		if (look == LOOK_OF_BACKGROUND)
			pixel_kernels()->fill(out, block->renderer->background, *start - first);
		else
			shade_stretch(&cutter->shader, out,
			              &(struct stretch){cutter->runs, (int)(run - cutter->runs), y});
	}
}

void shade_faces(const struct block *block, struct scratch scratch)
{
	struct rect area = block->buffer.area;
	struct row_cutter cutter;
	shader_init(&cutter.shader, block, &scratch);
	cutter.starts = scratch_take(&scratch, (area.width + ID_SLACK) * sizeof(*cutter.starts));
	cutter.runs = scratch_take(&scratch, area.width * sizeof(*cutter.runs));
	for (int y = area.y; y < rect_bottom(area); y++)
		shade_row(&cutter, y);
}
