#pragma once

#include "bench.h"
#include "player/player.h"

/* A whole show at 1080p, played as the daemon plays it: scenes are built in the background. */
struct theatre {
	struct assets *assets;
	struct player *player;
	struct frame frame;
	struct player_report report;
	struct player_status status;
};

struct show *show_of(const char *text);

/* Takes over the show, and waits until its first slide is ready. */
struct theatre *theatre_open(struct show *show);
void theatre_close(struct theatre *theatre);

/* Takes over the show. */
void theatre_reload(struct theatre *theatre, struct show *show);
/* Sets the frame, report and status for that time since the start. */
void theatre_describe(struct theatre *theatre, int64_t time_ns);
