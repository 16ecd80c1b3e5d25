#pragma once

#include "timeline/timeline.h"

/* Writes what is on in a timeline, with the scenes that it has been given, as a frame's nodes. */
void describe_timeline(const struct timeline *timeline, struct frame *frame);
