#pragma once

#include <jv.h>

#include "loaders/data/draft.h"
#include "media/data.h"

/* A file or a reply, and all that is known of it. */
struct input {
	const char *bytes; /* with a NUL after them */
	size_t size;
	const char *name, *content_type, *filter; /* each may be empty */
	int64_t wall_ns;
	int64_t written_ns; /* of a file; 0 for a reply */
	struct data_options options;
};

/*
 * Reads any format. What is cut off or malformed fails, rather than give fewer rows, so that the
 * last good ones stay. The error gives only the cause.
 */
bool formats_read(struct draft *draft, const struct input *input, struct error *error);

/* The formats. `text` is the input in UTF-8. */
bool csv_read(struct draft *draft, const char *text, struct error *error);
bool json_read(struct draft *draft, const struct input *input, const char *text,
               struct error *error);
bool calendar_read(struct draft *draft, const struct input *input, const char *text,
                   struct error *error);
bool feed_read(struct draft *draft, const char *text, struct error *error);

/* Neither takes over the reply. */
bool weather_is_forecast(jv reply);
bool weather_read(struct draft *draft, const struct input *input, jv reply, struct error *error);
