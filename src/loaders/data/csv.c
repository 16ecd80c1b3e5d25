/* Tables as spreadsheets save them. */

#include <csv.h>
#include <string.h>

#include "loaders/data/formats.h"

/* The separator is the one that makes the most sense of so many rows. */
#define SAMPLE_ROWS 50
#define BLOCK_BYTES 1024
/* Excel saves cells that only have a colour, so a row may go on far beyond its text. */
#define MAX_WIDTH (TABLE_MAX_COLUMNS + 1)

/* A row that has some text. */
struct record {
	guint first_cell, filled;
	guint width, length; /* with all of its cells, and up to its last that has text */
	guint number;        /* as the spreadsheet counts rows */
};

struct sheet {
	GStringChunk *texts;
	GPtrArray *cells;
	GArray *records;
	struct record open;
	int last_end; /* the character that ended the last record */
	bool is_cut_off;
};

static void add_cell(void *bytes, size_t size, void *context)
{
	struct sheet *sheet = context;
	struct record *record = &sheet->open;
	record->width++;
	if (size == 0 || strspn(bytes, " \t\r\n") == size)
		return;
	record->filled++;
	if (sheet->cells->len > 2 * TABLE_MAX_CELLS)
		return;
	record->length = MIN(record->width, MAX_WIDTH);
	g_ptr_array_set_size(sheet->cells, (int)(record->first_cell + record->length));
	sheet->cells->pdata[sheet->cells->len - 1] = g_string_chunk_insert(sheet->texts, bytes);
}

static void end_record(int end, void *context)
{
	struct sheet *sheet = context;
	bool is_second_half = sheet->open.width == 0 && end == '\n' && sheet->last_end == '\r';
	if (sheet->open.filled > 0)
		g_array_append_val(sheet->records, sheet->open);
	sheet->open =
		(struct record){sheet->cells->len, .number = sheet->open.number + !is_second_half};
	sheet->last_end = end;
}

static void sheet_parse(struct sheet *sheet, const char *text, char separator, guint most_rows)
{
	*sheet = (struct sheet){g_string_chunk_new(1 << 16),
	                        g_ptr_array_new(),
	                        g_array_new(false, false, sizeof(struct record)),
	                        {.number = 1}};
	struct csv_parser parser;
	csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
	csv_set_delim(&parser, (unsigned char)separator);
	csv_set_blk_size(&parser, 1 << 16);
	for (size_t size; *text && sheet->records->len <= most_rows; text += size) {
		size = strnlen(text, BLOCK_BYTES);
		sheet->is_cut_off |= csv_parse(&parser, text, size, add_cell, end_record, sheet) != size;
	}
	/* Strict only at the end, so that a stray quote, as in 12" pizza, passes. */
	csv_set_opts(&parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
	sheet->is_cut_off |= !*text && csv_fini(&parser, add_cell, end_record, sheet) != 0;
	csv_free(&parser);
}

static void sheet_finish(struct sheet *sheet)
{
	g_array_unref(sheet->records);
	g_ptr_array_unref(sheet->cells);
	g_string_chunk_free(sheet->texts);
}

static const struct record *record_at(const struct sheet *sheet, guint index)
{
	return &g_array_index(sheet->records, struct record, index);
}

/* NULL if it is empty. */
static const char *cell_at(const struct sheet *sheet, guint index, guint column)
{
	const struct record *record = record_at(sheet, index);
	return column < record->length ? sheet->cells->pdata[record->first_cell + column] : NULL;
}

static bool has_digits(const struct sheet *sheet, guint index)
{
	for (guint k = 0; k < record_at(sheet, index)->length; k++) {
		if (cell_at(sheet, index, k) && strpbrk(cell_at(sheet, index, k), "0123456789"))
			return true;
	}
	return false;
}

/*
 * A title has fewer cells than the table: one, far fewer, a gap below it, or under it what can only
 * be the header.
 */
static bool is_title(const struct sheet *sheet, guint index)
{
	const struct record *own = record_at(sheet, index);
	guint most = 0;
	for (guint i = index + 1; i < sheet->records->len && i < SAMPLE_ROWS; i++)
		most = MAX(most, record_at(sheet, i)->filled);
	if (own->filled >= most)
		return false;
	bool stands_apart = record_at(sheet, index + 1)->number > own->number + 1;
	bool precedes_names = record_at(sheet, index + 1)->filled == most &&
	                      index + 2 < sheet->records->len && !has_digits(sheet, index + 1) &&
	                      has_digits(sheet, index + 2);
	bool lacks_only_corner =
		own->filled + 1 == most && !cell_at(sheet, index, 0) && cell_at(sheet, index + 1, 0);
	return stands_apart || precedes_names ||
	       (!lacks_only_corner && (own->filled == 1 || 2 * own->filled < most));
}

static guint find_header(const struct sheet *sheet)
{
	guint index = 0;
	while (is_title(sheet, index))
		index++;
	return index;
}

/* One column of prices or sentences has commas too, but its header has none. */
static bool is_one_column(const struct sheet *sheet, guint header)
{
	guint split = 0;
	for (guint i = 0; i < sheet->records->len; i++)
		split += record_at(sheet, i)->width > 1;
	if (record_at(sheet, 0)->width > 1)
		return false;
	const char *first = cell_at(sheet, header, 0);
	return split < 2 || 2 * split < sheet->records->len - header ||
	       (first && !first[strspn(first, "0123456789")]);
}

/* How many rows it makes as wide as their header; 0 if it makes no table. */
static guint score_of(const char *text, char separator)
{
	struct sheet sheet;
	sheet_parse(&sheet, text, separator, SAMPLE_ROWS);
	guint score = 0, header = sheet.records->len > 0 ? find_header(&sheet) : 0;
	if (sheet.records->len > 0 && !is_one_column(&sheet, header)) {
		guint width = record_at(&sheet, header)->width;
		for (guint i = header; i < sheet.records->len && i < SAMPLE_ROWS; i++)
			score += record_at(&sheet, i)->width == width ? 2 : record_at(&sheet, i)->width > 1;
	}
	sheet_finish(&sheet);
	return score;
}

/* Commas come last, since they also stand in sentences and prices. */
static char find_separator(const char **text)
{
	if (g_ascii_strncasecmp(*text, "sep=", 4) == 0 && (*text)[4] > 0 &&
	    strcspn(*text, "\r\n") == 5) {
		*text += 5;
		return (*text)[-1];
	}
	char best = '\x1f';
	guint best_score = 0;
	for (const char *each = "\t;,"; *each; each++) {
		guint score = score_of(*text, *each);
		if (score > best_score) {
			best = *each;
			best_score = score;
		}
	}
	return best;
}

static bool check_widths(const struct sheet *sheet, guint header, char separator,
                         struct error *error)
{
	if (sheet->cells->len > 2 * TABLE_MAX_CELLS)
		return error_set(error, "has more cells than the limit of %d", TABLE_MAX_CELLS);
	for (guint i = header; i < sheet->records->len; i++) {
		const struct record *record = record_at(sheet, i);
		if (record->length == MAX_WIDTH)
			return error_set(error, "has more columns than the limit of %d", TABLE_MAX_COLUMNS);
		if (record->length > record_at(sheet, header)->width)
			return error_set(error,
			                 "row %u has more cells than the header in row %u; put a value "
			                 "that has a %s in it in \"quotes\"",
			                 record->number, record_at(sheet, header)->number,
			                 separator == ',' ? "comma" : "separator");
	}
	return true;
}

/* Columns that are empty all the way down are left out; they get -1. */
static void add_columns(struct draft *draft, const struct sheet *sheet, guint header,
                        int columns[MAX_WIDTH])
{
	bool is_used[MAX_WIDTH] = {0};
	for (guint i = header; i < sheet->records->len; i++) {
		for (guint k = 0; k < record_at(sheet, i)->length; k++)
			is_used[k] |= cell_at(sheet, i, k) != NULL;
	}
	for (guint k = 0; k < MAX_WIDTH; k++) {
		char unnamed[32];
		g_snprintf(unnamed, sizeof(unnamed), "Column %u", k + 1);
		const char *name = cell_at(sheet, header, k);
		columns[k] = is_used[k] ? draft_add_column(draft, name ? name : unnamed) : -1;
	}
}

static bool fill(struct draft *draft, const struct sheet *sheet, char separator,
                 struct error *error)
{
	if (sheet->is_cut_off)
		return error_set(error, "a quote in row %u is never closed", sheet->open.number);
	if (sheet->records->len == 0)
		return error_set(error, "is empty");
	guint header = find_header(sheet);
	if (!check_widths(sheet, header, separator, error))
		return false;
	for (guint k = 0; header > 0 && k < record_at(sheet, 0)->length && !*draft->title; k++)
		draft->title = cell_at(sheet, 0, k) ? draft_text(draft, cell_at(sheet, 0, k)) : "";

	int columns[MAX_WIDTH];
	add_columns(draft, sheet, header, columns);
	for (guint i = header + 1; i < sheet->records->len && draft_is_sound(draft); i++) {
		draft_add_row(draft, WALL_SPAN_ALWAYS);
		for (guint k = 0; k < record_at(sheet, i)->length; k++)
			draft_set(draft, columns[k], cell_at(sheet, i, k));
	}
	return true;
}

bool csv_read(struct draft *draft, const char *text, struct error *error)
{
	char separator = find_separator(&text);
	struct sheet sheet;
	sheet_parse(&sheet, text, separator, TABLE_MAX_ROWS + SAMPLE_ROWS + 1);
	draft->kind = TABLE_CSV;
	bool done = fill(draft, &sheet, separator, error);
	sheet_finish(&sheet);
	return done;
}
