#include "assets/listing.h"

#include <stdlib.h>
#include <string.h>

/* One allocation, in which the texts follow the items. */
struct block {
	struct listing listing;
	atomic_int references;
	struct media_item items[];
};

static int listed_pages(const struct scan_entry *file, size_t count_before)
{
	return file->listed ? min_int(file->pages, CATALOG_MAX_ITEMS - (int)count_before) : 0;
}

const struct listing *listing_create(const struct scan *scan, const char *problem)
{
	size_t count = 0, text_size = problem ? strlen(problem) + 1 : 0;
	for (size_t i = 0; i < scan->files.count; i++) {
		count += listed_pages(&scan->files.entries[i], count);
		text_size += strlen(scan->files.entries[i].path) + 1;
	}
	struct block *block = malloc(sizeof(*block) + count * sizeof(*block->items) + text_size);
	if (!block)
		return NULL;
	atomic_init(&block->references, 1);
	struct listing *listing = &block->listing;
	*listing = (struct listing){.items = block->items};

	char *text = (char *)&block->items[count];
	for (size_t i = 0; i < scan->files.count; i++) {
		const struct scan_entry *file = &scan->files.entries[i];
		for (int page = 0, pages = listed_pages(file, listing->count); page < pages; page++)
			block->items[listing->count++] = (struct media_item){text, page};
		text = stpcpy(text, file->path) + 1;
	}
	listing->problem = problem ? memcpy(text, problem, strlen(problem) + 1) : NULL;
	return listing;
}

const struct listing *listing_ref(const struct listing *listing)
{
	CONTAINER_OF(listing, struct block, listing)->references++;
	return listing;
}

void listing_unref(const struct listing *listing)
{
	if (!listing)
		return;
	struct block *block = CONTAINER_OF(listing, struct block, listing);
	if (--block->references == 0)
		free(block);
}

static int compare_items(const struct media_item *a, const struct media_item *b)
{
	int order = natural_compare(a->path, b->path);
	return order ? order : a->page - b->page;
}

bool listing_equal(const struct listing *a, const struct listing *b)
{
	if (a->count != b->count ||
	    strcmp(a->problem ? a->problem : "", b->problem ? b->problem : "") != 0)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		if (compare_items(&a->items[i], &b->items[i]) != 0)
			return false;
	}
	return true;
}

size_t listing_index_after(const struct listing *listing, const struct media_item *item)
{
	size_t low = 0, high = listing->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (compare_items(&listing->items[middle], item) <= 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
