#pragma once

#include "base/rect.h"
#include "loaders/picture/bytes.h"

struct jpeg_header {
	struct size size;       /* as it is stored */
	struct bytes exif, xmp; /* until the next call */
};

/* Far quicker than libvips, which builds a decoder. Returns false for any other file. */
bool jpeg_read_header_of(int fd, struct jpeg_header *header);

enum jpeg_ending {
	JPEG_MARKED,   /* it has its end marker */
	JPEG_UNMARKED, /* it has none, yet every pixel is there */
	JPEG_CUT_SHORT,
};

enum jpeg_ending jpeg_ending_of(struct bytes file);
