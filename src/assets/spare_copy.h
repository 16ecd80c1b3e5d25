#pragma once

#include "assets/media_file.h"

/*
 * The bytes of a file's last version that loaded, to load in place of one that does not. Only files
 * that a show names one by one have them, as far as there is room. All of this is called with the
 * index's lock held.
 */
struct spare_copy {
	struct media_file *file; /* with a reference */
	TAILQ_ENTRY(spare_copy) link;
	struct stamp stamp;
	int64_t used_ns;
	size_t size;
	uint8_t bytes[];
};

/* Whether a copy of that version is lacking, and would fit. It may make room. */
bool spare_copy_is_wanted(struct media_index *index, struct media_file *file,
                          const struct stamp *stamp);
/* Takes the place of the file's copy, if there is memory for it. */
void spare_copy_keep(struct media_index *index, struct media_file *file, const struct stamp *stamp,
                     const void *bytes, size_t size);
/* Takes a file that has none too. */
void spare_copy_drop(struct media_index *index, struct media_file *file);
