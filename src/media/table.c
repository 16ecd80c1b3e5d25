#include "media/table.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/words.h"
#include "base/unicode.h"

/* The title and the credit come before the names. */
#define LEADING_TEXTS 2

/* One allocation. Unless it is derived, pointers to its texts follow the rows, and then those. */
struct block {
	struct table table;
	atomic_int references;
	const struct table *whole; /* NULL unless it is derived, from that */
	struct table_row rows[];
};

const struct table table_empty = {.title = "", .credit = ""};

const struct table *table_ref(const struct table *table)
{
	if (table && table != &table_empty)
		CONTAINER_OF(table, struct block, table)->references++;
	return table;
}

void table_unref(const struct table *table)
{
	if (!table || table == &table_empty)
		return;
	struct block *block = CONTAINER_OF(table, struct block, table);
	if (--block->references > 0)
		return;
	table_unref(block->whole);
	free(block);
}

int table_find_column(const struct table *table, const char *name)
{
	for (int i = 0; i < table->column_count; i++) {
		if (names_compare(table->names[i], name) == 0)
			return i;
	}
	return -1;
}

bool table_error_no_column(struct error *error, const struct table *table, const char *name)
{
	struct suggestion suggestion = {.typed = name};
	char names[400] = "";
	for (int i = 0; i < table->column_count; i++) {
		suggestion_consider(&suggestion, table->names[i]);
		size_t used = strlen(names);
		if (used + strlen(table->names[i]) + sizeof(", ") <= sizeof(names))
			snprintf(names + used, sizeof(names) - used, "%s%s", used ? ", " : "", table->names[i]);
	}
	if (*suggestion.nearest)
		return error_unknown(error, "column", &suggestion);
	return error_set(error, "unknown column '%.*s'; the columns are %s",
	                 (int)text_length_within(name, 100), name, names);
}

struct table *table_derive(const struct table *whole, size_t capacity, struct table_row **rows,
                           struct error *error)
{
	struct block *block = allocate(1, sizeof(*block) + capacity * sizeof(*block->rows), error);
	if (!block)
		return NULL;
	*block = (struct block){*whole, 1, table_ref(whole)};
	block->table.rows = *rows = block->rows;
	block->table.row_count = 0;
	return &block->table;
}

static bool is_plain_text(const char *text, size_t length)
{
	bool is_ascii = true;
	for (size_t i = 0; i < length; i++) {
		if ((uint8_t)text[i] < ' ' && text[i] != '\n')
			return false;
		is_ascii &= (uint8_t)text[i] < 0x80;
	}
	return length <= TABLE_MAX_CELL_BYTES && (is_ascii || is_utf8(text));
}

/* Whether there are just so many texts, and all are fit for a cell. */
static bool find_texts(const char **texts, size_t count, const char *text, size_t size)
{
	const char *end = text + size;
	for (size_t i = 0; i < count; i++) {
		const char *nul = memchr(text, '\0', (size_t)(end - text));
		if (!nul || !is_plain_text(text, (size_t)(nul - text)))
			return false;
		texts[i] = text;
		text = nul + 1;
	}
	return text == end;
}

static bool shape_is_sound(struct table_shape shape, size_t size)
{
	size_t span_bytes = shape.row_count * sizeof(struct wall_span);
	return shape.row_count <= TABLE_MAX_ROWS && shape.column_count <= TABLE_MAX_COLUMNS &&
	       shape.row_count * shape.column_count <= TABLE_MAX_CELLS &&
	       (shape.column_count > 0 || shape.row_count == 0) && shape.kind <= TABLE_WEATHER &&
	       size > span_bytes && size - span_bytes <= TABLE_MAX_TEXT_BYTES;
}

static const struct table *refuse(struct block *block, struct error *error)
{
	free(block);
	error_set(error, "the loader's table is malformed");
	return NULL;
}

const struct table *table_unpack(struct table_shape shape, const void *bytes, size_t size,
                                 struct error *error)
{
	if (!shape_is_sound(shape, size))
		return refuse(NULL, error);
	size_t rows = shape.row_count, columns = shape.column_count;
	size_t text_count = LEADING_TEXTS + (rows + 1) * columns;
	size_t text_size = size - rows * sizeof(struct wall_span);
	struct block *block = allocate(
		1, sizeof(*block) + rows * sizeof(*block->rows) + text_count * sizeof(char *) + text_size,
		error);
	if (!block)
		return NULL;
	const struct wall_span *spans = bytes;
	const char **texts = (const char **)&block->rows[rows];
	if (!find_texts(texts, text_count, memcpy(texts + text_count, spans + rows, text_size),
	                text_size))
		return refuse(block, error);

	const char **names = texts + LEADING_TEXTS;
	*block = (struct block){
		{rows, (int)columns, names, block->rows, texts[0], texts[1], (enum table_kind)shape.kind},
		1};
	for (size_t i = 0; i < rows; i++)
		block->rows[i] = (struct table_row){names + (i + 1) * columns, spans[i]};
	return &block->table;
}
