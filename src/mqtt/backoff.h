#pragma once

#include "base/time.h"
#include "base/util.h"

#define BACKOFF_FIRST_NS NS_PER_S
#define BACKOFF_MOST_NS (60 * NS_PER_S)

/* Zero is one that has seen no failure. */
struct backoff {
	int64_t limit_ns;
};

/*
 * How long to wait after one more failure. `chance`, from 0 to 1, picks between the limit and half
 * of it, so that a fleet does not return to its broker all at once.
 */
static inline int64_t backoff_next_ns(struct backoff *backoff, float chance)
{
	backoff->limit_ns =
		min_int64(max_int64(2 * backoff->limit_ns, BACKOFF_FIRST_NS), BACKOFF_MOST_NS);
	return (int64_t)((double)backoff->limit_ns * (1 + chance) / 2);
}
