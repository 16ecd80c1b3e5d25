#pragma once

/* A player whose clocks the test sets, and whose frames it reads as text. */

#include <string.h>

#include "assets/fixture.h"
#include "player/player.h"

enum booth_kind {
	BOOTH_OFFLINE, /* as for `render` */
	BOOTH_LIVE,    /* as in the daemon */
};

struct booth {
	struct show *show, *previous;
	struct player *player;
	int64_t now_ns;
	int64_t wall_offset_ns; /* the wall clock's lead on `now_ns` */
	bool untrusted;
	struct frame frame;
	struct player_report report;
};

/* `date` is local, in the show's time zone. Paths start at the case's folder. */
struct booth *booth_open(enum booth_kind kind, const char *date, const char *ini);
void booth_close(struct booth *booth);
void booth_reload(struct booth *booth, const char *ini);
void booth_set_date(struct booth *booth, const char *date);

/*
 * The frame for a time in seconds, once all that the player has ordered is built. A scene reads
 * `name@time`, or `name:file@time`; a transition `outgoing > incoming 50%`; and layers follow what
 * they lie on after ` + `. The background is `blank`; otherwise there is `off`, `none`, `built-in`
 * and `message`. A scene from before a reload reads `old name`.
 */
const char *booth_at(struct booth *booth, double seconds);
/* The same, without waiting for anything. */
const char *booth_glance(struct booth *booth, double seconds);
/* Asks for a frame whenever the player wants one, as the daemon does, up to that time. */
const char *booth_run(struct booth *booth, double seconds);
struct player_status booth_status(struct booth *booth);

/* While they are held, builds do not finish. */
void hold_builds(bool held);
/* Gives the scenes of files with that name the length of a video. */
void pretend_clip(const char *name, int64_t length_ns);
/* Files that pass for pictures without a loader; one whose name starts with `bad` never does. */
void write_pictures(const char *names);

#define require_text(text, expected)                                               \
	do {                                                                           \
		const char *got = (text), *wanted = (expected);                            \
		require_that(strcmp(got, wanted) == 0, "got '%s', not '%s'", got, wanted); \
	} while (0)

/* A slide that needs no file. */
#define SLIDE(name) "[slide " name "]\ncolor = red\n"
#define LAYER(name) "[layer " name "]\ncolor = blue\n"
#define CUTS "[defaults]\ntransition = cut\n"
#define MONDAY_NOON "2027-03-01 12:00"
