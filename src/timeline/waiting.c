#include "timeline/waiting.h"

#include "timeline/schedule.h"

struct situation {
	const struct timeline *timeline;
	struct rule_moment now;
	bool trusted;
	struct choice choice; /* the screen's */
};

/* As for rule_holds. */
static const struct rule_moment *moment_of(const struct situation *situation)
{
	return situation->choice.knows_time ? &situation->now : NULL;
}

static struct choice choose(const struct situation *situation, const struct playlist_set *set)
{
	return schedule_choose(set, &situation->now, situation->trusted, situation->timeline->media);
}

/* A zone that is not up at the moment counts too: it will be when its slide comes round. */
static bool is_chosen(const struct situation *situation, const struct slide *slide)
{
	const struct layer_list *layers = &situation->timeline->show->layers;
	bool chosen = playlist_lists(situation->choice.playlist, slide);
	for (size_t i = 0; i < layers->count && !chosen; i++) {
		struct playlist_set set = {&layers->items[i]->playlists};
		chosen =
			layers->items[i]->is_zone && playlist_lists(choose(situation, &set).playlist, slide);
	}
	return chosen;
}

static void explain_data(const struct timeline *timeline, const char *whose,
                         const struct data_config *data, struct error *cause)
{
	const struct data_config *source = data->parent ? data->parent : data;
	const struct data_state *state = &timeline->media->data[source->index];
	const struct data_report *report = timeline->media->data[data->index].report;
	if (!state->has_rows)
		report = state->report;
	const char *why = !report              ? "it is still being read"
	                  : report->is_too_old ? "it is older than its max-age"
	                                       : report->problem.message;
	if (source->name)
		error_set(cause, "%s data '%s' has no rows%s%s%.700s", whose, source->name,
		          state->has_rows ? " for its table" : "", *why ? ": " : "", why);
	else
		error_set(cause, "%s table's data has no rows%s%.900s", whose, *why ? ": " : "", why);
}

/* Of the slide, or else of all the layers that are its only content. */
static const struct data_config *missing_rows(const struct timeline *timeline,
                                              const struct slide *slide)
{
	const struct data_config *own = media_missing_rows(timeline->media, &slide->requirements);
	const struct data_config *of_layer = NULL;
	for (size_t i = 0; i < slide_needed_layers(slide) && (i == 0 || of_layer); i++)
		of_layer =
			media_missing_rows(timeline->media, &slide->zone_layers.items[i]->content.requirements);
	return own ? own : of_layer;
}

static void explain_playlist(const struct situation *situation, const struct slide *slide,
                             struct error *cause)
{
	const struct timeline *timeline = situation->timeline;
	const struct rule_moment *moment = moment_of(situation);
	const struct playlist *own = NULL, *playing = situation->choice.playlist;
	for (size_t i = 0; i < timeline->show->playlists.count; i++) {
		const struct playlist *each = timeline->show->playlists.items[i];
		if (playlist_lists(each, slide) && (!own || !rule_holds(&own->when, moment)))
			own = each;
	}
	if (!own)
		error_set(cause, "it is in no playlist");
	else if (!rule_holds(&own->when, moment))
		error_set(cause, "the rule of its playlist '%s' %s", own->heading.name,
		          moment ? "does not hold now" : "waits until the clock is trusted");
	else if (media_missing_rows(timeline->media, &own->requirements))
		explain_data(timeline, "its playlist's",
		             media_missing_rows(timeline->media, &own->requirements), cause);
	else if (playing && *playing->heading.name && !own->in_zone)
		error_set(cause, "the playlist '%s' plays in place of its own, '%s'", playing->heading.name,
		          own->heading.name);
	else
		error_set(cause, "another playlist plays in place of its own, '%s'", own->heading.name);
}

static bool explain_wait(const struct situation *situation, const struct slide *slide,
                         struct error *cause)
{
	const struct timeline *timeline = situation->timeline;
	const struct rule_moment *moment = moment_of(situation);
	const struct listing *listing = media_of(timeline->media, slide)->listing;
	enum availability availability = media_availability(timeline->media, slide);
	bool is_on_call = slide == timeline->show->system.standby ||
	                  (!slide->listed && !playlist_lists(&timeline->show->unlisted, slide));

	if (!schedule_allows(slide, moment))
		error_set(cause, "%s %s",
		          rule_holds(&slide->when, moment) ? "its layers' rule" : "its rule",
		          moment ? "does not hold now" : "waits until the clock is trusted");
	else if (missing_rows(timeline, slide))
		explain_data(timeline, "its", missing_rows(timeline, slide), cause);
	else if (availability == MEDIA_BROKEN && listing && listing->count == 0 && listing->problem)
		error_set(cause, "its files: %s", listing->problem);
	else if (availability == MEDIA_BROKEN)
		error_set(cause, "its files cannot be loaded, and are listed as skipped");
	else if (availability == MEDIA_SLOW)
		error_set(cause, "its files are slow to load");
	else if (!is_on_call && !is_chosen(situation, slide))
		explain_playlist(situation, slide, cause);
	else
		return false;
	return true;
}

void timeline_visit_waiting(const struct timeline *timeline, struct data_clock clock,
                            void (*visit)(void *context, const char *slide, const char *cause),
                            void *context)
{
	struct situation situation = {timeline, rule_moment_at(clock.wall_ns), clock.trusted};
	situation.choice = choose(&situation, &timeline->screen->playlists);
	for (size_t i = 0; i < timeline->show->slides.count; i++) {
		const struct slide *slide = timeline->show->slides.items[i];
		struct error cause;
		if (explain_wait(&situation, slide, &cause))
			visit(context, slide->heading.name, cause.message);
	}
}
