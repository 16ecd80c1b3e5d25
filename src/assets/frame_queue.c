#include "assets/frame_queue.h"

#include <assert.h>

void frame_queue_finish(struct frame_queue *queue)
{
	for (int i = 0; i < VIDEO_SLOTS; i++)
		dmabuf_frame_unref(queue->slots[i].frame.dmabuf);
}

int frame_queue_length(const struct frame_queue *queue)
{
	int length = 0;
	for (int i = 0; i < VIDEO_SLOTS; i++)
		length += queue->slots[i].state >= SLOT_QUEUED;
	return length;
}

bool frame_queue_current_holds(const struct frame_queue *queue, int64_t time_ns)
{
	const struct ring_slot *slot = queue->current;
	return slot && slot->frame.from_ns <= time_ns && time_ns < slot->frame.until_ns;
}

bool ring_slot_awaits_pixels(const struct ring_slot *slot)
{
	return slot && slot->state >= SLOT_QUEUED && !slot->frame.has_pixels && !slot->orphaned;
}

/*
 * The lowest, so that a slot which is never needed never takes memory. The decoder gets a buffer
 * back only when the display has let go of it too.
 */
int frame_queue_find_vacant(const struct frame_queue *queue)
{
	for (int i = 0; i < VIDEO_SLOTS; i++) {
		const struct ring_slot *slot = &queue->slots[i];
		if (slot->state <= SLOT_SPENT &&
		    (!slot->frame.dmabuf || slot->frame.dmabuf->references == 1))
			return i;
	}
	return -1;
}

/* Inlined into a loop that changes the states, gcc 12 at -O3 reads them only once. */
__attribute__((noinline)) static int find_oldest(const struct frame_queue *queue,
                                                 bool (*test)(const struct ring_slot *))
{
	int oldest = -1;
	for (int i = 0; i < VIDEO_SLOTS; i++) {
		if (test(&queue->slots[i]) &&
		    (oldest < 0 || queue->slots[i].serial < queue->slots[oldest].serial))
			oldest = i;
	}
	return oldest;
}

static bool is_spent(const struct ring_slot *slot)
{
	return slot->state == SLOT_SPENT;
}

static bool is_queued(const struct ring_slot *slot)
{
	return slot->state == SLOT_QUEUED;
}

int frame_queue_find_spent(const struct frame_queue *queue)
{
	return find_oldest(queue, is_spent);
}

int frame_queue_find_awaiting_pixels(const struct frame_queue *queue)
{
	return find_oldest(queue, ring_slot_awaits_pixels);
}

int frame_queue_take_vacant(struct frame_queue *queue)
{
	int slot = frame_queue_find_vacant(queue);
	assert(slot >= 0);
	dmabuf_frame_unref(queue->slots[slot].frame.dmabuf);
	queue->slots[slot] = (struct ring_slot){SLOT_SPENT};
	return slot;
}

void frame_queue_push(struct frame_queue *queue, int slot, struct decoded_frame frame)
{
	queue->slots[slot] = (struct ring_slot){SLOT_QUEUED, ++queue->last_serial, frame};
}

void frame_queue_advance(struct frame_queue *queue, int64_t time_ns, bool needs_pixels)
{
	for (int next; (next = find_oldest(queue, is_queued)) >= 0;) {
		struct ring_slot *slot = &queue->slots[next];
		if (slot->frame.from_ns > time_ns || (needs_pixels && !slot->frame.has_pixels))
			return;
		frame_queue_drop_current(queue);
		queue->current = slot;
		slot->state = SLOT_CURRENT;
	}
}

void frame_queue_flush(struct frame_queue *queue)
{
	for (int i = 0; i < VIDEO_SLOTS; i++) {
		if (is_queued(&queue->slots[i]))
			queue->slots[i].state = SLOT_SPENT;
	}
}

void frame_queue_drop_current(struct frame_queue *queue)
{
	if (queue->current)
		queue->current->state = SLOT_SPENT;
	queue->current = NULL;
}
