#pragma once

#include "assets/load.h"
#include "assets/picture.h"
#include "base/time.h"

/*
 * A picture that may change with time, such as an animation or a clock. A job fetches the next
 * picture ahead.
 */
struct picture_stream;

/* A reading of a scene's own clock and of the wall clock. */
struct moment {
	int64_t time_ns, wall_ns;
};

struct timed_picture {
	struct picture picture;
	struct moment from, until; /* it holds while both clocks lie between; at first, for ever */

	/* For the stream's owner: where the picture lies. */
	int64_t x;
	int y;
	bool reversed;
};

/* Makes the item that holds at a moment, with picture_stream_load. Calls never overlap. */
typedef bool picture_stream_fetch(void *context, struct picture_stream *stream, struct moment at,
                                  struct timed_picture *item, struct error *error);

/* Blocks for the item at time 0 and the present wall time. */
struct picture_stream *picture_stream_create(struct asset_deps *deps, picture_stream_fetch *fetch,
                                             void *context, struct error *error);
void picture_stream_destroy(struct picture_stream *stream);

/* Like asset_load. */
bool picture_stream_load(struct picture_stream *stream, struct load *load, struct error *error);
/* A whole fetch for a picture file, which may be an animation. */
bool picture_stream_load_file(struct picture_stream *stream, const struct picture_request *request,
                              int64_t time_ns, struct timed_picture *item, struct error *error);

/* The item that the last call to picture_stream_seek chose, or else the first. */
const struct timed_picture *picture_stream_current(const struct picture_stream *stream);

/*
 * Makes the item for a moment current, or the nearest thing at hand unless told to `wait`. Returns
 * whether that is another item than before, and says how soon to ask again.
 */
bool picture_stream_seek(struct picture_stream *stream, struct moment at, bool wait,
                         int64_t *still_ns);
