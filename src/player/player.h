#pragma once

#include "compose/frame.h"
#include "show/show.h"

struct bookmark;
struct data_status;
struct media_index;

/*
 * Turns a show, the clocks, commands and the media at hand into frame descriptions, for one
 * display. Any thread may call these functions, but only one may ask for frames. Unless the player
 * was made to `wait`, none but player_destroy blocks: scenes are built by jobs.
 */
struct player;

struct player_options {
	struct media_index *index; /* outlives the player */
	/* Offline: player_frame builds what it needs, and may jump to any later time. */
	bool wait;
	/*
	 * Optional: the next frame may be due sooner than the last report said. It is called on any
	 * thread, and must neither block nor call the player.
	 */
	void (*wake)(void *context);
	void *context;
};

struct player *player_create(const struct player_options *options, struct error *error);
/* Takes NULL too. */
void player_destroy(struct player *player);

/*
 * Plays `show` on `display`, one of its own, and applies its time zone. The player takes a
 * reference. What is on screen goes on until its replacement is ready, so after a change of canvas
 * frames keep the old size for a while.
 */
void player_set_show(struct player *player, struct show *show, const struct display_config *display,
                     struct size canvas);
/* Before that: only this part of the canvas will be drawn, so less need be loaded. */
void player_set_viewport(struct player *player, struct rect viewport);

struct player_clock {
	int64_t now_ns;  /* when the frame will be seen, on a clock that never steps */
	int64_t wall_ns; /* the same moment, since the Unix epoch; the saved time while untrusted */
	bool wall_trusted;
};

struct player_report {
	bool has_frame;     /* false until the first slide is ready: leave the screen as it is */
	struct size canvas; /* of the frame */
	bool screen_on;     /* otherwise there is no frame */
	int dimming;        /* that the frame is to be seen with: 0 to DIMMING_BLACK */
	/*
	 * When to ask again, on the clock of `now_ns`, even if the compositor finds the scenes still:
	 * `now_ns` during a transition, and at most TIME_NEVER.
	 */
	int64_t next_ns;
	bool paused; /* the scenes' times stand still: only those that follow the wall clock change */
};

/*
 * Describes the frame for that moment; the show starts with the first one. The frame's scenes live
 * until the next call. Without `has_frame`, the frame is plain black.
 */
struct player_report player_frame(struct player *player, const struct player_clock *clock,
                                  struct frame *frame);

/* Commands take effect with the next frame. */
void player_next(struct player *player);
void player_previous(struct player *player);
/* Stops time until player_resume, or for `timeout_ns` unless that is TIME_NEVER. */
void player_pause(struct player *player, int64_t timeout_ns);
void player_resume(struct player *player);
/* Plays the slide of that name once, if there is one; then the show resumes. */
void player_show_slide(struct player *player, const char *name);
/*
 * The same for the slide that has this `key`, which also ends a pause that has a limit. Returns
 * false if none has.
 */
bool player_press_key(struct player *player, int key_code);

enum touch_phase {
	TOUCH_DOWN,
	TOUCH_MOTION,
	TOUCH_UP,
	TOUCH_CANCEL,
};

enum menu_key {
	MENU_NONE,
	MENU_LEFT,
	MENU_RIGHT,
	MENU_UP,
	MENU_DOWN,
	MENU_NEXT,
	MENU_CHOOSE,
	MENU_BACK,
};

/* What the show has made of a touch or a key, from least to most. */
enum input_use {
	INPUT_UNUSED,    /* so it may step or pause */
	INPUT_MAY_SWIPE, /* it may step, but only if it was a swipe */
	INPUT_USED,
	INPUT_CHOSE, /* a button */
};

/* These press buttons, move the focus and turn 3D scenes. The finger's place is on the canvas. */
enum input_use player_touch(struct player *player, enum touch_phase phase, int x, int y);
enum input_use player_press_menu_key(struct player *player, enum menu_key key);

/* Plays nothing but that slide, whatever its rule says, from its own time 0. */
bool player_hold_slide(struct player *player, const char *name, struct error *error);

enum message_style {
	MESSAGE_NONE,
	MESSAGE_NOTICE,
	MESSAGE_ALERT, /* at full brightness */
};

/* Wakes the screen and covers everything with a show of its own; NULL takes that down. */
void player_set_message(struct player *player, struct show *message, enum message_style style);

enum screen_override {
	SCREEN_AUTO,
	SCREEN_ON,
	SCREEN_OFF,
};

/* What takes the place of the display's rules. Zero is nothing. */
struct screen_overrides {
	int screen; /* enum screen_override */
	bool has_brightness;
	int brightness_percent;
};

void player_set_overrides(struct player *player, struct screen_overrides overrides);

/*
 * Somebody has touched the screen or a key, which wakes it and puts off its sleep. Returns whether
 * they could see the show.
 */
bool player_note_visitor(struct player *player);
/* While any is down, as a presence sensor's may be for hours, the screen does not fall asleep. */
void player_set_keys_held(struct player *player, int count);

enum off_cause {
	OFF_NOT,
	OFF_BY_SCHEDULE,
	OFF_BY_COMMAND,
	OFF_ASLEEP,
};

/* Before the first frame: a place in a folder to resume at. The player keeps a copy. */
void player_add_bookmark(struct player *player, const struct bookmark *bookmark);
/* Those of the zones that are in a folder, and those still unused. `visit` only copies. */
void player_visit_bookmarks(struct player *player,
                            void (*visit)(void *context, const struct bookmark *bookmark),
                            void *context);

struct player_status {
	char slide[SHOW_MAX_NAME_BYTES + 1];    /* empty if none plays */
	char playlist[SHOW_MAX_NAME_BYTES + 1]; /* empty outside any playlist */
	char file[1024];                        /* of a folder's slide, the item on screen */
	uint64_t slide_starts; /* grows by one whenever a slide, or a folder's item, starts */
	uint32_t round;        /* changes whenever the playlist starts again */
	bool in_step;          /* under `sync = clock`, what shows is what the clock says */
	uint64_t digest;       /* under `sync = clock`, of the show and its listings; 0 until known */
	bool paused;
	enum message_style message; /* that covers the show */
	enum off_cause off_cause;   /* a message lights the screen all the same */
	int brightness_percent;     /* that it has, or is fading to */
	struct screen_overrides overrides;
	bool standby; /* nothing can play, so the standby slide shows */

	/* Of the show that was set last. */
	bool has_started; /* it has taken over from the one before */
	bool has_played;  /* one of its own slides has been on */
	bool is_broken;   /* none of the slides that its rules leave can play */
};

/* As of the last frame. */
void player_get_status(struct player *player, struct player_status *status);

/*
 * Calls `visit`, which must not call the player, for each slide or layer that is skipped for a
 * reason other than a broken file, such as a lack of memory. The index lists files and folders.
 */
void player_visit_skipped(struct player *player,
                          void (*visit)(void *context, const char *section, const char *cause),
                          void *context);
/* Each [data] section. `visit` runs under the player's lock. */
void player_visit_data(struct player *player,
                       void (*visit)(void *context, const struct data_status *status),
                       void *context);
/* The slides that cannot play now. `visit` runs under the player's lock. */
void player_visit_waiting(struct player *player,
                          void (*visit)(void *context, const char *slide, const char *cause),
                          void *context);
