#pragma once

#include "loaders/picture/bytes.h"
#include "loaders/picture/libvips.h"

/* The frames of an animated PNG file, of which libvips reads only the first. */
struct apng;

/* Whether the file says that it has more than one frame. */
bool apng_is_in(int fd);

/* `file` must outlive it, and `size` is that of its picture. */
struct apng *apng_create(struct bytes file, struct size size, struct error *error);
void apng_destroy(struct apng *apng);

int apng_frame_count(const struct apng *apng);
int64_t apng_delay_ns(const struct apng *apng, int index);

/* Draws a frame over those before it: take them in order, from 0. It lasts until the next. */
VipsImage *apng_draw_frame(struct apng *apng, int index, struct error *error);
