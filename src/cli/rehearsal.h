#pragma once

#include "compose/compositor.h"
#include "player/player.h"

/* A show that is drawn into memory, at whatever times are asked for. */
struct rehearsal {
	struct assets *assets;
	struct pool *pool;
	struct player *player;
	struct compositor *compositor;
	struct surface picture; /* as the panel would receive it */
	int64_t start_wall_ns;
	bool started;
	struct frame frame;
};

struct rehearsal_options {
	struct show *show;
	const struct display_config *display;
	const char *slide; /* to hold alone, or NULL */
	struct size panel;
	bool upright; /* the picture is what a viewer sees: the panel, turned back */
	int threads;
	int64_t start_wall_ns;
};

struct rehearsal *rehearsal_create(const struct rehearsal_options *options, struct error *error);
void rehearsal_destroy(struct rehearsal *rehearsal);

/* `time_ns` counts from the start of the show, and never goes back. */
void rehearsal_draw(struct rehearsal *rehearsal, int64_t time_ns);
