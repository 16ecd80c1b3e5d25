#pragma once

#include "base/mailbox.h"
#include "daemon/paths.h"
#include "show/default_show.h"
#include "show/show.h"

enum show_origin {
	ORIGIN_CONFIG,
	ORIGIN_LAST_GOOD,
	ORIGIN_DEFAULT,
	ORIGIN_USB,
};

struct config_status {
	struct show *show; /* what ought to play; NULL until the first load has ended */
	enum show_origin origin, own_origin;  /* of that, and of what would play without a stick */
	struct error config_error, usb_error; /* empty if all is well */
	uint64_t served_ticket;
};

/*
 * Decides which show plays: a USB stick's, the configuration, the last good one or the default
 * one. Files are read and written by jobs, which post to the mailbox when they are done.
 */
struct config_manager;

struct config_manager *config_manager_create(const struct paths *paths,
                                             const struct mailbox *mailbox, struct error *error);
/* Counts as a clean exit. Takes NULL too. */
void config_manager_destroy(struct config_manager *manager);

/* The ticket is served by the first load that begins after this call. */
uint64_t config_manager_reload(struct config_manager *manager);
/* Takes back a reload that has not been served. Unless others want it too, it has no effect. */
void config_manager_withdraw(struct config_manager *manager, uint64_t ticket);
void config_manager_look_for_stick(struct config_manager *manager);
/* It lies over the default show, or an unchanged copy, whenever that plays. No text removes it. */
bool config_manager_invite(struct config_manager *manager, const struct invitation *invitation,
                           struct error *error);

/* News of the show that ought to play. One of its own slides has been on. */
void config_manager_note_played(struct config_manager *manager);
/* It has run long enough to be trusted not to crash. */
void config_manager_note_stable(struct config_manager *manager);
/* It is a stick's, and none of its slides can play. */
void config_manager_reject_stick(struct config_manager *manager, const char *cause);

/* Takes in what jobs have finished, and what has been noted. */
void config_manager_update(struct config_manager *manager);
const struct config_status *config_manager_status(const struct config_manager *manager);
