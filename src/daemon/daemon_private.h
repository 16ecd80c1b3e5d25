#pragma once

#include "daemon/clock.h"
#include "daemon/config_manager.h"
#include "daemon/control.h"
#include "daemon/daemon.h"
#include "daemon/input.h"
#include "daemon/messages.h"
#include "daemon/music_player.h"
#include "daemon/overrides.h"

/* All that the event loop's thread works with. */
struct daemon {
	const struct daemon_options *options;
	sd_event *loop;
	struct mailbox mailbox, media_mailbox;
	int mounts_fd;
	sd_event_source *ready_timer, *stable_timer, *bookmark_timer, *music_timer, *watchdog_timer;
	int64_t started_ns, watchdog_ns;
	bool ready;
	uint64_t updates; /* how often other threads have had news */

	struct control *control;
	struct config_manager *config;
	struct clock_watch *clock;
	struct media_index *index;
	struct head_list heads;
	struct messages messages;
	struct display_overrides overrides;
	struct state_list bookmarks;
	struct music_player *music;
	struct input *input; /* NULL while the keys may be somebody else's */
	bool input_wanted;
	int64_t ignores_touch_until_ns;

	struct show *show; /* as given to the screens; NULL at first */
};

static inline bool daemon_trusts_clock(const struct daemon *daemon)
{
	return clock_watch_source(daemon->clock) != CLOCK_SOURCE_NONE ||
	       (daemon->show && daemon->show->system.clock == SYSTEM_CLOCK_TRUST);
}

/* A control_handler; the context is the daemon. */
json_t *commands_handle(void *context, struct control_call *call);
/* The members that are about one display are those of `focus`. */
json_t *status_describe(const struct daemon *daemon, const struct head *focus);

/* Starts, changes or stops the music, as the rules and the screens demand. */
void music_schedule_update(struct daemon *daemon);

/* Takes or releases the input devices, as the displays' states demand. */
void input_dispatch_update(struct daemon *daemon);
/* Does as a finger would, at that place across and down the picture. */
bool input_dispatch_tap(struct daemon *daemon, struct targets targets,
                        const struct length place[static 2], struct error *error);
