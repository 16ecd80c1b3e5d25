#include "timeline/forecast.h"

#include <limits.h>

#include "base/local_time.h"

/* After the last date that a rule names, weekdays and dates come round in this many years. */
#define CALENDAR_CYCLE_YEARS 28
/* The search gives up, and warns of nothing, after looking at this many rules. */
#define EFFORT_MAX 100000000

struct forecast forecast_at(const struct playlist_set *set, const struct rule *on, int64_t wall_ns)
{
	struct rule_moment moment = rule_moment_at(wall_ns);
	int minutes = min_int(schedule_steady_minutes(set, &moment), rule_steady_minutes(on, &moment));
	return (struct forecast){
		.start_ns = wall_ns,
		.end_ns = rule_wall_after(wall_ns, &moment, minutes),
		.moment = moment,
		.screen_on = rule_holds(on, &moment),
		.playlist = schedule_choose(set, &moment, true, NULL).playlist,
	};
}

struct search {
	const struct show *show;
	int64_t start_ns;
	struct rule_moment today;
	int last_year;
	int64_t effort;
	struct problems *warnings;
};

/* Returns whether the rule has expired. */
static bool check_dates(struct search *search, const struct heading *heading,
                        const struct rule *rule)
{
	int last = rule_last_date(rule);
	if (last != INT_MAX)
		search->last_year = max_int(search->last_year, last / 10000);
	/* An overnight range lasts into the next day. */
	if (last >= search->today.today.date || rule_holds(rule, &search->today))
		return false;
	problems_add(search->warnings, heading->line,
	             "[%s%s%s] has expired: its last day was %04d-%02d-%02d", heading->word,
	             *heading->name ? " " : "", heading->name, last / 10000, last / 100 % 100,
	             last % 100);
	return true;
}

static bool may_be_chosen(struct search *search, const struct playlist *playlist,
                          const struct playlist_set *set, const struct rule *on)
{
	bool offered = set->unlisted == playlist;
	for (size_t i = 0; i < set->playlists->count; i++)
		offered |= set->playlists->items[i] == playlist;

	int last_year = min_int(search->last_year + CALENDAR_CYCLE_YEARS, LOCAL_LAST_YEAR);
	for (int64_t wall_ns = search->start_ns; offered && wall_ns != TIME_NEVER;) {
		struct forecast forecast = forecast_at(set, on, wall_ns);
		search->effort +=
			(int64_t)(search->show->slides.count + search->show->playlists.count) + 50;
		if ((forecast.screen_on && forecast.playlist == playlist) || search->effort > EFFORT_MAX)
			return true;
		if (forecast.moment.today.date / 10000 > last_year)
			break;
		wall_ns = forecast.end_ns;
	}
	return false;
}

static bool may_play(struct search *search, const struct playlist *playlist)
{
	const struct show *show = search->show;
	for (size_t i = 0; i < show->all_display_count; i++) {
		const struct display_config *display = show->all_displays[i];
		if (may_be_chosen(search, playlist, &(struct playlist_set){&display->playlists},
		                  &display->on))
			return true;
	}
	for (size_t i = 0; i < show->layers.count; i++) {
		const struct layer *layer = show->layers.items[i];
		if (may_be_chosen(search, playlist, &(struct playlist_set){&layer->playlists},
		                  &layer->when))
			return true;
	}
	return false;
}

static void check_unlisted(struct search *search)
{
	const struct show *show = search->show;
	for (size_t i = 0; i < show->all_display_count && show->unlisted.slides.count > 0; i++) {
		const struct display_config *display = show->all_displays[i];
		if (may_be_chosen(search, &show->unlisted,
		                  &(struct playlist_set){&display->playlists, &show->unlisted},
		                  &display->on))
			return;
	}
	for (size_t i = 0; i < show->unlisted.slides.count && show->playlists.count > 0; i++) {
		const struct heading *heading = &show->unlisted.slides.items[i]->heading;
		problems_add(
			search->warnings, heading->line,
			"[slide %s] is in no playlist, so it plays only if it is called up or all else fails; add it to a playlist's 'slides'",
			heading->name);
	}
}

void forecast_find_idle(const struct show *show, int64_t wall_ns, struct problems *warnings)
{
	struct search search = {show, wall_ns, rule_moment_at(wall_ns), .warnings = warnings};
	search.last_year = search.today.today.date / 10000;
	for (size_t i = 0; i < show->all_display_count; i++)
		check_dates(&search, &show->all_displays[i]->heading, &show->all_displays[i]->on);
	for (size_t i = 0; i < show->slides.count; i++)
		check_dates(&search, &show->slides.items[i]->heading, &show->slides.items[i]->when);
	for (size_t i = 0; i < show->layers.count; i++)
		check_dates(&search, &show->layers.items[i]->heading, &show->layers.items[i]->when);
	for (size_t i = 0; i < show->music.count; i++)
		check_dates(&search, &show->music.items[i]->heading, &show->music.items[i]->when);

	for (size_t i = 0; i < show->playlists.count; i++) {
		const struct playlist *playlist = show->playlists.items[i];
		if (!check_dates(&search, &playlist->heading, &playlist->when) &&
		    playlist->requirements.count == 0 && !may_play(&search, playlist))
			problems_add(warnings, playlist->heading.line,
			             "[playlist %s] can never play: whenever its rules hold, another playlist "
			             "comes first or the screen is off",
			             playlist->heading.name);
	}
	check_unlisted(&search);
}
