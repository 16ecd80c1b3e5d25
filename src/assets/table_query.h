#pragma once

#include "media/table.h"

/* Which of a table's rows are wanted, and in what order. Zero is all, as they come. */

#define QUERY_MAX_CONDITIONS 32
#define QUERY_MAX_SORT_KEYS 8

enum comparison {
	COMPARE_EQUAL,
	COMPARE_UNEQUAL,
	COMPARE_LESS,
	COMPARE_AT_MOST,
	COMPARE_GREATER,
	COMPARE_AT_LEAST,
	COMPARE_CONTAINS,
	COMPARE_LACKS,
};

struct condition {
	const char *column, *value;
	enum comparison comparison;
};

struct condition_list {
	int count;
	struct condition *items; /* all must hold, but of several `=` on one column only one */
};

struct sort_key {
	const char *column;
	bool descending;
};

struct sort_order {
	int count;
	struct sort_key *keys;
};

struct table_query {
	struct condition_list where;
	struct sort_order sort;
	int limit; /* 0 for none */
};

/* Fails for a column that the table lacks, or whose dates are all in a form that is not read. */
bool table_query_check(const struct table_query *query, const struct table *table,
                       struct error *error);
/* Fails if even one date is. */
bool table_query_check_all_times(const struct table_query *query, const struct table *table,
                                 struct error *error);

/*
 * The rows that count at that time and that the query wants. It narrows `span` to the times that
 * would give the same. A column that the table lacks counts as empty.
 */
const struct table *table_select(const struct table *table, const struct table_query *query,
                                 int64_t wall_ns, struct wall_span *span, struct error *error);
