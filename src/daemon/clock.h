#pragma once

#include "base/mailbox.h"
#include "daemon/loop.h"
#include "daemon/paths.h"

/* Why the wall clock can be believed. A machine without an RTC boots with a saved, stale time. */
enum clock_source {
	CLOCK_SOURCE_NONE,
	CLOCK_SOURCE_NTP,
	CLOCK_SOURCE_RTC,
	CLOCK_SOURCE_SET,
};

struct clock_evidence {
	bool synchronized;
	int64_t rtc_s; /* 0 without an RTC */
	int64_t wall_s;
	int64_t moved_s; /* how far the clock has been stepped since the first run after boot */
};

enum clock_source clock_judge(const struct clock_evidence *evidence);

/* Gathers evidence until there is some, and notices steps. It posts its news to the mailbox. */
struct clock_watch;

struct clock_watch *clock_watch_create(sd_event *loop, const struct paths *paths,
                                       const struct mailbox *mailbox, struct error *error);
void clock_watch_destroy(struct clock_watch *watch);

/* Returns whether the clock has stepped, or its source has changed, since the last call. */
bool clock_watch_update(struct clock_watch *watch);
/* Whether the first look at the evidence is over. */
bool clock_watch_ready(const struct clock_watch *watch);
enum clock_source clock_watch_source(const struct clock_watch *watch);
