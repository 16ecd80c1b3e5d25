#pragma once

#include "loaders/picture/document.h"

/* A GIF, PNG or WebP file of several frames, of which only the latest is held. */
struct animation;

/* Takes over the document, unless it fails. `header` is the image that document_read gave. */
struct animation *animation_create(struct document *document, VipsImage *header,
                                   struct error *error);
void animation_destroy(struct animation *animation);

bool animation_is_of(const struct animation *animation, const struct document *document);
struct size animation_size(const struct animation *animation);
struct frame_times animation_times(const struct animation *animation);

/* Going back starts over. */
VipsImage *animation_frame(struct animation *animation, int index, struct error *error);
