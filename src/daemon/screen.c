#include "daemon/screen.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"
#include "base/thread.h"

/* How often the show moves on while nothing can be seen. */
#define UNSEEN_FRAME_NS (100 * NS_PER_MS)
/* A screenshot costs as much as a frame, so no client gets them back to back. */
#define SCREENSHOT_INTERVAL_NS (200 * NS_PER_MS)
#define RECENT_FRAMES 256
#define LIKELIEST_PANEL ((struct size){1920, 1080})

/* From the event loop to the thread. */
struct orders {
	struct show *show; /* NULL unless new */
	const struct display_config *config;
	bool clock_trusted;
	uint64_t ticket, screenshot_ticket;
	bool quit;
};

struct screen {
	struct screen_options options;
	struct player *player;
	pthread_t thread;
	bool running;

	struct mailbox mailbox;
	struct orders posted;
	struct screen_status published;
	struct screenshot screenshot;
	int64_t due_ns;
	int64_t recent_frames_ns[RECENT_FRAMES];

	/* The thread's own. */
	struct orders orders;
	struct screen_status status;
	struct show *show;
	struct display *display;
	struct painter *painter;
	struct frame frame;
	struct layout layout; /* as given to the player; zero if it has yet to hear of the show */
	int64_t wanted_ns;    /* when the picture may next change */
	int64_t clock_ns;     /* of the latest frame */
	bool is_blank;        /* the player had nothing to draw in that */
	uint64_t screenshot_ticket;
	int64_t next_screenshot_ns;
};

static void adopt_show(struct screen *screen, struct show *show)
{
	static const enum rgb_range ranges[] = {
		[DISPLAY_RGB_RANGE_AUTO] = RGB_RANGE_AUTO,
		[DISPLAY_RGB_RANGE_FULL] = RGB_RANGE_FULL,
		[DISPLAY_RGB_RANGE_LIMITED] = RGB_RANGE_LIMITED,
	};
	show_unref(screen->show);
	screen->show = show;
	screen->layout = (struct layout){0};

	const struct display_config *config = screen->orders.config;
	struct display_request request = {
		.mode = {config->mode.size, config->mode.refresh_millihertz},
		.rgb_range = ranges[config->rgb_range],
		.cec = config->cec,
		.alone = show->display_count == 1,
		.dims = config->brightness_percent < 100 || config->last_dim,
	};
	snprintf(request.connector, sizeof(request.connector), "%s",
	         config->connector ? config->connector : "");
	if (screen->options.headless_size.width)
		request.mode.size = screen->options.headless_size;
	else if (!screen->options.hotplug && !request.mode.size.width)
		request.mode.size = LIKELIEST_PANEL;
	display_configure(screen->display, &request);
}

static void take_orders(struct screen *screen)
{
	if (!mailbox_collect(&screen->mailbox))
		return;
	screen->wanted_ns = min_int64(screen->wanted_ns, monotonic_ns());
	mailbox_lock(&screen->mailbox);
	screen->orders = screen->posted;
	screen->posted.show = NULL;
	mailbox_unlock(&screen->mailbox);
	if (screen->orders.show)
		adopt_show(screen, screen->orders.show);
}

static void update_layout(struct screen *screen)
{
	const struct display_config *config = screen->orders.config;
	const struct display_status *display = display_status(screen->display);
	struct layout layout = {
		/* Without a display the show plays on, made for the likeliest one. */
		.panel = display->method ? display->mode.size : LIKELIEST_PANEL,
		.rotation = display_rotation(config, display->panel.orientation),
	};
	layout.canvas = display_canvas(config, layout.panel, layout.rotation);
	layout.viewport = display_viewport(config, layout.panel, layout.rotation);
	if (!size_equal(layout.canvas, screen->layout.canvas)) {
		struct error error;
		if (!display_check_wall(config, layout.panel, layout.rotation, &error))
			log_error("%s; this screen shows all of the picture", error.message);
		player_set_viewport(screen->player, layout.viewport);
		player_set_show(screen->player, screen->show, config, layout.canvas);
	}
	screen->status.layout = screen->layout = layout;
	screen->status.touch_rotation = config->touch_rotation == KEY_UNSET
	                                    ? layout.rotation
	                                    : (enum rotation)config->touch_rotation;
}

static int64_t next_frame_ns(const struct screen *screen)
{
	enum display_state state = display_status(screen->display)->state;
	if (state == DISPLAY_SEARCHING)
		return TIME_NEVER;
	/* Until there is something to draw, a run of broken files must not cost a refresh each. */
	if (state == DISPLAY_ON && screen->is_blank)
		return screen->wanted_ns;
	if (state == DISPLAY_ON)
		return display_frame_start(screen->display, screen->wanted_ns);
	return max_int64(screen->wanted_ns, screen->clock_ns + UNSEEN_FRAME_NS);
}

static void paint(struct screen *screen, const struct player_report *played)
{
	struct painting painting = {
		.frame = &screen->frame,
		.canvas = played->canvas,
		.layout = screen->layout,
		.slide = screen->status.player.message ? "" : screen->status.player.slide,
		.paused = played->paused,
		.fixed_percent = screen->orders.config->quality_percent,
		.dimming = played->dimming,
	};
	int64_t still_ns = painter_paint(screen->painter, screen->display, &painting);
	screen->status.painter = painter_status(screen->painter);

	/* In a pause only clocks move, and they tick with the wall clock's seconds. */
	if (played->paused)
		still_ns = max_int64(still_ns, NS_PER_S - screen->frame.wall_ns % NS_PER_S);
	if (still_ns < screen->wanted_ns - screen->clock_ns)
		screen->wanted_ns = screen->clock_ns + still_ns;
}

static void make_frame(struct screen *screen)
{
	update_layout(screen);
	bool is_on = display_status(screen->display)->state == DISPLAY_ON;
	bool visible = is_on && !screen->is_blank;
	int64_t seen_ns =
		visible ? display_begin_frame(screen->display, screen->wanted_ns) : monotonic_ns();
	screen->clock_ns = max_int64(screen->clock_ns, seen_ns);
	struct player_clock clock = {
		.now_ns = screen->clock_ns,
		.wall_ns = realtime_ns() + (screen->clock_ns - monotonic_ns()),
		.wall_trusted = screen->orders.clock_trusted,
	};

	painter_forget_frame(screen->painter);
	struct player_report played = player_frame(screen->player, &clock, &screen->frame);
	screen->frame.connector = display_status(screen->display)->panel.name;
	screen->wanted_ns = played.next_ns;
	screen->is_blank = played.screen_on && !played.has_frame;
	if (is_on && !visible && played.has_frame) {
		screen->wanted_ns = monotonic_ns();
		return;
	}
	player_get_status(screen->player, &screen->status.player);
	if (visible && played.screen_on && played.has_frame)
		paint(screen, &played);
	display_set_power(screen->display, played.screen_on);

	screen->status.served_ticket = screen->orders.ticket;
}

static bool owes_screenshot(const struct screen *screen)
{
	return screen->orders.screenshot_ticket > screen->screenshot_ticket &&
	       screen->orders.screenshot_ticket <= screen->status.served_ticket &&
	       (display_status(screen->display)->state != DISPLAY_ON ||
	        painter_has_frame(screen->painter));
}

static void take_screenshot(struct screen *screen)
{
	const struct display_status *display = display_status(screen->display);
	struct screenshot shot = {screen->orders.screenshot_ticket, -1, screen->layout.panel};
	if (display->state == DISPLAY_ON || display->state == DISPLAY_OFF)
		shot.fd = painter_draw_to_memfd(screen->painter, shot.size, &shot.error);
	else
		error_set(&shot.error, "there is no picture: %s", display->problem.message);
	screen->screenshot_ticket = shot.ticket;
	screen->next_screenshot_ns = monotonic_ns() + SCREENSHOT_INTERVAL_NS;

	mailbox_lock(&screen->mailbox);
	struct screenshot uncollected = screen->screenshot;
	screen->screenshot = shot;
	mailbox_unlock(&screen->mailbox);
	if (uncollected.fd >= 0)
		close(uncollected.fd);
	mailbox_post(screen->options.mailbox);
}

static void publish(struct screen *screen, int64_t due_ns)
{
	struct screen_status *now = &screen->status, *before = &screen->published;
	now->display = *display_status(screen->display);

	mailbox_lock(&screen->mailbox);
	bool news = now->display.state != before->display.state ||
	            !panel_identity_equal(&now->display.panel, &before->display.panel) ||
	            now->player.slide_starts != before->player.slide_starts ||
	            now->player.paused != before->player.paused ||
	            now->player.message != before->player.message ||
	            now->player.off_cause != before->player.off_cause ||
	            now->player.brightness_percent != before->player.brightness_percent ||
	            now->player.standby != before->player.standby ||
	            now->player.has_started != before->player.has_started ||
	            now->player.has_played != before->player.has_played ||
	            now->player.is_broken != before->player.is_broken ||
	            now->display.cec != before->display.cec ||
	            now->touch_rotation != before->touch_rotation ||
	            now->served_ticket != before->served_ticket;
	if (now->display.frames != before->display.frames)
		screen->recent_frames_ns[now->display.frames % RECENT_FRAMES] = monotonic_ns();
	*before = *now;
	screen->due_ns = due_ns;
	mailbox_unlock(&screen->mailbox);
	if (news)
		mailbox_post(screen->options.mailbox);
}

static void set_due(struct screen *screen, int64_t due_ns)
{
	mailbox_lock(&screen->mailbox);
	screen->due_ns = due_ns;
	mailbox_unlock(&screen->mailbox);
}

static void *run(void *argument)
{
	struct screen *screen = argument;
	pthread_setname_np(pthread_self(), "screen");
	/* The display is left alone until a show says which connector and mode it wants. */
	while (!screen->show && !screen->orders.quit) {
		poll_until(&(struct pollfd){screen->mailbox.fd, POLLIN}, 1, TIME_NEVER);
		take_orders(screen);
	}
	while (!screen->orders.quit) {
		set_due(screen, monotonic_ns());
		if (monotonic_ns() >= next_frame_ns(screen))
			make_frame(screen);
		if (owes_screenshot(screen) && monotonic_ns() >= screen->next_screenshot_ns)
			take_screenshot(screen);

		int64_t due_ns = next_frame_ns(screen);
		if (owes_screenshot(screen))
			due_ns = min_int64(due_ns, screen->next_screenshot_ns);
		due_ns = min_int64(due_ns, display_deadline(screen->display));
		publish(screen, max_int64(due_ns, monotonic_ns()));
		display_wait(screen->display, screen->mailbox.fd, due_ns);
		take_orders(screen);
	}
	return NULL;
}

void screen_wake(struct screen *screen)
{
	mailbox_post(&screen->mailbox);
}

static void wake(void *screen)
{
	screen_wake(screen);
}

void screen_destroy(struct screen *screen)
{
	if (!screen)
		return;
	screen_stop(screen, false);
	display_destroy(screen->display);
	painter_destroy(screen->painter);
	player_destroy(screen->player);
	show_unref(screen->show);
	show_unref(screen->posted.show);
	if (screen->screenshot.fd >= 0)
		close(screen->screenshot.fd);
	mailbox_finish(&screen->mailbox);
	free(screen);
}

static bool start(struct screen *screen, struct error *error)
{
	const struct screen_options *options = &screen->options;
	struct player_options player = {.index = options->index, .wake = wake, .context = screen};
	if (!mailbox_init(&screen->mailbox, error) ||
	    !(screen->display = display_create(options->hotplug, error)) ||
	    !(screen->painter = painter_create(options->threads, error)) ||
	    !(screen->player = player_create(&player, error)))
		return false;
	screen->running = thread_start(&screen->thread, run, screen, error);
	return screen->running;
}

struct screen *screen_create(const struct screen_options *options, struct error *error)
{
	struct screen *screen = allocate(1, sizeof(*screen), error);
	if (!screen)
		return NULL;
	screen->options = *options;
	screen->screenshot.fd = -1;
	screen->due_ns = screen->wanted_ns = TIME_NEVER;
	if (start(screen, error))
		return screen;
	screen_destroy(screen);
	return NULL;
}

static struct orders *begin_orders(struct screen *screen)
{
	mailbox_lock(&screen->mailbox);
	return &screen->posted;
}

static void send_orders(struct screen *screen)
{
	screen->due_ns = min_int64(screen->due_ns, monotonic_ns());
	mailbox_unlock(&screen->mailbox);
	screen_wake(screen);
}

void screen_stop(struct screen *screen, bool go_dark)
{
	if (!screen->running)
		return;
	begin_orders(screen)->quit = true;
	send_orders(screen);
	pthread_join(screen->thread, NULL);
	screen->running = false;
	if (go_dark)
		display_set_power(screen->display, false);
}

struct player *screen_player(const struct screen *screen)
{
	return screen->player;
}

void screen_set_show(struct screen *screen, struct show *show, const struct display_config *config)
{
	struct orders *orders = begin_orders(screen);
	struct show *overtaken = orders->show;
	orders->show = show_ref(show);
	orders->config = config;
	send_orders(screen);
	show_unref(overtaken);
}

void screen_set_clock(struct screen *screen, bool trusted)
{
	begin_orders(screen)->clock_trusted = trusted;
	send_orders(screen);
}

void screen_give_ticket(struct screen *screen, uint64_t ticket, bool with_screenshot)
{
	struct orders *orders = begin_orders(screen);
	orders->ticket = ticket;
	if (with_screenshot)
		orders->screenshot_ticket = ticket;
	send_orders(screen);
}

struct screenshot screen_collect_screenshot(struct screen *screen)
{
	mailbox_lock(&screen->mailbox);
	struct screenshot shot = screen->screenshot;
	screen->screenshot = (struct screenshot){.fd = -1};
	mailbox_unlock(&screen->mailbox);
	return shot;
}

void screen_get_status(struct screen *screen, struct screen_status *status)
{
	int64_t since_ns = monotonic_ns() - NS_PER_S;
	mailbox_lock(&screen->mailbox);
	*status = screen->published;
	for (int i = 0; i < RECENT_FRAMES; i++)
		status->frames_per_second += screen->recent_frames_ns[i] > since_ns;
	mailbox_unlock(&screen->mailbox);
}

int64_t screen_overdue_ns(struct screen *screen)
{
	mailbox_lock(&screen->mailbox);
	int64_t due_ns = screen->due_ns;
	mailbox_unlock(&screen->mailbox);
	return max_int64(monotonic_ns() - due_ns, 0);
}
