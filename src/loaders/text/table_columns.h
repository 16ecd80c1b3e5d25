#pragma once

#include "loaders/text/table.h"

/* Sets each column's style by what it holds, and which is the main one. */
void columns_classify(const struct text_table *table, struct table_layout *layout);

/* How wide a column would be, in ems. */
struct column_need {
	double whole;   /* to wrap nothing */
	double usual;   /* to wrap only a cell that is much longer than the others, or a sentence */
	double cramped; /* to be read at all */
};

struct column_needs {
	struct column_need each[TEXT_TABLE_MAX_COLUMNS];
	struct column_need total; /* with the gaps between */
};

/* Of a table that has been measured. */
struct column_needs columns_find_needs(const struct text_table *table,
                                       const struct table_layout *layout);

/* Shares the layout's pane among its columns. */
void columns_place(const struct text_table *table, const struct column_needs *needs,
                   struct table_layout *layout);
