#pragma once

#include "assets/deps.h"
#include "media/blob.h"
#include "media/picture.h"
#include "pixel/palette.h"

/* All of these block. */

/* Upright, in sRGB and premultiplied. Zero is none. */
struct picture {
	struct surface surface; /* read-only */
	bool opaque;
	bool animated;           /* then this is its first frame */
	struct frame_times loop; /* if all of an animation is here; see picture_frame */
	struct blob blob;
};

struct picture_request {
	const char *path;
	int page; /* from 0 */

	/* In place of a path: a picture file's contents. */
	const void *bytes;
	size_t byte_count;

	struct size box;
	enum picture_fit fit;
	int64_t most_loop_bytes; /* an animation that takes no more is loaded whole */
	struct rect part; /* unless it is empty, all that is wanted of a still that is stretched */
	bool deinterlace;
};

bool picture_load(struct picture *picture, struct asset_deps *deps,
                  const struct picture_request *request, struct error *error);
void picture_finish(struct picture *picture);

/* The frame of a whole animation that shows at a time, and how long it stays. It does not block. */
struct surface picture_frame(const struct picture *picture, int64_t time_ns, int64_t *still_ns);

struct overview {
	struct overview_info info;
	struct picture thumbnail; /* the caller finishes it */
};

bool overview_load(struct overview *overview, struct asset_deps *deps, const char *path,
                   struct overview_parameters wanted, struct error *error);

bool picture_load_metadata(struct picture_metadata *metadata, struct asset_deps *deps,
                           const char *path, struct error *error);

/* The opaque colours of an indexed PCX, GIF, PNG or BMP file, in its own order. */
bool picture_load_palette(struct asset_deps *deps, const char *path, uint32_t colors[PALETTE_SIZE],
                          int *count, struct error *error);

/* Writes a PNG file, ignoring alpha. */
bool picture_write_png(const struct surface *surface, int fd, struct error *error);
