#pragma once

#include "player/stock.h"

/* A scene that is kept up to date with its files. Zero, but for the order, is one not yet built. */
struct actor {
	struct build_order order;
	struct build *shown;   /* it stays until a better one is ready */
	struct build *attempt; /* under way, or failed */
	bool failed;
};

void actor_finish(struct actor *actor);

/* Starts and collects builds. Returns whether there is a scene, or a failure to account for none.
 */
bool actor_prepare(struct actor *actor, struct builder *builder, struct stock *stock,
                   const struct slide *slide);
/* Hands over the build that failed; the next actor_prepare tries again. */
struct build *actor_take_failure(struct actor *actor);

static inline struct scene *actor_scene(const struct actor *actor)
{
	return actor->shown ? build_scene(actor->shown) : NULL;
}
