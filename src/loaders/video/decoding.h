#pragma once

#include "loaders/video/reader.h"
#include "media/budget.h"
#include "media/video.h"

/* Gives a reader the best decoder that the budget has room for, and another if that one fails. */
struct decoding {
	struct reader *reader;
	uint64_t ring_bytes;
	struct reservation memory, hardware;
	struct fallback fallback; /* the latest, until its owner clears it */
};

/* For a reader that has been probed. Refuses a clip that this machine could never play. */
bool decoding_init(struct decoding *decoding, struct reader *reader,
                   const struct yuv_format *ring_format, struct error *error);

/* Call before going to a time. If there is no room, the reader is left without a decoder. */
bool decoding_start(struct decoding *decoding, const struct frame_parameters *wanted,
                    int64_t time_ns, struct error *error);
/* Changes from hardware to software. `error` comes in with the reason. */
bool decoding_fall_back(struct decoding *decoding, struct error *error);
void decoding_stop(struct decoding *decoding);
