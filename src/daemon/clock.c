#include "daemon/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/jobs.h"
#include "daemon/sensors.h"
#include "daemon/state.h"

#define CHECK_INTERVAL_NS (10 * NS_PER_S)
/* 2025-01-01. An RTC that has lost power starts from 1970 or 2000. */
#define EARLIEST_VALID_S 1735689600
/* An RTC may keep local time. */
#define RTC_TOLERANCE_S (15 * 3600)
#define STEP_THRESHOLD_S 5
/* When the machine booted, by the wall clock of the first run; 0 once the clock has been set. */
#define BOOT_NOTE "boot-time"

struct clock_watch {
	const struct paths *paths;
	int step_fd;
	sd_event_source *step_event, *timer;
	enum clock_source source;
	bool ready, stepped, news, checking;

	struct job job;
	/* The job's while it is checking. */
	bool checks_step;
	enum clock_source found;
};

enum clock_source clock_judge(const struct clock_evidence *evidence)
{
	if (evidence->synchronized)
		return CLOCK_SOURCE_NTP;
	if (llabs(evidence->moved_s) > STEP_THRESHOLD_S)
		return CLOCK_SOURCE_SET;
	if (evidence->rtc_s >= EARLIEST_VALID_S &&
	    llabs(evidence->rtc_s - evidence->wall_s) <= RTC_TOLERANCE_S)
		return CLOCK_SOURCE_RTC;
	return CLOCK_SOURCE_NONE;
}

static int64_t measure_steps(const struct clock_watch *watch, int64_t wall_s)
{
	struct timespec uptime;
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	int64_t boot_s = wall_s - uptime.tv_sec, noted_s = 0;
	bool noted = state_read_note(watch->paths->notes, BOOT_NOTE, &noted_s);
	int64_t first_s = watch->checks_step ? 0 : noted ? noted_s : boot_s;
	/* Without the note, only steps that this run sees count. */
	struct error ignored;
	if (!noted || first_s != noted_s)
		state_write_note(watch->paths->notes, BOOT_NOTE, first_s, &ignored);
	return boot_s - first_s;
}

/* An RTC on a bus is slow to read. */
static void check(struct job *job)
{
	struct clock_watch *watch = CONTAINER_OF(job, struct clock_watch, job);
	struct clock_evidence evidence = {sensors_clock_is_synchronized(""),
	                                  .wall_s = realtime_ns() / NS_PER_S};
	sensors_read_number("/sys/class/rtc/rtc0/since_epoch", &evidence.rtc_s);
	evidence.moved_s = measure_steps(watch, evidence.wall_s);
	watch->found = clock_judge(&evidence);
}

static bool start_check(struct clock_watch *watch)
{
	watch->checking = true;
	watch->checks_step = watch->stepped;
	return job_submit(&watch->job);
}

static int on_timer(sd_event_source *timer UNUSED, uint64_t time_us UNUSED, void *context)
{
	struct clock_watch *watch = context;
	if (!watch->checking)
		start_check(watch);
	return 0;
}

/* A distant timer, which the kernel cancels when the clock is set. */
static bool await_step(int fd)
{
	struct itimerspec distant = {.it_value = timespec_from_ns(realtime_ns() + 86400 * NS_PER_S)};
	return timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &distant, NULL) == 0;
}

static int on_step(sd_event_source *source UNUSED, int fd, uint32_t events UNUSED, void *context)
{
	struct clock_watch *watch = context;
	uint64_t expirations;
	bool stepped = read(fd, &expirations, sizeof(expirations)) < 0 && errno == ECANCELED;
	await_step(fd);
	if (!stepped)
		return 0;
	watch->stepped = watch->news = true;
	loop_arm_timer(watch->timer, 0);
	mailbox_post(watch->job.mailbox);
	return 0;
}

static bool start_watch(struct clock_watch *watch, sd_event *loop, struct error *error)
{
	watch->step_fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
	if (watch->step_fd < 0 || !await_step(watch->step_fd))
		return error_set_errno(error, errno, "cannot watch the clock");
	int added = sd_event_add_io(loop, &watch->step_event, watch->step_fd, EPOLLIN, on_step, watch);
	return loop_check(added, error) &&
	       loop_add_timer(loop, &watch->timer, on_timer, watch, error) &&
	       (start_check(watch) || error_set(error, "cannot start a thread"));
}

struct clock_watch *clock_watch_create(sd_event *loop, const struct paths *paths,
                                       const struct mailbox *mailbox, struct error *error)
{
	struct clock_watch *watch = allocate(1, sizeof(*watch), error);
	if (!watch)
		return NULL;
	watch->paths = paths;
	watch->job = (struct job){JOB_SERVICE, check, .mailbox = mailbox};
	if (start_watch(watch, loop, error))
		return watch;
	clock_watch_destroy(watch);
	return NULL;
}

void clock_watch_destroy(struct clock_watch *watch)
{
	if (!watch)
		return;
	job_stop(&watch->job);
	sd_event_source_unref(watch->timer);
	sd_event_source_unref(watch->step_event);
	if (watch->step_fd >= 0)
		close(watch->step_fd);
	free(watch);
}

bool clock_watch_update(struct clock_watch *watch)
{
	if (watch->checking && !job_is_busy(&watch->job)) {
		/* Trust, once earned, lasts: losing the network does not make the time wrong. */
		if (watch->found != CLOCK_SOURCE_NONE && watch->found != watch->source) {
			watch->source = watch->found;
			watch->news = true;
		}
		if (watch->stepped != watch->checks_step)
			loop_arm_timer(watch->timer, 0);
		else if (watch->source == CLOCK_SOURCE_NONE)
			loop_arm_timer(watch->timer, CHECK_INTERVAL_NS);
		watch->checking = false;
		watch->ready = true;
	}
	bool news = watch->news;
	watch->news = false;
	return news;
}

bool clock_watch_ready(const struct clock_watch *watch)
{
	return watch->ready;
}

enum clock_source clock_watch_source(const struct clock_watch *watch)
{
	return watch->source;
}
