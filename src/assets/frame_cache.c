#include "assets/frame_cache.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/time.h"

bool frame_cache_init(struct frame_cache *cache, const struct yuv_format *format, int64_t length_ns,
                      int capacity)
{
	*cache = (struct frame_cache){*format, length_ns, .capacity = capacity};
	uint64_t size = (uint64_t)capacity * yuv_frame_bytes(format);
	if (capacity > 0 && budget_reserve(&cache->reservation, BUDGET_LOOPS, size) &&
	    (cache->frames = calloc((size_t)capacity, sizeof(*cache->frames)))) {
		/* Not from the heap, which might not give it back. */
		void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (memory != MAP_FAILED) {
			cache->memory = memory;
			return true;
		}
	}
	frame_cache_finish(cache);
	return false;
}

void frame_cache_finish(struct frame_cache *cache)
{
	if (cache->memory)
		munmap(cache->memory, cache->reservation.amount);
	free(cache->frames);
	budget_release(&cache->reservation);
	*cache = (struct frame_cache){0};
}

static int count_begun(const struct frame_cache *cache, int64_t time_ns)
{
	int low = 0, high = cache->count;
	while (low < high) {
		int middle = (low + high) / 2;
		if (cache->frames[middle].from_ns <= time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct cached_frame *frame_cache_find(const struct frame_cache *cache, int64_t time_ns)
{
	int begun = count_begun(cache, time_ns);
	return begun > 0 ? &cache->frames[begun - 1] : NULL;
}

int64_t frame_cache_next_gap(const struct frame_cache *cache, int64_t time_ns)
{
	int64_t gap_ns = time_ns;
	for (int i = max_int(count_begun(cache, time_ns) - 1, 0);
	     i < cache->count && cache->frames[i].from_ns <= gap_ns; i++)
		gap_ns = max_int64(gap_ns, cache->frames[i].until_ns);
	if (gap_ns < cache->length_ns)
		return gap_ns;
	return time_ns > 0 ? frame_cache_next_gap(cache, 0) : TIME_NEVER;
}

static uint8_t *unused_memory(const struct frame_cache *cache)
{
	return cache->memory + (size_t)cache->count * yuv_frame_bytes(&cache->format);
}

void frame_cache_copy(const struct frame_cache *cache, const struct yuv_frame *pixels)
{
	memcpy(unused_memory(cache), pixels->planes[0], yuv_frame_bytes(&cache->format));
}

void frame_cache_add(struct frame_cache *cache, int64_t time_ns, int64_t from_ns, int64_t until_ns)
{
	int index = count_begun(cache, time_ns), later = cache->count - index;
	struct cached_frame *place = &cache->frames[index];
	from_ns = max_int64(from_ns, index > 0 ? place[-1].until_ns : 0);
	until_ns = min_int64(until_ns, later > 0 ? place->from_ns : cache->length_ns);
	if (from_ns >= until_ns)
		return;
	memmove(place + 1, place, (size_t)later * sizeof(*place));
	*place = (struct cached_frame){
		from_ns, until_ns, yuv_frame_in_memory(&cache->format, unused_memory(cache)), cache->count};
	cache->count++;
}
