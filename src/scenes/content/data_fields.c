#include "scenes/content/data_fields.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/data.h"
#include "base/unicode.h"
#include "media/path.h"
#include "scenes/content/date_locale.h"
#include "scenes/content/fields.h"
#include "scenes/content/row_fields.h"

struct filler {
	const struct scene_setup *setup;
	bool names_file; /* so a weather symbol stays a word */
	bool escapes;    /* braces */
	FILE *out;
	locale_t locale;                        /* opened when it is first needed */
	const struct data_config *first_source; /* NULL while no field has been filled */
	struct error *error;
	bool failed;
};

/* What a field stands for. */
struct target {
	const struct data_config *source; /* NULL if it is none of data */
	const struct table *table;
	struct column_use use;
	const char *fixed; /* if it is not a column's */
	size_t row;
	bool every_row;
};

/* The section with the longest name that fits, and what follows that name and its dot. */
static const struct data_config *find_section(const char *inside, const struct data_list *all,
                                              const char **rest)
{
	char name[ROW_FIELD_BYTES];
	snprintf(name, sizeof(name), "%s", inside);
	for (char *dot; (dot = strrchr(name, '.'));) {
		*dot = '\0';
		*rest = inside + (dot - name) + 1;
		for (size_t i = 0; i < all->count; i++) {
			if (all->items[i]->name && names_compare(all->items[i]->name, name) == 0)
				return all->items[i];
		}
	}
	return NULL;
}

static bool has_field(const char *text, const struct data_list *all, bool of_section)
{
	for (; (text = strchr(text, '{')); text += text[1] == '{' ? 2 : 1) {
		struct row_field field = row_field_parse(text);
		const char *rest;
		if (field.length > 0 && (find_section(field.inside, all, &rest) != NULL) == of_section)
			return true;
	}
	return false;
}

bool data_fields_name_section(const char *text, const struct data_list *all)
{
	return has_field(text, all, true);
}

bool data_fields_may_name_column(const char *text, const struct data_list *all)
{
	return has_field(text, all, false);
}

static struct target target_in(struct filler *filler, const struct data_config *source,
                               const char *inside)
{
	const struct table *table = data_load(filler->setup->deps, source, filler->error);
	filler->failed |= !table;
	table = table ? table : &table_empty;
	return (struct target){source, table, row_field_column(inside, table)};
}

static void warn_of_column(const struct filler *filler, const struct target *target)
{
	struct error error;
	if (target->use.column >= 0 || target->fixed || target->table->column_count == 0)
		return;
	table_error_no_column(&error, target->table, target->use.name);
	asset_deps_warn(filler->setup->deps, "data %s: %s", target->source->name, error.message);
}

/* The row's own columns come first: under `each`, a feed's {date} is not today's. */
static struct target find_target(struct filler *filler, const char *text,
                                 const struct row_field *field)
{
	const struct data_scope *scope = data_scope_of(filler->setup->deps);
	struct target own = {0};
	if (scope->row.data) {
		own = target_in(filler, scope->row.data, field->inside);
		own.row = scope->row.index;
		if (own.use.column >= 0)
			return own;
	}
	const char *rest;
	const struct data_config *section = find_section(field->inside, &scope->all, &rest);
	if (!section)
		return field_parse(text).kind <= FIELD_COUNTDOWN ? (struct target){0} : own;

	bool every_row = strncmp(rest, "*.", 2) == 0;
	struct target target = target_in(filler, section, rest + (every_row ? 2 : 0));
	target.every_row = every_row;
	if (target.use.column < 0 && strcasecmp(rest, "credit") == 0)
		target.fixed = target.table->credit;
	return target;
}

/* In a list, a row keeps to one line. Returns whether there was anything. */
static bool put_value(struct filler *filler, const struct target *target, size_t row)
{
	if (row >= target->table->row_count || (target->use.column < 0 && !target->fixed))
		return false;
	if (!filler->locale && !(filler->locale = date_locale_open(filler->setup))) {
		filler->failed = true;
		return error_no_memory(filler->error);
	}
	char buffer[ROW_FIELD_BYTES];
	const char *value = target->fixed
	                        ? target->fixed
	                        : row_field_value(buffer, target->table, row, target->use.column,
	                                          target->use.format, filler->locale);
	if (filler->names_file && !target->fixed && !*target->use.format)
		value = target->table->rows[row].cells[target->use.column];
	for (const char *c = value; *c; c++) {
		if (*c == '{' && filler->escapes)
			fputc('{', filler->out);
		fputc(*c == '\n' && target->every_row ? ' ' : *c, filler->out);
	}
	return *value;
}

static bool is_full(const struct filler *filler)
{
	return filler->failed || ftell(filler->out) >= TEXT_MAX_BYTES;
}

static bool put_column(struct filler *filler, const struct target *target)
{
	bool has_any = false;
	for (size_t row = 0; row < target->table->row_count && !is_full(filler); row++) {
		long start = ftell(filler->out);
		if (has_any)
			fputc('\n', filler->out);
		if (put_value(filler, target, row))
			has_any = true;
		else
			fseek(filler->out, start, SEEK_SET);
	}
	return has_any;
}

/* A lone brace is doubled, or it could start a field together with the value after it. */
static const char *put_plain(struct filler *filler, const char *text)
{
	if (*text == '{' && filler->escapes)
		fputc('{', filler->out);
	fputc(*text, filler->out);
	return text + (text[0] == '{' && text[1] == '{' ? 2 : 1);
}

/* Several fields of every row repeat their line, so that each row's values stay side by side. */
static size_t count_repeats(struct filler *filler, const char *text, const char *end)
{
	int lists = 0;
	size_t rows = 0;
	for (; (text = memchr(text, '{', (size_t)(end - text))); text += text[1] == '{' ? 2 : 1) {
		struct row_field field = row_field_parse(text);
		struct target target =
			field.length ? find_target(filler, text, &field) : (struct target){0};
		if (target.source)
			warn_of_column(filler, &target);
		lists += target.every_row;
		if (target.every_row && target.table->row_count > rows)
			rows = target.table->row_count;
	}
	return lists > 1 ? rows : 0;
}

/* `repeat` counts from 1, or is 0 for a line that is not repeated. */
static void put_line(struct filler *filler, const char *text, const char *end, size_t repeat)
{
	long start = ftell(filler->out);
	bool has_fields = false, has_values = false;
	while (text < end && !is_full(filler)) {
		struct row_field field;
		if (*text != '{' || (field = row_field_parse(text)).length == 0) {
			text = put_plain(filler, text);
			continue;
		}
		struct target target = find_target(filler, text, &field);
		if (!target.source)
			has_values |= fwrite(text, field.length, 1, filler->out) == 1;
		else if (target.every_row && repeat == 0)
			has_values |= put_column(filler, &target);
		else
			has_values |= put_value(filler, &target, target.every_row ? repeat - 1 : target.row);
		has_fields = true;
		filler->first_source = filler->first_source ? filler->first_source : target.source;
		text += field.length;
	}
	if (has_fields && !has_values)
		fseek(filler->out, start, SEEK_SET);
	else
		fputc('\n', filler->out);
}

static char *fill(struct filler *filler, const char *whole)
{
	char *filled = NULL;
	size_t size;
	if (!(filler->out = open_memstream(&filled, &size))) {
		error_no_memory(filler->error);
		return NULL;
	}
	for (const char *text = whole, *end; *text && !is_full(filler); text = end + (*end != '\0')) {
		end = strchrnul(text, '\n');
		size_t repeats = count_repeats(filler, text, end);
		for (size_t i = repeats > 0; i <= repeats && !is_full(filler); i++)
			put_line(filler, text, end, i);
	}
	/* In place of the last line feed. */
	fseek(filler->out, ftell(filler->out) > 0 ? -1 : 0, SEEK_CUR);
	if (!filler->first_source) {
		rewind(filler->out);
		fputs(whole, filler->out);
	}
	fputc('\0', filler->out);
	if (filler->locale)
		freelocale(filler->locale);
	if (fclose(filler->out) != 0 || !filled) {
		error_no_memory(filler->error);
	} else if (!filler->failed) {
		if (filler->first_source)
			filled[text_length_within(filled, TEXT_MAX_BYTES)] = '\0';
		return filled;
	}
	free(filled);
	return NULL;
}

char *data_fields_expand(const char *text, const struct scene_setup *setup, struct error *error)
{
	return fill(&(struct filler){setup, .error = error}, text);
}

char *data_fields_fill(const char *text, const struct scene_setup *setup, struct error *error)
{
	return fill(&(struct filler){setup, .escapes = true, .error = error}, text);
}

static bool climbs(const char *name)
{
	for (const char *part = name; *part; part += strcspn(part, "/"), part += *part == '/') {
		if (strcspn(part, "/") == 2 && strncmp(part, "..", 2) == 0)
			return true;
	}
	return *name == '/';
}

/* `typed` is how much of the name was not data, up to its last slash. */
static bool find_local_file(char path[PATH_MAX], char *name, size_t typed, const char *base_folder,
                            const char *source, struct error *error)
{
	/* Spreadsheets on Windows separate folders so. */
	for (char *c = name; (c = strchr(c, '\\'));)
		*c = '/';
	typed = strnlen(name, typed);
	char folder[PATH_MAX];
	if (typed == 0)
		snprintf(folder, sizeof(folder), "%.*s", (int)(basename(source) - source), source);
	else
		snprintf(folder, sizeof(folder), "%s%s%.*s", *name == '/' ? "" : base_folder,
		         *name == '/' ? "" : "/", (int)typed, name);
	name += typed;
	if (snprintf(path, PATH_MAX, "%s%s", folder, name) >= PATH_MAX)
		return error_set(error, "the name of a picture is longer than %d bytes", PATH_MAX - 1);
	if (climbs(name) || (access(path, F_OK) == 0 && path_escapes(path, folder)))
		return error_set(error, "'%.200s' leads out of %.700s, which data may not do", name,
		                 folder);
	return true;
}

static bool follow_link(char path[PATH_MAX], const char *link, const char *source,
                        struct asset_deps *deps, struct error *error)
{
	const char *name = asset_deps_follow_link(deps, source, link, error);
	if (name)
		snprintf(path, PATH_MAX, "%s", name);
	return name;
}

bool data_fields_find_file(char path[PATH_MAX], const char *text, const char *base_folder,
                           const struct scene_setup *setup, struct error *error)
{
	struct filler filler = {setup, .names_file = true, .error = error};
	char *name = fill(&filler, text);
	if (!name)
		return false;
	size_t typed = strcspn(text, "{");
	while (typed > 0 && text[typed - 1] != '/' && text[typed - 1] != '\\')
		typed--;
	*path = '\0';
	const char *source = *name && filler.first_source ? filler.first_source->source : NULL;
	bool is_link = source && (text_is_url(name) || (typed == 0 && path_is_address(source)));
	bool found =
		!source || (is_link ? follow_link(path, name, source, setup->deps, error)
	                        : find_local_file(path, name, typed, base_folder, source, error));
	free(name);
	return found;
}
