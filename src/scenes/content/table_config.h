#pragma once

#include "assets/data_config.h"
#include "media/text_table.h"
#include "scenes/content/text_config.h"

struct table_config {
	struct data_config data;
	struct text_config type; /* only what `type_keys` set, and the size */

	const char *columns, *heading, *empty;
	const char *parts[ROW_PART_COUNT];
	struct column_aligns {
		int count;
		int items[TEXT_TABLE_MAX_COLUMNS];
	} aligns;

	struct length min_size;
	const char *size_group;
	int64_t page_ns;
	int64_t color, accent_color;
	int leaders, panes, vertical_align;
};

extern const struct key_group table_key_groups[];

/* How it is to be set, with what the file leaves open chosen to suit its place. It may block. */
struct table_parameters table_parameters_for(const struct table_config *config,
                                             const struct scene_setup *setup);
