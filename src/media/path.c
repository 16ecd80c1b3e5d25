#include "media/path.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool path_is_under(const char *path, const char *folder)
{
	size_t length = strlen(folder);
	while (length > 0 && folder[length - 1] == '/')
		length--;
	return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool has_extension(const char *path, const char *const *extensions)
{
	const char *dot = strrchr(path, '.');
	for (; dot && *extensions; extensions++) {
		if (strcasecmp(dot + 1, *extensions) == 0)
			return true;
	}
	return false;
}

bool path_names_picture(const char *path)
{
	static const char *const extensions[] = {"avif", "bmp",  "gif",  "heic", "heif", "jfif",
	                                         "jpe",  "jpeg", "jpg",  "pcx",  "png",  "svg",
	                                         "svgz", "tif",  "tiff", "webp", NULL};
	return has_extension(path, extensions);
}

bool path_names_document(const char *path)
{
	return has_extension(path, (const char *const[]){"pdf", NULL});
}

bool path_names_video(const char *path)
{
	static const char *const extensions[] = {"avi",  "avifs", "m2ts", "m4v", "mkv",  "mov", "mp4",
	                                         "mpeg", "mpg",   "mts",  "ts",  "webm", NULL};
	return has_extension(path, extensions);
}

bool path_names_font(const char *path)
{
	return has_extension(path, (const char *const[]){"otf", "ttc", "ttf", "woff", "woff2", NULL});
}

bool path_escapes(const char *path, const char *root)
{
	char real_path[PATH_MAX], real_root[PATH_MAX];
	return root && !(realpath(path, real_path) && realpath(root, real_root) &&
	                 path_is_under(real_path, real_root));
}

bool error_set_unreadable(struct error *error, const char *path, int code)
{
	if (code == ENOENT)
		return error_set(error, "no such file or folder");
	for (const char *end = path; code == EACCES && *end && (end = strchr(end + 1, '/'));) {
		char folder[PATH_MAX];
		snprintf(folder, sizeof(folder), "%.*s", (int)(end - path), path);
		if (access(folder, X_OK) != 0)
			return error_set(error, "no permission to enter the folder %s", folder);
	}
	return error_set_errno(error, code, "cannot be read");
}
