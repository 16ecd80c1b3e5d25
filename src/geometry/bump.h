#pragma once

#include "pixel/texture.h"

/*
 * Makes a texture of slopes, as fill.h describes it, from one whose brightness is height. They are
 * scaled so that any picture gives bumps of the same steepness.
 */
bool bump_slopes_init(struct texture *slopes, const struct texture *heights, struct error *error);
