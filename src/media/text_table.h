#pragma once

#include "media/text.h"

/*
 * What the text loader is asked about a table, and answers. It lays all the rows out once, and
 * then paints any page from that layout and the page's own rows.
 *
 * The input is texts that each end in a NUL: a title, a label for each column, and then for each
 * row its parts and its cells. Any may be empty.
 */

#define TEXT_TABLE_MAX_COLUMNS 16
#define TEXT_TABLE_MAX_PANES 4

enum row_part {
	ROW_GROUP, /* a heading stands over each run of rows that have the same */
	ROW_NOTE,
	ROW_BADGE,
	ROW_PART_COUNT,
};

#define ALIGN_BY_CONTENT (-1)
#define LEADERS_BY_CONTENT (-1)

enum column_style {
	COLUMN_MAIN, /* what the rows are about; notes and badges go with it */
	COLUMN_DETAIL,
	COLUMN_SYMBOL,
	COLUMN_FIGURES,
	COLUMN_PRICE, /* figures that end the row */
};

/* Lengths are in ems unless named otherwise, and across they go in the direction of reading. */
struct table_layout {
	float size_px;
	float line_pitch, row_gap;
	int32_t max_lines;
	int32_t right_to_left, has_leaders, has_notes, has_labels;

	/* A page is one or more panes side by side, and the rows run on from each into the next. */
	int32_t pane_count;
	float start, pane_width;
	int32_t top_px, body_top_px; /* in the box; the title and the labels lie between */

	int32_t main_column;
	struct column_layout {
		float start, width;
		int32_t style, align;
	} columns[TEXT_TABLE_MAX_COLUMNS];
};

struct table_parameters {
	struct text_parameters text;
	int32_t column_count, row_count;
	uint32_t accent_color; /* not premultiplied */

	/* For TEXT_TABLE_LAYOUT. */
	float min_size_px;
	int32_t aligns[TEXT_TABLE_MAX_COLUMNS];
	int32_t leaders;
	int32_t pane_count; /* 0 for as many as suit the box */
	int32_t may_narrow; /* a table of short rows may keep to the middle of a wide box */

	/* For TEXT_TABLE_PAGE. */
	struct table_layout layout;
	int32_t page, page_count;
	int32_t pane_ends[TEXT_TABLE_MAX_PANES]; /* as counts of the input's rows */
};
