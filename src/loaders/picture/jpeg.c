#include "loaders/picture/jpeg.h"

#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>

/* These need stdio.h first. */
#include <jpeglib.h>

#include <jerror.h>

#define MARKER_APP1 0xe1
#define MARKER_SCAN 0xda
#define XMP_PREFIX "http://ns.adobe.com/xap/1.0/"
#define MAX_SEGMENTS 4096
/* No encoder ends its last row with so many, but a copy that sets the size first leaves them. */
#define UNWRITTEN_ZEROS 16

static bool starts_frame(unsigned marker)
{
	return marker >> 4 == 0xc && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
}

static struct bytes read_at(int fd, uint8_t *buffer, size_t size, off_t offset)
{
	return (struct bytes){buffer, (size_t)max_int64(pread(fd, buffer, size, offset), 0)};
}

bool jpeg_read_header_of(int fd, struct jpeg_header *header)
{
	static uint8_t exif[UINT16_MAX], xmp[UINT16_MAX];
	uint8_t buffer[4 + sizeof(XMP_PREFIX)];
	*header = (struct jpeg_header){0};
	if (!bytes_match(read_at(fd, buffer, 2, 0), 0, "\xff\xd8"))
		return false;
	off_t offset = 2;
	for (int i = 0; i < MAX_SEGMENTS; i++) {
		struct bytes start = read_at(fd, buffer, sizeof(buffer), offset);
		uint32_t marker = bytes_big_endian(start, 1, 1), length = bytes_big_endian(start, 2, 2);
		if (!bytes_match(start, 0, "\xff") || length < 2)
			break;
		if (starts_frame(marker)) {
			header->size = (struct size){(int)bytes_big_endian(start, 7, 2),
			                             (int)bytes_big_endian(start, 5, 2)};
			return true;
		}
		if (marker == MARKER_APP1 && !header->exif.size && bytes_match(start, 4, "Exif"))
			header->exif = read_at(fd, exif, length - 2, offset + 4);
		if (marker == MARKER_APP1 && bytes_match(start, 4, XMP_PREFIX))
			header->xmp =
				bytes_part(read_at(fd, xmp, length - 2, offset + 4), sizeof(XMP_PREFIX), length);
		offset += 2 + length;
	}
	return false;
}

/* A thumbnail before the picture has an end marker of its own, and anything may follow the last. */
static bool has_end_marker(struct bytes file)
{
	uint64_t offset = 2;
	while (bytes_match(file, offset, "\xff") &&
	       bytes_big_endian(file, offset + 1, 1) != MARKER_SCAN)
		offset += 2 + bytes_big_endian(file, offset + 2, 2);
	struct bytes rest = bytes_part(file, offset, file.size);
	return rest.at && memmem(rest.at, rest.size, "\xff\xd9", 2);
}

struct trial {
	struct jpeg_error_mgr errors;
	struct jpeg_decompress_struct decoder;
	jmp_buf failure;
};

static void fail(j_common_ptr decoder)
{
	longjmp(CONTAINER_OF(decoder->err, struct trial, errors)->failure, 1);
}

static void fail_if_data_is_lost(j_common_ptr decoder, int level)
{
	int code = decoder->err->msg_code;
	if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC))
		fail(decoder);
}

/* A file of several scans may end neatly between two of them. */
static bool has_all_scans(const struct jpeg_decompress_struct *decoder)
{
	for (int component = 0; component < decoder->num_components; component++) {
		if (!decoder->comp_info[component].quant_table)
			return false;
		for (int i = 0; decoder->progressive_mode && i < DCTSIZE2; i++) {
			if (decoder->coef_bits[component][i] != 0)
				return false;
		}
	}
	return true;
}

static bool decodes_whole(struct trial *trial, struct bytes file)
{
	struct jpeg_decompress_struct *decoder = &trial->decoder;
	if (setjmp(trial->failure))
		return false;
	jpeg_create_decompress(decoder);
	jpeg_mem_src(decoder, file.at, file.size);
	jpeg_read_header(decoder, TRUE);
	decoder->scale_denom = 8;
	jpeg_start_decompress(decoder);
	JSAMPARRAY row = decoder->mem->alloc_sarray(
		(j_common_ptr)decoder, JPOOL_IMAGE, decoder->output_width * decoder->output_components, 1);
	while (decoder->output_scanline < decoder->output_height)
		jpeg_read_scanlines(decoder, row, 1);
	/* Arithmetic coding may leave out its last bytes, so their lack says nothing. */
	return !decoder->arith_code && has_all_scans(decoder);
}

enum jpeg_ending jpeg_ending_of(struct bytes file)
{
	if (has_end_marker(file))
		return JPEG_MARKED;
	size_t written = file.size;
	while (written > 0 && file.at[written - 1] == 0)
		written--;
	if (file.size - written >= UNWRITTEN_ZEROS)
		file.size = written;

	struct trial trial = {0};
	trial.decoder.err = jpeg_std_error(&trial.errors);
	trial.errors.error_exit = fail;
	trial.errors.emit_message = fail_if_data_is_lost;
	bool whole = decodes_whole(&trial, file);
	jpeg_destroy_decompress(&trial.decoder);
	return whole ? JPEG_UNMARKED : JPEG_CUT_SHORT;
}
