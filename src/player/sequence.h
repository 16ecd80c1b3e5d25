#pragma once

#include "player/stock.h"

/* A place in the endless repetition of a playlist: one item of one slide. */
struct cursor {
	const struct playlist *playlist; /* NULL for a slide on its own */
	uint32_t round;
	size_t position; /* in the playlist's order for that round */
	const struct slide *slide;
	size_t step; /* in the collection's order for that round */

	/* For a collection. The cursor holds no reference to the listing. */
	const struct listing *listing;
	const struct media_item *item;
};

/* What decides the order, and what is left out of it. */
struct sequence {
	struct stock *stock;
	const struct rule_moment *moment; /* as for rule_holds; a slide on its own has no rule */
	uint32_t seed;
};

enum move {
	MOVE_DONE,
	MOVE_PENDING, /* a collection on the way is still being listed */
	MOVE_NOWHERE, /* nothing can play */
};

/* To the first that can play, of the cursor's playlist or else of its slide. */
enum move sequence_start(const struct sequence *sequence, struct cursor *cursor);
/* To the nearest that can play, forward (1) or back (-1); perhaps the same in another round. */
enum move sequence_move(const struct sequence *sequence, struct cursor *cursor, int direction);
/* Whether the cursor's item can still play. */
bool sequence_allows(const struct sequence *sequence, const struct cursor *cursor);
/* Puts the cursor's slide in a playlist, if that lists it. */
void sequence_adopt(const struct sequence *sequence, struct cursor *cursor,
                    const struct playlist *playlist);

/* Makes the next move forward start the round that is `count` after the cursor's. */
void sequence_skip_rounds(struct cursor *cursor, uint32_t count);

/* The steps of a move, which heed neither rules nor broken files. */
void sequence_leave_slide(struct cursor *cursor, int direction);
const struct slide *sequence_slide_at(const struct sequence *sequence, const struct cursor *cursor);
/* Returns the item's index on the shelf. */
size_t sequence_take_item(const struct sequence *sequence, struct cursor *cursor,
                          const struct shelf *shelf, size_t step);

static inline bool cursors_look_alike(const struct cursor *a, const struct cursor *b)
{
	return a->slide == b->slide && media_items_equal(a->item, b->item);
}
