#include "player/actor.h"

void actor_finish(struct actor *actor)
{
	build_release(actor->shown);
	build_release(actor->attempt);
}

struct build *actor_take_failure(struct actor *actor)
{
	struct build *failure = actor->attempt;
	actor->attempt = NULL;
	actor->failed = false;
	return failure;
}

bool actor_prepare(struct actor *actor, struct builder *builder, struct stock *stock,
                   const struct slide *slide)
{
	if (!actor->order.source)
		return true;
	if (actor->failed && build_is_stale(actor->attempt))
		build_release(actor_take_failure(actor));
	if (!actor->attempt && (!actor->shown || build_is_stale(actor->shown)))
		actor->attempt = build_start(builder, &actor->order);

	if (actor->attempt && !actor->failed && build_has_ended(actor->attempt)) {
		if (build_scene(actor->attempt)) {
			build_release(actor->shown);
			actor->shown = actor->attempt;
			actor->attempt = NULL;
		} else {
			actor->failed = true;
			stock_note_failure(stock, slide, actor->attempt);
		}
	}
	return actor->shown || actor->failed;
}
