#include "cli/data_forecast.h"

#include <stdlib.h>

#include "assets/data.h"
#include "assets/download.h"
#include "base/log.h"

struct reading {
	struct asset_deps *deps; /* kept, so that the next reading need not parse the file again */
	int64_t due_ns;          /* TIME_NEVER if nothing requires it, or it has failed */
};

struct data_forecast {
	const struct show *show;
	struct downloads *downloads;
	struct media_index *index;
	struct data_state *states;
	struct media_snapshot snapshot;
	struct reading readings[];
};

static void require(struct data_forecast *forecast, const struct data_list *requirements)
{
	for (size_t i = 0; i < requirements->count; i++)
		forecast->readings[requirements->items[i]->index].due_ns = INT64_MIN;
}

static void find_requirements(struct data_forecast *forecast)
{
	const struct show *show = forecast->show;
	for (size_t i = 0; i < show->data.count; i++)
		forecast->readings[i].due_ns = TIME_NEVER;
	for (size_t i = 0; i < show->slides.count; i++)
		require(forecast, &show->slides.items[i]->requirements);
	for (size_t i = 0; i < show->layers.count; i++)
		require(forecast, &show->layers.items[i]->content.requirements);
	for (size_t i = 0; i < show->playlists.count; i++)
		require(forecast, &show->playlists.items[i]->requirements);
}

struct data_forecast *data_forecast_create(const struct show *show, struct error *error)
{
	struct data_forecast *forecast =
		allocate(1, sizeof(*forecast) + show->data.count * sizeof(struct reading), error);
	if (!forecast)
		return NULL;
	forecast->show = show;
	find_requirements(forecast);
	struct media_snapshot *snapshot = &forecast->snapshot;
	snapshot->version = 1;
	if ((snapshot->slides = allocate(show->content_count, sizeof(struct slide_media), error)) &&
	    (snapshot->data = forecast->states =
	         allocate(show->data.count, sizeof(struct data_state), error)) &&
	    (forecast->downloads = downloads_open(show->addresses, false, error)) &&
	    (forecast->index = media_index_create(&(struct media_index_options){0}, error)))
		return forecast;
	data_forecast_destroy(forecast);
	return NULL;
}

void data_forecast_destroy(struct data_forecast *forecast)
{
	for (size_t i = 0; i < forecast->show->data.count; i++)
		asset_deps_destroy(forecast->readings[i].deps);
	media_index_destroy(forecast->index);
	downloads_close(forecast->downloads);
	free(forecast->states);
	free(forecast->snapshot.slides);
	free(forecast);
}

static void read_rows(struct data_forecast *forecast, const struct data_config *config,
                      int64_t wall_ns)
{
	struct error error;
	struct asset_deps *deps = asset_deps_create(forecast->index, forecast->show->root, &error);
	if (deps)
		data_set_scope(deps, &(struct data_scope){.clock = {wall_ns, true}, .is_forecast = true});
	const struct data_report *report = deps ? data_inspect(deps, config, &error) : NULL;
	const char *problem = report ? report->problem.message : error.message;
	if (*problem)
		log_warning("%s:%d: the data counts as having no rows: %s", forecast->show->name,
		            config->line, problem);

	struct reading *reading = &forecast->readings[config->index];
	asset_deps_destroy(reading->deps);
	*reading = (struct reading){deps, *problem ? TIME_NEVER : data_outdated_ns(deps)};
	/* Like rules, a plan goes by whole minutes. */
	if (reading->due_ns != TIME_NEVER)
		reading->due_ns =
			(max_int64(reading->due_ns - 1, wall_ns) / NS_PER_MINUTE + 1) * NS_PER_MINUTE;
	forecast->states[config->index].has_rows = report && report->rows->row_count > 0;
	forecast->snapshot.version++;
}

const struct media_snapshot *data_forecast_at(struct data_forecast *forecast, int64_t wall_ns,
                                              int64_t *until_ns)
{
	for (size_t i = 0; i < forecast->show->data.count; i++) {
		if (wall_ns >= forecast->readings[i].due_ns)
			read_rows(forecast, forecast->show->data.items[i], wall_ns);
		*until_ns = min_int64(*until_ns, forecast->readings[i].due_ns);
	}
	return &forecast->snapshot;
}
