#pragma once

#include "assets/video_decoder.h"

/* What each slot of a clip's ring holds, and in which order they show. Zero is empty. */
struct frame_queue {
	struct ring_slot {
		enum {
			SLOT_EMPTY, /* it takes no memory */
			SLOT_SPENT,
			SLOT_QUEUED,
			SLOT_CURRENT,
		} state;
		uint64_t serial; /* rises from frame to frame */
		struct decoded_frame frame;
		bool orphaned; /* the loader that could give its pixels is gone */
	} slots[VIDEO_SLOTS], *current;
	uint64_t last_serial;
};

void frame_queue_finish(struct frame_queue *queue);

/* The current frame counts. */
int frame_queue_length(const struct frame_queue *queue);
bool frame_queue_current_holds(const struct frame_queue *queue, int64_t time_ns);
bool ring_slot_awaits_pixels(const struct ring_slot *slot);

/* These return a slot's number, or -1 if there is no such. */
int frame_queue_find_vacant(const struct frame_queue *queue);
int frame_queue_find_spent(const struct frame_queue *queue);
int frame_queue_find_awaiting_pixels(const struct frame_queue *queue);

/* Lets go of what a vacant slot last held, before it is filled. Returns the slot. */
int frame_queue_take_vacant(struct frame_queue *queue);
/* Takes over the frame's reference. */
void frame_queue_push(struct frame_queue *queue, int slot, struct decoded_frame frame);
/* Makes current the latest frame that has begun by then. */
void frame_queue_advance(struct frame_queue *queue, int64_t time_ns, bool needs_pixels);
/* Drops all but the current frame. */
void frame_queue_flush(struct frame_queue *queue);
void frame_queue_drop_current(struct frame_queue *queue);
