#pragma once

#include "timeline/timeline.h"

/*
 * For the status: each slide that cannot play at that time, and why. It does not rely on the
 * timeline's plans, which stand still while the screen is off.
 */
void timeline_visit_waiting(const struct timeline *timeline, struct data_clock clock,
                            void (*visit)(void *context, const char *slide, const char *cause),
                            void *context);
