#include "preview/controls.h"

#include "base/log.h"
#include "scenes/models/scene3d.h"

#define DEGREES_PER_PIXEL 0.4f
#define ZOOM_PER_NOTCH 1.12f
#define MAX_ZOOM 50.0f

const char controls_help[] = "  left, right  the previous or next slide\n"
							 "  space        pause or resume\n"
							 "  click        press a button; or tab, enter and backspace\n"
							 "  q, escape    quit\n"
							 "On a 3D slide:\n"
							 "  drag         turn it, and pause; with the right button, roll it\n"
							 "  wheel        zoom\n"
							 "  m, s         the next mapping or style; with shift, the previous\n"
							 "  up, down     double or halve the tolerance\n"
							 "  r            reset the view\n";

static int cycled(int value, int count, bool backward)
{
	return (value + (backward ? count - 1 : 1)) % count;
}

static bool steer_by_key(struct steering *steering, SDL_Keysym key)
{
	struct mapper *mapper = &steering->mapper;
	bool backward = key.mod & KMOD_SHIFT;
	switch (key.sym) {
	case SDLK_m:
		mapper->mapping = cycled(mapper->mapping, MAPPING_COUNT, backward);
		return true;
	case SDLK_s:
		/* The round includes the styles as configured. */
		steering->style =
			cycled(steering->style - KEY_UNSET, STYLE_COUNT + 1, backward) + KEY_UNSET;
		return true;
	case SDLK_UP:
	case SDLK_DOWN:
		mapper->tolerance_pixels =
			clamp_float(mapper->tolerance_pixels * (key.sym == SDLK_UP ? 2 : 0.5f),
		                MIN_TOLERANCE_PIXELS, MAX_TOLERANCE_PIXELS);
		return true;
	case SDLK_r:
		steering->viewpoint = (struct viewpoint){.zoom = 1};
		return true;
	default:
		return false;
	}
}

/* The camera goes the other way round, so that the scene follows the hand. */
static bool steer_by_drag(struct viewpoint *viewpoint, const SDL_MouseMotionEvent *motion)
{
	if (motion->state & SDL_BUTTON_LMASK) {
		viewpoint->yaw_degrees -= DEGREES_PER_PIXEL * motion->xrel;
		viewpoint->pitch_degrees -= DEGREES_PER_PIXEL * motion->yrel;
	} else if (motion->state & SDL_BUTTON_RMASK) {
		viewpoint->roll_degrees += DEGREES_PER_PIXEL * motion->xrel;
	}
	return motion->state & (SDL_BUTTON_LMASK | SDL_BUTTON_RMASK);
}

/* Returns whether the event was one that steers. */
static bool steer(struct steering *steering, const SDL_Event *event)
{
	struct viewpoint *viewpoint = &steering->viewpoint;
	switch (event->type) {
	case SDL_KEYDOWN:
		return steer_by_key(steering, event->key.keysym);
	case SDL_MOUSEMOTION:
		return steer_by_drag(viewpoint, &event->motion);
	case SDL_MOUSEWHEEL:
		viewpoint->zoom = clamp_float(viewpoint->zoom * powf(ZOOM_PER_NOTCH, event->wheel.y),
		                              1 / MAX_ZOOM, MAX_ZOOM);
		return true;
	default:
		return false;
	}
}

static void command_player(struct player *player, SDL_Keycode key)
{
	struct player_status status;
	player_get_status(player, &status);
	if (key == SDLK_RIGHT)
		player_next(player);
	else if (key == SDLK_LEFT)
		player_previous(player);
	else if (key == SDLK_SPACE && status.paused)
		player_resume(player);
	else if (key == SDLK_SPACE)
		player_pause(player, TIME_NEVER);
	else if (key == SDLK_TAB)
		player_press_menu_key(player, MENU_NEXT);
	else if (key == SDLK_RETURN)
		player_press_menu_key(player, MENU_CHOOSE);
	else if (key == SDLK_BACKSPACE)
		player_press_menu_key(player, MENU_BACK);
}

/* Only the release counts, since here a drag steers the camera for good. */
static void click(struct player *player, const SDL_MouseButtonEvent *button)
{
	player_note_visitor(player);
	player_touch(player, TOUCH_DOWN, button->x, button->y);
	player_touch(player, TOUCH_UP, button->x, button->y);
}

static bool get_steering(const struct node *node, struct steering *steering)
{
	return node->kind == NODE_SCENE && scene3d_get_steering(node->scene, steering);
}

void controls_handle(const SDL_Event *event, struct player *player, const struct frame *frame)
{
	if (event->type == SDL_KEYDOWN)
		command_player(player, event->key.keysym.sym);
	if (event->type == SDL_MOUSEBUTTONUP && event->button.button == SDL_BUTTON_LEFT)
		click(player, &event->button);
	for (int i = 0; i < frame->node_count; i++) {
		struct steering steering;
		struct error error;
		if (!get_steering(&frame->nodes[i], &steering) || !steer(&steering, event))
			continue;
		if (!scene3d_steer(frame->nodes[i].scene, &steering, &error))
			log_error("%s", error.message);
		if (event->type == SDL_MOUSEMOTION)
			player_pause(player, TIME_NEVER);
	}
}

void controls_describe(char *text, size_t size, const struct frame *frame)
{
	*text = 0;
	for (int i = 0; i < frame->node_count; i++) {
		struct steering steering;
		if (!get_steering(&frame->nodes[i], &steering))
			continue;
		snprintf(text, size, ": mapping %s, tolerance %g, style %s",
		         mapping_names[steering.mapper.mapping], steering.mapper.tolerance_pixels,
		         steering.style == KEY_UNSET ? "as configured" : style_names[steering.style]);
	}
}
