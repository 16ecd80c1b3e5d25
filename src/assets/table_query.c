#include "assets/table_query.h"

#include <stdlib.h>
#include <string.h>

#include "assets/listing.h"
#include "base/arena.h"
#include "base/local_time.h"
#include "base/unicode.h"
#include "media/cell.h"

/* What a cell, or the value in a condition, counts as. In the order in which they are sorted. */
enum value_kind {
	VALUE_NUMBER,
	VALUE_TIME,
	VALUE_TEXT,
	VALUE_EMPTY,
};

struct value {
	enum value_kind kind;
	const char *text;
	union {
		double number;
		struct wall_span time; /* a day, a minute or a moment */
	};
};

struct selection {
	const struct table *table;
	int64_t wall_ns;
	struct wall_span span;
	struct arena arena;
	struct error *error;
};

static struct wall_span day_span(struct tm day, int days_on)
{
	struct tm start = {
		.tm_year = day.tm_year, .tm_mon = day.tm_mon, .tm_mday = day.tm_mday + days_on};
	struct tm end = start;
	end.tm_mday++;
	return (struct wall_span){local_time_to_wall_ns(start), local_time_to_wall_ns(end)};
}

static struct wall_span minute_span(int64_t wall_ns)
{
	const int64_t minute_ns = 60 * NS_PER_S;
	return (struct wall_span){wall_ns, wall_ns - wall_ns % minute_ns + minute_ns};
}

/* Notes that the result may be another on the other side of that moment. */
static void note_change(struct selection *selection, int64_t at_ns)
{
	selection->span = wall_span_shared(selection->span, at_ns <= selection->wall_ns
	                                                        ? (struct wall_span){at_ns, INT64_MAX}
	                                                        : (struct wall_span){INT64_MIN, at_ns});
}

static void note_changes(struct selection *selection, struct wall_span span)
{
	note_change(selection, span.from_ns);
	note_change(selection, span.until_ns);
}

static struct tm today(struct selection *selection)
{
	struct tm local = local_time_at(selection->wall_ns);
	note_changes(selection, day_span(local, 0));
	return local;
}

/* A time of day alone is today's. */
static struct value value_of(struct selection *selection, const char *text)
{
	struct value value = {*text ? VALUE_TEXT : VALUE_EMPTY, text};
	struct cell_date date;
	int seconds;
	if (cell_date(text, &date)) {
		value.kind = VALUE_TIME;
		value.time = date.has_time ? minute_span(date.wall_ns) : day_span(date.local, 0);
	} else if (cell_time_of_day(text, &seconds)) {
		struct tm local = today(selection);
		local.tm_hour = local.tm_min = 0;
		local.tm_sec = seconds;
		value.kind = VALUE_TIME;
		value.time = minute_span(local_time_to_wall_ns(local));
	} else if (cell_number(text, &value.number)) {
		value.kind = VALUE_NUMBER;
	}
	return value;
}

struct test {
	int column;
	enum comparison comparison;
	struct value value;
	bool is_now;
};

static void prepare_test(struct selection *selection, const struct condition *condition,
                         struct test *test)
{
	static const char *const days[] = {"yesterday", "today", "tomorrow"};
	*test = (struct test){table_find_column(selection->table, condition->column),
	                      condition->comparison, value_of(selection, condition->value),
	                      strcasecmp(condition->value, "now") == 0};
	if (test->is_now)
		test->value = (struct value){VALUE_TIME, condition->value,
		                             .time = {selection->wall_ns, selection->wall_ns + 1}};
	for (size_t i = 0; i < LENGTH_OF(days); i++) {
		if (strcasecmp(condition->value, days[i]) == 0)
			test->value = (struct value){VALUE_TIME, condition->value,
			                             .time = day_span(today(selection), (int)i - 1)};
	}
}

static int sign_of(bool is_less, bool is_greater)
{
	return is_greater - is_less;
}

/* Times that overlap are equal: 09:00 today is `today`. */
static int compare_alike(const struct value *a, const struct value *b)
{
	if (a->kind == VALUE_NUMBER)
		return sign_of(a->number < b->number, b->number < a->number);
	if (a->kind == VALUE_TIME)
		return sign_of(a->time.until_ns <= b->time.from_ns, b->time.until_ns <= a->time.from_ns);
	return names_compare(a->text, b->text);
}

/* Bus 5A is not bus 5. */
static bool has_unit(const struct value *value)
{
	return value->kind == VALUE_NUMBER && value->text[strspn(value->text, "0123456789+-., ")];
}

static bool are_equal(const struct value *a, const struct value *b)
{
	if (a->kind != b->kind || has_unit(a) || has_unit(b))
		return names_compare(a->text, b->text) == 0;
	return compare_alike(a, b) == 0;
}

static bool passes(struct selection *selection, const struct test *test, const char *text)
{
	enum comparison comparison = test->comparison;
	if (comparison == COMPARE_CONTAINS || comparison == COMPARE_LACKS)
		return text_contains(text, test->value.text) == (comparison == COMPARE_CONTAINS);
	struct value cell = test->value.kind >= VALUE_TEXT && *text ? (struct value){VALUE_TEXT, text}
	                                                            : value_of(selection, text);
	if (test->is_now && cell.kind == VALUE_TIME)
		note_changes(selection, cell.time);
	if (comparison == COMPARE_EQUAL || comparison == COMPARE_UNEQUAL)
		return are_equal(&cell, &test->value) == (comparison == COMPARE_EQUAL);
	if (cell.kind != test->value.kind)
		return false;
	int order = compare_alike(&cell, &test->value);
	if (order == 0)
		return comparison == COMPARE_AT_MOST || comparison == COMPARE_AT_LEAST;
	return (order < 0) == (comparison == COMPARE_LESS || comparison == COMPARE_AT_MOST);
}

static bool is_wanted(struct selection *selection, const struct test *tests, int count,
                      const struct table_row *row)
{
	bool passed[QUERY_MAX_CONDITIONS];
	for (int i = 0; i < count; i++)
		passed[i] =
			passes(selection, &tests[i], tests[i].column < 0 ? "" : row->cells[tests[i].column]);
	for (int i = 0; i < count; i++) {
		bool holds = passed[i];
		for (int k = 0; k < count && !holds && tests[i].comparison == COMPARE_EQUAL; k++)
			holds = passed[k] && tests[k].comparison == COMPARE_EQUAL &&
			        tests[k].column == tests[i].column;
		if (!holds)
			return false;
	}
	return true;
}

struct sorted_row {
	struct table_row row;
	size_t place;
	const struct value *values; /* one for each key; texts are folded */
};

static int compare_for_sort(const struct value *a, const struct value *b)
{
	if (a->kind != b->kind)
		return (int)a->kind - (int)b->kind;
	if (a->kind == VALUE_TIME)
		return sign_of(a->time.from_ns < b->time.from_ns, b->time.from_ns < a->time.from_ns);
	return a->kind == VALUE_NUMBER ? compare_alike(a, b) : natural_compare(a->text, b->text);
}

/* Empty cells come last either way, and equal rows keep their order. */
static int compare_rows(const void *left, const void *right, void *context)
{
	const struct sorted_row *a = left, *b = right;
	const struct sort_order *sort = context;
	for (int i = 0; i < sort->count; i++) {
		int order = compare_for_sort(&a->values[i], &b->values[i]);
		bool has_empty = a->values[i].kind == VALUE_EMPTY || b->values[i].kind == VALUE_EMPTY;
		if (order != 0)
			return sort->keys[i].descending && !has_empty ? -order : order;
	}
	return sign_of(a->place < b->place, b->place < a->place);
}

static bool find_sort_value(struct selection *selection, const char *text, struct value *value)
{
	*value = value_of(selection, text);
	if (value->kind != VALUE_TEXT)
		return true;
	char *folded = arena_allocate(&selection->arena, 2, strlen(text), selection->error);
	if (folded)
		text_fold(folded, text);
	return (value->text = folded);
}

static bool sort_rows(struct selection *selection, struct sort_order sort, struct table_row *rows,
                      size_t count)
{
	struct error *error = selection->error;
	size_t key_count = (size_t)sort.count;
	struct sorted_row *sorted =
		arena_allocate(&selection->arena, count + 1, sizeof(*sorted), error);
	struct value *values =
		arena_allocate(&selection->arena, count * key_count + 1, sizeof(*values), error);
	if (!sorted || !values)
		return false;
	for (size_t key = 0; key < key_count; key++) {
		int column = table_find_column(selection->table, sort.keys[key].column);
		for (size_t i = 0; i < count; i++) {
			if (!find_sort_value(selection, column < 0 ? "" : rows[i].cells[column],
			                     &values[i * key_count + key]))
				return false;
		}
	}
	for (size_t i = 0; i < count; i++)
		sorted[i] = (struct sorted_row){rows[i], i, &values[i * key_count]};
	qsort_r(sorted, count, sizeof(*sorted), compare_rows, &sort);
	for (size_t i = 0; i < count; i++)
		rows[i] = sorted[i].row;
	return true;
}

static bool select_rows(struct selection *selection, const struct table_query *query,
                        struct table_row *rows, size_t *count)
{
	const struct table *table = selection->table;
	struct test tests[QUERY_MAX_CONDITIONS];
	for (int i = 0; i < query->where.count; i++)
		prepare_test(selection, &query->where.items[i], &tests[i]);
	for (const struct table_row *row = table->rows; row < table->rows + table->row_count; row++) {
		if (!is_wanted(selection, tests, query->where.count, row))
			continue;
		note_changes(selection, row->span);
		if (wall_span_holds(row->span, selection->wall_ns))
			rows[(*count)++] = *row;
	}
	if (query->sort.count > 0 && !sort_rows(selection, query->sort, rows, *count))
		return false;
	if (query->limit > 0 && *count > (size_t)query->limit)
		*count = (size_t)query->limit;
	return true;
}

static bool check_column(const struct table *table, const char *key, const char *name,
                         struct error *error)
{
	return table->column_count == 0 || table_find_column(table, name) >= 0 ||
	       table_error_no_column(error, table, name) || error_prefix(error, "%s", key);
}

/* A date such as 01/03/2027 is ambiguous, and would fail every comparison without a word. */
static bool check_times(const struct condition *condition, const struct table *table,
                        bool one_will_do, struct error *error)
{
	struct selection selection = {table};
	struct test test;
	prepare_test(&selection, condition, &test);
	if (test.column < 0 || test.value.kind != VALUE_TIME || test.comparison == COMPARE_CONTAINS ||
	    test.comparison == COMPARE_LACKS)
		return true;
	const char *unread = NULL;
	for (size_t i = 0; i < table->row_count; i++) {
		const char *cell = table->rows[i].cells[test.column];
		bool is_time = value_of(&selection, cell).kind == VALUE_TIME;
		if (is_time && one_will_do)
			return true;
		if (!is_time && !unread && strpbrk(cell, "0123456789"))
			unread = cell;
	}
	return !unread ||
	       error_set(error,
	                 "where: '%.*s' in the column %s is not a date or time; write those as "
	                 "2027-03-01 or 09:30",
	                 (int)text_length_within(unread, 100), unread, table->names[test.column]);
}

bool table_query_check_all_times(const struct table_query *query, const struct table *table,
                                 struct error *error)
{
	bool fits = true;
	for (int i = 0; i < query->where.count && fits; i++)
		fits = check_times(&query->where.items[i], table, false, error);
	return fits;
}

bool table_query_check(const struct table_query *query, const struct table *table,
                       struct error *error)
{
	bool fits = true;
	for (int i = 0; i < query->where.count && fits; i++)
		fits = check_column(table, "where", query->where.items[i].column, error) &&
		       check_times(&query->where.items[i], table, true, error);
	for (int i = 0; i < query->sort.count && fits; i++)
		fits = check_column(table, "sort", query->sort.keys[i].column, error);
	return fits;
}

const struct table *table_select(const struct table *table, const struct table_query *query,
                                 int64_t wall_ns, struct wall_span *span, struct error *error)
{
	if (table->column_count == 0)
		return table_ref(table);
	struct table_row *rows;
	struct table *selected = table_derive(table, table->row_count, &rows, error);
	struct selection selection = {table, wall_ns, *span, .error = error};
	bool done = selected && select_rows(&selection, query, rows, &selected->row_count);
	arena_finish(&selection.arena);
	*span = selection.span;
	if (done)
		return selected;
	table_unref(selected);
	return NULL;
}
