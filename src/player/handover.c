#include "player/handover.h"

void handover_begin(struct handover *handover, struct session *session, bool inherits)
{
	session_destroy(handover->pending);
	handover->pending = session;
	handover->inherits = inherits && handover->live;
}

void handover_finish(struct handover *handover)
{
	session_destroy(handover->pending);
	session_destroy(handover->live);
	*handover = (struct handover){0};
}

static void take_over(struct handover *handover)
{
	if (handover->live)
		handover->pending->timeline.slide_starts = handover->live->timeline.slide_starts;
	session_destroy(handover->live);
	*handover = (struct handover){handover->pending};
}

/* Returns whether the live session has to hold its slide for the pending one. */
static bool prepare_pending(struct handover *handover, const struct timeline_input *input,
                            int64_t *next_ns)
{
	struct session *pending = handover->pending;
	session_begin_frame(pending, input);
	bool begins = !session_is_waiting(pending);
	if (begins && handover->inherits)
		handover->inherits = !session_inherit(pending, handover->live);
	if (begins && !handover->inherits && session_prepare(pending))
		take_over(handover);
	else
		*next_ns = min_int64(*next_ns, pending->next_ns);
	return handover->pending && begins;
}

const struct timeline *handover_update(struct handover *handover, struct timeline_input input,
                                       int64_t *next_ns)
{
	input.frozen = handover->pending && prepare_pending(handover, &input, next_ns);
	struct session *live = handover->live;
	if (!live)
		return NULL;
	session_begin_frame(live, &input);
	session_update(live);
	*next_ns = min_int64(*next_ns, live->next_ns);
	return live->timeline.screen->current ? &live->timeline : NULL;
}
