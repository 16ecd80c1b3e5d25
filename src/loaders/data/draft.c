#include "loaders/data/draft.h"

#include <string.h>

#include "base/local_time.h"
#include "base/unicode.h"

#define ELLIPSIS "…"
#define MAX_NAME_BYTES 200
/* Each cell that is empty still takes a byte. */
#define MAX_FILLED_BYTES (TABLE_MAX_TEXT_BYTES - TABLE_MAX_CELLS - 65536)

struct draft_row {
	struct wall_span span;
	guint first_cell;
};

void draft_init(struct draft *draft)
{
	*draft = (struct draft){
		.title = "",
		.credit = "",
		.fresh = WALL_SPAN_ALWAYS,
		.texts = g_string_chunk_new(1 << 16),
		.names = g_ptr_array_new(),
		.columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.rows = g_array_new(false, false, sizeof(struct draft_row)),
		.cells = g_ptr_array_new(),
	};
}

void draft_finish(struct draft *draft)
{
	g_ptr_array_unref(draft->cells);
	g_array_unref(draft->rows);
	g_hash_table_unref(draft->columns);
	g_ptr_array_unref(draft->names);
	g_string_chunk_free(draft->texts);
}

static void trim(char *text)
{
	const char *start = text, *end = text + strlen(text);
	while (g_unichar_isspace(g_utf8_get_char(start)))
		start = g_utf8_next_char(start);
	while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
		end = g_utf8_prev_char(end);
	memmove(text, start, (size_t)(end - start));
	text[end - start] = '\0';
}

static char *clean(const char *dirty, size_t most_bytes)
{
	char *text = g_utf8_make_valid(dirty, -1), *out = text;
	for (const char *in = text; *in; in++) {
		if (*in == '\n' || (*in == '\r' && in[1] != '\n'))
			*out++ = '\n';
		else if (*in == '\t')
			*out++ = ' ';
		else if (!g_ascii_iscntrl(*in))
			*out++ = *in;
	}
	*out = '\0';
	trim(text);
	if (strlen(text) > most_bytes)
		memcpy(text + text_length_within(text, most_bytes - strlen(ELLIPSIS)), ELLIPSIS,
		       sizeof(ELLIPSIS));
	return text;
}

const char *draft_text(struct draft *draft, const char *text)
{
	g_autofree char *cleaned = clean(text, TABLE_MAX_CELL_BYTES);
	draft->text_bytes += strlen(cleaned) + 1;
	if (draft->text_bytes > MAX_FILLED_BYTES)
		error_set(&draft->problem, "has more text than the limit of %d MiB",
		          MAX_FILLED_BYTES >> 20);
	return draft_is_sound(draft) ? g_string_chunk_insert(draft->texts, cleaned) : "";
}

static void check_size(struct draft *draft, size_t rows, size_t columns)
{
	if (rows > TABLE_MAX_ROWS)
		error_set(&draft->problem, "has more rows than the limit of %d", TABLE_MAX_ROWS);
	else if (columns > TABLE_MAX_COLUMNS)
		error_set(&draft->problem, "has more columns than the limit of %d", TABLE_MAX_COLUMNS);
	else if (rows * columns > TABLE_MAX_CELLS)
		error_set(&draft->problem, "has more cells than the limit of %d", TABLE_MAX_CELLS);
}

static int find_or_add(struct draft *draft, const char *typed, bool must_be_new)
{
	g_autofree char *name = g_strdelimit(clean(typed, MAX_NAME_BYTES), "\n", ' ');
	for (int number = 1; draft_is_sound(draft); number++) {
		g_autofree char *own = number > 1 ? g_strdup_printf("%s %d", name, number) : g_strdup(name);
		g_autofree char *key = g_utf8_casefold(own, -1);
		int found = GPOINTER_TO_INT(g_hash_table_lookup(draft->columns, key));
		if (found && must_be_new)
			continue;
		if (found)
			return found - 1;
		check_size(draft, draft->rows->len, draft->names->len + 1);
		g_ptr_array_add(draft->names, (char *)draft_text(draft, own));
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how GLib stores numbers. */
		g_hash_table_insert(draft->columns, g_steal_pointer(&key),
		                    GUINT_TO_POINTER(draft->names->len));
		return (int)draft->names->len - 1;
	}
	return 0;
}

int draft_add_column(struct draft *draft, const char *name)
{
	return find_or_add(draft, name, true);
}

int draft_column(struct draft *draft, const char *name)
{
	return find_or_add(draft, name, false);
}

void draft_add_columns(struct draft *draft, const char *const *names)
{
	for (; *names; names++)
		draft_add_column(draft, *names);
}

void draft_add_row(struct draft *draft, struct wall_span span)
{
	check_size(draft, draft->rows->len + 1, draft->names->len);
	if (draft_is_sound(draft))
		g_array_append_vals(draft->rows, &(struct draft_row){span, draft->cells->len}, 1);
}

void draft_set(struct draft *draft, int column, const char *text)
{
	if (!text || !*text || !draft_is_sound(draft))
		return;
	guint cell = g_array_index(draft->rows, struct draft_row, draft->rows->len - 1).first_cell +
	             (guint)column;
	if (cell >= draft->cells->len)
		g_ptr_array_set_size(draft->cells, (int)cell + 1);
	draft->cells->pdata[cell] = (char *)draft_text(draft, text);
}

void draft_set_date(struct draft *draft, int column, int64_t wall_ns, bool with_time)
{
	char text[32];
	struct tm local = local_time_at(wall_ns);
	strftime(text, sizeof(text), with_time ? "%FT%T" : "%F", &local);
	draft_set(draft, column, text);
}

static void pack_text(GString *bytes, const char *text)
{
	g_string_append_c(g_string_append(bytes, text ? text : ""), '\0');
}

GString *draft_pack(const struct draft *draft, struct table_shape *shape)
{
	guint columns = draft->names->len, count = columns > 0 ? draft->rows->len : 0;
	*shape = (struct table_shape){count, columns, draft->kind};
	const struct draft_row *rows = (const void *)draft->rows->data;
	GString *bytes = g_string_sized_new(draft->text_bytes + count * sizeof(rows->span));
	for (guint row = 0; row < count; row++)
		g_string_append_len(bytes, (const char *)&rows[row].span, sizeof(rows->span));
	pack_text(bytes, draft->title);
	pack_text(bytes, draft->credit);
	for (guint column = 0; column < columns; column++)
		pack_text(bytes, draft->names->pdata[column]);
	for (guint row = 0; row < count; row++) {
		guint first = rows[row].first_cell;
		guint end = row + 1 < count ? rows[row + 1].first_cell : draft->cells->len;
		for (guint cell = first; cell < first + columns; cell++)
			pack_text(bytes, cell < end ? draft->cells->pdata[cell] : NULL);
	}
	return bytes;
}
