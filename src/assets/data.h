#pragma once

#include "assets/data_config.h"
#include "assets/deps.h"

/* One row of a [data] section, as under `each`. Zero is none. */
struct data_row {
	const struct data_config *data;
	size_t index;
};

struct data_clock {
	int64_t wall_ns;
	bool trusted;
};

/* What a scene's data depends on. Until it is set: no sections, no row, and the present time. */
struct data_scope {
	struct data_list all;
	struct data_row row;
	struct data_clock clock;
	bool is_forecast; /* files will be written again before then, so their age now counts */
};

/* Before any load. */
void data_set_scope(struct asset_deps *deps, const struct data_scope *scope);
const struct data_scope *data_scope_of(const struct asset_deps *deps);

/*
 * Blocks. The rows at the scope's time, after `where`, `sort`, `limit` and `max-age`. They last as
 * long as `deps`, which goes stale when their file changes.
 *
 * A file that has turned bad, or that no longer suits the query, gives its last good rows. A
 * [data] section that has never had any gives none, and no columns either. A table's own file
 * fails then.
 */
const struct table *data_load(struct asset_deps *deps, const struct data_config *config,
                              struct error *error);

#define DATA_NEVER INT64_MIN

struct data_report {
	const struct table *rows; /* never NULL */
	struct error problem;     /* empty if there is none */
	int64_t written_ns;       /* a wall time, or DATA_NEVER */
	bool is_too_old;
};

/* The same, with all that there is to say of how it went. It lasts as long as `deps` too. */
const struct data_report *data_inspect(struct asset_deps *deps, const struct data_config *config,
                                       struct error *error);

struct data_status {
	const char *name;
	size_t row_count;
	int64_t age_ns;     /* -1 if it has never been read */
	struct error error; /* of the reading, the fetching or its age; empty if all is well */
};

/* It does not block. `report` is NULL while the first reading is under way. */
void data_get_status(struct data_status *status, const struct data_config *config,
                     const struct data_report *report, int64_t wall_ns);

/* Whether the rows that it has loaded may be others by that clock. */
bool data_is_outdated(const struct asset_deps *deps, struct data_clock clock);
/* The wall time from which they may be, unless a file changes; or TIME_NEVER. */
int64_t data_outdated_ns(const struct asset_deps *deps);
/* What the terms of that data want shown with it; or "". */
const char *data_credit(const struct asset_deps *deps);
