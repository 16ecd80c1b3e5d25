#include "player/sequence.h"

#include "base/random.h"
#include "player/schedule.h"
#include "player/shuffle.h"

const struct slide *sequence_slide_at(const struct sequence *sequence, const struct cursor *cursor)
{
	const struct playlist *playlist = cursor->playlist;
	if (!playlist)
		return cursor->slide;
	size_t index = cursor->position;
	if (playlist->order == PLAYLIST_SHUFFLE)
		index = shuffled(index, playlist->slides.count, cursor->round, sequence->seed);
	return playlist->slides.items[index];
}

static bool slide_may_play(const struct sequence *sequence, const struct cursor *cursor)
{
	return (!cursor->playlist || schedule_allows(cursor->slide, sequence->moment)) &&
	       stock_can_play(sequence->stock, cursor->slide);
}

size_t sequence_take_item(const struct sequence *sequence, struct cursor *cursor,
                          const struct shelf *shelf, size_t step)
{
	uint32_t seed = hash_pair(sequence->seed, (uint32_t)shelf->count);
	size_t index = shelf->shuffle ? shuffled(step, shelf->count, cursor->round, seed) : step;
	cursor->step = step;
	cursor->listing = shelf->listing;
	cursor->item = shelf->listing ? &shelf->listing->items[index] : NULL;
	return index;
}

/* Goes from `step`, which may lie outside the shelf, to the first item that is not broken. */
static bool find_item(const struct sequence *sequence, struct cursor *cursor,
                      const struct shelf *shelf, size_t step, int direction)
{
	for (; step < shelf->count; step += (size_t)direction) {
		size_t index = sequence_take_item(sequence, cursor, shelf, step);
		if (!stock_is_broken(sequence->stock, cursor->slide, index))
			return true;
	}
	return false;
}

/* In natural order this goes by name, so that files which come and go shift nothing. */
static size_t neighbouring_step(const struct cursor *cursor, const struct shelf *shelf,
                                int direction)
{
	if (shelf->shuffle || !shelf->listing || !cursor->item || shelf->listing == cursor->listing)
		return cursor->step + (size_t)direction;
	size_t after = listing_index_after(shelf->listing, cursor->item);
	if (direction > 0)
		return after;
	return after - 1 -
	       (after > 0 && media_items_equal(&shelf->listing->items[after - 1], cursor->item));
}

static size_t slide_count(const struct cursor *cursor)
{
	return cursor->playlist ? cursor->playlist->slides.count : 1;
}

void sequence_leave_slide(struct cursor *cursor, int direction)
{
	cursor->position += (size_t)direction;
	if (cursor->position >= slide_count(cursor)) {
		cursor->position = direction > 0 ? 0 : slide_count(cursor) - 1;
		cursor->round += (uint32_t)direction;
	}
}

void sequence_skip_rounds(struct cursor *cursor, uint32_t count)
{
	cursor->round += count - 1;
	cursor->position = slide_count(cursor) - 1;
	cursor->step = CATALOG_MAX_ITEMS;
}

static enum move enter_slide(const struct sequence *sequence, struct cursor *cursor, int direction)
{
	/* The rest of this round and all of the next, whose order may differ. */
	for (size_t tries = 2 * slide_count(cursor); tries > 0; tries--) {
		cursor->slide = sequence_slide_at(sequence, cursor);
		if (slide_may_play(sequence, cursor)) {
			struct shelf shelf = stock_shelf(sequence->stock, cursor->slide);
			if (shelf.pending)
				return MOVE_PENDING;
			if (find_item(sequence, cursor, &shelf, direction > 0 ? 0 : shelf.count - 1, direction))
				return MOVE_DONE;
		}
		sequence_leave_slide(cursor, direction);
	}
	return MOVE_NOWHERE;
}

enum move sequence_start(const struct sequence *sequence, struct cursor *cursor)
{
	cursor->position = 0;
	return enter_slide(sequence, cursor, 1);
}

enum move sequence_move(const struct sequence *sequence, struct cursor *cursor, int direction)
{
	if (slide_may_play(sequence, cursor)) {
		struct shelf shelf = stock_shelf(sequence->stock, cursor->slide);
		if (shelf.pending)
			return MOVE_PENDING;
		if (find_item(sequence, cursor, &shelf, neighbouring_step(cursor, &shelf, direction),
		              direction))
			return MOVE_DONE;
	}
	sequence_leave_slide(cursor, direction);
	return enter_slide(sequence, cursor, direction);
}

bool sequence_allows(const struct sequence *sequence, const struct cursor *cursor)
{
	size_t index;
	return slide_may_play(sequence, cursor) &&
	       (stock_shelf(sequence->stock, cursor->slide).pending ||
	        (stock_find(sequence->stock, cursor->slide, cursor->item, &index) &&
	         !stock_is_broken(sequence->stock, cursor->slide, index)));
}

void sequence_adopt(const struct sequence *sequence, struct cursor *cursor,
                    const struct playlist *playlist)
{
	/* From where it was, in case the playlist has the slide more than once. */
	struct cursor moved = *cursor;
	moved.playlist = playlist;
	for (size_t i = 0; i < playlist->slides.count; i++) {
		moved.position = (cursor->position + i) % playlist->slides.count;
		if (sequence_slide_at(sequence, &moved) == cursor->slide) {
			*cursor = moved;
			return;
		}
	}
}
