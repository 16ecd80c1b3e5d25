#include "loaders/picture/still.h"

#include <math.h>

#define LARGE_BYTES (8 * MIB)

struct surface output_surface(struct task *task, struct size size, struct error *error)
{
	uint64_t bytes = sizeof(uint32_t) * (uint64_t)size.width * (uint64_t)size.height;
	return (struct surface){task_output(task, (size_t)MIN(bytes, SIZE_MAX), error), size.width,
	                        size.height, size.width};
}

static VipsImage *read_for(struct task *task, struct document *document, VipsImage *header,
                           int page, struct sizing sizing, struct error *error)
{
	struct size own = upright_size(header);
	uint64_t decoder_bytes = document_decoder_bytes(document, header);
	bool is_drawing = document_is_drawing(document);
	double scale =
		fmax((double)sizing.scaled.width / own.width, (double)sizing.scaled.height / own.height);
	if (sizing.deinterlace)
		scale = 1;
	bool shrinks_itself = document->format == FORMAT_JPEG || document->format == FORMAT_WEBP;
	if (!is_drawing && decoder_bytes <= LARGE_BYTES && !(shrinks_itself && scale < 0.5))
		return header;

	g_object_unref(header);
	if (sizing.is_rough && document->format == FORMAT_HEIF) {
		VipsImage *thumbnail = document_read_thumbnail(document);
		if (thumbnail && document_decoder_bytes(document, thumbnail) <= LARGE_BYTES)
			return thumbnail;
		g_clear_object(&thumbnail);
	}
	uint64_t bytes =
		decoder_bytes + sizeof(uint32_t) * (uint64_t)sizing.kept.width * sizing.kept.height;
	if (decoder_bytes > LARGE_BYTES &&
	    !(document_move_to_memory(document, error) && task_reserve(task, bytes, error)))
		return NULL;
	return document_read(document, page, sizing.is_rough && !is_drawing ? scale / 2 : scale, error);
}

bool convert_still(struct surface *out, struct task *task, struct document *document,
                   VipsImage *header, int page, struct sizing sizing, struct error *error)
{
	sizing.is_drawing = document_is_drawing(document);
	VipsImage *image = read_for(task, document, header, page, sizing, error);
	if (image && (*out = output_surface(task, rect_size(sizing.kept), error)).pixels)
		return convert(out, image, sizing, error);
	g_clear_object(&image);
	return false;
}
