#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "assets/assets.h"
#include "base/task.h"
#include "daemon/parts.h"

/* How long a show must play before it counts as good. */
#define SETTLE_NS (60 * NS_PER_S)
/* How long a configuration on a stalled mount may hold up the machine's start. */
#define READY_NS (5 * NS_PER_S)

bool daemon_trusts_clock(const struct daemon *daemon)
{
	return clock_watch_source(daemon->clock) != CLOCK_SOURCE_NONE ||
	       (daemon->show && daemon->show->system.clock == SYSTEM_CLOCK_TRUST);
}

static void become_ready(struct daemon *daemon)
{
	if (daemon->ready)
		return;
	daemon->ready = true;
	control_open(daemon->control);
	sd_notify(0, "READY=1");
}

static void update_show(struct daemon *daemon)
{
	bool clock_news = clock_watch_update(daemon->clock);
	repertoire_update(daemon->repertoire);
	/* Starting before the clock is judged would flash the wrong slide, or wake the screen. */
	struct show *show = repertoire_status(daemon->repertoire)->show;
	struct roster *roster = &daemon->roster;
	if (show != daemon->show && clock_watch_ready(daemon->clock)) {
		struct show *old = daemon->show;
		daemon->show = show_ref(show);
		roster_set_show(roster, show, daemon_trusts_clock(daemon));
		show_unref(old);
		loop_arm_timer(daemon->settle_timer, SETTLE_NS);
	} else if (daemon->show && clock_news) {
		for (int i = 0; i < roster->count; i++)
			screen_set_clock(roster->stations[i]->screen, daemon_trusts_clock(daemon));
	}
}

/* Every other thread's news arrives here. */
static int on_wakeup(sd_event_source *source UNUSED, int fd, uint32_t events UNUSED, void *context)
{
	struct daemon *daemon = context;
	struct roster *roster = &daemon->roster;
	wakeup_clear(fd);
	daemon->updates++;
	update_show(daemon);
	roster_tidy(roster);
	if (daemon->show) {
		for (int i = 0; i < roster->count; i++)
			station_begin_update(roster->stations[i], daemon->show);
		become_ready(daemon);
		visitors_update(daemon);
	}
	control_retry(daemon->control);
	for (int i = 0; i < roster->count; i++)
		station_end_update(roster->stations[i]);
	return 0;
}

/* The assets' threads cannot wake the screens themselves, since those come and go. */
static int on_assets(sd_event_source *source UNUSED, int fd, uint32_t events UNUSED, void *context)
{
	struct daemon *daemon = context;
	wakeup_clear(fd);
	for (int i = 0; i < daemon->roster.count; i++)
		screen_wake(daemon->roster.stations[i]->screen);
	return 0;
}

static int on_signal(sd_event_source *source UNUSED, const struct signalfd_siginfo *signal,
                     void *context)
{
	struct daemon *daemon = context;
	if (signal->ssi_signo != SIGHUP)
		return sd_event_exit(daemon->loop, 0);
	repertoire_reload(daemon->repertoire);
	return 0;
}

static int on_mounts(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                     void *context)
{
	struct daemon *daemon = context;
	repertoire_look_for_stick(daemon->repertoire);
	return 0;
}

/* A still, a pause and an absent display owe no frame, so they are never overdue. */
static bool is_healthy(const struct daemon *daemon)
{
	for (int i = 0; daemon->show && i < daemon->roster.count; i++) {
		if (screen_overdue_ns(daemon->roster.stations[i]->screen) >= daemon->watchdog_ns / 2)
			return false;
	}
	return true;
}

static int on_timer(sd_event_source *timer, uint64_t time_us UNUSED, void *context)
{
	struct daemon *daemon = context;
	if (timer == daemon->ready_timer) {
		become_ready(daemon);
	} else if (timer == daemon->settle_timer) {
		repertoire_settle(daemon->repertoire);
	} else {
		if (is_healthy(daemon))
			sd_notify(0, "WATCHDOG=1");
		loop_arm_timer(timer, daemon->watchdog_ns / 4);
	}
	return 0;
}

/* The signals stay blocked to the end, so that a second SIGTERM cannot cut the clean-up short. */
static bool add_signals(struct daemon *daemon, struct error *error)
{
	static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
	signal(SIGPIPE, SIG_IGN);
	sigset_t blocked;
	sigemptyset(&blocked);
	for (size_t i = 0; i < LENGTH_OF(numbers); i++) {
		sigaddset(&blocked, numbers[i]);
		pthread_sigmask(SIG_BLOCK, &blocked, NULL);
		int added = sd_event_add_signal(daemon->loop, NULL, numbers[i], on_signal, daemon);
		if (!loop_check(added, error))
			return false;
	}
	return true;
}

static bool add_timers(struct daemon *daemon, struct error *error)
{
	if (!loop_add_timer(daemon->loop, &daemon->ready_timer, on_timer, daemon, error) ||
	    !loop_add_timer(daemon->loop, &daemon->settle_timer, on_timer, daemon, error) ||
	    !loop_add_timer(daemon->loop, &daemon->watchdog_timer, on_timer, daemon, error))
		return false;
	loop_arm_timer(daemon->ready_timer, READY_NS);
	uint64_t watchdog_us;
	if (sd_watchdog_enabled(false, &watchdog_us) > 0) {
		daemon->watchdog_ns = (int64_t)watchdog_us * 1000;
		loop_arm_timer(daemon->watchdog_timer, 0);
	}
	return true;
}

static bool add_descriptors(struct daemon *daemon, struct error *error)
{
	if ((daemon->wakeup_fd = wakeup_create(error)) < 0 ||
	    (daemon->assets_wakeup_fd = wakeup_create(error)) < 0)
		return false;
	if ((daemon->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC)) < 0)
		return error_set_errno(error, errno, "cannot open /proc/self/mountinfo");
	sd_event *loop = daemon->loop;
	return loop_check(sd_event_add_io(loop, NULL, daemon->wakeup_fd, EPOLLIN, on_wakeup, daemon),
	                  error) &&
	       loop_check(
			   sd_event_add_io(loop, NULL, daemon->assets_wakeup_fd, EPOLLIN, on_assets, daemon),
			   error) &&
	       loop_check(sd_event_add_io(loop, NULL, daemon->mounts_fd, EPOLLPRI, on_mounts, daemon),
	                  error);
}

static void note_assets(void *context)
{
	struct daemon *daemon = context;
	wakeup_signal(daemon->assets_wakeup_fd);
}

static bool add_parts(struct daemon *daemon, struct error *error)
{
	const struct daemon_options *options = daemon->options;
	const struct paths *paths = &options->paths;
	struct assets_options assets = {true, true, note_assets, daemon};
	/* The socket first: it tells whether another daemon is running. */
	if (!(daemon->control =
	          control_create(daemon->loop, paths->socket, commands_handle, daemon, error)) ||
	    !(daemon->assets = assets_create(&assets, error)))
		return false;
	struct screen_options screen = {NULL, options->headless_size, options->threads, daemon->assets,
	                                daemon->wakeup_fd};
	return (options->output == OUTPUT_HEADLESS ||
	        (screen.hotplug = hotplug_create(options->output, error))) &&
	       roster_init(&daemon->roster, &screen, error) &&
	       (daemon->clock = clock_watch_create(daemon->loop, paths, daemon->wakeup_fd, error)) &&
	       (daemon->repertoire = repertoire_create(paths, daemon->wakeup_fd, error));
}

static void finish(struct daemon *daemon)
{
	repertoire_destroy(daemon->repertoire);
	clock_watch_destroy(daemon->clock);
	input_destroy(daemon->input);
	if (daemon->assets)
		assets_cancel(daemon->assets);
	roster_finish(&daemon->roster);
	if (daemon->assets)
		assets_destroy(daemon->assets);
	control_destroy(daemon->control);
	show_unref(daemon->show);

	sd_event_source_unref(daemon->watchdog_timer);
	sd_event_source_unref(daemon->settle_timer);
	sd_event_source_unref(daemon->ready_timer);
	sd_event_unref(daemon->loop);
	int fds[] = {daemon->mounts_fd, daemon->assets_wakeup_fd, daemon->wakeup_fd};
	for (size_t i = 0; i < LENGTH_OF(fds); i++) {
		if (fds[i] >= 0)
			close(fds[i]);
	}
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
	struct daemon daemon = {
		.options = options,
		.wakeup_fd = -1,
		.assets_wakeup_fd = -1,
		.mounts_fd = -1,
		.started_ns = monotonic_ns(),
	};
	bool ran = loop_check(sd_event_new(&daemon.loop), error) && add_signals(&daemon, error) &&
	           add_timers(&daemon, error) && add_descriptors(&daemon, error) &&
	           add_parts(&daemon, error) && loop_check(sd_event_loop(daemon.loop), error);
	sd_notify(0, "STOPPING=1");
	finish(&daemon);
	return ran;
}
