#include "loaders/picture/exif.h"

#define CAMERA_DIRECTORY 0x8769
#define ENTRY_BYTES 12

static struct bytes tiff_of(struct bytes exif)
{
	return bytes_part(exif, bytes_match(exif, 0, "Exif") ? 6 : 0, exif.size);
}

static uint32_t number_at(struct bytes tiff, uint64_t offset, unsigned size)
{
	return (bytes_match(tiff, 0, "MM") ? bytes_big_endian : bytes_little_endian)(tiff, offset,
	                                                                             size);
}

/* Where the entry lies, or 0. */
static uint64_t find_in(struct bytes tiff, uint64_t directory, unsigned tag)
{
	uint64_t entry = directory + 2;
	for (uint32_t left = number_at(tiff, directory, 2); left > 0; left--, entry += ENTRY_BYTES) {
		if (number_at(tiff, entry, 2) == tag)
			return entry;
	}
	return 0;
}

static uint64_t find(struct bytes tiff, unsigned tag)
{
	uint64_t first = number_at(tiff, 4, 4), entry = find_in(tiff, first, tag);
	uint64_t link = entry ? 0 : find_in(tiff, first, CAMERA_DIRECTORY);
	return link ? find_in(tiff, number_at(tiff, link + 8, 4), tag) : entry;
}

struct bytes exif_text(struct bytes exif, enum exif_tag tag)
{
	struct bytes tiff = tiff_of(exif);
	uint64_t entry = find(tiff, tag);
	if (!entry)
		return (struct bytes){0};
	uint32_t size = number_at(tiff, entry + 4, 4);
	return bytes_part(tiff, size <= 4 ? entry + 8 : number_at(tiff, entry + 8, 4), size);
}

int exif_orientation(struct bytes exif)
{
	struct bytes tiff = tiff_of(exif);
	uint64_t entry = find(tiff, EXIF_ORIENTATION);
	uint32_t orientation = entry ? number_at(tiff, entry + 8, 2) : 1;
	return orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
}
