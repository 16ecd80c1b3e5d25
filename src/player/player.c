#include "player/player.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/local_time.h"
#include "base/log.h"
#include "player/performance.h"

/* Folders, broken files and steps of the wall clock are noticed at least this often. */
#define TICK_NS NS_PER_S
#define STEPS_MAX 1000
#define MESSAGE_SLIDE "[slide message]\nbackground = #101828\n"

/* Something that a command switches on, perhaps for a time that counts from the next frame. */
struct timed_state {
	bool on;
	int64_t duration_ns;
	int64_t until_ns;
	bool counting;
};

struct player {
	pthread_mutex_t lock;
	struct player_options options;
	struct company company;
	struct show *builtin;

	struct track show, message;
	struct size canvas;
	char held[SHOW_MAX_NAME_BYTES + 1];
	struct timed_state pause, cover;

	bool running;
	int64_t last_now_ns, show_ns;
	bool standing; /* the show's time did not run after the last frame */
	struct player_status status;
};

struct player *player_create(const struct player_options *options, struct error *error)
{
	struct player *player = allocate(1, sizeof(*player), error);
	if (!player)
		return NULL;
	pthread_mutex_init(&player->lock, NULL);
	player->options = *options;
	player->company = (struct company){.assets = options->assets, .wait = options->wait};
	player->builtin = show_builtin(error);
	if (player->builtin)
		player->company.builder =
			builder_create(options->assets, options->wait, options->wake, options->context, error);
	if (player->company.builder)
		return player;
	player_destroy(player);
	return NULL;
}

void player_destroy(struct player *player)
{
	if (!player)
		return;
	track_finish(&player->show);
	track_finish(&player->message);
	if (player->company.builder)
		builder_destroy(player->company.builder);
	show_unref(player->builtin);
	pthread_mutex_destroy(&player->lock);
	free(player);
}

static void unlock_and_wake(struct player *player)
{
	pthread_mutex_unlock(&player->lock);
	if (player->options.wake)
		player->options.wake(player->options.context);
}

static bool replace_show(struct player *player, struct show *show,
                         const struct display_config *display)
{
	if (!track_replace(&player->show, &player->company, show, display, player->canvas,
	                   player->builtin))
		return false;
	struct error error;
	if (player->held[0])
		player->show.pending->screen->held = show_find_slide(show, player->held, &error);
	return true;
}

static bool replace_message(struct player *player, struct show *message)
{
	return track_replace(&player->message, &player->company, message, message->displays[0],
	                     player->canvas, NULL);
}

void player_set_show(struct player *player, struct show *show, const struct display_config *display,
                     struct size canvas)
{
	local_time_use_zone(show->system.timezone);
	pthread_mutex_lock(&player->lock);
	const struct performance *newest = track_newest(&player->show);
	bool same_show = newest && newest->venue.show == show && newest->display == display;
	bool same_canvas = size_equal(canvas, player->canvas);
	player->canvas = canvas;
	if (newest && !same_show)
		assets_forget_skipped(player->company.assets);

	const struct performance *message = track_newest(&player->message);
	if ((!(same_show && same_canvas) && !replace_show(player, show, display)) ||
	    (message && !same_canvas && !replace_message(player, message->venue.show)))
		log_error("%s: out of memory; the show goes on as it was", show->name);
	unlock_and_wake(player);
}

static void switch_on(struct timed_state *state, int64_t duration_ns)
{
	*state = (struct timed_state){true, duration_ns, TIME_NEVER, false};
}

static void count_down(struct timed_state *state, int64_t now_ns, int64_t *next_ns)
{
	if (!state->counting && state->duration_ns != TIME_NEVER)
		state->until_ns = now_ns + state->duration_ns;
	state->counting = true;
	state->on &= now_ns < state->until_ns;
	if (state->on)
		*next_ns = min_int64(*next_ns, state->until_ns);
}

static bool in_on_hours(const struct player *player, const struct player_clock *clock)
{
	const struct performance *newest = track_newest(&player->show);
	if (!newest || !clock->wall_trusted || newest->screen->held ||
	    !rule_is_set(&newest->display->on))
		return true;
	struct rule_moment moment = rule_moment_at(clock->wall_ns);
	return rule_holds(&newest->display->on, &moment);
}

static void note_status(struct player *player, const struct zone *screen, bool covered)
{
	struct player_status *status = &player->status;
	const struct performance *live = player->show.live;
	const struct turn *turn = screen ? screen->current : NULL;
	const struct cursor *cursor = turn ? &turn->cursor : &(struct cursor){0};
	snprintf(status->slide, sizeof(status->slide), "%s",
	         cursor->slide ? cursor->slide->heading.name : "");
	snprintf(status->playlist, sizeof(status->playlist), "%s",
	         cursor->playlist ? cursor->playlist->heading.name : "");
	snprintf(status->file, sizeof(status->file), "%s", cursor->item ? cursor->item->path : "");
	status->slide_starts = live ? live->screen->turn_count : 0;
	status->round = cursor->round;
	status->in_step = screen && zone_has_arrived(screen);
	status->digest = live ? live->digest : 0;
	status->message = covered;
	status->fallback = screen && live && screen != live->screen;
}

static const struct zone *update_message(struct player *player, const struct player_clock *clock,
                                         int64_t *next_ns)
{
	count_down(&player->cover, clock->now_ns, next_ns);
	if (!player->cover.on)
		track_finish(&player->message);
	return track_update(&player->message, &(struct track_clock){*clock, clock->now_ns}, next_ns);
}

static const struct zone *update_show(struct player *player, const struct player_clock *clock,
                                      int64_t *next_ns)
{
	struct track_clock show_clock = {
		{player->show_ns, clock->wall_ns, clock->wall_trusted}, clock->now_ns, player->pause.on};
	int64_t next_show_ns = TIME_NEVER;
	const struct zone *screen = track_update(&player->show, &show_clock, &next_show_ns);
	if (next_show_ns != TIME_NEVER && !player->cover.on)
		*next_ns = min_int64(*next_ns, clock->now_ns + (next_show_ns - player->show_ns));
	return screen;
}

static void advance_time(struct player *player, const struct player_clock *clock)
{
	if (!player->running) {
		/* A box that is switched on each morning should not shuffle the same way each day. */
		player->company.seed = (uint32_t)rule_moment_at(clock->wall_ns).today.date;
	} else if (!player->standing) {
		player->show_ns += max_int64(clock->now_ns - player->last_now_ns, 0);
	}
	player->last_now_ns =
		player->running ? max_int64(player->last_now_ns, clock->now_ns) : clock->now_ns;
	player->running = true;
}

struct player_report player_frame(struct player *player, const struct player_clock *clock,
                                  struct frame *frame)
{
	pthread_mutex_lock(&player->lock);
	struct player_report report = {.canvas = player->canvas};
	report.next_ns = clock->now_ns + TICK_NS - clock->wall_ns % TICK_NS;
	advance_time(player, clock);
	count_down(&player->pause, clock->now_ns, &report.next_ns);

	const struct zone *message = update_message(player, clock, &report.next_ns);
	bool plays = in_on_hours(player, clock);
	/* Offline, off hours must not put off the start of the show. */
	const struct zone *screen =
		plays || player->company.wait ? update_show(player, clock, &report.next_ns) : NULL;
	note_status(player, plays ? screen : NULL, message);
	player->standing = player->pause.on || message;

	const struct zone *shown = message ? message : plays ? screen : NULL;
	report.screen_on = plays || message;
	report.has_frame = shown;
	report.paused = player->pause.on && !message;
	frame->wall_ns = clock->wall_ns;
	frame->wall_trusted = clock->wall_trusted;
	if (shown) {
		report.canvas = rect_size(shown->area);
		zone_describe(shown, frame);
	} else {
		frame->node_count = 1;
		frame->nodes[0] = (struct node){NODE_STACK, rect_of_size(report.canvas), UINT8_MAX};
	}
	pthread_mutex_unlock(&player->lock);
	return report;
}

static void step(struct player *player, int direction)
{
	pthread_mutex_lock(&player->lock);
	struct performance *performance = track_newest(&player->show);
	if (performance && performance->spare)
		performance = performance->spare;
	if (performance) {
		struct zone *screen = performance->screen;
		screen->steps = clamp_int(screen->steps + direction, -STEPS_MAX, STEPS_MAX);
		screen->called = NULL;
		screen->plan.valid = false;
	}
	unlock_and_wake(player);
}

void player_next(struct player *player)
{
	step(player, 1);
}

void player_previous(struct player *player)
{
	step(player, -1);
}

void player_pause(struct player *player, int64_t timeout_ns)
{
	pthread_mutex_lock(&player->lock);
	switch_on(&player->pause, timeout_ns);
	unlock_and_wake(player);
}

void player_resume(struct player *player)
{
	pthread_mutex_lock(&player->lock);
	player->pause.on = false;
	unlock_and_wake(player);
}

static void call_up(struct player *player, const struct slide *slide)
{
	struct zone *screen = track_newest(&player->show)->screen;
	screen->called = slide;
	screen->steps = 0;
	screen->plan.valid = false;
	player->pause.on = false;
}

static const struct slide *find_slide(const struct player *player, const char *name,
                                      struct error *error)
{
	const struct performance *newest = track_newest(&player->show);
	if (newest)
		return show_find_slide(newest->venue.show, name, error);
	error_set(error, "no show is playing");
	return NULL;
}

bool player_show_slide(struct player *player, const char *name, struct error *error)
{
	pthread_mutex_lock(&player->lock);
	const struct slide *slide = find_slide(player, name, error);
	if (slide)
		call_up(player, slide);
	unlock_and_wake(player);
	return slide;
}

bool player_press_key(struct player *player, int key_code)
{
	pthread_mutex_lock(&player->lock);
	const struct performance *newest = track_newest(&player->show);
	const struct slide_list *slides =
		newest ? &newest->venue.show->slides : &(struct slide_list){0};
	bool bound = false;
	for (size_t i = 0; i < slides->count && key_code != 0 && !bound; i++) {
		bound = slides->items[i]->key_code == key_code;
		if (bound)
			call_up(player, slides->items[i]);
	}
	unlock_and_wake(player);
	return bound;
}

bool player_hold_slide(struct player *player, const char *name, struct error *error)
{
	pthread_mutex_lock(&player->lock);
	const struct slide *slide = find_slide(player, name, error);
	bool held = slide;
	if (held) {
		const struct performance *newest = track_newest(&player->show);
		snprintf(player->held, sizeof(player->held), "%s", slide->heading.name);
		held = replace_show(player, newest->venue.show, newest->display) || error_no_memory(error);
		player->show.inherits = false;
	}
	unlock_and_wake(player);
	return held;
}

bool player_show_message(struct player *player, const char *text, int64_t duration_ns,
                         struct error *error)
{
	struct show *message = show_of_text(MESSAGE_SLIDE, text, error);
	if (!message)
		return false;
	pthread_mutex_lock(&player->lock);
	bool shown = (track_newest(&player->show) || error_set(error, "no show is playing")) &&
	             (replace_message(player, message) || error_no_memory(error));
	if (shown)
		switch_on(&player->cover, duration_ns);
	unlock_and_wake(player);
	show_unref(message);
	return shown;
}

void player_clear_message(struct player *player)
{
	pthread_mutex_lock(&player->lock);
	player->cover.on = false;
	unlock_and_wake(player);
}

void player_get_status(struct player *player, struct player_status *status)
{
	pthread_mutex_lock(&player->lock);
	*status = player->status;
	status->paused = player->pause.on;
	pthread_mutex_unlock(&player->lock);
}

void player_list_skipped(struct player *player,
                         void (*visit)(void *context, const char *section, const char *cause),
                         void *context)
{
	pthread_mutex_lock(&player->lock);
	const struct performance *newest = track_newest(&player->show);
	if (newest)
		stock_list_skipped(newest->venue.stock, visit, context);
	pthread_mutex_unlock(&player->lock);
}
