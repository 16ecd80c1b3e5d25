#include "player/performance.h"

#include <stdlib.h>

#include "base/log.h"

/* Under `sync = clock`, a show that cannot start in step in this time starts anyhow. */
#define PATIENCE_NS (5 * NS_PER_S)

static void destroy(struct performance **place)
{
	struct performance *performance = *place;
	if (!performance)
		return;
	*place = NULL;
	destroy(&performance->spare);
	zone_release(performance->screen);
	if (performance->venue.stock)
		stock_destroy(performance->venue.stock);
	show_unref(performance->venue.show);
	free(performance);
}

static struct performance *create(const struct company *company, struct show *show,
                                  const struct display_config *display, struct size canvas)
{
	struct error error;
	struct performance *performance = allocate(1, sizeof(*performance), &error);
	if (!performance)
		return NULL;
	performance->company = company;
	performance->display = display;
	performance->patient_until_ns = TIME_NEVER;
	performance->venue = (struct venue){
		.show = show_ref(show),
		.builder = company->builder,
		.stock = stock_create(show, company->assets, company->wait, &error),
		.wait = company->wait,
	};
	performance->screen = zone_create_screen(&performance->venue, display, canvas);
	if (!performance->venue.stock || !performance->screen)
		destroy(&performance);
	return performance;
}

bool track_replace(struct track *track, const struct company *company, struct show *show,
                   const struct display_config *display, struct size canvas,
                   struct show *spare_show)
{
	struct performance *performance = create(company, show, display, canvas);
	if (!performance)
		return false;
	performance->spare_show = spare_show;
	destroy(&track->pending);
	track->pending = performance;
	track->inherits = track->live;
	return true;
}

void track_finish(struct track *track)
{
	destroy(&track->pending);
	destroy(&track->live);
}

static bool follows_clock(const struct performance *performance)
{
	return performance->venue.show->system.sync == SYSTEM_SYNC_CLOCK && !performance->screen->held;
}

static void keep_step(struct performance *performance, int64_t real_ns)
{
	struct venue *venue = &performance->venue;
	struct zone *screen = performance->screen;
	performance->digest = stock_survey(venue->stock, venue->builder);
	if (!performance->digest)
		venue->next_ns = venue->clock.now_ns + LISTING_POLL_NS;
	performance->patient_until_ns = min_int64(performance->patient_until_ns, real_ns + PATIENCE_NS);
	/* Slides that take longer to build than to play could otherwise never start. */
	bool gives_up = !screen->current && !venue->wait && real_ns >= performance->patient_until_ns;

	venue->seed = 0;
	venue->in_step = performance->digest && venue->clock.wall_trusted && !venue->paused &&
	                 !zone_strays(screen, venue->clock.now_ns) && !gives_up;
	screen->current_is_called &= !venue->in_step;
}

static void set_clock(struct performance *performance, const struct track_clock *clock, bool frozen)
{
	struct venue *venue = &performance->venue;
	venue->seed = performance->company->seed;
	venue->clock = clock->clock;
	venue->paused = clock->paused;
	venue->frozen = frozen;
	venue->next_ns = TIME_NEVER;
	stock_refresh(venue->stock, clock->real_ns);
	if (follows_clock(performance))
		keep_step(performance, clock->real_ns);
}

/* Returns whether all of the show is broken, and the spare one is ready to stand in. */
static bool prepare_spare(struct performance *performance, const struct track_clock *clock)
{
	const struct zone *screen = performance->screen;
	if (!screen->plan.choice.all_broken || screen->plan.move != MOVE_NOWHERE ||
	    !performance->spare_show ||
	    (screen->current_is_called && zone_ends_ns(screen) > clock->clock.now_ns))
		return false;
	if (!performance->spare)
		performance->spare = create(performance->company, performance->spare_show,
		                            performance->spare_show->displays[0], rect_size(screen->area));
	if (!performance->spare)
		return false;
	set_clock(performance->spare, clock, performance->venue.frozen);
	return performance->spare->screen->started ||
	       zone_prepare(performance->spare->screen, clock->clock.now_ns);
}

static const struct zone *update(struct performance *performance, const struct track_clock *clock,
                                 bool frozen, int64_t *next_ns)
{
	struct zone *screen = performance->screen;
	set_clock(performance, clock, frozen);
	zone_start(screen, clock->clock.now_ns);
	zone_update(screen);
	*next_ns = min_int64(*next_ns, performance->venue.next_ns);

	if (prepare_spare(performance, clock)) {
		if (!performance->spare->screen->started)
			log_warning("%s: no slide can play, so the built-in show does",
			            performance->venue.show->name);
		zone_clear(screen);
		return update(performance->spare, clock, frozen, next_ns);
	}
	if (!screen->current)
		return performance->spare && performance->spare->screen->started
		           ? update(performance->spare, clock, frozen, next_ns)
		           : NULL;
	if (!screen->plan.choice.all_broken ||
	    (performance->spare && performance->spare->screen->started))
		destroy(&performance->spare);
	return screen;
}

static void take_over(struct track *track)
{
	if (track->live)
		track->pending->screen->turn_count = track->live->screen->turn_count;
	destroy(&track->live);
	track->live = track->pending;
	track->pending = NULL;
}

/* Without its survey a show would start in the wrong place, only to jump. */
static bool awaits_survey(const struct performance *performance, int64_t real_ns)
{
	return follows_clock(performance) && !performance->digest &&
	       real_ns < performance->patient_until_ns;
}

/* Returns whether the live performance has to hold its slide for the pending one. */
static bool prepare_pending(struct track *track, const struct track_clock *clock, int64_t *next_ns)
{
	struct performance *pending = track->pending;
	set_clock(pending, clock, true);
	bool surveying = awaits_survey(pending, clock->real_ns);
	if (track->inherits && !surveying)
		track->inherits = !zone_inherit(pending->screen, track->live->screen);
	if (track->inherits || surveying)
		*next_ns = min_int64(*next_ns, clock->clock.now_ns + LISTING_POLL_NS);
	else if (zone_prepare(pending->screen, clock->clock.now_ns) || prepare_spare(pending, clock))
		take_over(track);
	*next_ns = min_int64(*next_ns, pending->venue.next_ns);
	return track->pending && !surveying;
}

const struct zone *track_update(struct track *track, const struct track_clock *clock,
                                int64_t *next_ns)
{
	bool frozen = track->pending && prepare_pending(track, clock, next_ns);
	return track->live ? update(track->live, clock, frozen, next_ns) : NULL;
}
