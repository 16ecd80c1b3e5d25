#pragma once

#include <SDL.h>

#include "compose/compositor.h"

/* A desktop window that shows frames. Zero is none. */
struct window {
	SDL_Window *sdl;
	struct pool *pool;
	struct compositor *compositor;
	SDL_Surface *picture; /* as large as the compositor's canvas */
	bool exposed;         /* it must be shown again even if the picture is the same */
};

/* Finish it even if this fails. */
bool window_init(struct window *window, struct size size, struct error *error);
void window_finish(struct window *window);

struct size window_size(const struct window *window);
void window_set_title(const struct window *window, const char *title);

/* Draws only what has changed. */
bool window_show(struct window *window, const struct frame *frame, struct size canvas,
                 struct error *error);
