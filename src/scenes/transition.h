#pragma once

#include "base/keys/values.h"
#include "pixel/tile.h"
#include "warp/warp.h"

/* Which way a wipe's edge or a push travels. */
enum direction {
	DIRECTION_LEFT,
	DIRECTION_RIGHT,
	DIRECTION_UP,
	DIRECTION_DOWN,
};

/* How one slide gives way to the next, as configured. */
struct transition_config {
	const struct transition_class *class; /* NULL for `cut` */
	int direction;                        /* enum direction */
	uint32_t color;
};

/* `transition` and the keys that refine it; `transition-time` belongs to the timeline. */
extern const struct key transition_keys[];

/* The values of `transition` in turn, each with a few words; NULL past the last. */
const char *transition_name_at(size_t index, const char **summary);

/* Whether a pixel may be taken from another place in a slide. */
bool transition_moves_slides(const struct transition_config *config);

enum side {
	SIDE_OUTGOING,
	SIDE_INCOMING,
};

/* One moment of a transition. */
struct transition {
	const struct transition_class *class;
	enum direction direction;
	uint32_t color; /* premultiplied */
	struct size size;
	float progress;
	bool morphing; /* both sides are grid effects, and share one grid */

	/* One side's pixels, to read. They may take from `scratch`. */
	struct surface (*fetch)(const void *context, enum side side, struct rect area,
	                        struct scratch *scratch);
	const void *context;
};

struct transition_class {
	const char *name, *summary;
	/* Sets every pixel of the tile, and never reads it. */
	void (*draw)(const struct transition *transition, const struct tile *tile);
	/* Optional: bends what `draw` made, through the grid mapper. The context is the transition. */
	void (*warp)(const void *context, const struct warp_row *row);
	/*
	 * With `warp`: the incoming side's share of what `draw` makes, which depends on nothing else.
	 */
	float (*share)(float progress);
	/* Optional: where a side lies, if it has moved. */
	struct rect (*place)(const struct transition *transition, enum side side);
	bool morphs; /* the sides' grids are blended */
	bool lit;    /* its warp gives light */
};

/* All but the fetching. `random` makes its choices by the seed. */
struct transition transition_at(const struct transition_config *config, struct size size,
                                float progress, uint32_t seed);
