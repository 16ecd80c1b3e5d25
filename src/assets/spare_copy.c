#include "assets/spare_copy.h"

#include <stdlib.h>
#include <string.h>

#include "media/budget.h"

#define MOST_BYTES (16 * MIB)
#define MACHINE_SHARE 64
/* Dropping one sooner would, in a show of many files, drop each just before it is needed. */
#define UNUSED_NS (86400 * NS_PER_S)

static bool has_room(const struct media_index *index, const struct stamp *stamp)
{
	uint64_t limit = budget_machine_bytes() / MACHINE_SHARE;
	return index->spare_bytes + sizeof(struct spare_copy) + (uint64_t)stamp->size <=
	       (limit < MOST_BYTES ? limit : MOST_BYTES);
}

void spare_copy_drop(struct media_index *index, struct media_file *file)
{
	struct spare_copy *copy = file->spare;
	if (!copy)
		return;
	TAILQ_REMOVE(&index->spares, copy, link);
	index->spare_bytes -= sizeof(*copy) + copy->size;
	file->spare = NULL;
	free(copy);
	media_file_unref(index, file);
}

bool spare_copy_is_wanted(struct media_index *index, struct media_file *file,
                          const struct stamp *stamp)
{
	if (file->spare && stamp_equal(&file->spare->stamp, stamp)) {
		file->spare->used_ns = monotonic_ns();
		return false;
	}
	spare_copy_drop(index, file);
	for (struct spare_copy *each = TAILQ_FIRST(&index->spares), *next;
	     each && !has_room(index, stamp); each = next) {
		next = TAILQ_NEXT(each, link);
		if (monotonic_ns() - each->used_ns > UNUSED_NS)
			spare_copy_drop(index, each->file);
	}
	return stamp->size > 0 && has_room(index, stamp);
}

void spare_copy_keep(struct media_index *index, struct media_file *file, const struct stamp *stamp,
                     const void *bytes, size_t size)
{
	spare_copy_drop(index, file);
	struct spare_copy *copy = malloc(sizeof(*copy) + size);
	if (!copy)
		return;
	*copy = (struct spare_copy){file, .stamp = *stamp, .used_ns = monotonic_ns(), .size = size};
	memcpy(copy->bytes, bytes, size);
	TAILQ_INSERT_TAIL(&index->spares, copy, link);
	index->spare_bytes += sizeof(*copy) + size;
	file->spare = copy;
	file->references++;
}
