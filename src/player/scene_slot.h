#pragma once

#include "player/build.h"

/* A scene that is kept up to date with its files. Zero, but for the order, is one not yet built. */
struct scene_slot {
	struct build_order order;
	struct build *shown;   /* it stays until a better one is ready */
	struct build *attempt; /* under way, or failed */
	bool failed;
};

void scene_slot_finish(struct scene_slot *slot);

/* Starts and collects builds. Returns true once for each that fails. */
bool scene_slot_update(struct scene_slot *slot, struct builder *builder);
/* Hands over the build that failed; the next update tries again. */
struct build *scene_slot_take_failure(struct scene_slot *slot);

static inline struct scene *scene_slot_scene(const struct scene_slot *slot)
{
	return slot->shown ? build_scene(slot->shown) : NULL;
}
