#include "player/performance.h"

#include <stdlib.h>

#include "base/log.h"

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

static void set_clock(struct performance *performance, const struct track_clock *clock, bool frozen)
{
	struct venue *venue = &performance->venue;
	venue->seed = performance->company->seed;
	venue->clock = clock->clock;
	venue->paused = clock->paused;
	venue->frozen = frozen;
	venue->next_ns = TIME_NEVER;
	stock_refresh(venue->stock, clock->real_ns);
}

/* Returns whether all of the show is broken, and the spare one is ready to stand in. */
static bool prepare_spare(struct performance *performance, const struct track_clock *clock)
{
	const struct zone *screen = performance->screen;
	if (!screen->plan.choice.all_broken || screen->plan.move != MOVE_NOWHERE ||
	    !performance->spare_show ||
	    (screen->current_is_called && screen->ends_ns > clock->clock.now_ns))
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

const struct zone *track_update(struct track *track, const struct track_clock *clock,
                                int64_t *next_ns)
{
	struct performance *pending = track->pending;
	if (pending) {
		set_clock(pending, clock, true);
		if (track->inherits)
			track->inherits = !zone_inherit(pending->screen, track->live->screen);
		if (track->inherits)
			*next_ns = min_int64(*next_ns, clock->clock.now_ns + LISTING_POLL_NS);
		else if (zone_prepare(pending->screen, clock->clock.now_ns) ||
		         prepare_spare(pending, clock))
			take_over(track);
		*next_ns = min_int64(*next_ns, pending->venue.next_ns);
	}
	return track->live ? update(track->live, clock, track->pending, next_ns) : NULL;
}
