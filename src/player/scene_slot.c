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

static bool is_due(const struct scene_slot *slot, const struct build *build)
{
	return build_is_stale(build) || build_is_outdated(build, slot->order.clock);
}

bool scene_slot_update(struct scene_slot *slot, struct builder *builder)
{
	if (slot->failed && is_due(slot, slot->attempt))
		build_release(scene_slot_take_failure(slot));
	if (slot->order.source && !slot->attempt && (!slot->shown || is_due(slot, slot->shown)))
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
