#pragma once

#include "base/mailbox.h"
#include "base/time.h"

/*
 * The process's one pool of threads for work that blocks. Threads come and go with the work, and
 * give way to those that draw. Each kind of job has a fixed number to itself, so a job may wait
 * for one of another kind, though never for one of its own.
 */
enum job_kind {
	JOB_SERVICE, /* the configuration, saved state, the clock, devices, sockets */
	JOB_BUILD,   /* makes or destroys a scene */
	JOB_STREAM,  /* fetches a playing scene's next pictures */
	JOB_SCAN,    /* lists a folder, or probes its files */
	JOB_LOOK,    /* asks whether one file has changed */
	JOB_FETCH,   /* waits for an address to arrive, or saves its copy */
	JOB_KIND_COUNT,
};

/*
 * Where a job's files lie. One folder, and one mount, gets only a share of a kind's threads, so
 * one that has stalled holds up nothing else. Zero is nowhere, which has no such limit.
 */
struct job_place {
	uint32_t folder, mount;
};

/* A member of the structure that holds its input and result. It never runs twice at once. */
struct job {
	enum job_kind kind;
	void (*run)(struct job *job);
	void (*destroy)(struct job *job); /* only for job_release */
	const struct mailbox *mailbox;    /* optional: gets a post after each run, until the release */

	/* The pool's own; zero at first. */
	struct job_place place;
	bool queued, running, stopped, released;
	int64_t due_ns;
	struct job *previous, *next;
};

/*
 * Has the job run as soon as it may, or once more if it is running. Any thread may call this, the
 * job's own too, and it never blocks. It returns false if a thread was needed and could not be
 * started; the job then stays queued, and the next submission of any job tries again.
 */
bool job_submit(struct job *job);
/* The same, for a time on the monotonic clock. If it is queued already, the earlier time holds. */
bool job_submit_at(struct job *job, int64_t due_ns);

void job_set_place(struct job *job, struct job_place place);

/* Whether it is queued or running. While it is neither, its structure is the caller's alone. */
bool job_is_busy(const struct job *job);
/* Blocks until it is not. */
void job_wait(struct job *job);

/* Takes it off the queue for good, and blocks until any run has ended. */
void job_stop(struct job *job);
/* The same without the wait: `destroy` is called now, or else when the run ends. */
void job_release(struct job *job);
/* The same for a `destroy` that may block: it is called in the pool, unless that has no thread. */
void job_release_in_pool(struct job *job);
