#include "scenes/content/table_texts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"
#include "scenes/content/data_fields.h"
#include "scenes/content/date_locale.h"
#include "scenes/content/row_fields.h"
#include "scenes/content/table_columns.h"

/* More than the lines of a cell can hold. The rest would only take time to measure. */
#define SHOWN_CELL_BYTES 1000

struct writer {
	const struct table *table;
	locale_t locale;
	FILE *out;
	struct table_columns columns;
};

struct grouped_row {
	char *group;
	const char *heading; /* as the first row of its group spells that */
	size_t index, first_of_group;
};

static char *fill(const struct writer *writer, const struct cell_source *source, size_t row,
                  struct error *error)
{
	if (source->column >= 0 && !*source->text)
		return row_fields_cell(writer->table, row, source->column, writer->locale, error);
	return row_fields_expand(source->text, writer->table, row, writer->locale, error);
}

static void put(const struct writer *writer, const char *text)
{
	size_t length = text_length_within(text, SHOWN_CELL_BYTES);
	fprintf(writer->out, "%.*s%s%c", (int)length, text, text[length] ? "…" : "", '\0');
}

static int order_of(size_t a, size_t b)
{
	return (a > b) - (a < b);
}

static int by_name(const void *first, const void *second)
{
	const struct grouped_row *a = first, *b = second;
	int order = names_compare(a->group, b->group);
	return order ? order : order_of(a->index, b->index);
}

static int by_appearance(const void *first, const void *second)
{
	const struct grouped_row *a = first, *b = second;
	int order = order_of(a->first_of_group, b->first_of_group);
	return order ? order : order_of(a->index, b->index);
}

/* Groups come in the order of their first rows, after the rows that have none. */
static void gather(struct grouped_row *rows, size_t count)
{
	qsort(rows, count, sizeof(*rows), by_name);
	for (size_t i = 0; i < count; i++) {
		bool goes_on = i > 0 && names_compare(rows[i].group, rows[i - 1].group) == 0;
		rows[i].heading = goes_on ? rows[i - 1].heading : rows[i].group;
		rows[i].first_of_group = goes_on          ? rows[i - 1].first_of_group
		                         : *rows[i].group ? rows[i].index + 1
		                                          : 0;
	}
	qsort(rows, count, sizeof(*rows), by_appearance);
}

/* A spreadsheet names a section once, beside its first row. That holds only in the file's order. */
static bool groups_run_on(const struct data_config *data)
{
	for (; data; data = data->parent) {
		if (data->query.where.count > 0 || data->query.sort.count > 0)
			return false;
	}
	return true;
}

static bool find_groups(const struct writer *writer, struct grouped_row *rows, bool run_on,
                        struct error *error)
{
	for (size_t i = 0; i < writer->table->row_count; i++) {
		char *group = fill(writer, &writer->columns.parts[ROW_GROUP], i, error);
		if (group && !*group && run_on && i > 0) {
			free(group);
			if (!(group = strdup(rows[i - 1].group)))
				return error_no_memory(error);
		}
		rows[i] = (struct grouped_row){group, .index = i};
		if (!group)
			return false;
	}
	gather(rows, writer->table->row_count);
	return true;
}

static bool put_row(const struct writer *writer, const struct grouped_row *row, struct error *error)
{
	const struct table_columns *columns = &writer->columns;
	put(writer, row->heading);
	for (int i = ROW_GROUP + 1; i < ROW_PART_COUNT + columns->count; i++) {
		char *text = fill(
			writer, i < ROW_PART_COUNT ? &columns->parts[i] : &columns->cells[i - ROW_PART_COUNT],
			row->index, error);
		if (!text)
			return false;
		put(writer, text);
		free(text);
	}
	return ftell(writer->out) <= 2L * TABLE_MAX_TEXT_BYTES ||
	       error_set(error, "the table's cells come to more than %d MiB",
	                 TABLE_MAX_TEXT_BYTES >> 19);
}

static bool put_rows(const struct writer *writer, struct table_texts *texts, bool run_on,
                     struct error *error)
{
	size_t count = writer->table->row_count;
	struct grouped_row *rows = allocate(count, sizeof(*rows), error);
	bool done = rows && find_groups(writer, rows, run_on, error);
	texts->column_count = writer->columns.count;
	for (int i = 0; i < texts->column_count; i++)
		put(writer, writer->columns.labels[i]);
	for (size_t i = 0; done && i < count; i++) {
		texts->row_starts[texts->row_count++] = (size_t)ftell(writer->out);
		done = put_row(writer, &rows[i], error);
	}
	for (size_t i = 0; rows && i < count; i++)
		free(rows[i].group);
	free(rows);
	return done;
}

static bool put_notice(const struct writer *writer, struct table_texts *texts, const char *empty,
                       const struct scene_setup *setup, struct error *error)
{
	char *text = data_fields_expand(empty, setup, error);
	if (!text)
		return false;
	texts->column_count = 1;
	put(writer, "");
	texts->row_starts[texts->row_count++] = (size_t)ftell(writer->out);
	for (int part = 0; part < ROW_PART_COUNT; part++)
		put(writer, "");
	put(writer, text);
	free(text);
	return true;
}

static bool put_all(struct writer *writer, struct table_texts *texts,
                    const struct table_config *config, const struct scene_setup *setup,
                    struct error *error)
{
	const struct table *table = writer->table;
	if (!table_columns_choose(&writer->columns, config, table, setup, writer->locale, error))
		return false;
	put(writer, writer->columns.title);
	if (table->row_count > 0)
		return put_rows(writer, texts, table->kind == TABLE_CSV && groups_run_on(&config->data),
		                error);
	return !config->empty || put_notice(writer, texts, config->empty, setup, error);
}

bool table_texts_init(struct table_texts *texts, const struct table_config *config,
                      const struct table *table, const struct scene_setup *setup,
                      struct error *error)
{
	*texts =
		(struct table_texts){.row_starts = allocate(table->row_count + 2, sizeof(size_t), error)};
	struct writer *writer = texts->row_starts ? allocate(1, sizeof(*writer), error) : NULL;
	if (!writer)
		return false;
	size_t size = 0;
	writer->table = table;
	writer->locale = date_locale_open(setup);
	writer->out = open_memstream(&texts->bytes, &size);
	bool done = writer->locale && writer->out ? put_all(writer, texts, config, setup, error)
	                                          : error_no_memory(error);
	bool is_whole = writer->out && !ferror(writer->out);
	if (writer->out && (fclose(writer->out) != 0 || !is_whole) && done)
		done = error_no_memory(error);
	texts->row_starts[texts->row_count] = size;
	if (writer->locale)
		freelocale(writer->locale);
	free(writer);
	return done;
}

void table_texts_finish(struct table_texts *texts)
{
	free(texts->bytes);
	free(texts->row_starts);
}
