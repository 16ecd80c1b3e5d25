#include "base/jobs.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/thread.h"

#define MOST_OF_A_KIND 12
/* One waits for the next due time while the other works. */
#define MOST_IDLE 2
#define LINGER_NS NS_PER_S
#define NICENESS 5

static const struct {
	int total, in_folder, on_mount;
} limits[JOB_KIND_COUNT] = {
	[JOB_SERVICE] = {MOST_OF_A_KIND},    [JOB_BUILD] = {8, 2, 6},
	[JOB_STREAM] = {MOST_OF_A_KIND},     [JOB_SCAN] = {MOST_OF_A_KIND, 2, 5},
	[JOB_LOOK] = {MOST_OF_A_KIND, 1, 5}, [JOB_FETCH] = {MOST_OF_A_KIND, 4, 6},
};

struct queue {
	struct job *first, *last; /* in the order of their due times */
	int running_count;
	struct job_place running[MOST_OF_A_KIND];
};

static struct {
	pthread_mutex_t lock;
	pthread_cond_t has_work, has_ended;
	struct queue queues[JOB_KIND_COUNT];
	int idle_count; /* threads that are not running a job, those still starting included */
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER};

/* Everything that is static is called with the lock held. */

static void dequeue(struct job *job)
{
	if (!job->queued)
		return;
	struct queue *queue = &pool.queues[job->kind];
	*(job->previous ? &job->previous->next : &queue->first) = job->next;
	*(job->next ? &job->next->previous : &queue->last) = job->previous;
	job->queued = false;
}

static void enqueue(struct job *job, int64_t due_ns)
{
	struct queue *queue = &pool.queues[job->kind];
	struct job *before = queue->last;
	while (before && before->due_ns > due_ns)
		before = before->previous;
	job->previous = before;
	job->next = before ? before->next : queue->first;
	*(before ? &before->next : &queue->first) = job;
	*(job->next ? &job->next->previous : &queue->last) = job;
	job->due_ns = due_ns;
	job->queued = true;
}

static bool has_room(const struct queue *queue, const struct job *job)
{
	int in_folder = 0, on_mount = 0;
	for (int i = 0; i < queue->running_count; i++) {
		in_folder += queue->running[i].folder == job->place.folder;
		on_mount += queue->running[i].mount == job->place.mount;
	}
	return !job->running && (!job->place.folder || in_folder < limits[job->kind].in_folder) &&
	       (!job->place.mount || on_mount < limits[job->kind].on_mount);
}

/* The earliest that the limits allow, whether it is due or not. */
static struct job *next_job(void)
{
	struct job *earliest = NULL;
	for (enum job_kind kind = 0; kind < JOB_KIND_COUNT; kind++) {
		const struct queue *queue = &pool.queues[kind];
		struct job *job = queue->running_count < limits[kind].total ? queue->first : NULL;
		while (job && !has_room(queue, job))
			job = job->next;
		if (job && (!earliest || job->due_ns < earliest->due_ns))
			earliest = job;
	}
	return earliest;
}

static void *work(void *context);

static bool ensure_idle_thread(void)
{
	if (!next_job())
		return true;
	struct error error;
	if (pool.idle_count > 0)
		pthread_cond_signal(&pool.has_work);
	else if (thread_start(NULL, work, NULL, &error))
		pool.idle_count++;
	return pool.idle_count > 0;
}

static void end_run(struct queue *queue, struct job_place place)
{
	struct job_place *entry = queue->running;
	while (entry->folder != place.folder || entry->mount != place.mount)
		entry++;
	*entry = queue->running[--queue->running_count];
}

/* Releases the lock meanwhile. */
static void run(struct job *job)
{
	struct queue *queue = &pool.queues[job->kind];
	struct job_place place = job->place;
	dequeue(job);
	job->running = true;
	queue->running[queue->running_count++] = place;
	pool.idle_count--;
	ensure_idle_thread();

	if (!job->released) {
		pthread_mutex_unlock(&pool.lock);
		job->run(job);
		pthread_mutex_lock(&pool.lock);
	}
	if (job->released) {
		pthread_mutex_unlock(&pool.lock);
		job->destroy(job);
		pthread_mutex_lock(&pool.lock);
	} else {
		job->running = false;
		if (job->mailbox)
			mailbox_post(job->mailbox);
		pthread_cond_broadcast(&pool.has_ended);
	}
	end_run(queue, place);
	pool.idle_count++;
}

static void *work(UNUSED void *context)
{
	pthread_setname_np(pthread_self(), "job");
	/* On Linux this lowers one thread. The first thread's priority is the process's. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, (id_t)getpid()) + NICENESS);

	pthread_mutex_lock(&pool.lock);
	for (int64_t leave_ns = monotonic_ns() + LINGER_NS;;) {
		struct job *job = next_job();
		if (job && job->due_ns <= monotonic_ns()) {
			run(job);
			leave_ns = monotonic_ns() + LINGER_NS;
		} else if (pool.idle_count > MOST_IDLE || (!job && monotonic_ns() >= leave_ns)) {
			break;
		} else {
			condition_wait_until(&pool.has_work, &pool.lock, job ? job->due_ns : leave_ns);
		}
	}
	pool.idle_count--;
	/* Those that stay may be waiting for a later time than the next job's. */
	pthread_cond_signal(&pool.has_work);
	pthread_mutex_unlock(&pool.lock);
	return NULL;
}

bool job_submit_at(struct job *job, int64_t due_ns)
{
	pthread_mutex_lock(&pool.lock);
	if (!job->stopped && (!job->queued || due_ns < job->due_ns)) {
		dequeue(job);
		enqueue(job, due_ns);
	}
	bool will_run = ensure_idle_thread();
	pthread_mutex_unlock(&pool.lock);
	return will_run;
}

bool job_submit(struct job *job)
{
	return job_submit_at(job, monotonic_ns());
}

void job_set_place(struct job *job, struct job_place place)
{
	pthread_mutex_lock(&pool.lock);
	job->place = place;
	pthread_mutex_unlock(&pool.lock);
}

bool job_is_busy(const struct job *job)
{
	pthread_mutex_lock(&pool.lock);
	bool busy = job->queued || job->running;
	pthread_mutex_unlock(&pool.lock);
	return busy;
}

void job_wait(struct job *job)
{
	pthread_mutex_lock(&pool.lock);
	while (job->queued || job->running) {
		int64_t until_ns = ensure_idle_thread() ? TIME_NEVER : monotonic_ns() + CANCEL_POLL_NS;
		condition_wait_until(&pool.has_ended, &pool.lock, until_ns);
	}
	pthread_mutex_unlock(&pool.lock);
}

void job_stop(struct job *job)
{
	pthread_mutex_lock(&pool.lock);
	job->stopped = true;
	dequeue(job);
	pthread_mutex_unlock(&pool.lock);
	job_wait(job);
}

void job_release(struct job *job)
{
	pthread_mutex_lock(&pool.lock);
	job->stopped = job->released = true;
	dequeue(job);
	bool running = job->running;
	pthread_mutex_unlock(&pool.lock);
	if (!running)
		job->destroy(job);
}

void job_release_in_pool(struct job *job)
{
	pthread_mutex_lock(&pool.lock);
	job->stopped = job->released = true;
	dequeue(job);
	bool is_taken = job->running;
	if (!is_taken) {
		/* Before the jobs that wait, which keeps the peak of memory low. */
		job->place = (struct job_place){0};
		enqueue(job, 0);
		if (!(is_taken = ensure_idle_thread()))
			dequeue(job);
	}
	pthread_mutex_unlock(&pool.lock);
	if (!is_taken)
		job->destroy(job);
}
