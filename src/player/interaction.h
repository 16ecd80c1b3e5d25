#pragma once

#include "player/hotspots.h"
#include "player/player.h"

/*
 * What a visitor's finger and keys do to the frame that was last described: they press buttons,
 * move a focus among them, and turn 3D scenes. Zero is nobody. Of the layers and slides named here,
 * only the hotspots' are sure to exist; the rest are merely compared.
 */
struct interaction {
	struct hotspot_list hotspots;
	struct size canvas;
	bool is_menu;    /* there are buttons, though they may have yet to enter */
	bool is_gallery; /* the slide has several items */

	struct finger {
		bool is_down, has_moved;
		int start_x, start_y;
		const struct layer *button; /* that it came down on */
		bool drags;
	} finger;

	const struct layer *pressed;
	int64_t pressed_until_ns; /* 0 until the next frame, and TIME_NEVER while the finger stays */

	bool shows_focus, focus_moved;
	const struct layer *focus;
	const struct slide *slide, *slide_before;
	int64_t focus_until_ns;

	struct drag {
		uint64_t scene_serial; /* 0 for none */
		struct hand_turn start, held, shown;
		int64_t released_ns; /* 0 until the next frame, and TIME_NEVER while the finger stays */
	} drag;
};

/* These set `*tap` if a button has been chosen, and otherwise leave it. */
enum input_use interaction_touch(struct interaction *self, enum touch_phase phase, int x, int y,
                                 struct tap *tap);
enum input_use interaction_key(struct interaction *self, enum menu_key key, struct tap *tap);

/* Whether the slide should outstay its time, for the next frame. */
bool interaction_is_busy(const struct interaction *self);

/*
 * Takes note of a frame, and adds the press, the focus and the turn to it. `timeline` is the one
 * that it describes, or NULL if the show is not to be seen. Lowers `next_ns` to when those change.
 */
void interaction_apply(struct interaction *self, const struct timeline *timeline,
                       struct frame *frame, int64_t now_ns, int64_t *next_ns);
