/* Finds out what an input is, and makes text of it. */

#include "loaders/data/formats.h"

#include <string.h>

#include "media/encoding.h"
#include "media/path.h"

static bool starts_with(const char *text, const char *start)
{
	return g_ascii_strncasecmp(text + strspn(text, " \t\r\n"), start, strlen(start)) == 0;
}

static bool is_web_page(const char *text)
{
	return starts_with(text, "<!doctype html") || starts_with(text, "<html") ||
	       starts_with(text, "<head") || starts_with(text, "<body") || starts_with(text, "<meta");
}

/* Both Office's old files and the ZIP files that all spreadsheets now write. */
static bool is_workbook(const struct input *input)
{
	return g_str_has_prefix(input->bytes, "PK\3\4") ||
	       g_str_has_prefix(input->bytes, "\xd0\xcf\x11\xe0") ||
	       path_has_extension(input->name, "fods numbers ods xls xlsb xlsm xlsx");
}

static enum data_format format_of(const struct input *input, const char *start)
{
	static const struct {
		enum data_format format;
		const char *in_type, *extensions;
	} names[] = {
		{DATA_CSV, "csv", "csv"},
		{DATA_CSV, "tab-separated", "tab tsv"},
		{DATA_JSON, "json", "geojson json jsonl ndjson"},
		{DATA_ICS, "calendar", "ical ics"},
		{DATA_RSS, "xml", "atom rdf rss xml"},
	};
	if (input->options.format != DATA_AUTO)
		return (enum data_format)input->options.format;
	/* The extension first, since a server's report of an error has a type of its own. */
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		if (path_has_extension(input->name, names[i].extensions))
			return names[i].format;
	}
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		if (strcasestr(input->content_type, names[i].in_type))
			return names[i].format;
	}
	if (*input->filter || starts_with(start, "{") || starts_with(start, "["))
		return DATA_JSON;
	return starts_with(start, "BEGIN:V") ? DATA_ICS : starts_with(start, "<") ? DATA_RSS : DATA_CSV;
}

/* The name after a word, as in `charset=utf-8` or `encoding="utf-8"`; or NULL. */
static char *name_after(const char *text, size_t length, const char *word)
{
	const char *found = g_strstr_len(text, (gssize)length, word);
	if (!found)
		return NULL;
	found += strlen(word);
	found += strspn(found, " =\"'");
	return g_strndup(found, strcspn(found, " ;\"'?"));
}

/*
 * A table is in the encoding that the show names. The other formats are UTF-8 by their standards,
 * and so pay no heed to an `encoding` in [defaults] unless they have to.
 */
static char *encoding_of(const struct input *input, enum data_format format, const GString *bytes)
{
	const char *start = bytes->str, *named = input->options.encoding;
	if (format != DATA_CSV && g_utf8_validate_len(start, bytes->len, NULL))
		return g_strdup("UTF-8");
	if (g_ascii_strcasecmp(named, "utf-8") != 0)
		return g_strdup(named);
	char *declared = name_after(input->content_type, strlen(input->content_type), "charset");
	if (!declared && format == DATA_RSS)
		declared = name_after(start, strcspn(start, ">"), "encoding");
	/* As in browsers, since those who say Latin-1 have curly quotes all the same. */
	if (declared && g_ascii_strcasecmp(declared, "iso-8859-1") == 0) {
		g_free(declared);
		return g_strdup("windows-1252");
	}
	return declared ? declared : g_strdup("UTF-8");
}

/* A calendar's long lines may be folded in the middle of a character. */
static void unfold(GString *bytes)
{
	char *out = bytes->str;
	for (const char *in = bytes->str, *end = in + bytes->len; in < end;) {
		const char *feed = in + (*in == '\r');
		if (*feed == '\n' && (feed[1] == ' ' || feed[1] == '\t'))
			in = feed + 2;
		else
			*out++ = *in++;
	}
	g_string_truncate(bytes, (gsize)(out - bytes->str));
}

static char *decode(const struct input *input, enum data_format format, struct error *error)
{
	g_autoptr(GString) bytes = g_string_new_len(input->bytes, (gssize)input->size);
	if (format == DATA_ICS && strlen(bytes->str) == bytes->len)
		unfold(bytes);
	g_autofree char *encoding = encoding_of(input, format, bytes);
	return text_decode(bytes->str, bytes->len, encoding, error);
}

static const char *without_mark(const char *text)
{
	return text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* Almost any text is a table of one column, a server's "Try again later" too. */
static bool is_no_table(const struct input *input, const char *text)
{
	const char *rest = text + strcspn(text, ",;\t\r\n");
	bool is_reply = input->written_ns == 0;
	return starts_with(text, "<?xml") || starts_with(text, "{\"") || starts_with(text, "[{") ||
	       (is_reply &&
	        (starts_with(text, "<") || starts_with(text, "{") || !rest[strspn(rest, "\r\n")]));
}

static bool read_text(struct draft *draft, const struct input *input, enum data_format format,
                      const char *text, struct error *error)
{
	if (!text[strspn(text, " \t\r\n")])
		return error_set(error, "is empty");
	if (is_web_page(text))
		return error_set(error, "is a web page, not data; look for a link that exports, "
		                        "publishes or subscribes to it");
	if (*input->filter && format != DATA_JSON)
		return error_set(error, "is not JSON, which 'rows' is for; choose rows with 'where'");
	if (format == DATA_CSV && is_no_table(input, text))
		return error_set(error,
		                 "is not a table in CSV; if it is something else, name its 'format'");
	switch (format) {
	case DATA_JSON:
	case DATA_WEATHER:
		return json_read(draft, input, text, error);
	case DATA_ICS:
		return calendar_read(draft, input, text, error);
	case DATA_RSS:
		return feed_read(draft, text, error);
	default:
		return csv_read(draft, text, error);
	}
}

bool formats_read(struct draft *draft, const struct input *input, struct error *error)
{
	if (is_workbook(input))
		return error_set(error, "is a workbook; save it as CSV (in Excel: File, Save As, \"CSV "
		                        "UTF-8\"), and name that file");
	enum data_format format = format_of(input, without_mark(input->bytes));
	g_autofree char *text = decode(input, format, error);
	bool done = text && read_text(draft, input, format, text, error);
	return draft_is_sound(draft) ? done : error_set(error, "%s", draft->problem.message);
}
