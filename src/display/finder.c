#include "display/finder.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/task.h"
#include "base/time.h"

struct survey_task {
	struct task task;
	enum output_kind kind;
	struct card_set held;
	bool probe;
	struct survey survey;
};

struct finder {
	enum output_kind kind;
	struct device_watch *watch;
	int wakeup_fd;
	struct card_set held;

	int64_t next_ns;
	bool probe_next;
	struct survey_task *task;
	bool task_outdated, task_collected;
};

static void run_survey(struct task *task)
{
	struct survey_task *job = CONTAINER_OF(task, struct survey_task, task);
	survey_take(&job->survey, job->kind, &job->held, job->probe);
}

static void destroy_survey(struct task *task)
{
	struct survey_task *job = CONTAINER_OF(task, struct survey_task, task);
	survey_finish(&job->survey);
	card_set_clear(&job->held);
	free(job);
}

static void copy_cards(struct card_set *to, const struct card_set *from)
{
	card_set_clear(to);
	for (int i = 0; i < from->count; i++)
		card_set_add(to, from->cards[i]);
}

static bool start_survey(struct finder *finder, struct error *error)
{
	struct survey_task *job = allocate(1, sizeof(*job), error);
	if (!job)
		return false;
	job->task = (struct task){run_survey, destroy_survey};
	job->kind = finder->kind;
	job->probe = finder->probe_next;
	copy_cards(&job->held, &finder->held);
	if (!task_start(&job->task, finder->wakeup_fd, error))
		return false;
	finder->task = job;
	finder->task_outdated = finder->task_collected = finder->probe_next = false;
	finder->next_ns = TIME_NEVER;
	return true;
}

struct finder *finder_create(enum output_kind kind, struct error *error)
{
	struct finder *finder = allocate(1, sizeof(*finder), error);
	if (!finder)
		return NULL;
	finder->kind = kind;
	finder->wakeup_fd = wakeup_create(error);
	if (finder->wakeup_fd >= 0)
		finder->watch = device_watch_create(1 << DEVICE_CARD | 1 << DEVICE_FRAMEBUFFER, error);
	if (finder->watch)
		return finder;
	finder_destroy(finder);
	return NULL;
}

void finder_destroy(struct finder *finder)
{
	if (!finder)
		return;
	if (finder->task)
		task_join(&finder->task->task);
	for (int i = 0; i < finder->held.count; i++)
		kms_card_restore_console(finder->held.cards[i]);
	card_set_clear(&finder->held);
	device_watch_destroy(finder->watch);
	if (finder->wakeup_fd >= 0)
		close(finder->wakeup_fd);
	free(finder);
}

void finder_schedule(struct finder *finder, int64_t time_ns, bool probe)
{
	finder->next_ns = min_int64(finder->next_ns, time_ns);
	finder->probe_next |= probe;
}

void finder_keep_only(struct finder *finder, struct kms_card *card)
{
	card_set_clear(&finder->held);
	if (card)
		card_set_add(&finder->held, card);
	finder->task_outdated = true;
}

int64_t finder_deadline(const struct finder *finder)
{
	return finder->task ? TIME_NEVER : finder->next_ns;
}

void finder_prepare_poll(const struct finder *finder, struct pollfd fds[FINDER_POLL_COUNT])
{
	fds[0] = (struct pollfd){device_watch_fd(finder->watch), POLLIN};
	fds[1] = (struct pollfd){finder->wakeup_fd, POLLIN};
}

struct survey *finder_begin_turn(struct finder *finder, const struct pollfd fds[FINDER_POLL_COUNT])
{
	if (fds[0].revents) {
		device_watch_drain(finder->watch);
		finder_schedule(finder, 0, true);
	}
	if (fds[1].revents)
		wakeup_clear(finder->wakeup_fd);
	if (!finder->task || !task_finished(&finder->task->task))
		return NULL;
	finder->task_collected = true;
	if (finder->task_outdated)
		return NULL;
	/* While we are master the console stays away from a monitor that is plugged in later. */
	copy_cards(&finder->held, &finder->task->survey.cards);
	return &finder->task->survey;
}

void finder_end_turn(struct finder *finder)
{
	if (finder->task && finder->task_collected) {
		task_join(&finder->task->task);
		finder->task = NULL;
	}
	struct error error;
	if (!finder->task && monotonic_ns() >= finder->next_ns && !start_survey(finder, &error)) {
		log_warning("cannot look for displays: %s", error.message);
		finder->next_ns = monotonic_ns() + 10 * NS_PER_S;
	}
}
