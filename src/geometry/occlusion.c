#include "geometry/occlusion.h"

#include <string.h>

void occluders_init(struct occluders *occluders, struct rect area, struct scratch *scratch)
{
	size_t bytes = divide_up(area.width, OCCLUDER_COLUMNS) * sizeof(*occluders->nearness);
	*occluders = (struct occluders){area.x, area.width};
	occluders->nearness = memset(scratch_take(scratch, bytes), 0, bytes);
	occluders->columns = scratch_take(scratch, (area.width + FILL_SLACK) * sizeof(int32_t));
}

void occluders_update(const struct occluders *occluders, const struct depth_buffer *buffer)
{
	int32_t *restrict columns = occluders->columns;
	fill_kernels()->find_farthest(columns, buffer);
	for (int x = occluders->width; x % OCCLUDER_COLUMNS; x++)
		columns[x] = INT32_MAX;
	for (int x = 0; x < occluders->width; x += OCCLUDER_COLUMNS) {
		int32_t least = columns[x];
		for (int k = 1; k < OCCLUDER_COLUMNS; k++)
			least = min_int(least, columns[x + k]);
		occluders->nearness[x / OCCLUDER_COLUMNS] = nearness_of(least);
	}
}
