#pragma once

#include "loaders/picture/bytes.h"

/*
 * Since iOS 18 an iPhone's photo has a second, tone-mapped form, and libheif before 1.18 refuses a
 * file in which anything refers to that. This takes those references out, in place.
 */
void heif_unlink_tone_maps(uint8_t *file, size_t size);
