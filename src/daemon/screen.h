#pragma once

#include "base/mailbox.h"
#include "daemon/painter.h"
#include "player/player.h"

/* One display with its player and compositor, and the thread that takes frames through them. */
struct screen;

struct screen_options {
	struct hotplug *hotplug;   /* NULL if headless */
	struct size headless_size; /* zero to follow the display's `mode` */
	int threads;
	struct media_index *index;
	/* Gets a post when a slide starts, the display's state changes, or a ticket is served. */
	const struct mailbox *mailbox;
};

struct screen_status {
	struct display_status display;
	struct player_status player;
	struct painter_status painter;
	enum rotation touch_rotation;
	struct layout layout; /* zero before the first frame */
	int frames_per_second;
	uint64_t served_ticket;
};

/* What the panel receives, as XRGB8888 rows without padding. */
struct screenshot {
	uint64_t ticket; /* 0 if there is none */
	int fd;          /* -1 on failure */
	struct size size;
	struct error error;
};

struct screen *screen_create(const struct screen_options *options, struct error *error);
/* Ends the thread. The last frame stays on the panel, unless it is to `go_dark`. */
void screen_stop(struct screen *screen, bool go_dark);
void screen_destroy(struct screen *screen);

/* None of the rest blocks. */

struct player *screen_player(const struct screen *screen);
/* For news of the media index. */
void screen_wake(struct screen *screen);
/* `config` is one of the show's displays. */
void screen_set_show(struct screen *screen, struct show *show, const struct display_config *config);
/* Also for when the clock has stepped. */
void screen_set_clock(struct screen *screen, bool trusted);

/* Tickets grow. One is served by the first frame that takes account of all asked before it. */
void screen_give_ticket(struct screen *screen, uint64_t ticket, bool with_screenshot);
/* The caller closes the descriptor. */
struct screenshot screen_collect_screenshot(struct screen *screen);

void screen_get_status(struct screen *screen, struct screen_status *status);
/* How long the thread has owed a frame or an answer; 0 while it has nothing to do. */
int64_t screen_overdue_ns(struct screen *screen);
