#include "preview/window.h"

#define LEAST_SIDE 16

static bool sdl_failed(struct error *error, const char *attempt)
{
	return error_set(error, "cannot %s: %s", attempt, SDL_GetError());
}

bool window_init(struct window *window, struct size size, struct error *error)
{
	/* Left to itself SDL falls back to drivers that take over the console, or show nothing. */
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
	SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
	if (SDL_Init(SDL_INIT_VIDEO) != 0)
		return sdl_failed(error, "reach a desktop");
	window->sdl = SDL_CreateWindow("Vitrine", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
	                               size.width, size.height, SDL_WINDOW_RESIZABLE);
	if (!window->sdl)
		return sdl_failed(error, "open a window");
	SDL_SetWindowMinimumSize(window->sdl, LEAST_SIDE, LEAST_SIDE);
	window->pool = pool_create(0, error);
	return window->pool;
}

static void drop_canvas(struct window *window)
{
	if (window->compositor)
		compositor_destroy(window->compositor);
	SDL_FreeSurface(window->picture);
	window->compositor = NULL;
	window->picture = NULL;
}

void window_finish(struct window *window)
{
	drop_canvas(window);
	pool_destroy(window->pool);
	if (window->sdl)
		SDL_DestroyWindow(window->sdl);
	SDL_Quit();
}

struct size window_size(const struct window *window)
{
	int width, height;
	SDL_GetWindowSize(window->sdl, &width, &height);
	return (struct size){clamp_int(width, 1, CANVAS_MAX_SIDE),
	                     clamp_int(height, 1, CANVAS_MAX_SIDE)};
}

void window_set_title(const struct window *window, const char *title)
{
	if (strcmp(title, SDL_GetWindowTitle(window->sdl)) != 0)
		SDL_SetWindowTitle(window->sdl, title);
}

static bool use_canvas(struct window *window, struct size canvas, struct error *error)
{
	const SDL_Surface *picture = window->picture;
	if (picture && size_equal(canvas, (struct size){picture->w, picture->h}))
		return true;
	drop_canvas(window);
	window->picture =
		SDL_CreateRGBSurfaceWithFormat(0, canvas.width, canvas.height, 32, SDL_PIXELFORMAT_RGB888);
	if (!window->picture)
		return sdl_failed(error, "make a picture");
	struct view view = view_centered(canvas, ROTATION_0, canvas);
	window->compositor = compositor_create(&view, window->pool, false, error);
	return window->compositor;
}

bool window_show(struct window *window, const struct frame *frame, struct size canvas,
                 struct error *error)
{
	if (!use_canvas(window, canvas, error))
		return false;
	struct frame_report report = compositor_prepare(window->compositor, frame);
	if (report.damage.count == 0 && !window->exposed)
		return true;
	window->exposed = false;
	struct target target = {window->picture->pixels, canvas, window->picture->pitch,
	                        PIXEL_FORMAT_XRGB8888};
	compositor_draw(window->compositor, &target, &report.damage);

	/* After a resize the picture is stretched, until the player has built the slide anew. */
	SDL_Surface *shown = SDL_GetWindowSurface(window->sdl);
	if (!shown || SDL_BlitScaled(window->picture, NULL, shown, NULL) != 0)
		return sdl_failed(error, "draw in the window");
	/* This fails only if the window was resized meanwhile, and then an event follows. */
	SDL_UpdateWindowSurface(window->sdl);
	return true;
}
