#pragma once

#include "loaders/text/typeface.h"
#include "media/text_table.h"

/* A task's table, and the measures that laying it out and painting it must agree on. */

/* In ems. */
#define NOTE_SIZE 0.68
#define BADGE_SIZE 0.52
#define BADGE_PAD 0.32
#define BADGE_GAP 0.4
#define MAX_BADGE_WIDTH 5.0
#define LABEL_SIZE 0.62
#define LABELS_HEIGHT 1.25
#define TITLE_SIZE 1.05
#define TITLE_HEIGHT 1.75
#define GROUP_SIZE 1.12
#define GROUP_HEIGHT 1.5
#define GROUP_GAP 0.5 /* more, above a heading that is not at the top */
#define FOOTER_HEIGHT 0.95
#define PANE_GAP 2.0

struct cell {
	const char *text;
	float width; /* in ems of the table, if it were not wrapped */
	int line_count;
};

struct text_table {
	const struct table_parameters *wanted;
	int column_count, row_count;
	const char *title;
	struct cell labels[TEXT_TABLE_MAX_COLUMNS];
	struct cell *cells; /* row by row, each with its parts first */

	/* From text_table_measure. */
	double tallest_ink;
	int right_to_left_rows;
};

/* Release `cells` with g_free(). */
bool text_table_read(struct text_table *table, const struct task *task, struct error *error);
/* Sets the widths of the cells, in the styles that the layout's columns have. */
void text_table_measure(struct text_table *table, const struct table_layout *layout,
                        struct task *task);

static inline struct cell *row_part(const struct text_table *table, int row, enum row_part part)
{
	return &table->cells[(size_t)row * (ROW_PART_COUNT + table->column_count) + part];
}

static inline struct cell *row_cell(const struct text_table *table, int row, int column)
{
	return row_part(table, row, ROW_PART_COUNT) + column;
}

/* Whether a group's heading stands over a row, in a pane that starts with row `first`. */
bool row_has_heading(const struct text_table *table, int row, int first);
/* What a row's badge takes from its main cell. */
double row_badge_room(const struct text_table *table, int row);

bool column_is_bold(const struct table_layout *layout, int column);
/* How wide a row's cell, and its note, may be. */
double cell_room(const struct text_table *table, const struct table_layout *layout, int row,
                 int column);
double note_room(const struct text_table *table, const struct table_layout *layout);
/* At least as many lines as it takes in that room, unless that is more than `most`. */
int cell_lines(const struct cell *cell, double room, int most);

static inline int max_note_lines(const struct table_layout *layout)
{
	return min_int(layout->max_lines, 2);
}

/* Line feeds break lines, but start no paragraph, which would have an ellipsis of its own. */
PangoLayout *cell_layout(const char *text, double size_px, bool bold);
