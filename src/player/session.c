#include "player/session.h"

#include <stdlib.h>

#include "player/page_counts.h"

/* How soon to look again while something that is due may turn out to be slow. */
#define WAITING_POLL_NS (100 * NS_PER_MS)
/* A seek that needs nothing more gets on by itself. Only a lack of memory stops it this often. */
#define MAX_IDLE_PASSES 8

/* Otherwise one tile of a wall may come to show any part of a slide. */
static bool slides_stay_in_place(const struct show *show)
{
	for (size_t i = 0; i < show->slides.count; i++) {
		if (transition_moves_slides(&show->slides.items[i]->transition))
			return false;
	}
	return !transition_moves_slides(&show->blank.transition);
}

struct session *session_create(const struct session_options *options, struct show *show,
                               const struct display_config *display, struct size canvas)
{
	struct error error;
	struct session *session = allocate(1, sizeof(*session), &error);
	if (!session)
		return NULL;
	session->show = show_ref(show);
	session->display = display;
	session->wait = options->wait;
	if ((session->data = show_data_create(show, options->builder, &error)))
		session->media =
			show_media_create(show, options->index, session->data, options->wait, canvas, &error);
	session->scenes = (struct scene_set){show, options->builder, session->media};
	if (slides_stay_in_place(show))
		session->scenes.viewport = options->viewport;
	bool is_synced = show->system.sync == SYSTEM_SYNC_CLOCK;
	session->page_counts = is_synced ? page_counts_create(show, canvas, &error) : NULL;
	if (session->media && (session->page_counts || !is_synced) &&
	    timeline_init(&session->timeline, show, display, canvas,
	                  show_media_snapshot(session->media)))
		return session;
	session_destroy(session);
	return NULL;
}

void session_destroy(struct session *session)
{
	if (!session)
		return;
	timeline_finish(&session->timeline);
	scene_set_finish(&session->scenes);
	page_counts_destroy(session->page_counts);
	show_media_destroy(session->media);
	show_data_destroy(session->data);
	show_unref(session->show);
	free(session);
}

bool session_is_waiting(const struct session *session)
{
	return timeline_awaits_digest(&session->timeline) || show_media_awaits_data(session->media);
}

void session_refresh_media(struct session *session, const struct timeline_input *input)
{
	show_media_refresh(session->media, input->real_ns, input->wall_ns, input->wall_trusted);
}

void session_begin_frame(struct session *session, const struct timeline_input *input)
{
	session_refresh_media(session, input);
	bool knows_lengths =
		session->page_counts &&
		page_counts_update(session->page_counts, session->scenes.builder, session->media,
	                       (struct data_clock){input->wall_ns, input->wall_trusted});
	if (knows_lengths && timeline_follows_clock(&session->timeline))
		show_media_find_digest(session->media);
	timeline_set_input(&session->timeline, input);
	session->next_ns = session_is_waiting(session) ? input->now_ns + WAITING_POLL_NS : TIME_NEVER;
}

static bool load_zone(struct session *session, struct zone *zone)
{
	const struct slide *awaited = zone_awaited_slide(zone);
	int64_t now_ns = session->timeline.input.now_ns;
	bool changed = scene_set_load_backdrop(&session->scenes, zone);
	bool is_waiting = awaited;
	struct slide_instance *instances[] = {zone->current, zone->outgoing, zone->next};
	for (size_t i = 0; i < LENGTH_OF(instances); i++) {
		changed |= scene_set_load(&session->scenes, zone, instances[i]);
		is_waiting |= instances[i] && !instances[i]->loaded &&
		              (instances[i] != zone->next || zone->plan.due_ns <= now_ns);
	}
	if (awaited)
		show_media_open(session->media, awaited);
	if (is_waiting)
		session->next_ns = now_ns + WAITING_POLL_NS;
	return changed;
}

static bool load_preloads(struct session *session)
{
	struct timeline *timeline = &session->timeline;
	bool changed = false;
	for (int i = 0; i < PRELOADS_MAX; i++) {
		if (timeline->preloads[i].slide)
			show_media_open(session->media, timeline->preloads[i].slide);
		changed |=
			scene_set_load(&session->scenes, timeline->screen, timeline->preloads[i].instance);
	}
	return changed;
}

/*
 * Loads what the tree names: all of it, or else what one zone waits for. Returns whether the
 * timeline has something new to consider.
 */
static bool load(struct session *session, struct zone *obstacle)
{
	struct timeline *timeline = &session->timeline;
	uint64_t version = timeline->media->version;
	bool changed = false;
	scene_set_sweep(&session->scenes, timeline);
	if (obstacle && zone_awaited_slide(obstacle))
		show_media_open(session->media, zone_awaited_slide(obstacle));
	else if (obstacle)
		changed = scene_set_load(&session->scenes, obstacle, obstacle->next);
	/* The layers of a next instance are those that have not started. */
	for (struct zone *zone = TAILQ_FIRST(&timeline->zones); zone; zone = TAILQ_NEXT(zone, link)) {
		if (!obstacle || !zone->started)
			changed |= load_zone(session, zone);
	}
	changed |= load_preloads(session);
	return changed || version != timeline->media->version;
}

bool session_inherit(struct session *session, const struct session *old)
{
	while (!timeline_inherit(&session->timeline, &old->timeline)) {
		uint64_t version = session->timeline.media->version;
		show_media_open(session->media, zone_awaited_slide(session->timeline.screen));
		if (version == session->timeline.media->version) {
			session->next_ns = session->timeline.input.now_ns + WAITING_POLL_NS;
			return false;
		}
	}
	return true;
}

bool session_prepare(struct session *session)
{
	if (session->wait)
		return true;
	bool ready;
	do
		ready = timeline_prepare(&session->timeline);
	while (load(session, NULL));
	return ready;
}

static bool vouch(const struct session *session, const struct zone *zone)
{
	struct slide_instance *next = zone->next;
	if (zone_awaited_slide(zone) || !next || next->loaded || next->vouched)
		return false;
	next->vouched = show_media_is_proven(session->media, next->cursor.slide, next->cursor.item);
	return next->vouched;
}

static void seek(struct session *session)
{
	for (int idle_passes = 0; idle_passes < MAX_IDLE_PASSES;) {
		struct zone *obstacle = timeline_seek(&session->timeline);
		if ((obstacle && vouch(session, obstacle)) || load(session, obstacle))
			idle_passes = 0;
		else
			idle_passes = obstacle ? idle_passes + 1 : MAX_IDLE_PASSES;
	}
}

void session_update(struct session *session)
{
	struct timeline *timeline = &session->timeline;
	if (session->wait) {
		seek(session);
	} else {
		do
			timeline_update(timeline);
		while (load(session, NULL));
	}
	const struct zone *screen = timeline->screen;
	session->has_played |= screen->current && screen->reason == REASON_SCHEDULE &&
	                       screen->current->cursor.slide != &session->show->blank;
	session->next_ns = min_int64(session->next_ns, timeline->next_ns);
}

bool session_is_broken(const struct session *session)
{
	return session->timeline.screen->plan.choice.all_broken && !session->timeline.media->is_loading;
}
