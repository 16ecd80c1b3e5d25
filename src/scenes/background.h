#pragma once

#include "base/keys/key.h"

/* A look's `background`, at its offset: several colours set the look's gradient as well. */
extern const struct key_type key_background;
extern const struct key_type key_gradient_course; /* struct gradient_course */
