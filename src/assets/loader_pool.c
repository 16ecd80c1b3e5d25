#include "assets/loader_pool.h"

#include <poll.h>
#include <string.h>

#include "base/jobs.h"

/* One for each job that may load at a time. */
#define POOL_SIZE 32
/* A request waits this long for one that is being answered, rather than start another loader. */
#define PATIENCE_NS (250 * NS_PER_MS)
/* Long enough for a clock that shows its seconds. */
#define LINGER_NS (1500 * NS_PER_MS)
/* A failure counts only from a loader so new that its own state cannot be the cause. */
#define FRESH_NS NS_PER_S
/* Whatever its libraries leak goes with it. */
#define LIFETIME_NS (600 * NS_PER_S)

struct member {
	const char *name; /* NULL if the place is free */
	struct loader loader;
	int64_t started_ns;
	bool busy;
	int64_t since_ns; /* it has been busy, or idle */
};

static void stop_lingering(struct job *job);

static struct {
	pthread_mutex_t lock;
	pthread_cond_t returned;
	struct job timer;
	struct member members[POOL_SIZE];
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, {JOB_SERVICE, stop_lingering}};

static void stop(struct member *member)
{
	loader_stop(&member->loader);
	member->name = NULL;
}

static void stop_idle(int64_t for_ns)
{
	pthread_mutex_lock(&pool.lock);
	for (struct member *member = pool.members; member < pool.members + POOL_SIZE; member++) {
		if (!member->name || member->busy)
			continue;
		if (monotonic_ns() >= member->since_ns + for_ns)
			stop(member);
		else
			job_submit_at(&pool.timer, member->since_ns + for_ns);
	}
	pthread_mutex_unlock(&pool.lock);
}

static void stop_lingering(UNUSED struct job *job)
{
	stop_idle(LINGER_NS);
}

void loader_pool_stop_idle(void)
{
	stop_idle(0);
}

/* With the lock held. NULL if it is better to wait. */
static struct member *choose(const char *name)
{
	struct member *idle = NULL, *vacant = NULL;
	bool soon_free = false;
	for (struct member *member = pool.members; member < pool.members + POOL_SIZE; member++) {
		if (!member->name)
			vacant = member;
		else if (strcmp(member->name, name) != 0)
			continue;
		else if (member->busy)
			soon_free |= monotonic_ns() - member->since_ns < PATIENCE_NS;
		else if (!idle || member->since_ns > idle->since_ns)
			idle = member;
	}
	return idle ? idle : soon_free ? NULL : vacant;
}

static struct member *borrow(const char *name, const struct cancel *cancel)
{
	pthread_mutex_lock(&pool.lock);
	struct member *member;
	while (!(member = choose(name)) && !cancel_is_requested(cancel))
		condition_wait_until(&pool.returned, &pool.lock, monotonic_ns() + CANCEL_POLL_NS);
	if (member) {
		member->name = name;
		member->busy = true;
		member->since_ns = monotonic_ns();
	}
	pthread_mutex_unlock(&pool.lock);
	return member;
}

static void give_back(struct member *member)
{
	pthread_mutex_lock(&pool.lock);
	member->busy = false;
	member->since_ns = monotonic_ns();
	if (member->loader.pid)
		job_submit_at(&pool.timer, member->since_ns + LINGER_NS);
	else
		member->name = NULL;
	pthread_cond_broadcast(&pool.returned);
	pthread_mutex_unlock(&pool.lock);
}

static bool call(struct member *member, struct load *load, struct reply_message *reply)
{
	struct loader *loader = &member->loader;
	/* That one died while it was idle is no fault of this file. */
	if (loader->pid && (monotonic_ns() - member->started_ns > LIFETIME_NS ||
	                    poll(&(struct pollfd){loader->socket, POLLIN}, 1, 0) != 0))
		loader_stop(loader);
	if (!loader->pid)
		member->started_ns = monotonic_ns();
	int64_t asked_ns = monotonic_ns();
	if (loader_call(loader, load, reply))
		return true;
	bool is_fresh = asked_ns - member->started_ns < FRESH_NS;
	if (!is_fresh || reply->outcome != OUTCOME_REFUSED)
		loader_stop(loader);
	bool has_hung = monotonic_ns() - asked_ns >= PROTOCOL_DEADLINE_S * NS_PER_S;
	return !is_fresh && !has_hung && !cancel_is_requested(loader->cancel) &&
	       call(member, load, reply);
}

bool loader_pool_call(const char *root, const struct cancel *cancel, struct load *load,
                      struct reply_message *reply)
{
	struct member *member = cancel_is_requested(cancel) ? NULL : borrow(load->loader, cancel);
	if (!member) {
		load->blob = (struct blob){0};
		*reply = (struct reply_message){.outcome = OUTCOME_TROUBLE};
		return error_set(&reply->error, "loading was cancelled");
	}
	member->loader.root = root;
	member->loader.cancel = cancel;
	bool done = call(member, load, reply);
	give_back(member);
	return done;
}
