#pragma once

#include "media/budget.h"
#include "pixel/yuv.h"

/* Every frame of a short loop, so that it is decoded only once. Zero is none. */
struct frame_cache {
	struct yuv_format format;
	int64_t length_ns;
	struct cached_frame {
		int64_t from_ns, until_ns; /* within one round */
		struct yuv_frame pixels;
		int number; /* in the order of adding */
	} * frames;     /* in the order of time */
	int count, capacity;

	uint8_t *memory;
	struct reservation reservation;
};

/* Returns false, and leaves none, unless BUDGET_LOOPS has room for that many frames. */
bool frame_cache_init(struct frame_cache *cache, const struct yuv_format *format, int64_t length_ns,
                      int capacity);
void frame_cache_finish(struct frame_cache *cache);

/* The frame for a time within the round or, failing that, the latest before it; or NULL. */
const struct cached_frame *frame_cache_find(const struct frame_cache *cache, int64_t time_ns);
/* The first time that has no frame, from this one on and round again; TIME_NEVER if none. */
int64_t frame_cache_next_gap(const struct frame_cache *cache, int64_t time_ns);

/*
 * A frame is added in two steps, so that others may read the cache during the first and slow one.
 * Both need room for one more. `pixels` are laid out by yuv_frame_in_memory, and the second step
 * adds them only for what they fill of the gap at `time_ns`, if anything.
 */
void frame_cache_copy(const struct frame_cache *cache, const struct yuv_frame *pixels);
void frame_cache_add(struct frame_cache *cache, int64_t time_ns, int64_t from_ns, int64_t until_ns);
