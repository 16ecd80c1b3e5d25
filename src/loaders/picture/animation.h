#pragma once

#include "loaders/picture/document.h"

/* A GIF or WebP file of several frames, of which only the latest is held. */
struct animation;

/* The document must outlive it. `header` is the image that document_read gave. */
struct animation *animation_create(const struct document *document, VipsImage *header,
                                   struct error *error);
void animation_destroy(struct animation *animation);

/* The frame that shows at a time, and in `info` for how long. Going back starts over. */
VipsImage *animation_frame(struct animation *animation, int64_t time_ns, struct picture_info *info,
                           struct error *error);
