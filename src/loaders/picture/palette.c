#include "loaders/picture/palette.h"

#include <string.h>

#include "pixel/color.h"

/* Where a file keeps its colours. */
struct table {
	uint64_t offset, count;
	unsigned entry_size;
	bool blue_first;
};

static struct table find_in_pcx(struct bytes file)
{
	uint32_t bits = bytes_little_endian(file, 3, 1) * bytes_little_endian(file, 65, 1);
	if (bits <= 4)
		return (struct table){16, 1u << bits, 3};
	const size_t trailer = 1 + 3 * 256;
	if (bits == 8 && file.size > trailer && file.at[file.size - trailer] == 12)
		return (struct table){file.size - trailer + 1, 256, 3};
	return (struct table){0};
}

static struct table find_in_gif(struct bytes file)
{
	uint32_t flags = bytes_little_endian(file, 10, 1);
	uint64_t offset = 13;
	if (!(flags & 0x80)) {
		/* No global table: pass over any extensions to the first frame's own. */
		for (; bytes_little_endian(file, offset, 1) == '!'; offset++) {
			for (offset += 2; bytes_little_endian(file, offset, 1) != 0;)
				offset += 1 + bytes_little_endian(file, offset, 1);
		}
		flags = bytes_little_endian(file, offset + 9, 1);
		offset += 10;
	}
	return (struct table){offset, flags & 0x80 ? 2u << (flags & 7) : 0, 3};
}

static struct table find_in_png(struct bytes file)
{
	for (uint64_t offset = 8; offset + 8 <= file.size;) {
		uint64_t length = bytes_big_endian(file, offset, 4);
		if (memcmp(file.at + offset + 4, "PLTE", 4) == 0)
			return (struct table){offset + 8, length / 3, 3};
		offset += 12 + length;
	}
	return (struct table){0};
}

static struct table find_in_bmp(struct bytes file)
{
	uint64_t header_size = bytes_little_endian(file, 14, 4);
	bool is_os2 = header_size == 12;
	uint32_t bits = bytes_little_endian(file, is_os2 ? 24 : 28, 2);
	uint32_t used = is_os2 ? 0 : bytes_little_endian(file, 46, 4);
	if (bits > 8)
		return (struct table){0};
	return (struct table){14 + header_size, used ? used : 1u << bits, is_os2 ? 3 : 4, true};
}

static struct table find_table(enum format format, struct bytes file)
{
	switch (format) {
	case FORMAT_PCX:
		return find_in_pcx(file);
	case FORMAT_GIF:
		return find_in_gif(file);
	case FORMAT_PNG:
		return find_in_png(file);
	case FORMAT_BMP:
		return find_in_bmp(file);
	default:
		return (struct table){0};
	}
}

bool document_read_palette(const struct document *document, struct palette_info *palette,
                           struct error *error)
{
	struct bytes file;
	if (!(file.at = vips_source_map(document->source, &file.size)))
		return error_from_vips(error);
	struct table table = find_table(document->format, file);
	if (table.count == 0)
		return error_set(error, "has no palette; use an indexed PCX, GIF, PNG or BMP file");
	if (table.count > LENGTH_OF(palette->colors) ||
	    table.offset + table.count * table.entry_size > file.size)
		return error_set(error, "has a damaged palette");

	palette->count = (int32_t)table.count;
	const uint8_t *entry = file.at + table.offset;
	int red = table.blue_first ? 2 : 0;
	for (int i = 0; i < palette->count; i++, entry += table.entry_size)
		palette->colors[i] = color_pack(255, entry[red], entry[1], entry[2 - red]);
	return true;
}
