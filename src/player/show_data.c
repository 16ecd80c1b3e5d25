#include "player/show_data.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"

struct reading {
	struct build *latest, *attempt;
};

struct show_data {
	struct show *show;
	struct builder *builder;
	struct data_state *states;
	struct reading readings[];
};

struct show_data *show_data_create(struct show *show, struct builder *builder, struct error *error)
{
	size_t count = show->data.count;
	struct show_data *data = allocate(1, sizeof(*data) + count * sizeof(struct reading), error);
	struct data_state *states = data ? allocate(count + 1, sizeof(*states), error) : NULL;
	if (!states) {
		free(data);
		return NULL;
	}
	*data = (struct show_data){show, builder, states};
	return data;
}

void show_data_destroy(struct show_data *data)
{
	if (!data)
		return;
	for (size_t i = 0; i < data->show->data.count; i++) {
		build_release(data->readings[i].latest);
		build_release(data->readings[i].attempt);
	}
	free(data->states);
	free(data);
}

static const struct data_report *report_of(const struct build *build)
{
	return build ? build_data_report(build) : NULL;
}

/* What is wrong with a file, the index has told. */
static void log_problem(const struct show_data *data, const struct data_config *config,
                        const struct reading *reading)
{
	const struct data_report *old = report_of(reading->latest), *new = report_of(reading->attempt);
	if (!new)
		log_no_memory();
	if (!new || !config->name)
		return;
	const char *problem = new->problem.message;
	if (*problem && !strstr(problem, config->source) &&
	    (!old || strcmp(problem, old->problem.message) != 0))
		log_warning("%s:%d: data %s: %s", data->show->name, config->line, config->name, problem);
	if (new->is_too_old && !(old && old->is_too_old))
		log_warning("%s:%d: data %s is older than its max-age, and is hidden", data->show->name,
		            config->line, config->name);
}

bool show_data_update(struct show_data *data, struct data_clock clock)
{
	bool has_news = false;
	for (size_t i = 0; i < data->show->data.count; i++) {
		const struct data_config *config = data->show->data.items[i];
		struct reading *reading = &data->readings[i];
		if (!reading->attempt && (!reading->latest || build_is_stale(reading->latest) ||
		                          build_is_outdated(reading->latest, clock)))
			reading->attempt = build_start(
				data->builder, &(struct build_order){data->show, .data = config, .clock = clock});
		if (!reading->attempt || !build_has_ended(reading->attempt))
			continue;
		log_problem(data, config, reading);
		build_release(reading->latest);
		*reading = (struct reading){reading->attempt};
		const struct data_report *report = report_of(reading->latest);
		data->states[i] = (struct data_state){report && report->rows->row_count > 0, report};
		has_news = true;
	}
	return has_news;
}

bool show_data_is_loading(const struct show_data *data)
{
	for (size_t i = 0; i < data->show->data.count; i++) {
		if (!data->readings[i].latest)
			return true;
	}
	return false;
}

const struct data_state *show_data_states(const struct show_data *data)
{
	return data->states;
}

const struct listing *show_data_listing(const struct show_data *data,
                                        const struct data_config *config)
{
	const struct build *latest = data->readings[config->index].latest;
	return latest ? build_data_listing(latest) : NULL;
}

void show_data_visit(const struct show_data *data,
                     void (*visit)(void *context, const struct data_status *status), void *context)
{
	for (size_t i = 0; i < data->show->data.count; i++) {
		const struct data_config *config = data->show->data.items[i];
		struct data_status status;
		if (config->name) {
			data_get_status(&status, config, data->states[i].report, realtime_ns());
			visit(context, &status);
		}
	}
}
