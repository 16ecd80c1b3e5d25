#pragma once

#include <jansson.h>
#include <limits.h>

#include "base/jobs.h"

/*
 * A JSON array that is kept in a file of the state folder. A job reads and writes it, and posts to
 * the mailbox when it has. The file is written only when it changes, and is absent while empty.
 */
struct state_list {
	struct job job;
	const char *folder, *name;
	bool was_read;
	json_t *saved;  /* the job's while it is busy: what the file holds, or is about to */
	json_t *wanted; /* NULL unless it is still to be written */
};

/* Starts to read it. The texts outlive the list. Finish it even if this fails. */
bool state_list_init(struct state_list *list, const char *folder, const char *name,
                     const struct mailbox *mailbox, struct error *error);
/* Blocks until all is written. */
void state_list_finish(struct state_list *list);

/* Starts any write that has had to wait. Returns whether the file is read and up to date. */
bool state_list_update(struct state_list *list);
/* While it is: what the file holds. NULL, which jansson takes for an empty array, if nothing. */
const json_t *state_list_items(const struct state_list *list);
/* Takes over the array, which is NULL if memory ran out. */
void state_list_save(struct state_list *list, json_t *items);
