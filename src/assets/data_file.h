#pragma once

#include <stdatomic.h>
#include <sys/queue.h>

#include "assets/data_config.h"
#include "assets/deps.h"

/*
 * One reading of a file of data, which all scenes share until the file changes. That spares a
 * loader for each of them, and carries the last good table from one reading to the next.
 */
struct data_file {
	const struct table *table; /* NULL if it could not be read, and there are no earlier rows */
	struct error problem;      /* empty unless this reading failed */
	int64_t written_ns;        /* the wall time of the version that gave the table */
	struct wall_span fresh;    /* outside it, it is to be read again */
	struct asset_deps *deps;   /* its own, which tell when the file has changed */

	/* Optional: a CSV file's table before it changed, for a query that this one does not suit. */
	const struct table *earlier;
	int64_t earlier_written_ns;
	atomic_bool earlier_is_used; /* set by whoever uses it, so that the next reading keeps it */

	/* Under the index's lock. */
	LIST_ENTRY(data_file) link;
	int references;
	bool is_loading;
	struct data_file *last_good; /* with a reference, if the table is that one's */
	struct data_options options;
	const char *path, *filter;
};

/* Blocks. A reference; NULL only without memory, or if `asker` is cancelled. */
struct data_file *data_file_get(struct asset_deps *asker, const struct data_config *config,
                                int64_t wall_ns, struct error *error);
/* Takes NULL too. */
void data_file_unref(struct data_file *file);
