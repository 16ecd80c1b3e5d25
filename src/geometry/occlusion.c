/* The farthest depth in each strip of a block's columns: what lies behind that cannot show there.
 */

#include "geometry/block.h"

void find_occluders(const struct block *block)
{
	const struct depth_buffer *buffer = &block->buffer;
	int width = buffer->area.width;
	int32_t farthest[BLOCK_MAX_WIDTH + 4 * OCCLUDER_COLUMNS];
	for (int x = 0; x < (int)align_up(width, OCCLUDER_COLUMNS); x++)
		farthest[x] = x < width ? buffer->depths[x] : INT32_MAX;
	for (int y = 1; y < buffer->area.height; y++) {
		const int32_t *restrict row = buffer->depths + y * buffer->stride;
		for (int x = 0; x < width; x++)
			farthest[x] = min_int(farthest[x], row[x]);
	}
	for (int strip = 0; strip * OCCLUDER_COLUMNS < width; strip++) {
		int32_t least = INT32_MAX;
		for (int k = 0; k < OCCLUDER_COLUMNS; k++)
			least = min_int(least, farthest[strip * OCCLUDER_COLUMNS + k]);
		block->occluders[strip] = nearness_of(least);
	}
}
