#pragma once

#include <pthread.h>

#include "base/error.h"

/*
 * How threads hand each other news: a lock over whatever they share, which lies beside it, and a
 * descriptor that its one reader polls. Posts do not queue; the reader sees the latest state.
 */
struct mailbox {
	pthread_mutex_t lock;
	int fd; /* readable from a post until it is collected */
};

/* Finish it even if this fails. */
bool mailbox_init(struct mailbox *mailbox, struct error *error);
void mailbox_finish(struct mailbox *mailbox);

void mailbox_lock(struct mailbox *mailbox);
void mailbox_unlock(struct mailbox *mailbox);

/* Wakes the reader. It never blocks, with the lock or without. */
void mailbox_post(const struct mailbox *mailbox);
/* For the reader: whether there has been a post since the last call. */
bool mailbox_collect(const struct mailbox *mailbox);

/* Polls until `deadline_ns` on the monotonic clock, which may be TIME_NEVER. */
struct pollfd;
void poll_until(struct pollfd *fds, size_t count, int64_t deadline_ns);
