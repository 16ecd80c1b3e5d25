#include "player/scene_slot.h"

void scene_slot_finish(struct scene_slot *slot)
{
	build_release(slot->shown);
	build_release(slot->attempt);
}

struct build *scene_slot_take_failure(struct scene_slot *slot)
{
	struct build *failure = slot->attempt;
	slot->attempt = NULL;
	slot->failed = false;
	return failure;
}

bool scene_slot_update(struct scene_slot *slot, struct builder *builder)
{
	if (slot->failed && build_is_stale(slot->attempt))
		build_release(scene_slot_take_failure(slot));
	if (slot->order.source && !slot->attempt && (!slot->shown || build_is_stale(slot->shown)))
		slot->attempt = build_start(builder, &slot->order);
	if (!slot->attempt || slot->failed || !build_has_ended(slot->attempt))
		return false;

	slot->failed = !build_scene(slot->attempt);
	if (!slot->failed) {
		build_release(slot->shown);
		slot->shown = slot->attempt;
		slot->attempt = NULL;
	}
	return slot->failed;
}
