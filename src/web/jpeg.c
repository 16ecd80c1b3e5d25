#include "web/jpeg.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#define QUALITY 86

struct encoder {
	struct jpeg_compress_struct jpeg;
	struct jpeg_error_mgr errors;
	jmp_buf failed;
	uint32_t *row;
};

static void fail(j_common_ptr jpeg)
{
	longjmp(CONTAINER_OF(jpeg->err, struct encoder, errors)->failed, 1);
}

/* Apart, so that its variables do not share a frame with setjmp. */
__attribute__((noinline)) static void
write_rows(struct encoder *encoder, const struct surface *panel, enum rotation rotation)
{
	struct jpeg_compress_struct *jpeg = &encoder->jpeg;
	struct size size = size_rotated(surface_size(panel), rotation);
	jpeg->image_width = (JDIMENSION)size.width;
	jpeg->image_height = (JDIMENSION)size.height;
	jpeg->input_components = sizeof(uint32_t);
	jpeg->in_color_space = JCS_EXT_BGRX;
	jpeg_set_defaults(jpeg);
	jpeg_set_quality(jpeg, QUALITY, TRUE);
	/* Coloured lettering blurs if colour has half the resolution. */
	jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
	jpeg_start_compress(jpeg, TRUE);
	for (int y = 0; y < size.height; y++) {
		for (int x = 0; x < size.width; x++) {
			struct rect pixel = rect_rotated((struct rect){x, y, 1, 1}, size, rotation);
			encoder->row[x] = surface_row(panel, pixel.y)[pixel.x];
		}
		jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)encoder->row}, 1);
	}
	jpeg_finish_compress(jpeg);
}

static bool try_encoding(struct encoder *encoder, const struct surface *panel,
                         enum rotation rotation, FILE *stream)
{
	encoder->jpeg.err = jpeg_std_error(&encoder->errors);
	encoder->errors.error_exit = fail;
	if (setjmp(encoder->failed))
		return false;
	jpeg_create_compress(&encoder->jpeg);
	jpeg_stdio_dest(&encoder->jpeg, stream);
	write_rows(encoder, panel, rotation);
	return true;
}

static void *encode(const struct surface *panel, enum rotation rotation, size_t *size)
{
	char *bytes = NULL;
	FILE *stream = open_memstream(&bytes, size);
	if (!stream)
		return NULL;
	size_t longest = (size_t)max_int(panel->width, panel->height);
	struct encoder encoder = {.row = calloc(longest, sizeof(uint32_t))};
	bool done = encoder.row && try_encoding(&encoder, panel, rotation, stream);
	jpeg_destroy_compress(&encoder.jpeg);
	free(encoder.row);
	if (fclose(stream) == 0 && done)
		return bytes;
	free(bytes);
	return NULL;
}

void *jpeg_of_panel(const struct surface *panel, enum rotation rotation, int longest, size_t *size,
                    struct error *error)
{
	int side = max_int(panel->width, panel->height);
	struct size reduced = {max_int(panel->width * longest / side, 1),
	                       max_int(panel->height * longest / side, 1)};
	struct surface small = {0};
	void *bytes = NULL;
	if (side <= longest ||
	    (surface_init(&small, reduced, error) && surface_resize(&small, panel, error)))
		bytes = encode(small.pixels ? &small : panel, rotation, size);
	surface_finish(&small);
	if (!bytes)
		error_no_memory(error);
	return bytes;
}
