#pragma once

#include "media/path.h"

/* What the page can do with a file, going by its name. */
enum file_kind {
	FILE_PICTURE,
	FILE_VIDEO,
	FILE_MODEL,
	FILE_TEXT,
	FILE_TABLE,
	FILE_OTHER,
};

static const char *const file_kind_words[] = {"picture", "video", "model",
                                              "text",    "table", "other"};

static inline enum file_kind file_kind_of(const char *name)
{
	return path_names_picture(name) || path_names_document(name) ? FILE_PICTURE
	       : path_names_video(name)                              ? FILE_VIDEO
	       : path_names_model(name)                              ? FILE_MODEL
	       : path_has_extension(name, "txt text md srt vtt")     ? FILE_TEXT
	       : path_names_data(name)                               ? FILE_TABLE
	                                                             : FILE_OTHER;
}
