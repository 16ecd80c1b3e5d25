#pragma once

#include "assets/text.h"
#include "motion/movement.h"
#include "pixel/tile.h"

/* Draws what shows of a text that comes or goes by letters or words. `picture` lies at `place`. */
void typing_draw(const struct text_letters *letters, struct reveal reveal,
                 const struct surface *picture, struct rect place, const struct tile *tile);
