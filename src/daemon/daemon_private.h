#pragma once

#include "daemon/clock.h"
#include "daemon/config_manager.h"
#include "daemon/control.h"
#include "daemon/daemon.h"
#include "daemon/input.h"
#include "daemon/messages.h"

/* All that the event loop's thread works with. */
struct daemon {
	const struct daemon_options *options;
	sd_event *loop;
	struct mailbox mailbox, media_mailbox;
	int mounts_fd;
	sd_event_source *ready_timer, *stable_timer, *bookmark_timer, *watchdog_timer;
	int64_t started_ns, watchdog_ns;
	bool ready;
	uint64_t updates; /* how often other threads have had news */

	struct control *control;
	struct config_manager *config;
	struct clock_watch *clock;
	struct media_index *index;
	struct head_list heads;
	struct messages messages;
	struct state_list bookmarks;
	struct input *input; /* NULL while the keys may be somebody else's */
	bool input_wanted;

	struct show *show; /* as given to the screens; NULL at first */
};

bool daemon_trusts_clock(const struct daemon *daemon);

/* A control_handler; the context is the daemon. */
json_t *commands_handle(void *context, struct control_call *call);
/* The members that are about one display are those of `focus`. */
json_t *status_describe(const struct daemon *daemon, const struct head *focus);

/* Takes or releases the input devices, as the displays' states demand. */
void input_dispatch_update(struct daemon *daemon);
