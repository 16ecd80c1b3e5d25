#include "player/schedule.h"

#include <limits.h>

static const struct playlist *playlist_at(const struct repertoire *repertoire, size_t index)
{
	size_t count = repertoire->playlists->count;
	return index < count    ? repertoire->playlists->items[index]
	       : index == count ? repertoire->unlisted
	                        : NULL;
}

static bool has_something(const struct playlist *playlist, const struct rule_moment *moment,
                          struct stock *stock)
{
	for (size_t i = 0; i < playlist->slides.count; i++) {
		const struct slide *slide = playlist->slides.items[i];
		if (rule_holds(&slide->when, moment) && (!stock || stock_can_play(stock, slide)))
			return true;
	}
	return false;
}

static const struct playlist *choose(const struct repertoire *repertoire,
                                     const struct rule_moment *moment, struct stock *stock)
{
	for (int with_rule = 1; with_rule >= 0; with_rule--) {
		const struct playlist *playlist;
		for (size_t i = 0; (playlist = playlist_at(repertoire, i)); i++) {
			if (rule_is_set(&playlist->when) == with_rule && rule_holds(&playlist->when, moment) &&
			    has_something(playlist, moment, stock))
				return playlist;
		}
	}
	return NULL;
}

struct choice schedule_choose(const struct repertoire *repertoire, const struct rule_moment *moment,
                              bool trusted, struct stock *stock)
{
	const struct playlist *playlist = trusted ? NULL : choose(repertoire, NULL, stock);
	if (playlist)
		return (struct choice){playlist};
	playlist = choose(repertoire, moment, stock);
	return (struct choice){playlist, true, !playlist && choose(repertoire, moment, NULL)};
}

int schedule_steady_minutes(const struct repertoire *repertoire, const struct rule_moment *moment)
{
	int minutes = INT_MAX;
	const struct playlist *playlist;
	for (size_t i = 0; (playlist = playlist_at(repertoire, i)); i++) {
		minutes = min_int(minutes, rule_steady_minutes(&playlist->when, moment));
		for (size_t j = 0; j < playlist->slides.count; j++)
			minutes =
				min_int(minutes, rule_steady_minutes(&playlist->slides.items[j]->when, moment));
	}
	return minutes;
}
