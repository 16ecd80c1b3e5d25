#include "assets/arrangement.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "media/file_names.h"
#include "media/picture.h"

const char *dated_part_of(const char *path, const char *pattern)
{
	size_t length = strcspn(pattern, "*?[");
	while (!pattern[length] && length > 0 && pattern[length - 1] == '/')
		length--;
	/* Of the two paths' common start, which the scan may have tidied, only the last name counts. */
	int depth = 0;
	for (size_t i = 1; i < length; i++)
		depth += pattern[i] == '/' && pattern[i - 1] != '/';
	for (const char *slash; depth > 0 && (slash = strchr(path + 1, '/')); depth--)
		path = slash;
	return path;
}

static bool plays_today(const struct media_item *item, const struct arrangement *arrangement)
{
	if (arrangement->today == 0)
		return true;
	struct name_dates dates = name_dates_of(dated_part_of(item->path, arrangement->pattern));
	if (arrangement->today < 0)
		return dates.first == 0 && dates.last == INT_MAX;
	return dates.first <= arrangement->today && arrangement->today <= dates.last;
}

static int compare_dates(const void *first, const void *second)
{
	const struct media_item *a = first, *b = second;
	if (a->taken_s != b->taken_s)
		return a->taken_s > b->taken_s ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

/* Each joins the one before it that is still alone. Returns how many items are left. */
static size_t pair_up(struct media_item *items, size_t count, const struct listing *whole,
                      enum item_shape shape)
{
	struct media_item *alone = NULL;
	size_t kept = 0;
	for (size_t i = 0; i < count; i++) {
		bool suits = items[i].shape == shape && !items[i].broken;
		if (suits && alone) {
			alone->partner = &whole->items[items[i].rank];
			alone = NULL;
		} else {
			items[kept++] = items[i];
			alone = suits ? &items[kept - 1] : alone;
		}
	}
	return kept;
}

const struct listing *listing_arrange(const struct listing *listing,
                                      const struct arrangement *arrangement)
{
	struct media_item *items = calloc(listing->count + 1, sizeof(*items));
	if (!items)
		return NULL;
	size_t count = 0;
	for (size_t i = 0; i < listing->count; i++) {
		struct media_item item = listing->items[i];
		if (item.taken_s == PICTURE_UNDATED)
			item.taken_s = item.modified_s + arrangement->utc_offset_s;
		if (plays_today(&item, arrangement))
			items[count++] = item;
	}
	if (arrangement->newest_first)
		qsort(items, count, sizeof(*items), compare_dates);
	if (arrangement->paired != SHAPE_OTHER)
		count = pair_up(items, count, listing, arrangement->paired);
	const struct listing *arranged =
		listing_derive(listing, items, count, arrangement->newest_first);
	free(items);
	return arranged;
}
