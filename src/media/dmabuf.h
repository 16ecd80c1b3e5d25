#pragma once

#include <stdatomic.h>

#include "pixel/yuv.h"

/* A hardware decoder's frame, which a KMS plane can show without the processor touching it. */

#define DMABUF_MAX_PLANES 4

/* As the decoder gave them. Pass them on unchanged: a tiled frame's pitch need not be a row's. */
struct dmabuf_layout {
	uint32_t fourcc;
	struct size size;
	int32_t plane_count;
	uint64_t modifier;
	struct dmabuf_plane {
		uint32_t object; /* an index in the frame's `fds` */
		uint32_t offset_bytes, pitch_bytes;
	} planes[DMABUF_MAX_PLANES];
};

/*
 * While anyone holds a reference the descriptors stay open and the decoder leaves the buffer
 * alone, even after the scene is gone. So take one before a commit, and drop it once the frame's
 * replacement is showing. Holding more than DMABUF_MAX_HELD of one video stalls it.
 */
struct dmabuf_frame {
	struct dmabuf_layout layout;
	enum yuv_encoding encoding;
	bool full_range;
	int fd_count;
	int fds[DMABUF_MAX_PLANES];
	atomic_int references;
};

#define DMABUF_MAX_HELD 2

/* Safe on any thread; neither blocks. The frame is allocated with malloc. */
struct dmabuf_frame *dmabuf_frame_ref(struct dmabuf_frame *frame);
/* Takes NULL too. */
void dmabuf_frame_unref(struct dmabuf_frame *frame);
