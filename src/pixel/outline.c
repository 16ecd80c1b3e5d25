#include "pixel/outline.h"

#include <math.h>

#include "pixel/color.h"

static int radius_within(struct outline outline, struct size size)
{
	return clamp_int(outline.radius, 0, min_int(size.width, size.height) / 2);
}

/* How many pixels lie between one and the nearer end of its row or column. */
static int depth_of(int position, int length)
{
	return min_int(position, length - 1 - position);
}

bool outline_touches(struct outline outline, struct size size, struct rect area)
{
	int radius = radius_within(outline, size);
	int across = min_int(area.x, size.width - rect_right(area));
	int down = min_int(area.y, size.height - rect_bottom(area));
	return min_int(across, down) < outline.border || max_int(across, down) < radius;
}

static int level_of(float coverage)
{
	return (int)(255 * clamp_float(coverage, 0, 1) + 0.5f);
}

static uint32_t outlined(uint32_t pixel, struct outline outline, int across, int down)
{
	/* From the edge to the pixel's centre. */
	float depth = (float)min_int(across, down) + 0.5f;
	if (max_int(across, down) < outline.radius) {
		float x = (float)(outline.radius - across) - 0.5f,
			  y = (float)(outline.radius - down) - 0.5f;
		depth = (float)outline.radius - sqrtf(x * x + y * y);
	}
	if (outline.border > 0) {
		int of_border = level_of((float)outline.border + 0.5f - depth);
		pixel = color_over(color_scale(outline.color, of_border), pixel);
	}
	return color_scale(pixel, level_of(depth + 0.5f));
}

static void apply_to_run(struct outline outline, struct size size, const struct tile *tile, int y,
                         int from, int to)
{
	int down = depth_of(y, size.height);
	for (int x = max_int(from, tile->area.x); x < min_int(to, rect_right(tile->area)); x++) {
		uint32_t *pixel = tile_at(tile, x, y);
		*pixel = outlined(*pixel, outline, depth_of(x, size.width), down);
	}
}

void outline_apply(struct outline outline, struct size size, const struct tile *tile)
{
	outline.radius = radius_within(outline, size);
	for (int y = tile->area.y; y < rect_bottom(tile->area); y++) {
		int down = depth_of(y, size.height);
		int reach = down < outline.border   ? size.width
		            : down < outline.radius ? max_int(outline.radius, outline.border)
		                                    : outline.border;
		apply_to_run(outline, size, tile, y, 0, reach);
		apply_to_run(outline, size, tile, y, max_int(size.width - reach, reach), size.width);
	}
}
