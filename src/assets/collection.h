#pragma once

#include "assets/listing.h"
#include "assets/media_index.h"

/* The items that a file, a folder with its subfolders, or a glob names, kept up to date. */
struct collection;

struct collection_request {
	const char *path;   /* absolute */
	const char *root;   /* as for asset_deps_create */
	bool is_clip;       /* the path is that of one video, whatever its name */
	bool needs_lengths; /* of all videos, before they are played */
	bool needs_details; /* the dates and shapes of all pictures */
	bool is_music;      /* it holds sound files, in place of what can be shown */
};

/* Equal requests share one, so a reload finds its folders listed. */
struct collection *collection_open(struct media_index *index,
                                   const struct collection_request *request, struct error *error);
/* Takes NULL too. */
void collection_close(struct collection *collection);

/*
 * A reference to the latest listing, which is the same pointer until an item changes; NULL until
 * the first is ready. That one comes before documents and videos have been probed.
 */
const struct listing *collection_listing(struct collection *collection);
/* Blocks until they have, or the disk has stalled. */
void collection_wait(struct collection *collection);

/* Some of the files in it that cannot play by their names, each with the remedy. */
void collection_visit_unplayable(struct collection *collection,
                                 void (*visit)(void *context, const struct skipped_file *skipped),
                                 void *context);

/* For how long the disk has owed an answer. */
int64_t collection_silence_ns(const struct collection *collection);
/* Whether that is so long that the collection is listed as skipped. It logs that, once. */
bool collection_check_stall(struct collection *collection);

/* For the index, with its lock held. */
void collections_visit_problems(struct media_index *index,
                                void (*visit)(void *context, const struct skipped_file *skipped),
                                void *context);
