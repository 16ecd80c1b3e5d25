#pragma once

#include "loaders/picture/bytes.h"

/* The few EXIF tags that are wanted, read in place: a folder's dates must come in a moment. */

enum exif_tag {
	EXIF_DESCRIPTION = 0x010e,
	EXIF_ORIENTATION = 0x0112,
	EXIF_DATE_TAKEN = 0x9003,
	EXIF_DATE_DIGITIZED = 0x9004,
	EXIF_WINDOWS_TITLE = 0x9c9b, /* in UTF-16LE */
};

/* `exif` may start with "Exif\0\0". The value is empty if there is none. */
struct bytes exif_text(struct bytes exif, enum exif_tag tag);
/* From 1 to 8. */
int exif_orientation(struct bytes exif);
