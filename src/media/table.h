#pragma once

#include "base/error.h"

/* Rows of text under named columns: what every kind of data becomes. */

#define TABLE_MAX_ROWS 100000
#define TABLE_MAX_COLUMNS 256
#define TABLE_MAX_CELLS 1000000
#define TABLE_MAX_CELL_BYTES 8192
#define TABLE_MAX_TEXT_BYTES (16 << 20)

/* The wall times from and before which something holds. */
struct wall_span {
	int64_t from_ns, until_ns;
};

#define WALL_SPAN_ALWAYS ((struct wall_span){INT64_MIN, INT64_MAX})

static inline bool wall_span_holds(struct wall_span span, int64_t wall_ns)
{
	return span.from_ns <= wall_ns && wall_ns < span.until_ns;
}

static inline struct wall_span wall_span_shared(struct wall_span a, struct wall_span b)
{
	return (struct wall_span){max_int64(a.from_ns, b.from_ns), min_int64(a.until_ns, b.until_ns)};
}

struct table_row {
	/* One for each column, and never NULL: UTF-8, with no control character but the line feed. */
	const char *const *cells;
	struct wall_span span; /* while it counts, as an event does until its end */
};

/* What it was read from. The last three have fixed columns. */
enum table_kind {
	TABLE_CSV,
	TABLE_JSON,
	TABLE_CALENDAR,
	TABLE_FEED,
	TABLE_WEATHER, /* its column `symbol` holds MET Norway's codes, such as fair_day */
};

/* It never changes, so any thread may read it. */
struct table {
	size_t row_count;
	int column_count; /* 0 only if there are no rows either */
	const char *const *names;
	const struct table_row *rows;
	const char *title;  /* what stood above a CSV's header, or a feed's or calendar's name; or "" */
	const char *credit; /* what the source's terms want shown with its data; or "" */
	enum table_kind kind;
};

/* It has no columns either. */
extern const struct table table_empty;

/* Both take NULL too. */
const struct table *table_ref(const struct table *table);
void table_unref(const struct table *table);

/* Whatever the case of the name; -1 if there is none. */
int table_find_column(const struct table *table, const char *name);
/* Says that there is no such column, and which there are. Returns false. */
bool table_error_no_column(struct error *error, const struct table *table, const char *name);

/* A table of other rows with the same columns, for the caller to fill and count. */
struct table *table_derive(const struct table *whole, size_t capacity, struct table_row **rows,
                           struct error *error);

/*
 * As a loader sends it: a span for each row, and then texts that each end in a NUL. They are the
 * title, the credit, the names, and the cells row by row.
 */
struct table_shape {
	uint32_t row_count, column_count;
	uint32_t kind;
};

/* Checks the bytes, and copies them. */
const struct table *table_unpack(struct table_shape shape, const void *bytes, size_t size,
                                 struct error *error);
