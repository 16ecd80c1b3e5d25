#pragma once

#include <SDL.h>

#include "player/player.h"

/* Acts on a key or the mouse. `frame` is the player's latest; every 3D scene in it is steered. */
void controls_handle(const SDL_Event *event, struct player *player, const struct frame *frame);

/* How its 3D scene is steered, to follow the slide's name; empty if the frame has none. */
void controls_describe(char *text, size_t size, const struct frame *frame);

extern const char controls_help[];
