#pragma once

/* A player whose clocks the test sets, and whose frames it reads as text. */

#include <string.h>

#include "assets/fixture.h"
#include "player/player.h"

enum play_mode {
	PLAY_OFFLINE, /* as for `render` */
	PLAY_LIVE,    /* as in the daemon */
};

struct player_fixture {
	struct show *show, *previous;
	struct player *player;
	int64_t now_ns;
	int64_t wall_offset_ns; /* the wall clock's lead on `now_ns` */
	bool untrusted;
	struct frame frame;
	struct player_report report;
};

/* `date` is local, in the show's time zone. Paths start at the case's folder. */
struct player_fixture *fixture_open(enum play_mode kind, const char *date, const char *ini);
void fixture_close(struct player_fixture *fixture);
void fixture_reload(struct player_fixture *fixture, const char *ini);
void fixture_set_date(struct player_fixture *fixture, const char *date);

/*
 * The frame for a time in seconds, once all that the player has ordered is built. A scene reads
 * `name@time`, or `name:file@time`; a transition `outgoing > incoming 50%`; and layers follow what
 * they lie on after ` + `. The background is `blank`; otherwise there is `off`, `none`, `standby`
 * and `message`. A scene from before a reload reads `old name`.
 */
const char *fixture_at(struct player_fixture *fixture, double seconds);
/* The same, without waiting for anything. */
const char *fixture_glance(struct player_fixture *fixture, double seconds);
/* Asks for a frame whenever the player wants one, as the daemon does, up to that time. */
const char *fixture_run(struct player_fixture *fixture, double seconds);
struct player_status fixture_status(struct player_fixture *fixture);

/* While they are held, builds do not finish. */
void hold_builds(bool held);
/* The same for just the files whose names start with `slow`, which no frame then waits for. */
void hold_slow_files(bool held);
/* It is that of a file named `flaky.png`. */
void fail_next_flaky_build(void);
/* How many videos have been measured without being played. */
int probe_count(void);
/* Gives the scenes of files with that name the length of a video. */
void pretend_clip(const char *name, int64_t length_ns);
/* After files have changed: waits until the frame for that time reads as expected. */
void fixture_await(struct player_fixture *fixture, double seconds, const char *expected);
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
