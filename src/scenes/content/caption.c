#include "scenes/content/caption.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "assets/picture.h"
#include "base/keys/values.h"
#include "media/path.h"
#include "scenes/content/date_locale.h"
#include "scenes/content/fields.h"

/* What may stand between two fields only to keep them apart. */
#define SEPARATORS " ,;:|/-–—·•"
#define VALUE_BYTES sizeof(((struct picture_metadata *)0)->description)

struct subject {
	const char *path;
	struct asset_deps *deps;
	locale_t locale;
	bool has_metadata;
	struct picture_metadata metadata;
};

/* A file that cannot be read has none; it is for the picture's own scene to say why. */
static const struct picture_metadata *metadata_of(struct subject *subject)
{
	struct error ignored;
	if (!subject->has_metadata &&
	    (path_names_video(subject->path) ||
	     !picture_load_metadata(&subject->metadata, subject->deps, subject->path, &ignored)))
		subject->metadata = (struct picture_metadata){.taken_s = PICTURE_UNDATED};
	subject->has_metadata = true;
	return &subject->metadata;
}

static void format_taken(char out[VALUE_BYTES], struct subject *subject, const char *format)
{
	int64_t taken_s = metadata_of(subject)->taken_s;
	time_t time = (time_t)taken_s;
	struct tm taken;
	format = *format ? format : date_formats_of(subject->locale).with_year;
	bool known = taken_s != PICTURE_UNDATED && gmtime_r(&time, &taken);
	out[known ? strftime_l(out, VALUE_BYTES, format, &taken, subject->locale) : 0] = '\0';
}

static void format_value(char out[VALUE_BYTES], struct subject *subject, const struct field *field)
{
	const char *name = basename(subject->path), *folder = name - (name > subject->path);
	while (folder > subject->path && folder[-1] != '/')
		folder--;
	const char *dot = strrchr(name, '.');
	if (field->kind == FIELD_FILE)
		snprintf(out, VALUE_BYTES, "%.*s", dot ? (int)(dot - name) : INT_MAX, name);
	else if (field->kind == FIELD_FOLDER)
		snprintf(out, VALUE_BYTES, "%.*s", (int)strcspn(folder, "/"), folder);
	else if (field->kind == FIELD_TAKEN)
		format_taken(out, subject, field->argument);
	else if (field->kind == FIELD_TITLE)
		snprintf(out, VALUE_BYTES, "%s", metadata_of(subject)->title);
	else if (field->kind == FIELD_PLACE)
		snprintf(out, VALUE_BYTES, "%s", metadata_of(subject)->place);
	else
		snprintf(out, VALUE_BYTES, "%s", metadata_of(subject)->description);
}

/* A value stays plain text: it can start no field, column or line. */
static void put_value(FILE *out, const char *value)
{
	for (; *value; value++) {
		if (*value == '{')
			fputc('{', out);
		fputc((unsigned char)*value < ' ' ? ' ' : *value, out);
	}
}

/* Returns where the line ends, and says whether anything is left of it. */
static const char *fill_line(FILE *out, const char *text, struct subject *subject, bool *kept)
{
	int fields = 0, filled = 0;
	const char *plain = text;
	while (*(text += strcspn(text, "{\n")) == '{') {
		struct field field = field_parse(text);
		if (field.kind == FIELD_NONE) {
			text += text[1] == '{' ? 2 : 1;
			continue;
		}
		char value[VALUE_BYTES] = "";
		bool of_picture = field_is_of_picture(field.kind);
		if (of_picture)
			format_value(value, subject, &field);
		bool has_value = *value || !of_picture;
		bool only_separates = fields > 0 && plain + strspn(plain, SEPARATORS) == text;
		if (!only_separates || (has_value && filled > 0))
			fwrite(plain, 1, (size_t)(text - plain), out);
		put_value(out, value);
		fwrite(text, 1, of_picture ? 0 : field.length, out);
		fields++;
		filled += has_value;
		plain = text += field.length;
	}
	fwrite(plain, 1, (size_t)(text - plain), out);
	*kept = fields == 0 || filled > 0;
	return text;
}

bool caption_has_fields(const char *text)
{
	for (; (text = strchr(text, '{')); text += text[1] == '{' ? 2 : 1) {
		if (field_is_of_picture(field_parse(text).kind))
			return true;
	}
	return false;
}

char *caption_fill(const char *text, const struct media_item *item, struct asset_deps *deps,
                   locale_t locale, struct error *error)
{
	struct subject subject = {item->path, deps, locale};
	char *filled = NULL;
	size_t size;
	FILE *out = open_memstream(&filled, &size);
	if (!out) {
		error_no_memory(error);
		return NULL;
	}
	while (*text && ftell(out) < TEXT_MAX_BYTES) {
		long start = ftell(out);
		bool kept;
		text = fill_line(out, text, &subject, &kept);
		if (!kept)
			fseek(out, start, SEEK_SET);
		else if (*text)
			fputc('\n', out);
		text += *text == '\n';
	}
	fputc('\0', out);
	if (fclose(out) == 0 && filled)
		return filled;
	free(filled);
	error_no_memory(error);
	return NULL;
}
