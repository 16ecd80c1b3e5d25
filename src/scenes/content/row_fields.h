#pragma once

#include <locale.h>

#include "media/table.h"

/* Fields that name a column of one row: `{Price}`, `{start:%H:%M}`. `{{` is a brace. */

#define ROW_FIELD_BYTES 512

/* Fails for a field that names no column, unless the table has no columns at all. */
bool row_fields_check(const char *text, const struct table *table, struct error *error);
/* The column of the text's first field; -1 if there is none. */
int row_fields_first_column(const char *text, const struct table *table);

/*
 * Plain text, in which nothing is to be expanded again; it may have line feeds. It is empty if the
 * text has fields and they are all empty, so `{minutes} min` leaves no lone `min`. Release it with
 * free().
 */
char *row_fields_expand(const char *text, const struct table *table, size_t row, locale_t locale,
                        struct error *error);
/* The same for a column's field that has no format. */
char *row_fields_cell(const struct table *table, size_t row, int column, locale_t locale,
                      struct error *error);

/* The parts of those, for other kinds of text. */

struct row_field {
	size_t length; /* as typed; 0 if it is no field */
	char inside[ROW_FIELD_BYTES];
};

/* `text` starts with a brace. */
struct row_field row_field_parse(const char *text);

struct column_use {
	int column;                 /* -1 if the table has none of that name */
	char name[ROW_FIELD_BYTES]; /* as typed */
	const char *format;         /* in `inside`; may be empty */
};

/* Of what stands inside a field. */
struct column_use row_field_column(const char *inside, const struct table *table);

/* The cell itself, or what it has been made into in `buffer`. */
const char *row_field_value(char buffer[ROW_FIELD_BYTES], const struct table *table, size_t row,
                            int column, const char *format, locale_t locale);
