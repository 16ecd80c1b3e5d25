#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "assets/download.h"
#include "assets/media_index.h"
#include "daemon/bookmarks.h"
#include "daemon/daemon_private.h"

/* How long a show must run before it is trusted not to crash. */
#define STABLE_NS (60 * NS_PER_S)
/* How long a configuration on a stalled mount may hold up the machine's start. */
#define READY_NS (5 * NS_PER_S)

static void become_ready(struct daemon *daemon)
{
	if (daemon->ready)
		return;
	daemon->ready = true;
	control_open(daemon->control);
	sd_notify(0, "READY=1");
}

static void copy_first_cause(void *context, const struct skipped_file *skipped)
{
	struct error *cause = context;
	if (!*cause->message)
		error_set(cause, "%s: %s", skipped->path, skipped->cause);
}

/* Tells the configuration manager how the show that it chose is doing. */
static void report_on_show(struct daemon *daemon)
{
	const struct config_status *config = config_manager_status(daemon->config);
	bool has_played = false, is_broken = true;
	for (int i = 0; i < daemon->heads.count; i++) {
		struct screen_status screen;
		screen_get_status(daemon->heads.items[i]->screen, &screen);
		bool has_the_show = screen.served_ticket >= daemon->heads.show_ticket;
		has_played |= has_the_show && screen.player.has_played;
		is_broken &= has_the_show && screen.player.is_broken;
	}
	if (!daemon->show || config->show != daemon->show)
		return;
	if (has_played)
		config_manager_note_played(daemon->config);
	if (is_broken && config->origin == ORIGIN_USB) {
		struct error cause = {""};
		media_index_visit_skipped(daemon->index, copy_first_cause, &cause);
		config_manager_reject_stick(daemon->config, cause.message);
	}
}

static void set_show(struct daemon *daemon, struct show *show)
{
	struct show *old = daemon->show;
	daemon->show = show_ref(show);
	downloads_trust_clock(daemon_trusts_clock(daemon));
	head_list_match(&daemon->heads, show);
	if (!old) {
		messages_restore(&daemon->messages);
		overrides_restore(&daemon->overrides);
		for (int i = 0; i < daemon->heads.count; i++)
			bookmarks_restore(&daemon->bookmarks, daemon->heads.items[i]);
		loop_arm_timer(daemon->bookmark_timer, BOOKMARK_INTERVAL_NS);
	}
	messages_apply(&daemon->messages);
	overrides_apply(&daemon->overrides);
	head_list_set_show(&daemon->heads, show, daemon_trusts_clock(daemon));
	show_unref(old);
	loop_arm_timer(daemon->stable_timer, STABLE_NS);
}

static void update_show(struct daemon *daemon)
{
	bool clock_news = clock_watch_update(daemon->clock);
	bool has_state = state_list_update(&daemon->messages.file);
	has_state &= state_list_update(&daemon->bookmarks);
	has_state &= state_list_update(&daemon->overrides.file);
	report_on_show(daemon);
	config_manager_update(daemon->config);

	if (daemon->show && clock_news) {
		downloads_trust_clock(daemon_trusts_clock(daemon));
		messages_note_clock_step(&daemon->messages);
		for (int i = 0; i < daemon->heads.count; i++)
			screen_set_clock(daemon->heads.items[i]->screen, daemon_trusts_clock(daemon));
	}
	/* Starting before the clock is judged would flash the wrong slide, or wake the screen. */
	struct show *show = config_manager_status(daemon->config)->show;
	if (show != daemon->show && (daemon->show || (has_state && clock_watch_ready(daemon->clock))))
		set_show(daemon, show);
}

/* Every other thread's news arrives here. */
static int on_mail(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                   void *context)
{
	struct daemon *daemon = context;
	struct head_list *heads = &daemon->heads;
	mailbox_collect(&daemon->mailbox);
	daemon->updates++;
	update_show(daemon);
	head_list_tidy(heads);
	if (daemon->show) {
		for (int i = 0; i < heads->count; i++)
			head_begin_update(heads->items[i], daemon->show);
		become_ready(daemon);
		input_dispatch_update(daemon);
		music_schedule_update(daemon);
	}
	control_retry(daemon->control);
	for (int i = 0; i < heads->count; i++)
		head_end_update(heads->items[i]);
	return 0;
}

/* The media index cannot wake the screens itself, since those come and go. */
static int on_media_mail(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                         void *context)
{
	struct daemon *daemon = context;
	mailbox_collect(&daemon->media_mailbox);
	for (int i = 0; i < daemon->heads.count; i++)
		screen_wake(daemon->heads.items[i]->screen);
	return 0;
}

static int on_signal(sd_event_source *source UNUSED, const struct signalfd_siginfo *signal,
                     void *context)
{
	struct daemon *daemon = context;
	if (signal->ssi_signo != SIGHUP)
		return sd_event_exit(daemon->loop, 0);
	config_manager_reload(daemon->config);
	return 0;
}

static int on_mounts(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                     void *context)
{
	struct daemon *daemon = context;
	config_manager_look_for_stick(daemon->config);
	return 0;
}

/* A still, a pause and an absent display owe no frame, so they are never overdue. */
static bool is_healthy(const struct daemon *daemon)
{
	for (int i = 0; daemon->show && i < daemon->heads.count; i++) {
		if (screen_overdue_ns(daemon->heads.items[i]->screen) >= daemon->watchdog_ns / 2)
			return false;
	}
	return true;
}

static int on_timer(sd_event_source *timer, uint64_t time_us UNUSED, void *context)
{
	struct daemon *daemon = context;
	if (timer == daemon->ready_timer) {
		become_ready(daemon);
	} else if (timer == daemon->stable_timer) {
		config_manager_note_stable(daemon->config);
	} else if (timer == daemon->music_timer) {
		music_schedule_update(daemon);
	} else if (timer == daemon->bookmark_timer) {
		bookmarks_save(&daemon->bookmarks, &daemon->heads, BOOKMARK_INTERVAL_NS);
		loop_arm_timer(timer, BOOKMARK_INTERVAL_NS);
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
	    !loop_add_timer(daemon->loop, &daemon->stable_timer, on_timer, daemon, error) ||
	    !loop_add_timer(daemon->loop, &daemon->bookmark_timer, on_timer, daemon, error) ||
	    !loop_add_timer(daemon->loop, &daemon->music_timer, on_timer, daemon, error) ||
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

static bool add_descriptor(struct daemon *daemon, int fd, uint32_t events,
                           sd_event_io_handler_t handler, struct error *error)
{
	return loop_check(sd_event_add_io(daemon->loop, NULL, fd, events, handler, daemon), error);
}

static bool add_descriptors(struct daemon *daemon, struct error *error)
{
	if (!mailbox_init(&daemon->mailbox, error) || !mailbox_init(&daemon->media_mailbox, error))
		return false;
	if ((daemon->mounts_fd = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC)) < 0)
		return error_set_errno(error, errno, "cannot open /proc/self/mountinfo");
	return add_descriptor(daemon, daemon->mailbox.fd, EPOLLIN, on_mail, error) &&
	       add_descriptor(daemon, daemon->media_mailbox.fd, EPOLLIN, on_media_mail, error) &&
	       add_descriptor(daemon, daemon->mounts_fd, EPOLLPRI, on_mounts, error);
}

static void post_media_mail(void *mailbox)
{
	mailbox_post(mailbox);
}

static bool add_parts(struct daemon *daemon, struct error *error)
{
	const struct daemon_options *options = daemon->options;
	const struct paths *paths = &options->paths;
	const struct mailbox *mailbox = &daemon->mailbox;
	struct media_index_options index = {true, true, post_media_mail, &daemon->media_mailbox};
	downloads_keep_in(paths->state);
	/* The socket first: it tells whether another daemon is running. */
	if (!(daemon->control =
	          control_create(daemon->loop, paths->socket, commands_handle, daemon, error)) ||
	    !(daemon->index = media_index_create(&index, error)))
		return false;
	struct screen_options screen = {NULL, options->headless_size, options->threads, daemon->index,
	                                mailbox};
	return (options->output == OUTPUT_HEADLESS ||
	        (screen.hotplug = hotplug_create(options->output, error))) &&
	       head_list_init(&daemon->heads, &screen, error) &&
	       messages_init(&daemon->messages, &daemon->heads, daemon->loop, paths->state, mailbox,
	                     error) &&
	       overrides_init(&daemon->overrides, &daemon->heads, paths->state, mailbox, error) &&
	       state_list_init(&daemon->bookmarks, paths->state, "bookmarks", mailbox, error) &&
	       (daemon->music = music_player_create(daemon->index, mailbox, error)) &&
	       (daemon->clock = clock_watch_create(daemon->loop, paths, mailbox, error)) &&
	       (daemon->config = config_manager_create(paths, mailbox, error));
}

static void finish(struct daemon *daemon)
{
	if (daemon->show) {
		report_on_show(daemon);
		bookmarks_save(&daemon->bookmarks, &daemon->heads, -1);
	}
	config_manager_destroy(daemon->config);
	state_list_finish(&daemon->bookmarks);
	overrides_finish(&daemon->overrides);
	messages_finish(&daemon->messages);
	clock_watch_destroy(daemon->clock);
	input_destroy(daemon->input);
	if (daemon->index)
		media_index_cancel(daemon->index);
	music_player_destroy(daemon->music);
	head_list_finish(&daemon->heads);
	media_index_destroy(daemon->index);
	control_destroy(daemon->control);
	show_unref(daemon->show);

	sd_event_source_unref(daemon->watchdog_timer);
	sd_event_source_unref(daemon->music_timer);
	sd_event_source_unref(daemon->bookmark_timer);
	sd_event_source_unref(daemon->stable_timer);
	sd_event_source_unref(daemon->ready_timer);
	sd_event_unref(daemon->loop);
	if (daemon->mounts_fd >= 0)
		close(daemon->mounts_fd);
	mailbox_finish(&daemon->media_mailbox);
	mailbox_finish(&daemon->mailbox);
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
	struct daemon daemon = {
		.options = options,
		.mailbox.fd = -1,
		.media_mailbox.fd = -1,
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
