#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/mailbox.h"

/* A descriptor that one thread polls and others make readable. -1 on failure. */
int wakeup_create(struct error *error);
void wakeup_signal(int fd);
/* Returns whether it had been signalled. */
bool wakeup_clear(int fd);

/*
 * Work that may block, on a thread of its own. It is a member of the structure that holds its
 * input and result, which nothing else touches until the task is finished.
 */
struct task {
	void (*run)(struct task *task);
	void (*destroy)(struct task *task);

	pthread_t thread;
	int wakeup_fd;
	atomic_bool one_side_done;
};

/* Signals `wakeup_fd` once `run` has returned. On failure the task is destroyed. */
bool task_start(struct task *task, int wakeup_fd, struct error *error);
bool task_finished(const struct task *task);
/* Waits for the task, then destroys it. */
void task_join(struct task *task);
/* Never waits: a task that is still running destroys itself when it ends. */
void task_release(struct task *task);
