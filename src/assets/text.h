#pragma once

#include "assets/feed.h"
#include "media/text.h"

/* Both of these block. */

/* A text file's contents, as UTF-8. Release it with free(). */
char *text_load_file(struct asset_claim *claim, const char *path, struct error *error);

struct text_request {
	enum text_kind kind; /* any that gives pixels */
	const char *text;
	const char *font_path; /* optional */
	struct text_parameters parameters;
};

/* For a feed's fetch: sets the item's picture, which may be empty, and its place in the box. */
bool feed_load_text(struct feed *feed, const struct text_request *request, struct feed_item *item,
                    struct error *error);
