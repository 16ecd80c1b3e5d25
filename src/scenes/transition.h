#pragma once

#include "base/keys/values.h"

/* How one slide gives way to the next, as configured. */
struct transition_config {
	const struct transition_class *class; /* NULL for `cut` */
	int direction;
	uint32_t color;
};

/* `transition` and the keys that refine it; `transition-time` belongs to the timeline. */
extern const struct key transition_keys[];

/* The values of `transition` in turn, each with a few words; NULL past the last. */
const char *transition_name_at(size_t index, const char **summary);
