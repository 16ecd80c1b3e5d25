#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <syslog.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#define SD_JOURNAL_SUPPRESS_LOCATION
#include <systemd/sd-journal.h>

#include "assets/assets.h"
#include "base/log.h"
#include "base/task.h"
#include "daemon/parts.h"

/* How long a show must play before it counts as good. */
#define SETTLE_NS (60 * NS_PER_S)
/* How long a configuration on a stalled mount may hold up the machine's start. */
#define READY_NS (5 * NS_PER_S)
#define SLIDE_STARTED_ID "5f0c3b6e8d4a4f1b9a27c1e64b7d90a3"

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
	bool new_show = show != daemon->show && clock_watch_ready(daemon->clock);
	if (new_show) {
		show_unref(daemon->show);
		daemon->show = show_ref(show);
	}
	if (daemon->show && (new_show || clock_news))
		screen_set_clock(daemon->screen, daemon_trusts_clock(daemon));
	if (new_show) {
		screen_set_show(daemon->screen, show);
		loop_arm_timer(daemon->settle_timer, SETTLE_NS);
	}
}

static void update_tv(struct daemon *daemon, const struct screen_status *before)
{
	const struct screen_status *now = &daemon->seen;
	if (!daemon->show->displays[0]->cec || daemon->options->output == OUTPUT_HEADLESS) {
		cec_destroy(daemon->cec);
		daemon->cec = NULL;
	} else if (!daemon->cec && now->served_ticket > 0) {
		struct error error;
		if (!(daemon->cec = cec_create(&now->display.panel, now->scheduled_on, &error)))
			log_warning("%s", error.message);
	} else if (daemon->cec &&
	           (now->scheduled_on != before->scheduled_on ||
	            now->display.state != before->display.state ||
	            now->display.panel.connector_id != before->display.panel.connector_id)) {
		cec_update(daemon->cec, &now->display.panel, now->scheduled_on);
	}
}

static void log_slide(const struct screen_status *status)
{
	const struct player_status *player = &status->player;
	if (!getenv("JOURNAL_STREAM")) {
		log_info("playing %s%s%s", player->slide, *player->file ? ": " : "", player->file);
		return;
	}
	sd_journal_send("MESSAGE=playing %s", player->slide, "MESSAGE_ID=" SLIDE_STARTED_ID,
	                "PRIORITY=%d", LOG_INFO, "VITRINE_SLIDE=%s", player->slide,
	                "VITRINE_PLAYLIST=%s", player->playlist, "VITRINE_FILE=%s", player->file,
	                "VITRINE_DISPLAY=%s", status->display.panel.name, NULL);
}

/* Proof of play covers only what could be seen. */
static bool slide_became_visible(const struct screen_status *now,
                                 const struct screen_status *before)
{
	return now->display.state == DISPLAY_ON && *now->player.slide && !now->player.message &&
	       now->player.slide_starts != before->player.slide_starts;
}

static void update_screen(struct daemon *daemon)
{
	struct screen_status before = daemon->seen;
	screen_get_status(daemon->screen, &daemon->seen);
	if (daemon->show->system.log_slides && slide_became_visible(&daemon->seen, &before))
		log_slide(&daemon->seen);
	update_tv(daemon, &before);
}

/* Every other thread's news arrives here. */
static int on_wakeup(sd_event_source *source UNUSED, int fd, uint32_t events UNUSED, void *context)
{
	struct daemon *daemon = context;
	wakeup_clear(fd);
	daemon->updates++;
	bool first = !daemon->show;
	update_show(daemon);
	if (daemon->show) {
		/* Its being served tells that the schedule has been consulted. */
		if (first)
			screen_take_ticket(daemon->screen, false);
		update_screen(daemon);
		become_ready(daemon);
		visitors_update(daemon);
	}

	daemon->screenshot = screen_collect_screenshot(daemon->screen);
	control_retry(daemon->control);
	if (daemon->screenshot.fd >= 0)
		close(daemon->screenshot.fd);
	daemon->screenshot = (struct screenshot){.fd = -1};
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

static int on_timer(sd_event_source *timer, uint64_t time_us UNUSED, void *context)
{
	struct daemon *daemon = context;
	if (timer == daemon->ready_timer) {
		become_ready(daemon);
	} else if (timer == daemon->settle_timer) {
		repertoire_settle(daemon->repertoire);
	} else {
		/* A still, a pause and an absent display owe no frame, so they are never overdue. */
		if (!daemon->show || screen_overdue_ns(daemon->screen) < daemon->watchdog_ns / 2)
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
	    (daemon->screen_wakeup_fd = wakeup_create(error)) < 0)
		return false;
	if ((daemon->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC)) < 0)
		return error_set_errno(error, errno, "cannot open /proc/self/mountinfo");
	sd_event *loop = daemon->loop;
	return loop_check(sd_event_add_io(loop, NULL, daemon->wakeup_fd, EPOLLIN, on_wakeup, daemon),
	                  error) &&
	       loop_check(sd_event_add_io(loop, NULL, daemon->mounts_fd, EPOLLPRI, on_mounts, daemon),
	                  error);
}

static void wake_screen(void *context)
{
	struct daemon *daemon = context;
	wakeup_signal(daemon->screen_wakeup_fd);
}

static bool add_parts(struct daemon *daemon, struct error *error)
{
	const struct daemon_options *options = daemon->options;
	const struct paths *paths = &options->paths;
	struct assets_options assets = {true, true, wake_screen, daemon};
	/* The socket first: it tells whether another daemon is running. */
	if (!(daemon->control =
	          control_create(daemon->loop, paths->socket, commands_handle, daemon, error)) ||
	    !(daemon->assets = assets_create(&assets, error)))
		return false;
	struct screen_options screen = {options->output, options->headless_size, options->threads,
	                                daemon->assets, daemon->wakeup_fd};
	return (daemon->screen = screen_create(&screen, daemon->screen_wakeup_fd, error)) &&
	       (daemon->clock = clock_watch_create(daemon->loop, paths, daemon->wakeup_fd, error)) &&
	       (daemon->repertoire = repertoire_create(paths, daemon->wakeup_fd, error));
}

static void finish(struct daemon *daemon)
{
	repertoire_destroy(daemon->repertoire);
	clock_watch_destroy(daemon->clock);
	input_destroy(daemon->input);
	cec_destroy(daemon->cec);
	if (daemon->assets)
		assets_cancel(daemon->assets);
	screen_destroy(daemon->screen);
	if (daemon->assets)
		assets_destroy(daemon->assets);
	control_destroy(daemon->control);
	show_unref(daemon->show);

	sd_event_source_unref(daemon->watchdog_timer);
	sd_event_source_unref(daemon->settle_timer);
	sd_event_source_unref(daemon->ready_timer);
	sd_event_unref(daemon->loop);
	int fds[] = {daemon->mounts_fd, daemon->screen_wakeup_fd, daemon->wakeup_fd};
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
		.screen_wakeup_fd = -1,
		.mounts_fd = -1,
		.started_ns = monotonic_ns(),
		.screenshot.fd = -1,
	};
	bool ran = loop_check(sd_event_new(&daemon.loop), error) && add_signals(&daemon, error) &&
	           add_timers(&daemon, error) && add_descriptors(&daemon, error) &&
	           add_parts(&daemon, error) && loop_check(sd_event_loop(daemon.loop), error);
	sd_notify(0, "STOPPING=1");
	finish(&daemon);
	return ran;
}
