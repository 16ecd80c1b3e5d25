#pragma once

#include "loaders/picture/document.h"

/* What cameras and photo managers wrote about a picture, in XMP, IPTC, EXIF or PNG's own text. */
void metadata_read(struct picture_metadata *metadata, VipsImage *header);

/* Only its `taken_s`, from blocks of which either may be empty. */
int64_t metadata_taken_s(struct bytes exif, struct bytes xmp);
