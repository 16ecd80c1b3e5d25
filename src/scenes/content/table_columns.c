#include "scenes/content/table_columns.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/deps.h"
#include "base/unicode.h"
#include "scenes/content/data_fields.h"
#include "scenes/content/date_locale.h"
#include "scenes/content/row_fields.h"

static const char *const part_keys[ROW_PART_COUNT] = {"group", "note", "badge"};

/* Columns of these names become that part of the row, unless the file lists the columns. */
static const char *const part_names[ROW_PART_COUNT][4] = {
	[ROW_GROUP] = {"section", "category"},
	[ROW_NOTE] = {"note", "notes", "description"},
	[ROW_BADGE] = {"badge"},
};

/* Bars part a list, or commas if it has neither bars nor fields. */
static char separator_of(const char *list)
{
	return strpbrk(list, "|{") ? '|' : ',';
}

/* Copies the next item, without its blanks. `*list` is NULL after the last. */
static void take_item(const char **list, char separator, char out[CELL_SOURCE_BYTES])
{
	const char *start = *list + strspn(*list, " \t"), *end = start;
	while (*end && *end != separator) {
		size_t field_length = *end == '{' ? row_field_parse(end).length : 0;
		end += field_length ? field_length : 1;
	}
	*list = *end ? end + 1 : NULL;
	while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	snprintf(out, CELL_SOURCE_BYTES, "%.*s", (int)(end - start), start);
}

static int count_items(const char *list, char separator)
{
	int count = 0;
	for (char item[CELL_SOURCE_BYTES]; list; count++)
		take_item(&list, separator, item);
	return count;
}

bool table_columns_check(const struct table_config *config, const char **key, struct error *error)
{
	const char *keys[] = {part_keys[0], part_keys[1], part_keys[2], "heading", "columns"};
	const char *texts[] = {config->parts[0], config->parts[1], config->parts[2], config->heading,
	                       config->columns};
	for (size_t i = 0; i < LENGTH_OF(keys); i++) {
		*key = keys[i];
		if (texts[i] && strlen(texts[i]) >= CELL_SOURCE_BYTES)
			return error_set(error, "%s: longer than %d bytes", *key, CELL_SOURCE_BYTES - 1);
	}
	if (!config->columns)
		return true;
	int count = count_items(config->columns, separator_of(config->columns));
	if (count > TEXT_TABLE_MAX_COLUMNS)
		return error_set(error, "columns: more than %d", TEXT_TABLE_MAX_COLUMNS);
	*key = config->aligns.count > count ? "column-align" : "heading";
	int most =
		max_int(config->aligns.count, config->heading ? count_items(config->heading, '|') : 0);
	return most <= count ||
	       error_set(error, "%s: it lists %d, but 'columns' has %d", *key, most, count);
}

/* `{Price} €`, or only the name of a column. */
static bool resolve(struct cell_source *source, const char *key, const struct table *table,
                    struct asset_deps *deps, struct error *error)
{
	bool is_known;
	source->column = -1;
	if (strchr(source->text, '{')) {
		is_known = row_fields_check(source->text, table, error);
	} else {
		source->column = table_find_column(table, source->text);
		is_known = source->column >= 0 || !*source->text || key_word_is(source->text, "none") ||
		           table_error_no_column(error, table, source->text);
		*source->text = '\0';
	}
	if (is_known)
		return true;
	error_prefix(error, "%s", key);
	/* Services leave out a member while no row has a value for it. */
	if (table->kind == TABLE_JSON)
		asset_deps_warn(deps, "%s", error->message);
	return table->kind == TABLE_JSON;
}

static int first_column(const struct cell_source *source, const struct table *table)
{
	return *source->text ? row_fields_first_column(source->text, table) : source->column;
}

static bool list_columns(struct table_columns *columns, const char *list, const struct table *table,
                         struct asset_deps *deps, struct error *error)
{
	for (char separator = separator_of(list); list; columns->count++) {
		take_item(&list, separator, columns->cells[columns->count].text);
		if (!resolve(&columns->cells[columns->count], "columns", table, deps, error))
			return false;
	}
	return true;
}

static bool is_part(const struct table_columns *columns, const struct table *table, int column)
{
	for (int part = 0; part < ROW_PART_COUNT; part++) {
		if (first_column(&columns->parts[part], table) == column)
			return true;
	}
	return false;
}

static void list_all_columns(struct table_columns *columns, const struct table_config *config,
                             const struct table *table, struct asset_deps *deps)
{
	for (int part = 0; part < ROW_PART_COUNT; part++) {
		for (const char *const *name = part_names[part]; *name && !config->parts[part]; name++) {
			int column = table_find_column(table, *name);
			/* What comes first says what the row is about, be it called a description. */
			if (columns->parts[part].column < 0 && column >= (part != ROW_GROUP) &&
			    table->column_count > 2 && !is_part(columns, table, column))
				columns->parts[part].column = column;
		}
	}
	for (int i = 0; i < table->column_count; i++) {
		if (is_part(columns, table, i))
			continue;
		if (columns->count < TEXT_TABLE_MAX_COLUMNS)
			columns->cells[columns->count++].column = i;
		else
			asset_deps_warn(deps, "a table shows only its first %d columns; choose with 'columns'",
			                TEXT_TABLE_MAX_COLUMNS);
	}
	if (columns->count == 0)
		columns->cells[columns->count++].column = 0;
}

/* Of the kinds of data that have fixed columns. */
static bool list_usual_columns(struct table_columns *columns, const struct table_config *config,
                               const struct table *table, locale_t locale, struct asset_deps *deps,
                               struct error *error)
{
	struct date_formats usual = date_formats_of(locale);
	char list[CELL_SOURCE_BYTES];
	if (table->kind == TABLE_WEATHER) {
		snprintf(list, sizeof(list), "{date:%%A %s} | {symbol} | {temperature}°", usual.time);
	} else if (table->kind == TABLE_CALENDAR) {
		snprintf(list, sizeof(list), "{start:%s} | {title} | {location}", usual.time);
		if (!config->parts[ROW_GROUP])
			snprintf(columns->parts[ROW_GROUP].text, CELL_SOURCE_BYTES, "{start:%s}", usual.day);
	} else {
		strcpy(list, "{title}");
		if (!config->parts[ROW_NOTE])
			strcpy(columns->parts[ROW_NOTE].text, "{summary}");
	}
	return list_columns(columns, list, table, deps, error);
}

static bool copy_expanded(char out[CELL_SOURCE_BYTES], const struct scene_setup *setup,
                          struct error *error)
{
	char *text = data_fields_expand(out, setup, error);
	if (text)
		snprintf(out, CELL_SOURCE_BYTES, "%.*s",
		         (int)text_length_within(text, CELL_SOURCE_BYTES - 1), text);
	free(text);
	return text != NULL;
}

static bool choose_heading(struct table_columns *columns, const struct table_config *config,
                           const struct table *table, const struct scene_setup *setup,
                           struct error *error)
{
	const char *heading = config->heading;
	bool has_names = !heading && !config->columns && table->kind <= TABLE_JSON;
	if (!heading || key_word_is(heading, "none") ||
	    key_switch.parse(&(struct key){0}, heading, NULL, &has_names, error)) {
		for (int i = 0; i < columns->count && has_names; i++) {
			int column = first_column(&columns->cells[i], table);
			const char *name = column >= 0 ? table->names[column] : "";
			snprintf(columns->labels[i], CELL_SOURCE_BYTES, "%.*s",
			         (int)text_length_within(name, CELL_SOURCE_BYTES - 1), name);
		}
		return true;
	}
	char separator = separator_of(heading);
	if (separator == ',' ? columns->count < 2 || count_items(heading, ',') != columns->count
	                     : count_items(heading, '|') == 1) {
		strcpy(columns->title, heading);
		return copy_expanded(columns->title, setup, error);
	}
	for (int i = 0; i < columns->count && heading; i++) {
		take_item(&heading, separator, columns->labels[i]);
		if (!copy_expanded(columns->labels[i], setup, error))
			return false;
	}
	return true;
}

bool table_columns_choose(struct table_columns *columns, const struct table_config *config,
                          const struct table *table, const struct scene_setup *setup,
                          locale_t locale, struct error *error)
{
	memset(columns, 0, sizeof(*columns));
	for (int part = 0; part < ROW_PART_COUNT && table->column_count > 0; part++) {
		strcpy(columns->parts[part].text, config->parts[part] ? config->parts[part] : "");
		columns->parts[part].column = -1;
		if (config->parts[part] &&
		    !resolve(&columns->parts[part], part_keys[part], table, setup->deps, error))
			return false;
	}
	bool listed = true;
	if (table->column_count > 0 && config->columns)
		listed = list_columns(columns, config->columns, table, setup->deps, error);
	else if (table->column_count > 0 && table->kind >= TABLE_CALENDAR)
		listed = list_usual_columns(columns, config, table, locale, setup->deps, error);
	else if (table->column_count > 0)
		list_all_columns(columns, config, table, setup->deps);
	return listed && choose_heading(columns, config, table, setup, error);
}
