#pragma once

#include "assets/picture_stream.h"
#include "media/text.h"

/* Both of these block. */

/* A text file's contents, as UTF-8. Release it with free(). */
char *text_load_file(struct asset_deps *deps, const char *path, const char *encoding,
                     struct error *error);

struct text_request {
	enum text_kind kind; /* any that gives pixels */
	const char *text;
	const char *font_path; /* optional */
	struct text_parameters parameters;
};

/* For a stream's fetch: sets the item's picture, which may be empty, and its place in the box. */
bool picture_stream_load_text(struct picture_stream *stream, const struct text_request *request,
                              struct timed_picture *item, struct error *error);

/* Blocks for the pixels of a request, which may be none. */
bool text_load_picture(struct picture *picture, struct asset_deps *deps,
                       const struct text_request *request, struct error *error);

struct text_letters {
	int count;
	const struct text_letter *items;
};

/* Those that came with a block's picture, which holds them. */
struct text_letters text_letters_of(const struct picture *picture);
