#pragma once

/*
 * Functions for formulas that run many thousands of times a frame. They have no branches, so loops
 * over them vectorise, and they give the same bits everywhere, which libm does not promise.
 * Angles are in turns.
 */

#include <math.h>

#include "base/util.h"

#define TAU 6.28318531f

/* For a magnitude below 2^22: the sum has no bits left for a fraction. */
static inline float round_to_whole(float value)
{
	return (value + 0x1.8p23f) - 0x1.8p23f;
}

/* Within 2e-6. The terms are grouped so that an in-order core can overlap them. */
static inline float sin_turns(float turns)
{
	float t = turns - round_to_whole(turns), t2 = t * t, t4 = t2 * t2;
	return t * ((6.2831828f - 41.341419f * t2) +
	            t4 * ((81.596138f - 76.579684f * t2) + t4 * (41.203729f - 12.268840f * t2)));
}

static inline float cos_turns(float turns)
{
	return sin_turns(turns + 0.25f);
}

/* The angle of (x, y) from the x axis whichever side it is on, from 0 to 1/2; within 3e-6. */
static inline float unsigned_angle(float x, float y)
{
	float across = fabsf(x), up = fabsf(y);
	float t = (up - across) / (up + across + 1e-20f), square = t * t;
	/* Abramowitz and Stegun, 4.4.47. */
	float from_diagonal =
		t * (0.9998660f +
	         square * (-0.3302995f +
	                   square * (0.1801410f + square * (-0.0851330f + square * 0.0208351f))));
	return 0.25f - copysignf(0.125f - from_diagonal * (1 / TAU), x);
}

static inline float mix_float(float from, float to, float weight)
{
	return from + (to - from) * weight;
}

/* Rises from 0 at `start` to 1 at `end`, level at both. `end` may be the smaller. */
static inline float smoothstep(float start, float end, float value)
{
	float t = clamp_float((value - start) * (1 / (end - start)), 0, 1);
	return t * t * (3 - 2 * t);
}

static inline float distance(float x, float y)
{
	return sqrtf(x * x + y * y);
}
