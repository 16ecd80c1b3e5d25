#include "loaders/text/table.h"

#include <math.h>
#include <string.h>

/* Type is not hinted, so what is measured at one size holds for all. */
#define MEASURING_PX 64.0
#define ROUNDING_ALLOWANCE 1.004
/* In ems: what a wrapped line may lose, since a word does not fit at its end. */
#define RAGGED_END 2.5
#define MAX_TYPED_BREAKS 2
#define LINE_SEPARATOR "\u2028"

static const char *take_text(const char **next, const char *end)
{
	const char *text = *next, *nul = text < end ? memchr(text, '\0', (size_t)(end - text)) : NULL;
	if (!nul || !g_utf8_validate(text, -1, NULL))
		return NULL;
	*next = nul + 1;
	return text;
}

bool text_table_read(struct text_table *table, const struct task *task, struct error *error)
{
	const struct table_parameters *wanted = task->parameters;
	*table = (struct text_table){wanted, wanted->column_count, wanted->row_count};
	const char *next = task->input.bytes, *end = next + task->input.size;
	size_t count = (size_t)table->row_count * (ROW_PART_COUNT + table->column_count);
	bool sound = table->column_count > 0 && table->column_count <= TEXT_TABLE_MAX_COLUMNS &&
	             table->row_count > 0 && count < task->input.size &&
	             (table->title = take_text(&next, end));
	for (int i = 0; sound && i < table->column_count; i++)
		sound = (table->labels[i].text = take_text(&next, end));
	table->cells = sound ? g_new0(struct cell, count) : NULL;
	for (size_t i = 0; sound && i < count; i++)
		sound = (table->cells[i].text = take_text(&next, end));
	if (!sound)
		g_free(table->cells);
	return sound || error_set(error, "the table is malformed");
}

PangoLayout *cell_layout(const char *text, double size_px, bool bold)
{
	g_autoptr(GString) joined = g_string_new("");
	for (int breaks = 0; *text; text++) {
		if (*text != '\n')
			g_string_append_c(joined, *text);
		else if (joined->len > 0 && text[1] && text[1] != '\n')
			g_string_append(joined, breaks++ < MAX_TYPED_BREAKS ? LINE_SEPARATOR : " ");
	}
	PangoLayout *layout = typeface_layout(joined->str, -1);
	if (bold)
		typeface_set_weight(layout, PANGO_WEIGHT_BOLD);
	typeface_resize(layout, size_px);
	return layout;
}

struct measuring {
	struct text_table *table;
	struct task *task;
	GHashTable *seen; /* texts of the present column, which prices and places often repeat */
	double size;
	bool bold, is_main;
};

static void measure(const struct measuring *how, struct cell *cell)
{
	const struct cell *same = g_hash_table_lookup(how->seen, cell->text);
	if (same)
		*cell = *same;
	if (same || !*cell->text)
		return;
	g_autoptr(PangoLayout) layout = cell_layout(cell->text, MEASURING_PX * how->size, how->bold);
	cell->width = (float)(layout_extent(layout).width / MEASURING_PX * ROUNDING_ALLOWANCE);
	cell->line_count = pango_layout_get_line_count(layout);
	typeface_check(how->task, layout);
	if (how->is_main) {
		how->table->right_to_left_rows += layout_is_right_to_left(layout) ? 1 : -1;
		if (cell->line_count == 1)
			how->table->tallest_ink =
				fmax(how->table->tallest_ink, layout_ink(layout).height / MEASURING_PX);
	}
	g_hash_table_insert(how->seen, (char *)cell->text, cell);
}

void text_table_measure(struct text_table *table, const struct table_layout *layout,
                        struct task *task)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	for (int column = 0; column < table->column_count; column++)
		measure(&(struct measuring){table, task, seen, LABEL_SIZE, true}, &table->labels[column]);

	/* Notes and badges come just before the cells. */
	for (int column = ROW_NOTE - ROW_PART_COUNT; column < table->column_count; column++) {
		struct measuring how = {table, task, seen, 1, .is_main = column == layout->main_column};
		if (column < 0)
			how.size = column + ROW_PART_COUNT == ROW_NOTE ? NOTE_SIZE : BADGE_SIZE;
		how.bold =
			column < 0 ? column + ROW_PART_COUNT == ROW_BADGE : column_is_bold(layout, column);
		g_hash_table_remove_all(seen);
		for (int row = 0; row < table->row_count; row++)
			measure(&how, row_cell(table, row, column));
	}
}

bool row_has_heading(const struct text_table *table, int row, int first)
{
	const char *group = row_part(table, row, ROW_GROUP)->text;
	return *group &&
	       (row == first || strcmp(group, row_part(table, row - 1, ROW_GROUP)->text) != 0);
}

double row_badge_room(const struct text_table *table, int row)
{
	const struct cell *badge = row_part(table, row, ROW_BADGE);
	return *badge->text ? BADGE_GAP + fmin(badge->width, MAX_BADGE_WIDTH) + 2 * BADGE_PAD : 0;
}

bool column_is_bold(const struct table_layout *layout, int column)
{
	enum column_style style = layout->columns[column].style;
	return style == COLUMN_FIGURES || style == COLUMN_PRICE ||
	       (style == COLUMN_MAIN && layout->has_notes);
}

double cell_room(const struct text_table *table, const struct table_layout *layout, int row,
                 int column)
{
	double width = layout->columns[column].width;
	return column == layout->main_column ? fmax(width - row_badge_room(table, row), width / 3)
	                                     : width;
}

double note_room(const struct text_table *table, const struct table_layout *layout)
{
	int last = layout->main_column;
	while (last + 1 < table->column_count && layout->columns[last + 1].style == COLUMN_DETAIL)
		last++;
	return layout->columns[last].start + layout->columns[last].width -
	       layout->columns[layout->main_column].start;
}

int cell_lines(const struct cell *cell, double room, int most)
{
	double each = 1;
	if (cell->width > room)
		each += ceil((cell->width - room) / fmax(room - RAGGED_END, room / 2) + RAGGED_END / room);
	return (int)fmin(cell->line_count * each, most);
}
