#pragma once

#include "loaders/picture/document.h"

/* libvips gives only true colour, so the table is taken from where each format keeps it. */
bool document_read_palette(const struct document *document, struct palette_info *palette,
                           struct error *error);
