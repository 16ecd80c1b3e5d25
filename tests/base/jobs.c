#include "base/jobs.h"

#include <glob.h>
#include <stdatomic.h>

#include "support/test.h"

struct counter {
	struct job job;
	atomic_bool stalls;
	atomic_int starts, inside, overlaps;
	int64_t started_ns;
};

static atomic_int stalled_count, destroyed_count;

static void run(struct job *job)
{
	struct counter *counter = CONTAINER_OF(job, struct counter, job);
	counter->overlaps += counter->inside++;
	counter->started_ns = monotonic_ns();
	counter->starts++;
	if (counter->stalls) {
		stalled_count++;
		while (counter->stalls)
			usleep(500);
		stalled_count--;
	}
	counter->inside--;
}

static void destroy(UNUSED struct job *job)
{
	destroyed_count++;
}

static void start(struct counter *counter, struct job_place place, bool stalls)
{
	*counter = (struct counter){{JOB_LOOK, run, destroy}, stalls};
	job_set_place(&counter->job, place);
	require(job_submit(&counter->job));
}

static size_t thread_count(void)
{
	glob_t found;
	require(glob("/proc/self/task/*", 0, NULL, &found) == 0);
	size_t count = found.gl_pathc;
	globfree(&found);
	return count;
}

static void a_stalled_place_takes_only_its_share(UNUSED void **state)
{
	static struct counter stalled[300];
	for (uint32_t i = 0; i < 100; i++)
		start(&stalled[i], (struct job_place){1, 1}, true);
	struct counter neighbour, local;
	start(&neighbour, (struct job_place){2, 1}, false);
	job_wait(&neighbour.job);

	for (uint32_t i = 100; i < LENGTH_OF(stalled); i++)
		start(&stalled[i], (struct job_place){i, 1}, true);
	start(&local, (struct job_place){3, 2}, false);
	job_wait(&local.job);
	eventually(stalled_count == 5);
	require(thread_count() < 12);

	for (size_t i = 0; i < LENGTH_OF(stalled); i++)
		stalled[i].stalls = false;
	for (size_t i = 0; i < LENGTH_OF(stalled); i++) {
		job_wait(&stalled[i].job);
		assert_int_equal(stalled[i].starts, 1);
	}
}

static void submissions_during_a_run_make_one_more(UNUSED void **state)
{
	struct counter counter;
	start(&counter, (struct job_place){0}, true);
	eventually(stalled_count == 1);
	for (int i = 0; i < 10; i++)
		job_submit(&counter.job);
	counter.stalls = false;
	job_wait(&counter.job);
	assert_int_equal(counter.starts, 2);
	assert_int_equal(counter.overlaps, 0);
}

static void the_earlier_due_time_holds(UNUSED void **state)
{
	struct error error;
	struct mailbox mailbox;
	require_ok(mailbox_init(&mailbox, &error), error);
	struct counter counter = {{JOB_SERVICE, run, .mailbox = &mailbox}};
	int64_t due_ns = monotonic_ns() + 30 * NS_PER_MS;
	job_submit_at(&counter.job, due_ns + 3600 * NS_PER_S);
	require(!mailbox_collect(&mailbox));
	job_submit_at(&counter.job, due_ns);
	eventually(mailbox_collect(&mailbox));
	require(!job_is_busy(&counter.job) && counter.started_ns >= due_ns);

	job_submit_at(&counter.job, due_ns + 3600 * NS_PER_S);
	job_stop(&counter.job);
	job_submit(&counter.job);
	require(!job_is_busy(&counter.job) && counter.starts == 1);
	mailbox_finish(&mailbox);
}

static void a_released_job_is_destroyed_once_it_has_ended(UNUSED void **state)
{
	static struct counter running, queued;
	start(&running, (struct job_place){1}, true);
	eventually(stalled_count == 1);
	start(&queued, (struct job_place){1}, false);
	job_release(&running.job);
	assert_int_equal(destroyed_count, 0);
	job_release(&queued.job);
	assert_int_equal(destroyed_count, 1);
	running.stalls = false;
	eventually(destroyed_count == 2);
	assert_int_equal(queued.starts, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stalled_place_takes_only_its_share),
		cmocka_unit_test(submissions_during_a_run_make_one_more),
		cmocka_unit_test(the_earlier_due_time_holds),
		cmocka_unit_test(a_released_job_is_destroyed_once_it_has_ended),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
