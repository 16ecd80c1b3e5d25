#pragma once

/*
 * The timeline is a tree. A zone, which is the screen or a layer, gives turns to slides; each turn
 * has a zone for each of its slide's layers. Times here are the show's, which a pause stops.
 */

#include "player/actor.h"
#include "player/player.h"
#include "player/schedule.h"
#include "player/sequence.h"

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
	bool paused;     /* only commands change slides, and they cut */
	bool frozen;     /* nothing changes slides, as a new show is about to take over */
	int64_t next_ns; /* the earliest time that any zone asks for another frame */

	int64_t moment_minute;
	struct rule_moment moment;
};

/* The local time at a time of the show. It lasts until the next call. */
const struct rule_moment *venue_moment(struct venue *venue, int64_t time_ns);

/* One stay of a slide, or of one item of its collection, in a zone. */
struct turn {
	struct cursor cursor; /* with a reference to its listing; no slide for an empty zone */
	int64_t start_ns;     /* its scenes' time 0, when it began to come in */
	uint32_t seed;        /* of its transition */
	bool ready;
	struct actor source, caption;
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
	int64_t ends_ns;    /* the current turn; a slide that follows itself just goes on */
	struct turn *outgoing, *current, *next;
	struct plan plan;
	uint64_t turn_count;

	/* Commands, which only the screen gets. */
	const struct slide *held;
	const struct slide *called;
	int steps;
	bool current_is_called;
	struct cursor interrupted; /* with a reference to its listing; no slide if there is none */
};

/* zone.c */
struct zone *zone_create_screen(struct venue *venue, const struct display_config *display,
                                struct size canvas);
struct zone *zone_create_layer(const struct zone *parent, const struct layer *layer);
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
void turn_drop(struct turn **turn);
bool turn_prepare(struct zone *zone, struct turn *turn, int64_t time_ns);
void turn_start(struct turn *turn, int64_t time_ns);
/* To another place that looks alike. */
void turn_move(struct turn *turn, const struct cursor *cursor);
/* Copies a cursor, with a reference to its listing, over one that has one. */
void cursor_keep(struct cursor *kept, const struct cursor *cursor);

/* plan.c: makes the zone's plan valid for that time. */
void zone_plan(struct zone *zone, int64_t time_ns);
struct sequence zone_sequence(const struct zone *zone, int64_t time_ns);

/*
 * inherit.c: makes a new zone go on from where one of another show, or canvas, is. Returns false if
 * it must be called again, once a collection has been listed.
 */
bool zone_inherit(struct zone *zone, const struct zone *old);

/* describe.c */
void zone_describe(const struct zone *screen, struct frame *frame);
