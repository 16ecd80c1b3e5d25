#pragma once

#include "assets/picture_stream.h"
#include "media/text_table.h"

/* A table's texts, as media/text_table.h has them. */
struct table_texts {
	char *bytes;
	size_t *row_starts; /* in the bytes; one more gives their size */
	int row_count, column_count;
};

struct table_request {
	const struct table_texts *texts;
	const char *font_path; /* optional */
	struct table_parameters parameters;
};

struct table_pages {
	struct table_layout layout;
	int count;
	int pane_total;
	int32_t *pane_ends; /* as counts of rows; release them with free() */
};

/* Blocks. The table has at least one row. */
bool table_load_pages(struct table_pages *pages, struct asset_deps *deps,
                      const struct table_request *request, struct error *error);

/* For a stream's fetch: sets the item's picture and its place in the box. */
bool picture_stream_load_page(struct picture_stream *stream, const struct table_request *request,
                              const struct table_pages *pages, int page, struct timed_picture *item,
                              struct error *error);
