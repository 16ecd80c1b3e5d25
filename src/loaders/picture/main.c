/* The picture loader: decodes pictures and encodes PNG files, with libvips. */

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "loaders/picture/decode.h"
#include "loaders/picture/metadata.h"
#include "loaders/picture/overview.h"
#include "loaders/picture/palette.h"
#include "loaders/picture/probe.h"
#include "loaders/picture/radiance.h"

static bool count_pages(struct task *task, struct document *document, struct error *error)
{
	VipsImage *image = document_read(document, 0, 1, error);
	if (!image)
		return false;
	*(int32_t *)task->info = document->format == FORMAT_PDF ? vips_image_get_n_pages(image) : 1;
	g_object_unref(image);
	return true;
}

static bool read_metadata(struct task *task, struct document *document, struct error *error)
{
	_Static_assert(sizeof(struct picture_metadata) <= PROTOCOL_BODY_BYTES, "it must fit a reply");
	VipsImage *header = document_read(document, 0, 1, error);
	if (!header)
		return false;
	metadata_read(task->info, header);
	g_object_unref(header);
	return true;
}

static bool answer(struct task *task, struct document *document, struct error *error)
{
	switch (task->request->kind) {
	case PICTURE_DECODE:
		return document_vet(document, task, error) && decode(task, document, error);
	case PICTURE_OVERVIEW:
		return document_vet(document, task, error) && send_overview(task, document, error);
	case PICTURE_METADATA:
		return read_metadata(task, document, error);
	case PICTURE_COUNT_PAGES:
		return count_pages(task, document, error);
	default:
		return document_read_palette(document, task->info, error);
	}
}

/* Every request opens its file anew, so it gets what has that name now, within its own root. */
static bool read_document(struct task *task, struct error *error)
{
	struct document document;
	vips_error_clear();
	if (!document_open(&document, task, error))
		return false;
	bool done = answer(task, &document, error);
	document_close(&document);
	return done;
}

static bool encode_png(struct task *task, struct error *error)
{
	const struct encode_parameters *given = task->parameters;
	VipsImage *image = image_of_surface(&(struct surface){
		(uint32_t *)task->input.bytes, given->size.width, given->size.height, given->stride});
	void *png = NULL, *output = NULL;
	size_t png_size;
	if (!image || vips_pngsave_buffer(image, &png, &png_size, "compression", 3, "filter",
	                                  VIPS_FOREIGN_PNG_FILTER_UP, NULL) != 0)
		error_set(error, "%s", vips_error_buffer());
	else if ((output = task_output(task, png_size, error)))
		memcpy(output, png, png_size);
	g_free(png);
	g_clear_object(&image);
	return output != NULL;
}

/*
 * Each step that reads from the top down keeps four tiles' height of rows, for threads that run
 * ahead. With one thread that only wastes memory, and only an option sets the height.
 */
static void keep_few_rows(void)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	GOptionGroup *group = g_option_group_new("vips", "", "", NULL, NULL);
	vips_add_option_entries(group);
	g_option_context_set_main_group(context, group);
	g_auto(GStrv) arguments = g_strsplit("vips --vips-tile-height=32", " ", -1);
	g_option_context_parse_strv(context, &arguments, NULL);
}

int main(int argc UNUSED, char **argv)
{
	/* Large pictures would otherwise spill into temporary files, and wear out an SD card. */
	setenv("VIPS_DISC_THRESHOLD", "100g", true);
	setenv("MAGICK_DISK_LIMIT", "0", true);
	setenv("VIPS_WARNING", "0", true);
	/* Only from its first heap can the C library give back all that is free. */
	mallopt(M_ARENA_MAX, 1);
	if (VIPS_INIT(argv[0]) != 0)
		vips_error_exit(NULL);
	vips_concurrency_set(1);
	vips_cache_set_max(0);
	keep_few_rows();

	static task_handler *const handlers[] = {
		[PICTURE_DECODE] = read_document,   [PICTURE_COUNT_PAGES] = read_document,
		[PICTURE_PALETTE] = read_document,  [PICTURE_ENCODE_PNG] = encode_png,
		[PICTURE_RADIANCE] = read_radiance, [PICTURE_OVERVIEW] = read_document,
		[PICTURE_METADATA] = read_document, [PICTURE_PROBE] = probe_files,
	};
	tasks_on_idle(decode_drop_animations);
	tasks_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
