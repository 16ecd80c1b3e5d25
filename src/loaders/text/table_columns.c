#include "loaders/text/table_columns.h"

#include <math.h>
#include <stdlib.h>

#include "media/weather_symbol.h"

/* In ems. */
#define COLUMN_GAP 0.8
#define WIDEST_GAP 1.6
#define NEVER_LONG 7.0
#define SENTENCE 14.0
#define CRAMPED_TEXT 5.5
#define WIDEST_FIGURES 11.0

/* A cell is long if it is this many times as wide as the median. */
#define LONG_CELL 2.2
#define MAX_UNIT_LETTERS 3
#define MAX_PRICE_COLUMNS 3
#define SEARCH_STEPS 24

/* Figures of any script, with a currency or a unit: `CHF 4.50`, `5 min`, `09:00–10:30`, `٣٥`. */
static bool is_figures(const char *text)
{
	int digits = 0, letters = 0;
	bool has_small_letters = false;
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar character = g_utf8_get_char(text);
		/* What comes before them may be a name, as in `Row 1`. */
		if (g_unichar_isdigit(character) && digits++ == 0 && has_small_letters && letters > 2)
			return false;
		if (!g_unichar_isalpha(character))
			continue;
		if (digits == 0 && character > 127)
			return false;
		letters++;
		has_small_letters |= g_unichar_islower(character);
	}
	return digits > 0 && letters <= max_int(MAX_UNIT_LETTERS, digits / 2);
}

static bool is_symbol(const char *text)
{
	struct weather_symbol symbol;
	return weather_symbol_of(g_utf8_get_char(text), &symbol) && !*g_utf8_next_char(text);
}

static bool tells_time(const char *text)
{
	for (; *text; text++) {
		if (g_ascii_isdigit(text[0]) && text[1] == ':' && g_ascii_isdigit(text[2]))
			return true;
	}
	return false;
}

/* Of the cells that hold anything: a price list may have a `sold out` among its figures. */
static bool mostly(const struct text_table *table, int column, bool (*holds)(const char *))
{
	int balance = 0, count = 0;
	for (int row = 0; row < table->row_count; row++) {
		const char *text = row_cell(table, row, column)->text;
		count += *text != '\0';
		balance += !*text ? 0 : holds(text) ? 1 : -1;
	}
	return count > 0 && balance >= 0;
}

void columns_classify(const struct text_table *table, struct table_layout *layout)
{
	int count = table->column_count, first_text = -1, first_name = -1;
	struct column_layout *columns = layout->columns;
	for (int i = 0; i < count; i++) {
		columns[i].style = mostly(table, i, is_symbol)    ? COLUMN_SYMBOL
		                   : mostly(table, i, is_figures) ? COLUMN_FIGURES
		                                                  : COLUMN_DETAIL;
		if (columns[i].style == COLUMN_DETAIL && first_text < 0)
			first_text = i;
		if (columns[i].style == COLUMN_DETAIL && first_name < 0 && !mostly(table, i, tells_time))
			first_name = i;
	}
	layout->main_column = max_int(first_name >= 0 ? first_name : first_text, 0);
	if (first_text < 0)
		return;
	columns[layout->main_column].style = COLUMN_MAIN;

	int first_price = count;
	while (columns[first_price - 1].style == COLUMN_FIGURES)
		first_price--;
	for (int i = first_price; i < count && count - first_price <= MAX_PRICE_COLUMNS; i++)
		columns[i].style = COLUMN_PRICE;
}

static bool holds_words(const struct column_layout *column)
{
	return column->style == COLUMN_MAIN || column->style == COLUMN_DETAIL;
}

static int compare_widths(const void *a, const void *b)
{
	return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* That of the widest cell, if those that are long wrap. */
static double usual_width(const struct text_table *table, int column, bool with_badges)
{
	float *widths = g_new(float, table->row_count);
	int count = 0;
	for (int row = 0; row < table->row_count; row++) {
		if (row_cell(table, row, column)->width > 0)
			widths[count++] = row_cell(table, row, column)->width;
	}
	qsort(widths, (size_t)count, sizeof(*widths), compare_widths);
	double limit = fmax(count > 0 ? LONG_CELL * widths[(count - 1) / 2] : 0, NEVER_LONG),
		   widest = 0;
	g_free(widths);
	for (int row = 0; row < table->row_count; row++) {
		double width = row_cell(table, row, column)->width;
		width = width > limit ? NEVER_LONG : width;
		widest = fmax(widest, width + (with_badges ? row_badge_room(table, row) : 0));
	}
	return widest;
}

static struct column_need need_of(const struct text_table *table, const struct table_layout *layout,
                                  int column)
{
	bool is_main = column == layout->main_column;
	double label = table->labels[column].width, whole = label;
	for (int row = 0; row < table->row_count; row++)
		whole = fmax(whole, row_cell(table, row, column)->width +
		                        (is_main ? row_badge_room(table, row) : 0));
	double usual = fmax(usual_width(table, column, is_main), label);
	if (!holds_words(&layout->columns[column])) {
		usual = fmin(usual, WIDEST_FIGURES);
		return (struct column_need){whole, usual, usual};
	}
	if (is_main) {
		double note = usual_width(table, ROW_NOTE - ROW_PART_COUNT, false);
		whole = fmax(whole, fmin(note, SENTENCE));
		usual = fmax(usual, fmin(note, SENTENCE));
	}
	return (struct column_need){whole, fmin(usual, SENTENCE), fmin(usual, CRAMPED_TEXT)};
}

struct column_needs columns_find_needs(const struct text_table *table,
                                       const struct table_layout *layout)
{
	double gaps = COLUMN_GAP * (table->column_count - 1);
	struct column_needs needs = {.total = {gaps, gaps, gaps}};
	for (int i = 0; i < table->column_count; i++) {
		needs.each[i] = need_of(table, layout, i);
		needs.total.whole += needs.each[i].whole;
		needs.total.usual += needs.each[i].usual;
		needs.total.cramped += needs.each[i].cramped;
	}
	return needs;
}

/* The widest columns give way first. Returns the sum of the widths. */
static double cap_widths(const struct column_needs *needs, int count, double cap,
                         struct table_layout *layout)
{
	bool is_cramped = layout->pane_width < needs->total.usual;
	double sum = 0;
	for (int i = 0; i < count; i++) {
		const struct column_need *need = &needs->each[i];
		double least = is_cramped ? need->cramped : need->usual;
		sum += layout->columns[i].width = (float)fmin(need->whole, fmax(cap, least));
	}
	return sum;
}

static void narrow(const struct column_needs *needs, int count, struct table_layout *layout)
{
	double room = layout->pane_width - COLUMN_GAP * (count - 1), low = 0, high = fmax(room, 0);
	for (int step = 0; step < SEARCH_STEPS; step++) {
		double middle = (low + high) / 2;
		*(cap_widths(needs, count, middle, layout) <= room ? &low : &high) = middle;
	}
	cap_widths(needs, count, low, layout);
}

/* What is to spare goes to the columns of words, so that figures stay together. Returns the gap. */
static double widen(const struct column_needs *needs, int count, struct table_layout *layout)
{
	double spare = layout->pane_width - needs->total.whole, words = 0;
	for (int i = 0; i < count; i++)
		words += holds_words(&layout->columns[i]) ? needs->each[i].whole + 1 : 0;
	double more = count > 1 ? spare / (count - 1) : 0;
	more = words > 0 ? fmin(more / 4, WIDEST_GAP - COLUMN_GAP) : more;
	spare -= more * (count - 1);
	for (int i = 0; i < count; i++) {
		double share = holds_words(&layout->columns[i]) ? (needs->each[i].whole + 1) / words : 0;
		layout->columns[i].width = (float)(needs->each[i].whole + spare * (count > 1 ? share : 1));
	}
	return COLUMN_GAP + more;
}

static enum text_align usual_align(const struct table_layout *layout, int column)
{
	if (layout->columns[column].style == COLUMN_SYMBOL)
		return ALIGN_CENTER;
	return holds_words(&layout->columns[column]) && !layout->right_to_left ? ALIGN_START
	                                                                       : ALIGN_END;
}

void columns_place(const struct text_table *table, const struct column_needs *needs,
                   struct table_layout *layout)
{
	double gap = COLUMN_GAP, start = 0;
	if (layout->pane_width >= needs->total.whole)
		gap = widen(needs, table->column_count, layout);
	else
		narrow(needs, table->column_count, layout);
	for (int i = 0; i < table->column_count; i++) {
		int align = table->wanted->aligns[i];
		layout->columns[i].align = align == ALIGN_BY_CONTENT ? (int)usual_align(layout, i) : align;
		layout->columns[i].start = (float)start;
		start += layout->columns[i].width + gap;
	}
}
