#pragma once

#include "bench.h"
#include "player/player.h"

/* A whole show at 1080p, played as the daemon plays it: scenes are built in the background. */
struct bench_fixture {
	struct media_index *index;
	struct player *player;
	struct frame frame;
	struct player_report report;
	struct player_status status;
};

struct show *show_of(const char *text);
struct show *default_show(void);

/* Takes over the show, and waits until its first slide is ready. */
struct bench_fixture *fixture_open(struct show *show);
/* Before any figure is printed: it refuses a show from which anything was left out. */
void fixture_close(struct bench_fixture *fixture);

/* Takes over the show. */
void fixture_reload(struct bench_fixture *fixture, struct show *show);
/* Sets the frame, report and status for that time since the start. */
void fixture_describe(struct bench_fixture *fixture, int64_t time_ns);
