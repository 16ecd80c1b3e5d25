#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "base/time.h"

/* Blocking calls look at their `struct cancel` this often. */
#define CANCEL_POLL_NS (25 * NS_PER_MS)

/* Asks for blocking work to end. Cancelling one also cancels those that descend from it. */
struct cancel {
	atomic_bool requested;
	const struct cancel *parent;
};

bool cancel_is_requested(const struct cancel *cancel);

/* With a small stack, and no signals, which are the event loop's. Detached if `thread` is NULL. */
bool thread_start(pthread_t *thread, void *(*run)(void *), void *context, struct error *error);

/* The deadline is on the monotonic clock, and may be TIME_NEVER. */
void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns);
