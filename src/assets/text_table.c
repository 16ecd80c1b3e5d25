#include "assets/text_table.h"

#include <stdlib.h>
#include <string.h>

#include "assets/picture_reply.h"

_Static_assert(sizeof(struct table_parameters) <= PROTOCOL_BODY_BYTES, "it fits a request");

static struct load describe_load(enum text_kind kind, const struct table_request *request,
                                 const struct table_parameters *parameters)
{
	return (struct load){.loader = "text",
	                     .kind = kind,
	                     .path = request->font_path,
	                     .parameters = parameters,
	                     .parameters_size = sizeof(*parameters)};
}

/* The rest of a layout only goes back to the loader. */
static bool pages_are_sound(const struct table_pages *pages, const struct table_request *request)
{
	const struct table_layout *layout = &pages->layout;
	int32_t before = 0;
	for (int i = 0; i < pages->pane_total; before = pages->pane_ends[i++]) {
		if (pages->pane_ends[i] <= before)
			return false;
	}
	return before == request->texts->row_count && layout->pane_count > 0 &&
	       layout->pane_count <= TEXT_TABLE_MAX_PANES && layout->size_px > 0 &&
	       layout->size_px <= TEXT_MAX_SIZE_PX;
}

bool table_load_pages(struct table_pages *pages, struct asset_deps *deps,
                      const struct table_request *request, struct error *error)
{
	const struct table_texts *texts = request->texts;
	struct table_parameters parameters = request->parameters;
	parameters.row_count = texts->row_count;
	parameters.column_count = texts->column_count;
	struct load load = describe_load(TEXT_TABLE_LAYOUT, request, &parameters);
	load.input = texts->bytes;
	load.input_size = texts->row_starts[texts->row_count];
	load.info = &pages->layout;
	load.info_size = sizeof(pages->layout);
	pages->pane_ends = NULL;
	if (!asset_load(deps, &load, error))
		return false;

	size_t total = load.blob.size / sizeof(int32_t);
	pages->pane_total = total <= (size_t)texts->row_count ? (int)total : 0;
	pages->pane_ends = allocate(pages->pane_total + 1, sizeof(int32_t), error);
	if (pages->pane_ends && pages->pane_total > 0)
		memcpy(pages->pane_ends, load.blob.bytes, pages->pane_total * sizeof(int32_t));
	blob_finish(&load.blob);
	if (!pages->pane_ends)
		return false;
	if (!pages_are_sound(pages, request))
		return error_set(error, "a loader's table is malformed");
	pages->count = divide_up(pages->pane_total, pages->layout.pane_count);
	return true;
}

bool picture_stream_load_page(struct picture_stream *stream, const struct table_request *request,
                              const struct table_pages *pages, int page, struct timed_picture *item,
                              struct error *error)
{
	const struct table_texts *texts = request->texts;
	struct table_parameters parameters = request->parameters;
	int first_pane = page * pages->layout.pane_count;
	int first = first_pane > 0 ? pages->pane_ends[first_pane - 1] : 0;
	for (int i = 0; i < pages->layout.pane_count; i++)
		parameters.row_count = parameters.pane_ends[i] =
			pages->pane_ends[min_int(first_pane + i, pages->pane_total - 1)] - first;
	parameters.column_count = texts->column_count;
	parameters.layout = pages->layout;
	parameters.page = page;
	parameters.page_count = pages->count;

	size_t head_size = texts->row_starts[0], start = texts->row_starts[first];
	size_t rows_size = texts->row_starts[first + parameters.row_count] - start;
	char *input = allocate(head_size + rows_size, 1, error);
	if (!input)
		return false;
	memcpy(input, texts->bytes, head_size);
	memcpy(input + head_size, texts->bytes + start, rows_size);

	struct text_info info;
	struct load load = describe_load(TEXT_TABLE_PAGE, request, &parameters);
	load.input = input;
	load.input_size = head_size + rows_size;
	load.info = &info;
	load.info_size = sizeof(info);
	bool loaded = picture_stream_load(stream, &load, error);
	free(input);
	if (!loaded)
		return false;
	struct size box = parameters.text.box;
	item->x = clamp_int(info.area.x, 0, box.width);
	item->y = clamp_int(info.area.y, 0, box.height);
	return picture_adopt(&item->picture, load.blob, rect_size(info.area),
	                     (struct size){box.width - (int)item->x, box.height - item->y}, error);
}
