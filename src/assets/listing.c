#include "assets/listing.h"

#include <stdlib.h>
#include <string.h>

#include "assets/media_file.h"
#include "assets/probe.h"

#define DIGITS "0123456789"

/* One allocation, in which the texts follow the items; or, if it is derived, the places. */
struct block {
	struct listing listing;
	atomic_int references;
	const struct listing *whole; /* NULL unless it is derived, from that */
	uint32_t *places;            /* by rank: 1 more than an item's index here, or 0 */
	struct media_item items[];
};

/* A name sorts before any that extends it: `menu/a.jpg`, `menu.jpg`, `menu 2.jpg`. */
static int rank_of(char letter)
{
	if (letter == '/' || letter == '.')
		return letter == '/' ? 1 : 2;
	if (letter >= 'A' && letter <= 'Z')
		letter += 'a' - 'A';
	return letter ? (uint8_t)letter + 2 : 0;
}

/* Passes over both numbers. They may be of any length. */
static int compare_numbers(const char **a, const char **b)
{
	const char *digits_a = *a + strspn(*a, "0"), *digits_b = *b + strspn(*b, "0");
	size_t length_a = strspn(digits_a, DIGITS), length_b = strspn(digits_b, DIGITS);
	*a = digits_a + length_a;
	*b = digits_b + length_b;
	return length_a == length_b ? memcmp(digits_a, digits_b, length_a) : (int)(length_a - length_b);
}

static bool is_digit(char letter)
{
	return letter >= '0' && letter <= '9';
}

int natural_compare(const char *a, const char *b)
{
	for (const char *in_a = a, *in_b = b; *in_a || *in_b;) {
		int order = is_digit(*in_a) && is_digit(*in_b) ? compare_numbers(&in_a, &in_b)
		                                               : rank_of(*in_a++) - rank_of(*in_b++);
		if (order != 0)
			return order;
	}
	return strcmp(a, b);
}

static const struct block *block_of(const struct listing *listing)
{
	return CONTAINER_OF(listing, struct block, listing);
}

static int listed_pages(struct media_file *const *files, size_t index, size_t count_before)
{
	const struct media_file *file = files[index];
	if ((!file->has_details || file->details.is_live_clip) && probe_may_be_live_clip(files, index))
		return 0;
	return min_int(media_file_listed_pages(file), LISTING_MAX_ITEMS - (int)count_before);
}

static void add_details(struct media_item *item, const struct media_file *file,
                        enum listing_details details)
{
	bool known = details == DETAILS_KNOWN && file->has_details;
	struct size size = known ? file->details.size : (struct size){0};
	item->taken_s = known ? file->details.taken_s : PICTURE_UNDATED;
	item->modified_s = details == DETAILS_UNWANTED ? 0 : file->history.stamp.modified_ns / NS_PER_S;
	if (size.width != size.height)
		item->shape = size.width < size.height ? SHAPE_PORTRAIT : SHAPE_LANDSCAPE;
}

const struct listing *listing_create(struct media_file *const *files, size_t file_count,
                                     bool is_probed, enum listing_details details,
                                     const char *problem)
{
	size_t count = 0, text_size = problem ? strlen(problem) + 1 : 0;
	for (size_t i = 0; i < file_count; i++) {
		count += listed_pages(files, i, count);
		text_size += strlen(files[i]->path) + 1;
	}
	struct block *block = malloc(sizeof(*block) + count * sizeof(*block->items) + text_size);
	if (!block)
		return NULL;
	*block = (struct block){.references = 1};
	struct listing *listing = &block->listing;
	*listing = (struct listing){
		.items = block->items, .is_probed = is_probed, .has_details = details == DETAILS_KNOWN};

	char *text = (char *)&block->items[count];
	for (size_t i = 0; i < file_count; i++) {
		const struct media_file *file = files[i];
		for (int page = 0, pages = listed_pages(files, i, listing->count); page < pages; page++) {
			bool broken = media_file_is_broken(file, page);
			struct media_item *item = &block->items[listing->count];
			*item = (struct media_item){text, page, broken, file->length_ns,
			                            .rank = (uint32_t)listing->count++};
			add_details(item, file, details);
			listing->broken_count += broken;
			listing->has_lengths |= file->length_ns > 0;
		}
		text = stpcpy(text, file->path) + 1;
	}
	listing->problem = problem ? memcpy(text, problem, strlen(problem) + 1) : NULL;
	return listing;
}

const struct listing *listing_of_rows(const char *name, size_t count)
{
	size_t name_size = strlen(name) + 1;
	struct block *block = malloc(sizeof(*block) + count * sizeof(*block->items) + name_size);
	if (!block)
		return NULL;
	*block = (struct block){{count, .items = block->items, .is_probed = true}, 1};
	block->listing.problem = count == 0 ? "it has no rows" : NULL;
	const char *path = memcpy(&block->items[count], name, name_size);
	for (size_t i = 0; i < count; i++)
		block->items[i] = (struct media_item){path, (int)i, .rank = (uint32_t)i};
	return &block->listing;
}

const struct listing *listing_derive(const struct listing *whole, const struct media_item *items,
                                     size_t count, bool by_date)
{
	struct block *block =
		calloc(1, sizeof(*block) + count * sizeof(*items) + whole->count * sizeof(uint32_t));
	if (!block)
		return NULL;
	*block = (struct block){*whole, 1, listing_ref(whole), (uint32_t *)&block->items[count]};
	struct listing *listing = &block->listing;
	listing->items = memcpy(block->items, items, count * sizeof(*items));
	listing->count = count;
	listing->by_date = by_date;
	listing->broken_count = 0;
	for (size_t i = 0; i < count; i++) {
		block->places[items[i].rank] = (uint32_t)i + 1;
		listing->broken_count += items[i].broken;
	}
	if (count == 0 && !listing->problem)
		listing->problem = "none is within the dates in its name";
	return listing;
}

const struct listing *listing_ref(const struct listing *listing)
{
	if (listing)
		CONTAINER_OF(listing, struct block, listing)->references++;
	return listing;
}

void listing_unref(const struct listing *listing)
{
	if (!listing)
		return;
	struct block *block = CONTAINER_OF(listing, struct block, listing);
	if (--block->references > 0)
		return;
	listing_unref(block->whole);
	free(block);
}

static bool are_same_page(const struct media_item *a, const struct media_item *b)
{
	return a == b || (a && b && a->page == b->page && strcmp(a->path, b->path) == 0);
}

bool media_items_equal(const struct media_item *a, const struct media_item *b)
{
	return are_same_page(a, b) && (a == b || are_same_page(a->partner, b->partner));
}

bool listing_equal(const struct listing *a, const struct listing *b)
{
	if (a->count != b->count || a->is_probed != b->is_probed || a->has_details != b->has_details ||
	    strcmp(a->problem ? a->problem : "", b->problem ? b->problem : "") != 0)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const struct media_item *first = &a->items[i], *second = &b->items[i];
		if (!media_items_equal(first, second) || first->broken != second->broken ||
		    first->length_ns != second->length_ns || first->shape != second->shape ||
		    first->taken_s != second->taken_s || first->modified_s != second->modified_s)
			return false;
	}
	return true;
}

static size_t whole_index_after(const struct listing *listing, const struct media_item *item)
{
	size_t low = 0, high = listing->count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = natural_compare(listing->items[middle].path, item->path);
		if (order < 0 || (order == 0 && listing->items[middle].page <= item->page))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Counted from 1; 0 if it is not listed. */
static size_t place_of(const struct listing *listing, const struct media_item *item)
{
	const struct block *block = block_of(listing);
	const struct listing *whole = block->whole ? block->whole : listing;
	size_t place = whole_index_after(whole, item);
	if (place == 0 || !are_same_page(&whole->items[place - 1], item))
		return 0;
	return block->whole ? block->places[place - 1] : place;
}

static size_t derived_index_after(const struct listing *listing, const struct media_item *item)
{
	const struct block *block = block_of(listing);
	size_t place = place_of(listing, item);
	if (place > 0)
		return place;
	size_t rank = whole_index_after(block->whole, item), index = 0;
	while (index < listing->count &&
	       (listing->by_date ? listing->items[index].taken_s >= item->taken_s
	                         : listing->items[index].rank < rank))
		index++;
	return index;
}

size_t listing_index_after(const struct listing *listing, const struct media_item *item)
{
	return (block_of(listing)->whole ? derived_index_after : whole_index_after)(listing, item);
}

const struct media_item *listing_find(const struct listing *listing, const struct media_item *item)
{
	size_t place = place_of(listing, item);
	return place > 0 ? &listing->items[place - 1] : NULL;
}
