#pragma once

#include "compose/frame.h"

/* These change a frame so that one of its buttons looks pressed, or has the keys' focus. */
void mark_press(struct frame *frame, const struct layer *button);
void mark_focus(struct frame *frame, const struct layer *button);
