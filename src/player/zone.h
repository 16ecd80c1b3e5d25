#pragma once

/*
 * The timeline is a tree. A zone, which is the screen or a layer, gives turns to slides; each turn
 * has a zone for each of its slide's layers. Times here are the show's, which a pause stops.
 */

#include "player/actor.h"
#include "player/player.h"
#include "player/timetable.h"

/* Zones within zones multiply; a frame could not hold more anyway. */
#define ZONES_MAX (2 * FRAME_MAX_NODES)

/* How soon to look again while a collection is being listed. */
#define LISTING_POLL_NS (20 * NS_PER_MS)

/* What all of one tree has in common. */
struct venue {
	struct show *show;
	struct builder *builder;
	struct stock *stock;
	bool wait;
	uint32_t seed;
	int zone_count;

	/* For the frame being made. */
	struct player_clock clock;
	bool paused;     /* no slide's time runs out, and changes cut */
	bool frozen;     /* nothing changes slides, as a new show is about to take over */
	bool in_step;    /* the zones follow their timetables */
	int64_t next_ns; /* the earliest time that any zone asks for another frame */

	int64_t moment_minute;
	struct rule_moment moment;
};

/* From a time of the show to the wall clock's, and back, as the two stand in this frame. */
static inline int64_t venue_wall_at(const struct venue *venue, int64_t time_ns)
{
	return venue->clock.wall_ns + (time_ns - venue->clock.now_ns);
}

static inline int64_t venue_time_at(const struct venue *venue, int64_t wall_ns)
{
	return wall_ns == TIME_NEVER ? TIME_NEVER
	                             : venue->clock.now_ns + (wall_ns - venue->clock.wall_ns);
}

/* The local time at a time of the show. It lasts until the next call. */
const struct rule_moment *venue_moment(struct venue *venue, int64_t time_ns);

/* One stay of a slide, or of one item of its collection, in a zone. */
struct turn {
	struct cursor cursor; /* with a reference to its listing; no slide for an empty zone */
	int64_t start_ns;     /* its scenes' time 0, when it began to come in; or TIME_NEVER */
	int64_t duration_ns;  /* as far as it is known */
	uint32_t seed;        /* of its transition */
	bool ready;
	struct actor source, caption;
	int64_t reprieve_ends_ns; /* TIME_NEVER unless the source has failed to be built again */
	const struct layer_list *layers;
	struct zone *zones[]; /* one for each layer, or NULL; neighbouring turns share them */
};

/* What a zone means to do next. It holds until the minute, the stock or the zone changes. */
struct plan {
	bool valid;
	int64_t minute;
	bool trusted;
	uint64_t stock_version;

	struct choice choice;
	enum move move;
	struct cursor following;
	bool following_is_called;
	int64_t due_ns;

	bool in_step;
	struct slot present, coming; /* in step: what should show, and where `following` belongs */
	bool aligned;                /* the current turn and its layers have been put in their slot */
};

struct zone {
	struct venue *venue;
	const struct layer *layer; /* NULL for the screen */
	int references;
	struct repertoire repertoire;
	struct rect area; /* in its parent */
	struct size stage;
	struct actor backdrop;

	bool started;
	int64_t decided_ns; /* up to when the turns are settled */
	int64_t lap_ns;     /* when the current turn started, or last followed itself */
	struct turn *outgoing, *current, *next;
	struct plan plan;
	uint64_t turn_count;
	uint32_t fresh_round; /* one that it has not had, so that whatever starts shuffles anew */

	/* For its timetable. */
	int64_t origin_ns;
	struct era era;

	/* Commands, which only the screen gets. */
	const struct slide *held;
	const struct slide *called;
	int steps;
	bool commanded; /* a command brought the current turn */
	bool current_is_called;
	struct cursor interrupted; /* with a reference to its listing; no slide if there is none */
};

static inline int64_t zone_ends_ns(const struct zone *zone)
{
	return zone->lap_ns + (zone->current ? zone->current->duration_ns : 0);
}

static inline int64_t turn_transition_ns(const struct turn *turn)
{
	return turn->cursor.slide ? min_int64(turn->cursor.slide->transition_ns, turn->duration_ns) : 0;
}

/* zone.c */
struct zone *zone_create_screen(struct venue *venue, const struct display_config *display,
                                struct size canvas);
struct zone *zone_create_layer(const struct zone *parent, const struct layer *layer,
                               uint32_t first_round);
/* Takes NULL too. */
void zone_release(struct zone *zone);
/* Builds what the zone will show first. Returns whether it could be drawn. */
bool zone_prepare(struct zone *zone, int64_t time_ns);
void zone_start(struct zone *zone, int64_t time_ns);
/* Brings a zone that has started, and all that shows in it, to the time of the frame. */
void zone_update(struct zone *zone);
/* Ends its turns at once. */
void zone_clear(struct zone *zone);
bool zone_shows_layer(const struct zone *zone, const struct layer *layer, int64_t time_ns);

/* turn.c. The turn shares the layers that `neighbour`, which may be NULL, has too. */
struct turn *turn_create(struct zone *zone, const struct cursor *cursor,
                         const struct turn *neighbour);
/* Sets the pointer, which may be NULL already, to NULL. */
void turn_drop(struct turn **place);
bool turn_prepare(struct zone *zone, struct turn *turn, int64_t time_ns);
void turn_start(struct turn *turn, int64_t time_ns);
/* To another place that looks alike. */
void turn_move(struct turn *turn, const struct cursor *cursor);
/* Copies a cursor, with a reference to its listing, over one that has one. */
void cursor_keep(struct cursor *kept, const struct cursor *cursor);

/* plan.c: makes the zone's plan valid for that time. */
void zone_plan(struct zone *zone, int64_t time_ns);
struct sequence zone_sequence(const struct zone *zone, int64_t time_ns);
uint32_t zone_seed(const struct zone *zone);

/* in_step.c: the plan that the timetable dictates. */
void zone_plan_in_step(struct zone *zone, int64_t time_ns);
/* Works out anew when that plan is due. Returns false if its slot is not that time's. */
bool zone_retime_plan(struct zone *zone, int64_t time_ns);
/* Whether the zone is in step, and shows what its timetable says. */
bool zone_has_arrived(const struct zone *zone);
/* These give the next turn, and the current one if it has arrived, the times of their slots. */
void zone_time_next(struct zone *zone);
void zone_align(struct zone *zone);
/* Whether a command still keeps the screen off its timetable. */
bool zone_strays(struct zone *screen, int64_t time_ns);

/*
 * inherit.c: makes a new zone go on from where one of another show, or canvas, is. Returns false if
 * it must be called again, once a collection has been listed.
 */
bool zone_inherit(struct zone *zone, const struct zone *old);

/* describe.c */
void zone_describe(const struct zone *screen, struct frame *frame);
