#pragma once

#include <limits.h>

#include "base/error.h"

/* A show's root is the folder that its files must lie in. All of this may block. */

/*
 * Whether a path that a show names, which may be a glob and need not exist, is inside the root.
 * This is for refusing the show with a clear cause. Links are judged when a file is opened.
 */
bool root_admits(const char *root, const char *base_folder, const char *path);

/*
 * A show that was saved from the web page keeps its root, whoever loads it. A hidden note beside
 * the file has the root and a digest of the text, so it lapses when the file is edited otherwise.
 */
void root_note_path(const char *file, char note[PATH_MAX]);
/* Returns false if that text of the file has no root. */
bool root_note_read(const char *file, const char *text, char root[PATH_MAX]);
/* The note to write before the file changes, which holds for both texts. The caller frees it. */
char *root_note_compose(const char *file, const char *root, const char *old_text,
                        const char *new_text, struct error *error);
