#pragma once

#include "base/time.h"
#include "base/util.h"

/* When an address is fetched, and when its copy is written to disk. No clock is read here. */

/* How the last fetch went. */
struct fetch_history {
	int failures;     /* in a row */
	bool unreachable; /* the last of them troubled no server */
	int64_t wait_s;   /* that the server asked for */
	uint32_t chance;  /* random bits, new with each fetch */
};

/* From one fetch to the next. */
int64_t fetch_rest_ns(const struct fetch_history *history, int64_t refresh_ns, bool obeys_expiry);

/* Writes are paid for with an hour each, so that a card lasts. Zero has made none. */
struct save_history {
	int64_t paid_until_ns;
};

/*
 * The earliest time for the next. A copy that has outlasted a fetch is no passing one, and may
 * borrow a few hours: a menu that is corrected twice in a morning survives a power cut at noon.
 */
int64_t save_due_ns(const struct save_history *history, bool is_lasting);
void save_history_add(struct save_history *history, int64_t now_ns);

/* All links share one more history, since a feed may give its pictures new addresses each time. */
int64_t link_save_due_ns(const struct save_history *history);
void link_save_history_add(struct save_history *history, int64_t now_ns);
