#include "player/player.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/local_time.h"
#include "base/log.h"
#include "media/budget.h"
#include "player/describe.h"
#include "player/handover.h"
#include "player/interaction.h"
#include "player/power.h"
#include "timeline/waiting.h"

/* Folders, broken files and steps of the wall clock are noticed at least this often. */
#define TICK_NS NS_PER_S

struct pause {
	bool on;
	int64_t timeout_ns; /* counts from the next frame */
	int64_t until_ns;   /* 0 before that */
};

struct player {
	pthread_mutex_t lock;
	struct player_options options;
	struct session_options sessions;

	struct handover show, message;
	struct size canvas;
	struct show *message_show; /* NULL for none */
	enum message_style message_style;
	struct power power;
	struct interaction interaction;
	char held[SHOW_MAX_NAME_BYTES + 1];
	struct bookmark *bookmarks;

	/* Commands, until the next frame has a show to give them to. */
	char called[SHOW_MAX_NAME_BYTES + 1];
	bool called_by_tap;
	int steps, levels_back;
	struct pause pause;

	bool running;
	uint32_t seed;
	int64_t last_now_ns, show_ns;
	struct data_clock wall_clock; /* of the last frame */
	bool standing;                /* the show's time did not run after the last frame */
	struct player_status status;
};

struct player *player_create(const struct player_options *options, struct error *error)
{
	struct player *player = allocate(1, sizeof(*player), error);
	struct builder *builder = player ? builder_create(options->index, options->wait, options->wake,
	                                                  options->context, error)
	                                 : NULL;
	if (!builder) {
		free(player);
		return NULL;
	}
	pthread_mutex_init(&player->lock, NULL);
	player->options = *options;
	player->sessions = (struct session_options){options->index, builder, options->wait};
	return player;
}

void player_destroy(struct player *player)
{
	if (!player)
		return;
	handover_finish(&player->show);
	handover_finish(&player->message);
	builder_destroy(player->sessions.builder);
	show_unref(player->message_show);
	for (struct bookmark *each = player->bookmarks, *next; each; each = next) {
		next = each->next;
		free(each);
	}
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
                         const struct display_config *display, bool inherits)
{
	struct session *session = session_create(&player->sessions, show, display, player->canvas);
	if (!session)
		return false;
	struct error error;
	if (player->held[0])
		timeline_hold(&session->timeline, show_find_slide(show, player->held, &error));
	handover_begin(&player->show, session, inherits);
	return true;
}

static bool fits_canvas(const struct player *player, const struct session *session)
{
	return size_equal(rect_size(session->timeline.screen->area), player->canvas);
}

void player_set_show(struct player *player, struct show *show, const struct display_config *display,
                     struct size canvas)
{
	local_time_use_zone(show->system.timezone);
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	bool same_show = newest && newest->show == show && newest->display == display;
	player->canvas = canvas;
	if (newest && !same_show)
		media_index_forget_failures(player->options.index);
	if (!(same_show && fits_canvas(player, newest)) && !replace_show(player, show, display, true))
		log_error("%s: out of memory; the show goes on as it was", show->name);
	unlock_and_wake(player);
}

void player_set_viewport(struct player *player, struct rect viewport)
{
	pthread_mutex_lock(&player->lock);
	player->sessions.viewport = viewport;
	pthread_mutex_unlock(&player->lock);
}

static void pass_on_commands(struct player *player)
{
	struct session *newest = handover_newest(&player->show);
	if (!newest)
		return;
	struct error error;
	/* The touch that wakes the screen must not bring back the last visitor's page. */
	if (player->status.off_cause == OFF_NOT &&
	    (player->power.visited || player->interaction.finger.is_down))
		timeline_note_visitor(&newest->timeline, player->show_ns,
		                      interaction_is_busy(&player->interaction));
	if (player->levels_back > 0)
		timeline_go_back(&newest->timeline, player->levels_back);
	const struct slide *called =
		player->called[0] ? show_find_slide(newest->show, player->called, &error) : NULL;
	if (called)
		(player->called_by_tap ? timeline_tap : timeline_call)(&newest->timeline, called);
	if (player->steps != 0)
		timeline_step(&newest->timeline, player->steps);
	player->called[0] = '\0';
	player->steps = player->levels_back = 0;
}

static void count_down(struct pause *pause, int64_t now_ns, int64_t *next_ns)
{
	if (pause->until_ns == 0)
		pause->until_ns = pause->timeout_ns == TIME_NEVER ? TIME_NEVER : now_ns + pause->timeout_ns;
	pause->on &= now_ns < pause->until_ns;
	if (pause->on)
		*next_ns = min_int64(*next_ns, pause->until_ns);
}

/* Returns whether the show is to be seen. */
static bool update_power(struct player *player, const struct player_clock *clock, bool covered,
                         struct player_report *report)
{
	const struct session *newest = handover_newest(&player->show);
	struct power_input input = {newest ? newest->display : NULL, *clock, player->options.wait,
	                            newest && newest->timeline.requests.held};
	struct player_status *status = &player->status;
	/* One that gives way to another is still up until that is ready. */
	if (!covered || !player->message.pending)
		status->message = covered ? player->message_style : MESSAGE_NONE;
	status->off_cause = power_update(&player->power, &input, &report->next_ns);
	report->dimming = power_fade(&player->power, &input, status->message, &report->next_ns);
	status->brightness_percent = player->power.percent;
	status->overrides = player->power.overrides;
	return status->off_cause == OFF_NOT;
}

static void note_status(struct player *player, const struct timeline *shown)
{
	struct player_status *status = &player->status;
	const struct session *live = player->show.live, *newest = handover_newest(&player->show);
	const struct cursor *cursor = shown ? &shown->screen->current->cursor : &(struct cursor){0};
	snprintf(status->slide, sizeof(status->slide), "%s",
	         cursor->slide ? cursor->slide->heading.name : "");
	snprintf(status->playlist, sizeof(status->playlist), "%s",
	         cursor->playlist ? cursor->playlist->heading.name : "");
	snprintf(status->file, sizeof(status->file), "%s", cursor->item ? cursor->item->path : "");
	status->slide_starts = live ? live->timeline.slide_starts : 0;
	status->round = cursor->round;
	status->in_step = shown && timeline_is_in_step(shown);
	status->digest = live ? live->timeline.media->digest : 0;
	status->standby = shown && shown->screen->reason == REASON_STANDBY;
	status->has_started = live && live == newest;
	status->has_played = newest && newest->has_played;
	status->is_broken = newest && session_is_broken(newest);
}

static const struct timeline *update_message(struct player *player,
                                             const struct player_clock *clock, int64_t *next_ns)
{
	struct show *show = player->message_show;
	const struct session *newest = handover_newest(&player->message);
	if (!show || player->canvas.width == 0) {
		handover_finish(&player->message);
	} else if (!newest || newest->show != show || !fits_canvas(player, newest)) {
		struct session *session =
			session_create(&player->sessions, show, show->displays[0], player->canvas);
		if (session)
			handover_begin(&player->message, session, true);
		else
			log_no_memory();
	}
	struct timeline_input input = {clock->now_ns, clock->now_ns, clock->wall_ns,
	                               clock->wall_trusted};
	return handover_update(&player->message, input, next_ns);
}

static bool may_preload(const struct player *player)
{
	const struct session *live = player->show.live;
	return live && live->show->has_buttons &&
	       budget_used(BUDGET_MEDIA) < budget_limit(BUDGET_MEDIA) / 2;
}

static const struct timeline *update_show(struct player *player, const struct player_clock *clock,
                                          bool plays, int64_t *next_ns)
{
	struct timeline_input input = {
		.now_ns = player->show_ns,
		.real_ns = clock->now_ns,
		.wall_ns = clock->wall_ns,
		.wall_trusted = clock->wall_trusted,
		.paused = player->pause.on,
		.seed = player->seed,
		.bookmarks = player->bookmarks,
		.may_preload = may_preload(player),
	};
	/* Offline, off hours must not put off the start of the show. */
	if (!plays && !player->options.wait) {
		if (handover_newest(&player->show))
			session_refresh_media(handover_newest(&player->show), &input);
		return NULL;
	}
	int64_t next_show_ns = TIME_NEVER;
	const struct timeline *timeline = handover_update(&player->show, input, &next_show_ns);
	if (next_show_ns != TIME_NEVER && !player->message_show)
		*next_ns = min_int64(*next_ns, clock->now_ns + (next_show_ns - player->show_ns));
	return timeline;
}

static void advance_time(struct player *player, const struct player_clock *clock)
{
	if (!player->running) {
		/* A box that is switched on each morning should not shuffle the same way each day. */
		player->seed = (uint32_t)rule_moment_at(clock->wall_ns).today.date;
	} else if (!player->standing) {
		player->show_ns += max_int64(clock->now_ns - player->last_now_ns, 0);
	}
	player->last_now_ns =
		player->running ? max_int64(player->last_now_ns, clock->now_ns) : clock->now_ns;
	player->wall_clock = (struct data_clock){clock->wall_ns, clock->wall_trusted};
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
	pass_on_commands(player);

	const struct timeline *message = update_message(player, clock, &report.next_ns);
	bool plays = update_power(player, clock, message, &report);
	const struct timeline *show = update_show(player, clock, plays, &report.next_ns);
	note_status(player, plays ? show : NULL);
	player->standing = player->pause.on || message;

	const struct timeline *shown = message ? message : plays ? show : NULL;
	report.screen_on = plays || message;
	report.has_frame = shown;
	report.paused = player->pause.on && !message;
	frame->wall_ns = clock->wall_ns;
	frame->wall_trusted = clock->wall_trusted;
	if (shown) {
		report.canvas = rect_size(shown->screen->area);
		describe_timeline(shown, frame);
	} else {
		frame->node_count = 1;
		frame->nodes[0] = (struct node){NODE_STACK, rect_of_size(report.canvas), UINT8_MAX};
	}
	interaction_apply(&player->interaction, message ? NULL : shown, frame, clock->now_ns,
	                  &report.next_ns);
	pthread_mutex_unlock(&player->lock);
	return report;
}

static void step(struct player *player, int direction)
{
	pthread_mutex_lock(&player->lock);
	player->steps += direction;
	player->called[0] = '\0';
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
	player->pause = (struct pause){true, timeout_ns};
	unlock_and_wake(player);
}

void player_resume(struct player *player)
{
	pthread_mutex_lock(&player->lock);
	player->pause.on = false;
	unlock_and_wake(player);
}

static void call_up(struct player *player, const char *name)
{
	snprintf(player->called, sizeof(player->called), "%s", name);
	player->called_by_tap = false;
	player->steps = 0;
}

void player_show_slide(struct player *player, const char *name)
{
	pthread_mutex_lock(&player->lock);
	call_up(player, name);
	unlock_and_wake(player);
}

static void end_visitors_pause(struct player *player)
{
	player->pause.on &= player->pause.timeout_ns == TIME_NEVER;
}

bool player_press_key(struct player *player, int key_code)
{
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	const struct slide_list *slides = newest ? &newest->show->slides : &(struct slide_list){0};
	bool bound = false;
	for (size_t i = 0; i < slides->count && key_code != 0 && !bound; i++) {
		bound = slides->items[i]->key_code == key_code;
		if (bound)
			call_up(player, slides->items[i]->heading.name);
	}
	if (bound)
		end_visitors_pause(player);
	unlock_and_wake(player);
	return bound;
}

static void follow_tap(struct player *player, struct tap tap)
{
	if (!tap.slide && !tap.goes_back)
		return;
	call_up(player, tap.slide ? tap.slide->heading.name : "");
	player->called_by_tap = true;
	player->levels_back += tap.goes_back;
	end_visitors_pause(player);
}

enum input_use player_touch(struct player *player, enum touch_phase phase, int x, int y)
{
	pthread_mutex_lock(&player->lock);
	struct tap tap = {0};
	enum input_use use = interaction_touch(&player->interaction, phase, x, y, &tap);
	follow_tap(player, tap);
	unlock_and_wake(player);
	return use;
}

enum input_use player_press_menu_key(struct player *player, enum menu_key key)
{
	pthread_mutex_lock(&player->lock);
	const struct session *live = player->show.live;
	struct tap tap = {0};
	enum input_use use = INPUT_UNUSED;
	if (key != MENU_BACK || (live && live->timeline.screen->reason == REASON_CALL))
		use = interaction_key(&player->interaction, key, &tap);
	follow_tap(player, tap);
	unlock_and_wake(player);
	return use;
}

bool player_hold_slide(struct player *player, const char *name, struct error *error)
{
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	const struct slide *slide = newest ? show_find_slide(newest->show, name, error) : NULL;
	if (!newest)
		error_no_memory(error);
	bool held = slide;
	if (held) {
		snprintf(player->held, sizeof(player->held), "%s", slide->heading.name);
		held = replace_show(player, newest->show, newest->display, false) || error_no_memory(error);
	}
	unlock_and_wake(player);
	return held;
}

void player_set_overrides(struct player *player, struct screen_overrides overrides)
{
	pthread_mutex_lock(&player->lock);
	player->power.overrides = overrides;
	unlock_and_wake(player);
}

bool player_note_visitor(struct player *player)
{
	pthread_mutex_lock(&player->lock);
	bool is_seen = player->status.off_cause == OFF_NOT && !player->status.message;
	player->power.visited = true;
	unlock_and_wake(player);
	return is_seen;
}

void player_set_keys_held(struct player *player, int count)
{
	pthread_mutex_lock(&player->lock);
	player->power.visited |= player->power.keys_held > 0;
	player->power.keys_held = count;
	unlock_and_wake(player);
}

void player_set_message(struct player *player, struct show *message, enum message_style style)
{
	pthread_mutex_lock(&player->lock);
	player->message_style = style;
	struct show *before = player->message_show;
	player->message_show = message ? show_ref(message) : NULL;
	unlock_and_wake(player);
	show_unref(before);
}

void player_add_bookmark(struct player *player, const struct bookmark *bookmark)
{
	struct bookmark *copy = bookmark_copy(bookmark);
	if (!copy)
		return;
	pthread_mutex_lock(&player->lock);
	copy->next = player->bookmarks;
	player->bookmarks = copy;
	pthread_mutex_unlock(&player->lock);
}

void player_visit_bookmarks(struct player *player,
                            void (*visit)(void *context, const struct bookmark *bookmark),
                            void *context)
{
	pthread_mutex_lock(&player->lock);
	const struct session *live = player->show.live;
	bool resumes = live && !timeline_follows_clock(&live->timeline);
	struct bookmark bookmark;
	for (const struct zone *zone = resumes ? TAILQ_FIRST(&live->timeline.zones) : NULL; zone;
	     zone = TAILQ_NEXT(zone, link)) {
		if (zone_bookmark(zone, &bookmark))
			visit(context, &bookmark);
	}
	for (const struct bookmark *each = player->bookmarks; each; each = each->next) {
		if (!each->used)
			visit(context, each);
	}
	pthread_mutex_unlock(&player->lock);
}

void player_get_status(struct player *player, struct player_status *status)
{
	pthread_mutex_lock(&player->lock);
	*status = player->status;
	status->paused = player->pause.on;
	pthread_mutex_unlock(&player->lock);
}

void player_visit_skipped(struct player *player,
                          void (*visit)(void *context, const char *section, const char *cause),
                          void *context)
{
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	if (newest)
		show_media_visit_skipped(newest->media, visit, context);
	pthread_mutex_unlock(&player->lock);
}

void player_visit_data(struct player *player,
                       void (*visit)(void *context, const struct data_status *status),
                       void *context)
{
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	if (newest)
		show_data_visit(newest->data, visit, context);
	pthread_mutex_unlock(&player->lock);
}

void player_visit_waiting(struct player *player,
                          void (*visit)(void *context, const char *slide, const char *cause),
                          void *context)
{
	pthread_mutex_lock(&player->lock);
	const struct session *newest = handover_newest(&player->show);
	if (newest && player->running)
		timeline_visit_waiting(&newest->timeline, player->wall_clock, visit, context);
	pthread_mutex_unlock(&player->lock);
}
