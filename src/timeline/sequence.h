#pragma once

#include "timeline/media_snapshot.h"

/* A place in the endless repetition of a playlist: one item of one slide. */
struct cursor {
	const struct playlist *playlist; /* NULL for a slide on its own */
	uint32_t round;
	uint32_t seed;   /* of that round's shuffles */
	size_t position; /* in the playlist's order for that round */
	const struct slide *slide;
	size_t step; /* in the collection's order for that round */

	/* For a collection. Only cursor_keep takes a reference to the listing. */
	const struct listing *listing;
	const struct media_item *item;
};

/* Copies a cursor, with a reference to its listing, over one that has one. */
void cursor_keep(struct cursor *kept, const struct cursor *cursor);

static inline bool cursors_look_alike(const struct cursor *a, const struct cursor *b)
{
	return a->slide == b->slide && media_items_equal(a->item, b->item);
}

/* Under `each`. */
static inline struct data_row cursor_row(const struct cursor *cursor)
{
	bool has_row = cursor->slide && cursor->slide->each && cursor->item;
	return has_row ? (struct data_row){cursor->slide->each, (size_t)cursor->item->page}
	               : (struct data_row){0};
}

/* What decides the order, and what is left out of it. */
struct sequence {
	const struct media_snapshot *media;
	const struct rule_moment *moment; /* as for rule_holds; a slide on its own has no rule */
	uint32_t seed;                    /* for each round that begins */
};

enum move {
	MOVE_DONE,
	MOVE_PENDING, /* the cursor has stopped at a slide that is yet to be listed */
	MOVE_NOWHERE, /* nothing can start */
};

/* To the first that can start, of the cursor's playlist or else of its slide. */
enum move sequence_start(const struct sequence *sequence, struct cursor *cursor);
/* To the cursor's own item if that can start, and otherwise on from it. */
enum move sequence_resume(const struct sequence *sequence, struct cursor *cursor);
/* To the nearest that can start, forward (1) or back (-1); perhaps the same in another round. */
enum move sequence_move(const struct sequence *sequence, struct cursor *cursor, int direction);

/* That of the cursor's item; MEDIA_BROKEN also if a rule forbids it. */
enum availability sequence_availability(const struct sequence *sequence,
                                        const struct cursor *cursor);
/* Puts the cursor's slide in a playlist. Returns false if that does not list it. */
bool sequence_adopt(struct cursor *cursor, const struct playlist *playlist);

/* Makes the next move forward start the round that is `count` after the cursor's. */
void sequence_skip_rounds(struct cursor *cursor, uint32_t count);

/* The steps of a move, which heed neither rules nor broken files. */
void sequence_leave_slide(const struct sequence *sequence, struct cursor *cursor, int direction);
const struct slide *sequence_slide_at(const struct cursor *cursor);
void sequence_take_item(const struct sequence *sequence, struct cursor *cursor, size_t step);
