#pragma once

#include "loaders/picture/bytes.h"

/* The nested boxes of which HEIF, MP4 and QuickTime files are made. */

#define BOX_HEADER_BYTES 8
#define BOX_VERSION_BYTES 4 /* and flags, with which some boxes start */

/* The contents of the first box of that type, or of any if it is NULL; empty if there is none. */
struct bytes box_find(struct bytes boxes, const char *type);
/* The same, and leaves only the boxes that follow it. */
struct bytes box_take(struct bytes *boxes, const char *type);

/* Whether a file has its media, and its last box ends where it does. */
bool boxes_are_whole(struct bytes file);
