#pragma once

#include "timeline/timeline.h"

/* Whether a slide cannot play now, and if so why: for the status. */
bool timeline_explain_wait(const struct timeline *timeline, const struct slide *slide,
                           struct error *cause);
