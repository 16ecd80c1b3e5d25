#pragma once

#include "daemon/paths.h"
#include "show/show.h"

enum show_origin {
	ORIGIN_CONFIG,
	ORIGIN_LAST_GOOD,
	ORIGIN_BUILTIN,
	ORIGIN_USB,
};

struct repertoire_status {
	struct show *show; /* what ought to play; NULL until the first load has ended */
	enum show_origin origin;
	struct error config_error, usb_error; /* empty if all is well */
	uint64_t served_ticket;
};

/*
 * Decides which show plays: a USB stick's, the configuration, the last good one or the built-in
 * one. Files are read and written on other threads, which signal `wakeup_fd` when they are done.
 */
struct repertoire;

struct repertoire *repertoire_create(const struct paths *paths, int wakeup_fd, struct error *error);
/* Counts as a clean exit. */
void repertoire_destroy(struct repertoire *repertoire);

/* The ticket is served by the first load that begins after this call. */
uint64_t repertoire_reload(struct repertoire *repertoire);
void repertoire_look_for_stick(struct repertoire *repertoire);
/* The show has played long enough to be trusted. */
void repertoire_settle(struct repertoire *repertoire);

/* Takes in what other threads have finished. */
void repertoire_update(struct repertoire *repertoire);
const struct repertoire_status *repertoire_status(const struct repertoire *repertoire);
