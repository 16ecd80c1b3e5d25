#pragma once

#include "scenes/transition.h"

extern const struct transition_class transition_fade, transition_morph, transition_dip;
extern const struct transition_class transition_wipe, transition_iris, transition_push;
extern const struct transition_class transition_swirl, transition_zoom, transition_ripple;

/* The outgoing side at a share of 0, the incoming at 1. */
void transition_crossfade(const struct transition *transition, const struct tile *tile,
                          float share);
