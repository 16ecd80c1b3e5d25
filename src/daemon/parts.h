#pragma once

#include "daemon/clock.h"
#include "daemon/control.h"
#include "daemon/daemon.h"
#include "daemon/input.h"
#include "daemon/repertoire.h"
#include "daemon/roster.h"

/* All that the event loop's thread works with. */
struct daemon {
	const struct daemon_options *options;
	sd_event *loop;
	int wakeup_fd, assets_wakeup_fd, mounts_fd;
	sd_event_source *ready_timer, *settle_timer, *watchdog_timer;
	int64_t started_ns, watchdog_ns;
	bool ready;
	uint64_t updates; /* how often other threads have had news */

	struct control *control;
	struct repertoire *repertoire;
	struct clock_watch *clock;
	struct assets *assets;
	struct roster roster;
	struct input *input; /* NULL while the keys may be somebody else's */
	bool input_wanted;

	struct show *show; /* as given to the screens; NULL at first */
};

bool daemon_trusts_clock(const struct daemon *daemon);

/* A control_handler; the context is the daemon. */
json_t *commands_handle(void *context, struct control_call *call);
/* The members that are about one display are those of `focus`. */
json_t *status_describe(const struct daemon *daemon, const struct station *focus);

/* Takes or releases the input devices, as the displays' states demand. */
void visitors_update(struct daemon *daemon);
