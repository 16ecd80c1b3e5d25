#pragma once

#include "base/cpu.h"
#include "base/random.h"

/*
 * A check makes up a kernel's arguments from `trial->random` and calls it through the table for
 * the current tier. The harness runs it with the same seed under C and under the vector tier, and
 * compares every buffer afterwards, guard bytes included.
 */
struct trial {
	struct random random;
	int count; /* a width to try: every one from 0 in turn, then larger ones */
};

struct kernel_check {
	const char *name;
	void (*run)(struct trial *trial);
};

/* Random bytes between guards, aligned to `item_size` (a power of two) and often no better. */
void *trial_buffer(struct trial *trial, size_t count, size_t item_size);

/* Random premultiplied pixels, with runs of clear and opaque ones. */
uint32_t *trial_pixels(struct trial *trial, size_t count);

/* From `low` to `high`, with both ends more likely than the rest. */
int trial_int(struct trial *trial, int low, int high);

/* Each list ends with a check that has no name. */
extern const struct kernel_check fill_checks[];
extern const struct kernel_check pbr_checks[];
extern const struct kernel_check pixel_checks[];
extern const struct kernel_check warp_checks[];
extern const struct kernel_check yuv_checks[];
