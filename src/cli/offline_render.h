#pragma once

#include "compose/compositor.h"
#include "player/player.h"

/* A show that is drawn into memory, at whatever times are asked for. */
struct offline_render {
	struct media_index *index;
	struct pool *pool;
	struct player *player;
	struct compositor *compositor;
	struct surface picture; /* as the panel would receive it */
	int64_t start_wall_ns;
	bool started;
	struct frame frame;
};

struct offline_render_options {
	struct show *show;
	const struct display_config *display;
	const char *slide; /* to hold alone, or NULL */
	struct size panel;
	bool upright; /* the picture is what a viewer sees: the panel, turned back */
	int threads;
	int64_t start_wall_ns;
};

struct offline_render *offline_render_create(const struct offline_render_options *options,
                                             struct error *error);
void offline_render_destroy(struct offline_render *render);

/* `time_ns` counts from the start of the show, and never goes back. */
void offline_render_draw(struct offline_render *render, int64_t time_ns);
