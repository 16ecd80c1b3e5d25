#pragma once

#include <locale.h>

#include "media/table.h"
#include "scenes/content/table_config.h"

/* What a table shows of each row: what its keys say, or else what suits its kind of data. */

#define CELL_SOURCE_BYTES 1024

/* A text with fields, or else a column as it is; neither if that is -1. */
struct cell_source {
	char text[CELL_SOURCE_BYTES];
	int column;
};

struct table_columns {
	int count;
	struct cell_source cells[TEXT_TABLE_MAX_COLUMNS], parts[ROW_PART_COUNT];
	char title[CELL_SOURCE_BYTES], labels[TEXT_TABLE_MAX_COLUMNS][CELL_SOURCE_BYTES];
};

/* Refuses what can be seen to be wrong without the rows, and names the key. */
bool table_columns_check(const struct table_config *config, const char **key, struct error *error);

/* Fails for a name that is no column's, except in JSON. Without rows it gives only the title. */
bool table_columns_choose(struct table_columns *columns, const struct table_config *config,
                          const struct table *table, const struct scene_setup *setup,
                          locale_t locale, struct error *error);
