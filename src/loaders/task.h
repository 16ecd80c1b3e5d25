#pragma once

#include "loaders/confine.h"
#include "media/blob.h"
#include "media/protocol.h"

/* One request, as a loader's handler sees it. */
struct task {
	const char *path;       /* NULL if the request names no file */
	const void *parameters; /* PROTOCOL_BODY_BYTES, as is the info, which starts as zeros */
	struct blob input;
	int input_fd; /* the same bytes, a descriptor that the request lends, or -1 */
	void *info;
	struct descriptors given; /* to send in place of a blob; they stay open */

	const struct request_message *request;
	struct reply_message *reply;
	int spare_fd; /* what stands in for the file, or -1 */
	struct blob_draft output;
	struct reservation reservation;
};

/* The error gives only the cause: whoever asked adds the path. */
typedef bool task_handler(struct task *task, struct error *error);

/* A loader's `main`: confines the process, then answers requests. `handlers` is indexed by kind. */
_Noreturn void tasks_serve(task_handler *const *handlers, size_t count, enum reach reach);

/*
 * A loader serves many requests, about any files. If it keeps something for the next one, `drop`
 * frees that, and is called once no request has come for a while.
 */
void tasks_on_idle(void (*drop)(void));

/*
 * Opens a regular file for reading, or returns -1. All of a user's files are opened through this:
 * it keeps to the request's root, and has the file watched even if it is missing.
 */
int task_open(struct task *task, const char *path, struct error *error);
/* The same for one of many files that are only looked at, and that whoever asked follows. */
int task_open_unwatched(struct task *task, const char *path, struct error *error);

/* Zeroed memory that becomes the reply's blob. `size` is not 0. */
void *task_output(struct task *task, size_t size, struct error *error);

void task_warn(struct task *task, const char *format, ...) PRINTF_LIKE(2, 3);

/*
 * Call before work that takes much memory, with all that the request will then hold. It waits for
 * room in the budget, which gets it back when the request ends. So that a stalled mount holds up no
 * other loader, move the task's open files to memory first; task_open does that with later ones.
 */
bool task_reserve(struct task *task, uint64_t bytes, struct error *error);
