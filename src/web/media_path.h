#pragma once

#include <sys/stat.h>

#include "base/error.h"
#include "web/site.h"

/*
 * A path below the media folder, found name by name without following a link. Nothing else leads
 * to the owner's files. Failures leave their cause in errno too.
 */
struct media_path {
	int folder;          /* the deepest that exists, of those above the last name */
	char rest[PATH_MAX]; /* from there: the last name, after any folders that do not exist */
	bool exists;
	struct stat status; /* if it exists; it is a plain file or a folder */
};

/* The empty path is the media folder itself. Close it even if these fail. */
bool media_path_open(struct media_path *path, const struct site *site, const char *text,
                     struct error *error);
/* Also refuses the media folder itself, and the show's file if that lies in it. */
bool media_path_open_to_change(struct media_path *path, const struct site *site, const char *text,
                               struct error *error);
void media_path_close(struct media_path *path);

/* Makes the missing folders, after which `rest` is one name. */
bool media_path_make_folders(struct media_path *path, struct error *error);
/* Looks again at whether it exists. */
bool media_path_refresh(struct media_path *path, struct error *error);

/* Held from seeing what has a name to changing that. */
void media_lock(void);
void media_unlock(void);

struct entity_tag {
	char text[64];
};

/* Differs between the versions of a file. */
struct entity_tag entity_tag_of(const struct stat *status);
