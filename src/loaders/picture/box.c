#include "loaders/picture/box.h"

/* With its header. It is 0 if that is malformed, and may reach past the end. */
static uint64_t box_size(struct bytes boxes, uint64_t offset)
{
	uint64_t size = bytes_big_endian(boxes, offset, 4);
	if (size == 0)
		size = boxes.size - offset;
	else if (size == 1)
		size = (uint64_t)bytes_big_endian(boxes, offset + 8, 4) << 32 |
		       bytes_big_endian(boxes, offset + 12, 4);
	return size >= BOX_HEADER_BYTES && size <= INT64_MAX ? size : 0;
}

struct bytes box_take(struct bytes *boxes, const char *type)
{
	for (uint64_t size; (size = box_size(*boxes, 0)) && size <= boxes->size;) {
		struct bytes box = bytes_part(*boxes, 0, size);
		*boxes = bytes_part(*boxes, size, boxes->size);
		if (!type || bytes_match(box, 4, type))
			return bytes_part(box, BOX_HEADER_BYTES, size);
	}
	return (struct bytes){0};
}

struct bytes box_find(struct bytes boxes, const char *type)
{
	return box_take(&boxes, type);
}

bool boxes_are_whole(struct bytes file)
{
	uint64_t offset = 0;
	for (uint64_t size; offset < file.size && (size = box_size(file, offset));)
		offset += size;
	return offset == file.size && box_find(file, "mdat").size > 0;
}
