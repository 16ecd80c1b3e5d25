#include "assets/data.h"

#include <stdlib.h>

#include "assets/data_file.h"
#include "assets/deps_private.h"
#include "assets/download.h"

/* The rows that one scene has of one source. */
struct data_use {
	struct data_use *next;
	const struct data_config *config;
	/* One of the two: a table may choose among a section's rows. */
	struct data_file *file;
	const struct data_use *parent;
	struct data_report report;
	struct wall_span span;
	bool minds_trust;
};

static bool uses_are_stale(const struct asset_deps *deps)
{
	for (const struct data_use *use = deps->data_uses; use; use = use->next) {
		if (use->file && asset_deps_is_stale(use->file->deps))
			return true;
	}
	return false;
}

static void destroy_uses(struct asset_deps *deps)
{
	for (struct data_use *use = deps->data_uses, *next; use; use = next) {
		next = use->next;
		table_unref(use->report.rows);
		data_file_unref(use->file);
		free(use);
	}
}

static const struct data_use_ops use_ops = {uses_are_stale, destroy_uses};

void data_set_scope(struct asset_deps *deps, const struct data_scope *scope)
{
	deps->data_scope = *scope;
}

const struct data_scope *data_scope_of(const struct asset_deps *deps)
{
	return &deps->data_scope;
}

/*
 * Of a file; an address's copy expires by itself. A clock that has not been set can still tell the
 * age of what was written since the boot.
 */
static void check_age(struct data_use *use, const struct data_scope *scope)
{
	const struct data_config *origin = use->parent ? use->parent->config : use->config;
	struct data_clock clock =
		scope->is_forecast ? (struct data_clock){realtime_ns(), true} : scope->clock;
	int64_t max_age_ns = origin->fetch.max_age_ns, written_ns = use->report.written_ns;
	if (max_age_ns == KEY_UNSET || written_ns == DATA_NEVER || path_is_address(origin->source))
		return;
	int64_t left_ns = written_ns + max_age_ns - (clock.trusted ? clock.wall_ns : realtime_ns());
	int64_t age_ns = max_age_ns - left_ns;
	bool is_known = clock.trusted || (age_ns >= -NS_PER_S && age_ns <= monotonic_ns());
	struct wall_span young = {INT64_MIN, clock.wall_ns + left_ns},
					 old = {young.until_ns, INT64_MAX};
	use->minds_trust = true;
	use->report.is_too_old = !is_known || left_ns <= 0;
	if (is_known && !scope->is_forecast)
		use->span = wall_span_shared(use->span, use->report.is_too_old ? old : young);
}

static const struct table *use_file(struct asset_deps *deps, struct data_use *use,
                                    struct error *error)
{
	struct data_clock clock = deps->data_scope.clock;
	const struct data_file *file = use->file =
		data_file_get(deps, use->config, clock.wall_ns, error);
	if (!file)
		return NULL;
	const char *warning;
	for (size_t i = 0; (warning = asset_deps_warning(file->deps, i)); i++)
		asset_deps_warn(deps, "%s", warning);
	use->span = file->fresh;
	use->report.problem = file->problem;
	use->report.written_ns = file->table ? file->written_ns : DATA_NEVER;
	check_age(use, &deps->data_scope);
	return file->table ? file->table : &table_empty;
}

static const struct data_use *use_of(struct asset_deps *deps, const struct data_config *config,
                                     struct error *error);

static const struct table *use_parent(struct asset_deps *deps, struct data_use *use,
                                      struct error *error)
{
	if (!(use->parent = use_of(deps, use->config->parent, error)))
		return NULL;
	use->report.is_too_old = use->parent->report.is_too_old;
	return use->parent->report.rows;
}

/* JSON may leave out what is empty, so that a column comes and goes. */
static bool suits_query(struct asset_deps *deps, const struct data_use *use,
                        const struct table *whole, struct error *error)
{
	const struct table_query *query = &use->config->query;
	bool suits = table_query_check(query, whole, error);
	if (suits ? !table_query_check_all_times(query, whole, error) : whole->kind == TABLE_JSON)
		asset_deps_warn(deps, "%s", error->message);
	return suits || whole->kind == TABLE_JSON;
}

/* From the last table that suited the query; NULL if there is none. */
static const struct table *select_earlier_rows(struct asset_deps *deps, struct data_use *use)
{
	const struct data_use *origin = use->parent ? use->parent : use;
	const struct table *earlier = origin->file->earlier;
	struct data_clock clock = deps->data_scope.clock;
	struct error error;
	/* The age of an address is known only for its latest copy. */
	bool may_be_stale =
		path_is_address(origin->config->source) && origin->config->fetch.max_age_ns != KEY_UNSET;
	if (!earlier || may_be_stale || !table_query_check(&use->config->query, earlier, &error) ||
	    !table_query_check(&origin->config->query, earlier, &error))
		return NULL;
	origin->file->earlier_is_used = true;
	use->report.written_ns = origin->file->earlier_written_ns;
	check_age(use, &deps->data_scope);
	if (use->report.is_too_old)
		return NULL;
	const struct table *rows =
		table_select(earlier, &origin->config->query, clock.wall_ns, &use->span, &error);
	if (!rows || !use->parent)
		return rows;
	const struct table *own =
		table_select(rows, &use->config->query, clock.wall_ns, &use->span, &error);
	table_unref(rows);
	return own;
}

/* It fails only for want of memory, which must not be taken for a table without rows. */
static bool select_rows(struct asset_deps *deps, struct data_use *use, const struct table *whole,
                        struct error *error)
{
	struct data_report *report = &use->report;
	struct table_row *none;
	if (report->is_too_old)
		return (report->rows = table_derive(whole, 0, &none, error));
	struct error mismatch;
	if (suits_query(deps, use, whole, &mismatch))
		return (report->rows = table_select(whole, &use->config->query,
		                                    deps->data_scope.clock.wall_ns, &use->span, error));
	report->problem = mismatch;
	if (!(report->rows = select_earlier_rows(deps, use)))
		report->rows = &table_empty;
	else if (!use->config->name)
		asset_deps_warn(deps, "a table keeps its last good rows: %s", mismatch.message);
	return true;
}

static const struct data_use *use_of(struct asset_deps *deps, const struct data_config *config,
                                     struct error *error)
{
	for (const struct data_use *use = deps->data_uses; use; use = use->next) {
		if (use->config == config)
			return use;
	}
	struct data_use *use = allocate(1, sizeof(*use), error);
	if (!use)
		return NULL;
	*use = (struct data_use){
		.config = config, .report.written_ns = DATA_NEVER, .span = WALL_SPAN_ALWAYS};
	const struct table *whole = (config->parent ? use_parent : use_file)(deps, use, error);
	if (!whole) {
		free(use);
		return NULL;
	}
	if (!select_rows(deps, use, whole, error)) {
		data_file_unref(use->file);
		free(use);
		return NULL;
	}
	use->next = deps->data_uses;
	deps->data_ops = &use_ops;
	return deps->data_uses = use;
}

const struct data_report *data_inspect(struct asset_deps *deps, const struct data_config *config,
                                       struct error *error)
{
	const struct data_use *use = use_of(deps, config, error);
	return use ? &use->report : NULL;
}

const struct table *data_load(struct asset_deps *deps, const struct data_config *config,
                              struct error *error)
{
	const struct data_use *use = use_of(deps, config, error);
	if (!use)
		return NULL;
	if (config->name || use->report.rows != &table_empty || !*use->report.problem.message)
		return use->report.rows;
	if (use->file && !use->file->table)
		deps->fault = asset_deps_fault(use->file->deps);
	*error = use->report.problem;
	return NULL;
}

void data_get_status(struct data_status *status, const struct data_config *config,
                     const struct data_report *report, int64_t wall_ns)
{
	*status = (struct data_status){config->name, .age_ns = -1};
	if (!report)
		return;
	status->row_count = report->rows->row_count;
	status->error = report->problem;
	struct download_status download;
	if (config->source && download_get_status(config->source, &download)) {
		status->age_ns = download.age_ns;
		if (!*status->error.message)
			status->error = download.error;
	} else if (report->written_ns != DATA_NEVER) {
		status->age_ns = max_int64(wall_ns - report->written_ns, 0);
	}
	if (report->is_too_old && !*status->error.message)
		error_set(&status->error, "it is older than its max-age");
}

bool data_is_outdated(const struct asset_deps *deps, struct data_clock clock)
{
	for (const struct data_use *use = deps->data_uses; use; use = use->next) {
		if (!wall_span_holds(use->span, clock.wall_ns) ||
		    (use->minds_trust && clock.trusted != deps->data_scope.clock.trusted))
			return true;
	}
	return false;
}

int64_t data_outdated_ns(const struct asset_deps *deps)
{
	int64_t until_ns = TIME_NEVER;
	for (const struct data_use *use = deps->data_uses; use; use = use->next)
		until_ns = min_int64(until_ns, use->span.until_ns);
	return until_ns;
}

const char *data_credit(const struct asset_deps *deps)
{
	for (const struct data_use *use = deps->data_uses; use; use = use->next) {
		if (use->report.rows->row_count > 0 && *use->report.rows->credit)
			return use->report.rows->credit;
	}
	return "";
}
