#pragma once

#include "player/session.h"

/* A session, and the one that replaces it as soon as that is ready. Zero is neither. */
struct handover {
	struct session *live, *pending;
	bool inherits; /* the pending one is still to take over the live one's place in the show */
};

/* Takes over the session. */
void handover_begin(struct handover *handover, struct session *session, bool inherits);
void handover_finish(struct handover *handover);

static inline struct session *handover_newest(const struct handover *handover)
{
	return handover->pending ? handover->pending : handover->live;
}

/*
 * Returns the timeline to describe, or NULL if there is none yet. Lowers `next_ns` to when that
 * will change.
 */
const struct timeline *handover_update(struct handover *handover, struct timeline_input input,
                                       int64_t *next_ns);
