#pragma once

#include "base/error.h"

/* Whether `path` is `folder` or lies under it, going by their text alone. */
bool path_is_under(const char *path, const char *folder);

/* Whether its extension is one that videos have. */
bool path_names_video(const char *path);

/* Whether links lead an existing `path` out of `root`, which may be NULL for no limit. It blocks.
 */
bool path_escapes(const char *path, const char *root);

/* Says why a path cannot be read, given errno, naming any folder in the way. It blocks. */
bool error_set_unreadable(struct error *error, const char *path, int code);
