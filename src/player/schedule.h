#pragma once

#include "player/stock.h"

/* The playlists that the screen or a zone chooses from. */
struct repertoire {
	const struct playlist_list *playlists;
	const struct playlist *unlisted; /* the last resort; NULL in a zone */
};

struct choice {
	const struct playlist *playlist; /* NULL if there is nothing to show */
	bool knows_time;                 /* otherwise rules count as not holding */
	bool all_broken;                 /* the rules leave something, but none of it can play */
};

/* Whether its rule holds, and for a slide of only layers, that of one of those too. */
bool schedule_allows(const struct slide *slide, const struct rule_moment *moment);
/* Whether the rules leave the same of its slides at both moments. Takes NULL too. */
bool schedule_leaves_the_same(const struct playlist *playlist, const struct rule_moment *a,
                              const struct rule_moment *b);

/* Without a stock every slide can play. */
struct choice schedule_choose(const struct repertoire *repertoire, const struct rule_moment *moment,
                              bool trusted, struct stock *stock);

/* As rule_steady_minutes, for all the rules that a choice depends on. */
int schedule_steady_minutes(const struct repertoire *repertoire, const struct rule_moment *moment);
