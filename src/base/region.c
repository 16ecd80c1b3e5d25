#include "base/region.h"

static int64_t area_of(struct rect rect)
{
	return (int64_t)rect.width * rect.height;
}

/* A rectangle that `rect` overlaps; or, if there is no room, the one it wastes least with. */
static int find_partner(const struct region *region, struct rect rect)
{
	int cheapest = -1;
	int64_t least_waste = INT64_MAX;
	for (int i = 0; i < region->count; i++) {
		if (!rect_empty(rect_intersection(region->rects[i], rect)))
			return i;
		int64_t waste = area_of(rect_union(region->rects[i], rect)) - area_of(region->rects[i]);
		if (waste < least_waste) {
			least_waste = waste;
			cheapest = i;
		}
	}
	return region->count == REGION_MAX_RECTS ? cheapest : -1;
}

void region_add(struct region *region, struct rect rect)
{
	if (rect_empty(rect))
		return;
	for (int partner; (partner = find_partner(region, rect)) >= 0;) {
		rect = rect_union(rect, region->rects[partner]);
		region->rects[partner] = region->rects[--region->count];
	}
	region->rects[region->count++] = rect;
}

void region_add_region(struct region *region, const struct region *other)
{
	for (int i = 0; i < other->count; i++)
		region_add(region, other->rects[i]);
}
