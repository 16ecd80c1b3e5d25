#pragma once

#include "base/error.h"

/* Whether `path` is `folder` or lies under it, going by their text alone. */
bool path_is_under(const char *path, const char *folder);

/* `extensions` has a space between each two. Case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

/* These go by the extension. */
bool path_names_picture(const char *path);
bool path_names_document(const char *path);
bool path_names_video(const char *path);
bool path_names_music(const char *path);
bool path_names_model(const char *path);
bool path_names_data(const char *path);
bool path_names_font(const char *path);

/* Whether links lead an existing `path` out of `root`, which is NULL for no limit. It blocks. */
bool path_escapes(const char *path, const char *root);

/* Says why a path cannot be read, given errno, naming any folder in the way. It blocks. */
bool error_set_unreadable(struct error *error, const char *path, int code);
