#include "timeline/sequence.h"

#include "base/random.h"
#include "timeline/schedule.h"
#include "timeline/shuffle.h"

void cursor_keep(struct cursor *kept, const struct cursor *cursor)
{
	listing_ref(cursor->listing);
	listing_unref(kept->listing);
	*kept = *cursor;
}

const struct slide *sequence_slide_at(const struct cursor *cursor)
{
	const struct playlist *playlist = cursor->playlist;
	if (!playlist)
		return cursor->slide;
	size_t index = cursor->position;
	if (playlist->order == PLAYLIST_SHUFFLE)
		index = shuffled(index, playlist->slides.count, cursor->round, cursor->seed);
	return playlist->slides.items[index];
}

static bool rules_allow(const struct sequence *sequence, const struct cursor *cursor)
{
	return !cursor->playlist || schedule_allows(cursor->slide, sequence->moment);
}

enum availability sequence_availability(const struct sequence *sequence,
                                        const struct cursor *cursor)
{
	return rules_allow(sequence, cursor)
	           ? media_item_availability(sequence->media, cursor->slide, cursor->item)
	           : MEDIA_BROKEN;
}

void sequence_take_item(const struct sequence *sequence, struct cursor *cursor, size_t step)
{
	const struct listing *listing = media_of(sequence->media, cursor->slide)->listing;
	size_t index = step;
	if (listing && cursor->slide->items.shuffle)
		index = shuffled(step, listing->count, cursor->round,
		                 hash_pair(cursor->seed, (uint32_t)listing->count));
	cursor->step = step;
	cursor->listing = listing;
	cursor->item = listing ? &listing->items[index] : NULL;
}

/* Goes from `step`, which may lie outside the slide, to its first item that can start. */
static enum move find_item(const struct sequence *sequence, struct cursor *cursor, size_t step,
                           int direction)
{
	enum availability availability = rules_allow(sequence, cursor)
	                                     ? media_availability(sequence->media, cursor->slide)
	                                     : MEDIA_BROKEN;
	if (availability != MEDIA_READY)
		return availability == MEDIA_PENDING ? MOVE_PENDING : MOVE_NOWHERE;
	const struct media_item *late = media_of(sequence->media, cursor->slide)->late_item;
	for (; step < media_item_count(sequence->media, cursor->slide); step += (size_t)direction) {
		sequence_take_item(sequence, cursor, step);
		if (!cursor->item || !(cursor->item->broken || media_items_equal(cursor->item, late)))
			return MOVE_DONE;
	}
	return MOVE_NOWHERE;
}

/*
 * The step before (-1) the cursor's, that step itself (0), or the one after (1). In natural order
 * this goes by name, so that files which come and go shift nothing.
 */
static size_t nearby_step(const struct sequence *sequence, const struct cursor *cursor, int offset)
{
	const struct listing *listing = media_of(sequence->media, cursor->slide)->listing;
	if (cursor->slide->items.shuffle || !listing || !cursor->item || listing == cursor->listing)
		return cursor->step + (size_t)offset;
	/* An order by date is a guess until the dates are read, which may move the item itself. */
	if (listing->by_date &&
	    !(listing->has_details && (!cursor->listing || cursor->listing->has_details))) {
		size_t step = cursor->step + (size_t)offset;
		bool repeats =
			step < listing->count && media_items_equal(&listing->items[step], cursor->item);
		return repeats ? step + (size_t)offset : step;
	}
	size_t after = listing_index_after(listing, cursor->item);
	return offset > 0 ? after : after - !!listing_find(listing, cursor->item) + (size_t)offset;
}

static size_t slide_count(const struct cursor *cursor)
{
	return cursor->playlist ? cursor->playlist->slides.count : 1;
}

void sequence_leave_slide(const struct sequence *sequence, struct cursor *cursor, int direction)
{
	cursor->position += (size_t)direction;
	if (cursor->position >= slide_count(cursor)) {
		cursor->position = direction > 0 ? 0 : slide_count(cursor) - 1;
		cursor->round += (uint32_t)direction;
		cursor->seed = sequence->seed;
	}
}

void sequence_skip_rounds(struct cursor *cursor, uint32_t count)
{
	cursor->round += count - 1;
	cursor->position = slide_count(cursor) - 1;
	cursor->step = LISTING_MAX_ITEMS;
}

static enum move enter_slide(const struct sequence *sequence, struct cursor *cursor, int direction)
{
	/* The rest of this round and all of the next, whose order may differ. */
	for (size_t tries = 2 * slide_count(cursor); tries > 0; tries--) {
		cursor->slide = sequence_slide_at(cursor);
		size_t first = direction > 0 ? 0 : media_item_count(sequence->media, cursor->slide) - 1;
		enum move move = find_item(sequence, cursor, first, direction);
		if (move != MOVE_NOWHERE)
			return move;
		sequence_leave_slide(sequence, cursor, direction);
	}
	return MOVE_NOWHERE;
}

enum move sequence_start(const struct sequence *sequence, struct cursor *cursor)
{
	cursor->position = 0;
	cursor->seed = sequence->seed;
	return enter_slide(sequence, cursor, 1);
}

static enum move move_from(const struct sequence *sequence, struct cursor *cursor, int offset,
                           int direction)
{
	enum move move = find_item(sequence, cursor, nearby_step(sequence, cursor, offset), direction);
	if (move != MOVE_NOWHERE)
		return move;
	sequence_leave_slide(sequence, cursor, direction);
	return enter_slide(sequence, cursor, direction);
}

enum move sequence_resume(const struct sequence *sequence, struct cursor *cursor)
{
	/* Until its documents are counted, a listing may lack the page, and shuffles differently. */
	return media_of(sequence->media, cursor->slide)->probing ? MOVE_PENDING
	                                                         : move_from(sequence, cursor, 0, 1);
}

enum move sequence_move(const struct sequence *sequence, struct cursor *cursor, int direction)
{
	return move_from(sequence, cursor, direction, direction);
}

bool sequence_adopt(struct cursor *cursor, const struct playlist *playlist)
{
	/* From where it was, in case the playlist has the slide more than once. */
	struct cursor moved = *cursor;
	moved.playlist = playlist;
	for (size_t i = 0; i < playlist->slides.count; i++) {
		moved.position = (cursor->position + i) % playlist->slides.count;
		if (sequence_slide_at(&moved) == cursor->slide) {
			*cursor = moved;
			return true;
		}
	}
	return false;
}
