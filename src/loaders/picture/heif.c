#include "loaders/picture/heif.h"

#include <stdlib.h>

#include "loaders/picture/box.h"

#define MAX_TONE_MAPS 8

struct items {
	int count;
	uint32_t ids[MAX_TONE_MAPS];
};

static bool items_include(const struct items *items, uint32_t id)
{
	for (int i = 0; i < items->count; i++) {
		if (items->ids[i] == id)
			return true;
	}
	return false;
}

static struct items find_tone_maps(struct bytes list)
{
	struct items found = {0};
	list = bytes_part(list, BOX_VERSION_BYTES + (bytes_big_endian(list, 0, 1) ? 4 : 2), list.size);
	for (struct bytes item; found.count < MAX_TONE_MAPS && (item = box_take(&list, "infe")).size;) {
		unsigned id_size = bytes_big_endian(item, 0, 1) > 2 ? 4 : 2;
		if (bytes_match(item, BOX_VERSION_BYTES + id_size + 2, "tmap"))
			found.ids[found.count++] = bytes_big_endian(item, BOX_VERSION_BYTES, id_size);
	}
	return found;
}

/* Writes a reference without those items, and returns its new size; 0 if nothing is left of it. */
static size_t copy_reference(uint8_t *out, struct bytes reference, unsigned id_size,
                             const struct items *unwanted)
{
	size_t list_offset = id_size + 2, used = list_offset;
	if (reference.size < used || items_include(unwanted, bytes_big_endian(reference, 0, id_size)))
		return 0;
	for (size_t at = used; at + id_size <= reference.size; at += id_size) {
		uint32_t id = bytes_big_endian(reference, at, id_size);
		if (!items_include(unwanted, id)) {
			put_big_endian(out + BOX_HEADER_BYTES + used, id, id_size);
			used += id_size;
		}
	}
	put_big_endian(out, (uint32_t)(BOX_HEADER_BYTES + used), 4);
	memcpy(out + 4, reference.at - 4, 4 + id_size);
	put_big_endian(out + BOX_HEADER_BYTES + id_size, (uint32_t)((used - list_offset) / id_size), 2);
	return used > list_offset ? BOX_HEADER_BYTES + used : 0;
}

void heif_unlink_tone_maps(uint8_t *file, size_t size)
{
	struct bytes meta =
		bytes_part(box_find((struct bytes){file, size}, "meta"), BOX_VERSION_BYTES, size);
	struct items tone_maps = find_tone_maps(box_find(meta, "iinf"));
	struct bytes box = box_find(meta, "iref"),
				 references = bytes_part(box, BOX_VERSION_BYTES, size);
	uint8_t *kept = tone_maps.count > 0 && references.size ? malloc(references.size) : NULL;
	if (!kept)
		return;
	unsigned id_size = bytes_big_endian(box, 0, 1) ? 4 : 2;
	size_t used = 0;
	for (struct bytes rest = references, each; (each = box_take(&rest, NULL)).size;)
		used += copy_reference(kept + used, each, id_size, &tone_maps);

	/* Offsets elsewhere stay right, because an empty box takes up what was saved. */
	size_t saved = references.size - used;
	if (saved >= BOX_HEADER_BYTES) {
		uint8_t *out = file + (references.at - file);
		put_big_endian(out - BOX_VERSION_BYTES - BOX_HEADER_BYTES,
		               (uint32_t)(BOX_HEADER_BYTES + BOX_VERSION_BYTES + used), 4);
		memcpy(out, kept, used);
		put_big_endian(out + used, (uint32_t)saved, 4);
		put_big_endian(out + used + 4, 0x66726565, 4); /* "free" */
	}
	free(kept);
}
