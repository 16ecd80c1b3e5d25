#pragma once

#include "display/panel.h"

/* Room for a set of displays that is going, beside the set that replaces it. */
#define FINDER_MAX_SEEKERS 32

/*
 * Shares the machine's panels out among its displays. It takes surveys on a thread of its own,
 * whenever devices change or a display asks, and holds the cards in between.
 */
struct finder;

struct finder *finder_create(enum output_kind kind, struct error *error);
/*
 * Ends the surveys and puts the console back. Call it once no display presents frames, but before
 * they are destroyed: removing a buffer that is being shown would turn the monitor off.
 */
void finder_stop(struct finder *finder);
/* After its seekers. */
void finder_destroy(struct finder *finder);

/* One display's line to the finder. Nothing is shared out until every seeker has asked. */
struct seeker;

enum offer_kind {
	OFFER_USE,   /* the panel is the display's, and works */
	OFFER_WAIT,  /* there is no panel, or the display's own is unplugged */
	OFFER_LEAVE, /* the display must close its output, vacate, and ask again */
};

struct offer {
	enum offer_kind kind;
	struct panel panel; /* with its own modes, and its own reference to the card */
	bool obstructed;    /* no event will say when to ask again */
	struct error problem;
};

struct seeker *seeker_create(struct finder *finder, struct error *error);
void seeker_destroy(struct seeker *seeker);

/* An empty name asks for any panel. With `probe`, the monitors themselves are asked again. */
void seeker_ask(struct seeker *seeker, const char *connector, bool probe);
void seeker_vacate(struct seeker *seeker);
/* The next survey opens the card afresh, unless another display is using it. */
void seeker_distrust_card(struct seeker *seeker);

/* Readable while an offer waits. Every survey makes one, whoever asked for it. */
int seeker_fd(const struct seeker *seeker);
bool seeker_take_offer(struct seeker *seeker, struct offer *offer);
void offer_finish(struct offer *offer);
