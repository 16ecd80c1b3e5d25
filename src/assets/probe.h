#pragma once

#include "assets/collection.h"
#include "assets/media_file.h"

/* Asks loaders for what a listing says of a file beyond its name: its pages, or its length. */

bool probe_has_work(const struct collection_request *request, const char *path);
/* Whether the last probe met trouble that may have passed. */
bool probe_is_worth_repeating(const struct media_file *file);

/* With the index's lock held, which it releases while the loader works. */
void probe_file(struct media_index *index, struct media_file *file,
                const struct collection_request *request, const struct cancel *cancel);
