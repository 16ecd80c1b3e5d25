#pragma once

#include "base/util.h"

/*
 * Gives each frame a slot on a grid of refresh periods. The grid follows the panel's vertical
 * blanks where the driver reports them, and runs on by itself where it does not.
 */
struct pacer {
	int64_t period_ns;
	int interval;      /* periods that each frame may take, and then stays for */
	int64_t slot_ns;   /* of the latest frame; the next may not begin before it */
	int slot_interval; /* what that frame was given */
	int64_t vblank_ns;
	uint32_t vblank_sequence;
	bool came_early;       /* the latest flip, less than a period after the one before */
	int64_t free_until_ns; /* the driver seems to count flips, not blanks, and is not followed */
};

struct pacer pacer_make(int64_t period_ns, int64_t now_ns);

/* When to begin the first frame that will be seen at or after `wanted_ns`. */
int64_t pacer_start_for(const struct pacer *pacer, int64_t wanted_ns);

/* Moves to the slot of a frame begun at `now_ns`. Returns how many periods late that is. */
int64_t pacer_begin(struct pacer *pacer, int64_t now_ns, int64_t wanted_ns);

/*
 * When to commit the frame, now drawn, so that it is not seen before its slot; 0 for at once. If
 * the interval has grown since the frame began, it gets the longer one.
 */
int64_t pacer_finish(struct pacer *pacer);

/* Returns how many slots late the flip was. */
int64_t pacer_note_flip(struct pacer *pacer, uint32_t sequence, int64_t time_ns);
