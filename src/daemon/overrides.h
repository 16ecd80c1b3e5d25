#pragma once

#include "daemon/head_list.h"
#include "daemon/state_list.h"

/* What `screen` and `brightness` have put in place of the rules. It outlasts a restart. */
struct display_overrides {
	struct head_list *heads;
	struct state_list file;
	json_t *items; /* each has a command, its value and perhaps a display; later ones prevail */
};

/* Finish it even if this fails. */
bool overrides_init(struct display_overrides *overrides, struct head_list *heads,
                    const char *state_folder, const struct mailbox *mailbox, struct error *error);
void overrides_finish(struct display_overrides *overrides);

/* Once the file has been read: takes up those of the last run. */
void overrides_restore(struct display_overrides *overrides);

/* `command` is one of those two. A NULL `display` means all, those added later too. */
bool overrides_set(struct display_overrides *overrides, const char *display, const char *command,
                   const char *value, struct error *error);
/* Gives each head its own: after the heads have changed. */
void overrides_apply(const struct display_overrides *overrides);
