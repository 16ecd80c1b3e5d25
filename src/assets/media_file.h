#pragma once

#include "assets/index_private.h"
#include "assets/settling.h"
#include "media/picture.h"

/* The media index's record of one file. All of this is called with the index's lock held. */

/* One way in which one version of a file has failed. */
struct failure {
	struct failure *next;
	uint32_t part;      /* tells the ways apart: a photo is no palette, yet a good picture */
	struct stamp stamp; /* zero if there was no settled version to try */
	bool brief;         /* as for history_settles_ns */
	bool quiet;         /* it is no fault, so it is neither logged nor listed as skipped */
	int broken_page;    /* the item that it costs; -1 for none */
	int attempts;
	int64_t retry_ns; /* on the monotonic clock; TIME_NEVER until the file changes */
	char cause[];
};

struct media_file {
	const char *path;
	int references; /* from collections, its watch and its spare copy */
	struct file_history history;
	unsigned changed_version; /* the index's, when a listing would last have changed */

	bool listed; /* some version has settled; it stays listed while it is being replaced */
	bool probed; /* the latest version has been */
	int pages;   /* 0 if unknown */
	int64_t length_ns;
	bool has_details, details_are_old; /* the second, once it has changed since */
	struct picture_probe details;

	struct failure *failures;
	struct spare_copy *spare; /* NULL for none */
	struct watch *watch;      /* NULL unless it is in use or has failed */
};

/* A reference to the path's record, which is added if it is new. */
struct media_file *media_file_get(struct media_index *index, const char *path, struct error *error);
/* NULL if there is none. */
struct media_file *media_file_find(const struct media_index *index, const char *path);
void media_file_unref(struct media_index *index, struct media_file *file);

/* Takes in a look that began at `seen_ns`. */
void media_file_observe(struct media_file *file, const struct stamp *stamp, int64_t seen_ns);
bool media_file_has_settled(const struct media_index *index, const struct media_file *file,
                            bool brief);
/* After a change to what listings say of it. */
void media_file_announce(struct media_index *index, struct media_file *file);

int media_file_listed_pages(const struct media_file *file);
bool media_file_is_broken(const struct media_file *file, int page);

/* NULL unless that part has failed, in whatever version. */
struct failure *media_file_find_failure(const struct media_file *file, uint32_t part);
/*
 * Takes the place of the part's last failure, and logs the cause if that is new. Only the members
 * up to `quiet` count. After `trouble`, which may pass, it sets a retry that backs off. The file
 * must have a watch. NULL without memory, and then the file is merely tried again.
 */
struct failure *media_file_add_failure(struct media_index *index, struct media_file *file,
                                       const struct failure *model, bool trouble,
                                       const char *cause);
/* Takes NULL too. */
void media_file_remove_failure(struct media_index *index, struct media_file *file,
                               struct failure *failure);
/* Drops the failures of earlier versions, and frees the items whose retry has come. */
void media_file_review_failures(struct media_index *index, struct media_file *file);
