#include "timeline/schedule.h"

#include <limits.h>

static const struct playlist *playlist_at(const struct playlist_set *set, size_t index)
{
	size_t count = set->playlists->count;
	return index < count ? set->playlists->items[index] : index == count ? set->unlisted : NULL;
}

bool schedule_allows(const struct slide *slide, const struct rule_moment *moment)
{
	size_t count = slide_needed_layers(slide);
	bool has_layer = count == 0;
	for (size_t i = 0; i < count && !has_layer; i++)
		has_layer = rule_holds(&slide->zone_layers.items[i]->when, moment);
	return has_layer && rule_holds(&slide->when, moment);
}

bool schedule_leaves_the_same(const struct playlist *playlist, const struct rule_moment *a,
                              const struct rule_moment *b)
{
	for (size_t i = 0; playlist && i < playlist->slides.count; i++) {
		const struct slide *slide = playlist->slides.items[i];
		if (schedule_allows(slide, a) != schedule_allows(slide, b))
			return false;
	}
	return true;
}

static bool has_something(const struct playlist *playlist, const struct rule_moment *moment,
                          const struct media_snapshot *media)
{
	if (playlist->requirements.count > 0 &&
	    (!media || media_missing_rows(media, &playlist->requirements)))
		return false;
	for (size_t i = 0; i < playlist->slides.count; i++) {
		const struct slide *slide = playlist->slides.items[i];
		if (schedule_allows(slide, moment) && (!media || media_can_start(media, slide)))
			return true;
	}
	return false;
}

static const struct playlist *choose(const struct playlist_set *set,
                                     const struct rule_moment *moment,
                                     const struct media_snapshot *media)
{
	for (int with_rule = 1; with_rule >= 0; with_rule--) {
		const struct playlist *playlist;
		for (size_t i = 0; (playlist = playlist_at(set, i)); i++) {
			bool has_rule = rule_is_set(&playlist->when) || playlist->requirements.count > 0;
			if (has_rule == with_rule && rule_holds(&playlist->when, moment) &&
			    has_something(playlist, moment, media))
				return playlist;
		}
	}
	return NULL;
}

struct choice schedule_choose(const struct playlist_set *set, const struct rule_moment *moment,
                              bool trusted, const struct media_snapshot *media)
{
	const struct playlist *playlist = trusted ? NULL : choose(set, NULL, media);
	if (playlist)
		return (struct choice){playlist};
	playlist = choose(set, moment, media);
	return (struct choice){playlist, true, !playlist && choose(set, moment, NULL)};
}

static int slide_steady_minutes(const struct slide *slide, const struct rule_moment *moment)
{
	int minutes = rule_steady_minutes(&slide->when, moment);
	for (size_t i = 0; i < slide_needed_layers(slide); i++)
		minutes = min_int(minutes, rule_steady_minutes(&slide->zone_layers.items[i]->when, moment));
	return minutes;
}

int schedule_steady_minutes(const struct playlist_set *set, const struct rule_moment *moment)
{
	int minutes = INT_MAX;
	const struct playlist *playlist;
	for (size_t i = 0; (playlist = playlist_at(set, i)); i++) {
		minutes = min_int(minutes, rule_steady_minutes(&playlist->when, moment));
		for (size_t j = 0; j < playlist->slides.count; j++)
			minutes = min_int(minutes, slide_steady_minutes(playlist->slides.items[j], moment));
	}
	return minutes;
}
