#pragma once

#include "pixel/surface.h"
#include "pixel/target.h"

#define JPEG_TYPE "image/jpeg"

/*
 * What a viewer sees of a panel whose picture was turned by `rotation`, reduced so that no side is
 * longer than `longest`. The caller frees it.
 */
void *jpeg_of_panel(const struct surface *panel, enum rotation rotation, int longest, size_t *size,
                    struct error *error);
