#pragma once

#include "assets/picture_stream.h"
#include "media/text.h"

/* Both of these block. */

/* A text file's contents, as UTF-8. Release it with free(). */
char *text_load_file(struct asset_deps *deps, const char *path, struct error *error);

struct text_request {
	enum text_kind kind; /* any that gives pixels */
	const char *text;
	const char *font_path; /* optional */
	struct text_parameters parameters;
};

/* For a stream's fetch: sets the item's picture, which may be empty, and its place in the box. */
bool picture_stream_load_text(struct picture_stream *stream, const struct text_request *request,
                              struct timed_picture *item, struct error *error);
