#include "assets/listing.h"

#include <stdlib.h>
#include <string.h>

#include "assets/media_file.h"

#define DIGITS "0123456789"

/* One allocation, in which the texts follow the items. */
struct block {
	struct listing listing;
	atomic_int references;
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

static int listed_pages(const struct media_file *file, size_t count_before)
{
	return min_int(media_file_listed_pages(file), LISTING_MAX_ITEMS - (int)count_before);
}

const struct listing *listing_create(struct media_file *const *files, size_t file_count,
                                     bool is_probed, const char *problem)
{
	size_t count = 0, text_size = problem ? strlen(problem) + 1 : 0;
	for (size_t i = 0; i < file_count; i++) {
		count += listed_pages(files[i], count);
		text_size += strlen(files[i]->path) + 1;
	}
	struct block *block = malloc(sizeof(*block) + count * sizeof(*block->items) + text_size);
	if (!block)
		return NULL;
	atomic_init(&block->references, 1);
	struct listing *listing = &block->listing;
	*listing = (struct listing){.items = block->items, .is_probed = is_probed};

	char *text = (char *)&block->items[count];
	for (size_t i = 0; i < file_count; i++) {
		const struct media_file *file = files[i];
		for (int page = 0, pages = listed_pages(file, listing->count); page < pages; page++) {
			bool broken = media_file_is_broken(file, page);
			block->items[listing->count++] =
				(struct media_item){text, page, broken, file->length_ns};
			listing->broken_count += broken;
			listing->has_lengths |= file->length_ns > 0;
		}
		text = stpcpy(text, file->path) + 1;
	}
	listing->problem = problem ? memcpy(text, problem, strlen(problem) + 1) : NULL;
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
	if (--block->references == 0)
		free(block);
}

bool media_items_equal(const struct media_item *a, const struct media_item *b)
{
	return a == b || (a && b && a->page == b->page && strcmp(a->path, b->path) == 0);
}

bool listing_equal(const struct listing *a, const struct listing *b)
{
	if (a->count != b->count || a->is_probed != b->is_probed ||
	    strcmp(a->problem ? a->problem : "", b->problem ? b->problem : "") != 0)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const struct media_item *first = &a->items[i], *second = &b->items[i];
		if (!media_items_equal(first, second) || first->broken != second->broken ||
		    first->length_ns != second->length_ns)
			return false;
	}
	return true;
}

size_t listing_index_after(const struct listing *listing, const struct media_item *item)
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

const struct media_item *listing_find(const struct listing *listing, const struct media_item *item)
{
	size_t after = listing_index_after(listing, item);
	return after > 0 && media_items_equal(&listing->items[after - 1], item)
	           ? &listing->items[after - 1]
	           : NULL;
}
