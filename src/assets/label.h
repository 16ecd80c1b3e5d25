#pragma once

#include "assets/picture.h"

/*
 * One line of white text on a dark plate, no larger than `box` and cropped to the plate. `size_px`
 * is the height of its type, unless it must shrink to fit. It blocks.
 */
bool label_load(struct picture *picture, struct asset_deps *deps, const char *text, float size_px,
                struct size box, struct error *error);
