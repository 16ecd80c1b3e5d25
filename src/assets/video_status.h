#pragma once

#include "media/video.h"

/* How each of this process's open clips is decoded. All of it is safe on any thread. */

enum video_decoding {
	VIDEO_WAITING, /* for room in the budget */
	VIDEO_IN_SOFTWARE,
	VIDEO_IN_HARDWARE,
	VIDEO_IN_MEMORY, /* all its frames are kept */
};

/* Zero is not listed. */
struct video_status {
	const char *path;
	enum video_decoding decoding;
	char cause[FALLBACK_CAUSE_BYTES]; /* why not in hardware; empty if that was never tried */
	struct video_status *next;
};

/* It and its path stay where they are until it is removed. */
void video_status_add(struct video_status *status, const char *path);
void video_status_remove(struct video_status *status);
void video_status_set(struct video_status *status, enum video_decoding decoding);
void video_status_set_cause(struct video_status *status, const char *cause);

/* `visit` runs under a lock, so it only copies. */
typedef void video_status_visitor(void *context, const struct video_status *status);
void video_status_visit(video_status_visitor *visit, void *context);
