#pragma once

#include "assets/media_index.h"
#include "base/jobs.h"

/* The place for jobs that touch a file, folder or glob. It is found without touching that. */
struct job_place media_index_place_of(struct media_index *index, const char *path);
/* The same, with the index's lock held. */
struct job_place index_place_of(const struct media_index *index, const char *path);

/* The mount of a place, once a look has given its device. */
uint32_t mount_of_device(uint64_t device);
