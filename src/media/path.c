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

bool path_has_extension(const char *path, const char *extensions)
{
	const char *dot = strrchr(path, '.');
	size_t length = dot ? strlen(dot + 1) : 0;
	for (const char *each = extensions; length > 0 && *each; each += *each == ' ') {
		size_t each_length = strcspn(each, " ");
		if (each_length == length && strncasecmp(dot + 1, each, length) == 0)
			return true;
		each += each_length;
	}
	return false;
}

bool path_names_picture(const char *path)
{
	return path_has_extension(path,
	                          "jpg jpeg png heic apng avif bmp dib gif heif hif j2k jfif jif "
	                          "jp2 jpe jpf jpx jxl mpo pbm pcx pgm pjpeg pnm ppm svg svgz tif "
	                          "tiff webp");
}

bool path_names_document(const char *path)
{
	return path_has_extension(path, "pdf");
}

bool path_names_video(const char *path)
{
	return path_has_extension(path,
	                          "mp4 mov 264 3g2 3gp asf avi avifs divx dv f4v flv h264 h265 hevc "
	                          "ivf m2t m2ts m2v m4v mkv mod mpeg mpg mts mxf nut ogm ogv qt rm "
	                          "rmvb tod ts vob webm wmv wtv y4m");
}

bool path_names_music(const char *path)
{
	return path_has_extension(
		path, "mp3 m4a aac ac3 aif aiff ape caf flac m4b mka mp2 oga ogg opus w64 wav wma wv");
}

bool path_names_model(const char *path)
{
	return path_has_extension(path, "3mf fbx glb gltf obj ply stl");
}

bool path_names_data(const char *path)
{
	return path_has_extension(path, "atom csv ics json rss tsv xml");
}

bool path_names_font(const char *path)
{
	return path_has_extension(path, "otf ttc ttf woff woff2");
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
