#include "base/thread.h"

#include <signal.h>

#define STACK_BYTES ((size_t)1 << 20)

bool cancel_is_requested(const struct cancel *cancel)
{
	return cancel && (cancel->requested || cancel_is_requested(cancel->parent));
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *context, struct error *error)
{
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	if (!thread)
		pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	sigset_t blocked, before;
	sigfillset(&blocked);
	/* A fault that is blocked kills the process all the same, but before any handler can tell of
	 * it. */
	static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV};
	for (size_t i = 0; i < LENGTH_OF(faults); i++)
		sigdelset(&blocked, faults[i]);
	pthread_sigmask(SIG_SETMASK, &blocked, &before);

	pthread_t detached;
	int code = pthread_create(thread ? thread : &detached, &attributes, run, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return code == 0 || error_set_errno(error, code, "cannot start a thread");
}

void condition_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns)
{
	if (deadline_ns == TIME_NEVER) {
		pthread_cond_wait(condition, lock);
		return;
	}
	struct timespec deadline = timespec_from_ns(deadline_ns);
	pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &deadline);
}
