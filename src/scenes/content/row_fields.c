#include "scenes/content/row_fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/local_time.h"
#include "base/unicode.h"
#include "media/cell.h"
#include "media/weather_symbol.h"
#include "scenes/content/date_locale.h"

static void copy_trimmed(char out[ROW_FIELD_BYTES], const char *text, size_t length)
{
	for (; length > 0 && *text == ' '; length--)
		text++;
	while (length > 0 && text[length - 1] == ' ')
		length--;
	snprintf(out, ROW_FIELD_BYTES, "%.*s", (int)length, text);
}

struct row_field row_field_parse(const char *text)
{
	struct row_field field = {0};
	size_t length = strcspn(text + 1, "{}\n");
	if (text[length + 1] == '}' && length < ROW_FIELD_BYTES)
		copy_trimmed(field.inside, text + 1, length);
	field.length = *field.inside ? length + 2 : 0;
	return field;
}

/* A column's own name may have a colon in it, and so may a format. */
struct column_use row_field_column(const char *inside, const struct table *table)
{
	struct column_use use;
	for (const char *end = inside + strlen(inside);;) {
		copy_trimmed(use.name, inside, (size_t)(end - inside));
		use.column = table_find_column(table, use.name);
		use.format = *end ? end + 1 + strspn(end + 1, " ") : end;
		if (use.column >= 0 || !(end = memrchr(inside, ':', (size_t)(end - inside))))
			return use;
	}
}

/* Services often give times as seconds or milliseconds since 1970. */
static bool parse_timestamp(const char *cell, struct cell_date *date)
{
	size_t digits = strspn(cell, "0123456789");
	if ((cell[digits] && cell[digits] != '.') || (digits != 10 && digits != 13) || *cell > '6')
		return false;
	date->wall_ns = strtoll(cell, NULL, 10) * (digits == 10 ? NS_PER_S : NS_PER_MS);
	date->local = local_time_at(date->wall_ns);
	return date->has_time = true;
}

/* A whole day does not start at 00:00: from the first part that tells the time to the last. */
static void leave_out_time(char format[ROW_FIELD_BYTES])
{
	char *first = NULL, *end = NULL;
	for (char *part = format; (part = strchr(part, '%')) && part[1];) {
		char *letter = part + 1 + strspn(part + 1, "_-0^#EO");
		if (*letter && strchr("HIklMSpPrRTX", *letter)) {
			first = first ? first : part;
			end = letter + 1;
		}
		part = letter + (*letter != '\0');
	}
	if (!first)
		return;
	bool date_follows = strchr(end, '%');
	while (first > format && strchr(" ,-@", first[-1]))
		first--;
	if (!date_follows)
		end += strlen(end);
	else if (first == format)
		end += strspn(end, " ,-");
	memmove(first, end, strlen(end) + 1);
	if (!strchr(format, '%'))
		*format = '\0';
}

static bool is_own_date(const struct table *table, int column)
{
	const char *name = table->names[column];
	return table->kind >= TABLE_CALENDAR &&
	       (strcmp(name, "start") == 0 || strcmp(name, "end") == 0 || strcmp(name, "date") == 0);
}

const char *row_field_value(char buffer[ROW_FIELD_BYTES], const struct table *table, size_t row,
                            int column, const char *format, locale_t locale)
{
	const char *cell = table->rows[row].cells[column];
	if (strcasecmp(table->names[column], "symbol") == 0 && weather_symbol_text(cell, buffer))
		return buffer;
	struct cell_date date;
	if ((!*format && !is_own_date(table, column)) ||
	    !(cell_date(cell, &date) || parse_timestamp(cell, &date)))
		return cell;
	char own[ROW_FIELD_BYTES];
	struct date_formats usual = date_formats_of(locale);
	if (*format)
		snprintf(own, sizeof(own), "%s", format);
	else
		snprintf(own, sizeof(own), "%s %s", usual.abbreviated_day, usual.time);
	if (!date.has_time)
		leave_out_time(own);
	buffer[strftime_l(buffer, ROW_FIELD_BYTES, own, &date.local, locale)] = '\0';
	return buffer;
}

/* Moves to the next field. Its length is 0 at the end of the text. */
static struct row_field find_field(const char **text)
{
	for (; *(*text = strchrnul(*text, '{')); *text += (*text)[1] == '{' ? 2 : 1) {
		struct row_field field = row_field_parse(*text);
		if (field.length > 0)
			return field;
	}
	return (struct row_field){0};
}

bool row_fields_check(const char *text, const struct table *table, struct error *error)
{
	for (struct row_field field; (field = find_field(&text)).length > 0; text += field.length) {
		struct column_use use = row_field_column(field.inside, table);
		if (use.column < 0 && table->column_count > 0)
			return table_error_no_column(error, table, use.name);
	}
	return true;
}

int row_fields_first_column(const char *text, const struct table *table)
{
	struct row_field field = find_field(&text);
	return field.length > 0 ? row_field_column(field.inside, table).column : -1;
}

static void put_plain(FILE *out, const char *text, const char *end)
{
	for (; text < end; text += text[0] == '{' && text[1] == '{' ? 2 : 1)
		fputc(*text, out);
}

/* Returns whether the text is to be kept. */
static bool put_fields(FILE *out, const char *text, const struct table *table, size_t row,
                       locale_t locale)
{
	int count = 0, filled = 0;
	for (; ftell(out) < TEXT_MAX_BYTES; count++) {
		const char *plain = text;
		struct row_field field = find_field(&text);
		put_plain(out, plain, text);
		if (field.length == 0)
			break;
		struct column_use use = row_field_column(field.inside, table);
		char buffer[ROW_FIELD_BYTES];
		const char *value =
			use.column < 0 ? ""
						   : row_field_value(buffer, table, row, use.column, use.format, locale);
		fputs(value, out);
		filled += *value != '\0';
		text += field.length;
	}
	return count == 0 || filled > 0;
}

char *row_fields_expand(const char *text, const struct table *table, size_t row, locale_t locale,
                        struct error *error)
{
	char *expanded = NULL;
	size_t size;
	FILE *out = open_memstream(&expanded, &size);
	bool kept = out && put_fields(out, text, table, row, locale);
	if (!out || fclose(out) != 0 || !expanded) {
		free(expanded);
		error_no_memory(error);
		return NULL;
	}
	expanded[kept ? text_length_within(expanded, TEXT_MAX_BYTES) : 0] = '\0';
	return expanded;
}

char *row_fields_cell(const struct table *table, size_t row, int column, locale_t locale,
                      struct error *error)
{
	char buffer[ROW_FIELD_BYTES];
	char *copy = strdup(row_field_value(buffer, table, row, column, "", locale));
	if (!copy)
		error_no_memory(error);
	return copy;
}
