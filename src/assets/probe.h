#pragma once

#include "assets/collection.h"
#include "assets/media_file.h"

/* Asks loaders for what a listing says of a file beyond its name: its pages, length or details. */

bool probe_has_work(const struct collection_request *request, const char *path);
/* Whether the last probe met trouble that may have passed. */
bool probe_is_worth_repeating(const struct media_file *file);

/* With the index's lock held, which it releases while the loader works. */
void probe_file(struct media_index *index, struct media_file *file,
                const struct collection_request *request, const struct cancel *cancel);

/* Details are a picture's date and shape, and whether a video is only part of a Live Photo. */

#define PROBE_BATCH 64

/* Of one of a collection's files, which are in natural order. */
bool probe_may_be_live_clip(struct media_file *const *files, size_t index);
bool probe_lacks_details(const struct collection_request *request, struct media_file *const *files,
                         size_t index);

/* As probe_file, for up to PROBE_BATCH files in one request. */
void probe_details(struct media_index *index, struct media_file *const *files, size_t count,
                   const struct collection_request *request, const struct cancel *cancel);
