#pragma once

#include "timeline/media_snapshot.h"

/* The playlists that the screen or a zone chooses from. */
struct playlist_set {
	const struct playlist_list *playlists;
	const struct playlist *unlisted; /* the last resort; NULL in a zone */
};

struct choice {
	const struct playlist *playlist; /* NULL if there is nothing to show */
	bool knows_time;                 /* otherwise rules count as not holding */
	bool all_broken;                 /* the rules leave something, but none of it can start */
};

/* Whether its rule holds, and for a slide of only layers, that of one of those too. */
bool schedule_allows(const struct slide *slide, const struct rule_moment *moment);
/* Whether the rules leave the same of its slides at both moments. Takes NULL too. */
bool schedule_leaves_the_same(const struct playlist *playlist, const struct rule_moment *a,
                              const struct rule_moment *b);

/* Without media, every slide can play, and no playlist that requires data does. */
struct choice schedule_choose(const struct playlist_set *set, const struct rule_moment *moment,
                              bool trusted, const struct media_snapshot *media);

/* As rule_steady_minutes, for all the rules that a choice depends on. */
int schedule_steady_minutes(const struct playlist_set *set, const struct rule_moment *moment);
