#pragma once

/*
 * Decides what plays, from a show, a snapshot of its media, the clocks and commands. It loads
 * nothing and never waits. Its answer is a tree: a zone, which is the screen or a layer, holds up
 * to three instances of slides, and each of those has a zone for each of its layers. The caller
 * loads what the tree names, marks it as loaded, and asks again.
 */

#include <sys/queue.h>

#include "compose/frame.h"
#include "timeline/bookmark.h"
#include "timeline/timetable.h"

/* Zones within zones multiply; a frame could not hold more anyway. */
#define ZONES_MAX (2 * FRAME_MAX_NODES)

/* One showing of a slide, or of one item of its collection. */
struct slide_instance {
	struct cursor cursor; /* with a reference to its listing; no slide for an empty zone */
	int64_t start_ns;     /* its scenes' time 0, when it began to come in; or TIME_NEVER */
	int64_t duration_ns;  /* as far as it is known */
	uint32_t seed;        /* of its transition */
	bool ready;           /* it has been loaded, and so have its layers */

	/* The caller's. */
	struct slide_scenes *scenes;
	bool loaded;
	bool vouched; /* it would load, so a seek may pass over it */

	const struct layer_list *layers;
	struct zone *zones[]; /* one for each layer, or NULL; neighbouring instances share them */
};

static inline int64_t instance_transition_ns(const struct slide_instance *instance)
{
	const struct slide *slide = instance->cursor.slide;
	return slide ? min_int64(slide->transition_ns, instance->duration_ns) : 0;
}

/* The index of a layer that it shares with a neighbour at `other`; else its count of layers. */
size_t instance_find_shared(const struct slide_instance *instance, const struct cursor *other,
                            const struct layer *layer);

/* Why something is on. */
enum reason {
	REASON_SCHEDULE,
	REASON_CALL,    /* a command, a key or a button has asked for it */
	REASON_STANDBY, /* nothing else can play */
};

#define TRAIL_MAX_DEPTH 16

/* The called slides by which a visitor has come, each from a button of the one before. */
struct trail {
	int depth;
	const struct slide *slides[TRAIL_MAX_DEPTH];
	bool starts_untapped;            /* a command or a key called the first */
	const struct playlist *playlist; /* that the rules chose at that time */
};

/* What a zone means to do next. It holds until the minute, the media or the zone changes. */
struct plan {
	const struct policy *policy; /* NULL if there is no plan */
	int64_t minute;
	bool trusted;
	uint64_t media_version;

	struct choice choice;
	enum move move;
	struct cursor following;
	enum reason reason;
	int64_t due_ns;
	struct bookmark *bookmark; /* that `following` resumes at, or NULL */
	struct trail trail;        /* that ends in `following`, if that is called */

	/* Under clock sync. */
	struct slot present, coming; /* what should show, and where `following` belongs */
	bool aligned; /* the current instance and its layers have been put in their slot */
};

struct zone {
	struct timeline *timeline;
	const struct layer *layer; /* NULL for the screen */
	struct playlist_set playlists;
	struct rect area;  /* in its parent: where its slides play */
	struct rect outer; /* the same, with the border and padding of a layer that is a zone */
	struct size stage;
	struct data_row row; /* of a layer that takes one */
	int references;
	TAILQ_ENTRY(zone) link;

	/* The caller's, for a layer that has a backdrop. */
	struct slide_scenes *backdrop;
	bool loaded;

	bool started;
	struct slide_instance *outgoing, *current, *next;
	enum reason reason;  /* of the current one */
	struct cursor place; /* with a reference to its listing: the last that the schedule chose */
	struct plan plan;
	int64_t since_ns;        /* when it last began to show anything */
	int64_t decided_ns;      /* up to when the instances are settled */
	int64_t lap_ns;          /* when the current one started, or last followed itself */
	bool overstays;          /* it followed itself only because the others were slow to load */
	int64_t broken_since_ns; /* TIME_NEVER while something can play */
	uint32_t fresh_round;    /* one that it has not had, so that whatever starts shuffles anew */

	/* For clock sync. */
	int64_t origin_ns;
	struct epoch epoch;

	/* For a seek: until when the rules hold still, and when a round last began in that time. */
	int64_t steady_until_ns, round_start_ns;
	uint64_t round_version;
};

struct timeline_input {
	int64_t now_ns;  /* the show's time, which a pause stops; all times in the tree are on it */
	int64_t real_ns; /* goes on in a pause */
	int64_t wall_ns;
	bool wall_trusted;
	bool paused;                /* no slide's time runs out, and changes cut */
	bool frozen;                /* nothing changes slides, as another show is about to take over */
	uint32_t seed;              /* of shuffles */
	struct bookmark *bookmarks; /* a playlist that starts resumes at the first that fits it */
	bool may_preload;           /* there is memory for slides that may never be shown */
};

/* What commands have asked of the screen. */
struct requests {
	const struct slide *held;   /* plays alone, whatever the rules say */
	const struct slide *called; /* is to play once */
	int steps;                  /* forward or back, that are yet to be taken */
	bool strays;                /* a command has brought the current slide */

	bool by_tap;     /* a button has made the call */
	int levels_back; /* along the trail, that are yet to be gone */
	struct trail trail;
	int64_t visited_ns;       /* of the last touch or key */
	int64_t lingers_until_ns; /* the slide does not end before, as a visitor is busy with it */
};

#define PRELOADS_MAX 12

/* A slide that a button on the screen leads to. The caller loads it as it would a next one. */
struct preload {
	const struct slide *slide;       /* NULL for none */
	struct slide_instance *instance; /* NULL until the slide has been listed */
};

struct timeline {
	const struct show *show;
	const struct media_snapshot *media;
	struct timeline_input input; /* the latest */
	struct requests requests;

	struct zone *screen;
	TAILQ_HEAD(, zone) zones; /* all of them, parents first */
	int zone_count;
	struct preload preloads[PRELOADS_MAX];

	int64_t next_ns;       /* when the answer changes, unless the input or the media do */
	uint64_t slide_starts; /* on the screen */
	bool follows_picture;  /* another show's stays up until this one is ready */

	bool in_step;
	int64_t step_deadline_ns; /* how long it may wait to start in step */
	int64_t moment_minute;
	struct rule_moment moment;
};

/* The show and the snapshot outlive it. Finish it even if this fails for lack of memory. */
bool timeline_init(struct timeline *timeline, const struct show *show,
                   const struct display_config *display, struct size canvas,
                   const struct media_snapshot *media);
void timeline_finish(struct timeline *timeline);

/* For the calls that follow. */
void timeline_set_input(struct timeline *timeline, const struct timeline_input *input);

/* Before its start: plans what will show first. Returns whether that could be drawn now. */
bool timeline_prepare(struct timeline *timeline);
/* Starts it if need be, brings it to the input's time, and plans one slide ahead. */
void timeline_update(struct timeline *timeline);
/*
 * The same for a time that may lie far on, through every change on the way and with no look ahead.
 * Returns NULL once it is there, or else the zone that needs a listing or its next instance.
 */
struct zone *timeline_seek(struct timeline *timeline);

/*
 * Before its start: makes it go on from where one of another show, or canvas, is. Returns false if
 * it must be called again, once the screen's plan has had its listing.
 */
bool timeline_inherit(struct timeline *timeline, const struct timeline *old);

void timeline_hold(struct timeline *timeline, const struct slide *slide);
void timeline_call(struct timeline *timeline, const struct slide *slide);
void timeline_step(struct timeline *timeline, int steps);
/* As timeline_call, but the slide's end leads back to the called one that is on now. */
void timeline_tap(struct timeline *timeline, const struct slide *slide);
/* Ends the current slide, if it was called, and that many in all of those that led to it. */
void timeline_go_back(struct timeline *timeline, int levels);
/* Where one level back leads; NULL if that is not known. */
const struct slide *timeline_slide_before(const struct timeline *timeline);
/* There was a touch or a key at that time of the show. */
void timeline_note_visitor(struct timeline *timeline, int64_t time_ns, bool is_busy);

/* Under `sync = clock`, unless a slide is held: it then needs a digest of all its media. */
bool timeline_follows_clock(const struct timeline *timeline);
/* Whether to put off its start for that, since it would start in the wrong place only to jump. */
bool timeline_awaits_digest(const struct timeline *timeline);
/* Whether the screen shows what the clock says. */
bool timeline_is_in_step(const struct timeline *timeline);

/* The slide whose listing the zone's plan needs, or NULL. */
static inline const struct slide *zone_awaited_slide(const struct zone *zone)
{
	return zone->plan.policy && zone->plan.move == MOVE_PENDING ? zone->plan.following.slide : NULL;
}

bool zone_shows_layer(const struct zone *zone, const struct layer *layer, int64_t time_ns);
/* False unless its place is in a folder. The texts last until the timeline next changes. */
bool zone_bookmark(const struct zone *zone, struct bookmark *bookmark);
