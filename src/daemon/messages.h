#pragma once

#include "daemon/head_list.h"
#include "daemon/loop.h"
#include "daemon/state_list.h"

/* What covers the displays. It outlasts reloads and restarts, until it ends or is cleared. */
struct messages {
	struct head_list *heads;
	struct state_list file;
	sd_event_source *timer;
	struct message *first; /* those for one display come before the one for all */
};

/* Finish it even if this fails. */
bool messages_init(struct messages *messages, struct head_list *heads, sd_event *loop,
                   const char *state_folder, const struct mailbox *mailbox, struct error *error);
void messages_finish(struct messages *messages);

/* Once the file has been read: takes up the messages of the last run. */
void messages_restore(struct messages *messages);

/* A NULL `display` means all, those added later too, and a NULL `text` clears. */
bool messages_set(struct messages *messages, const char *display, const char *text,
                  enum message_style style, int64_t duration_ns, struct error *error);
/* Gives each head its message: after the heads have changed, or the wall clock has. */
void messages_apply(struct messages *messages);
void messages_note_clock_step(struct messages *messages);
