#pragma once

#include <xf86drmMode.h>

#include "base/rect.h"

struct mode {
	struct size size;
	int refresh_millihertz;
	bool interlaced;
	bool preferred;          /* by the panel */
	drmModeModeInfo timings; /* KMS only */
};

/* Zero leaves the size or the rate open. */
struct mode_request {
	struct size size;
	int refresh_millihertz;
};

struct mode mode_from_timings(const drmModeModeInfo *timings);
/* For outputs that have no timings. */
struct mode mode_at_60_hertz(struct size size);

int64_t mode_period_ns(const struct mode *mode);
bool mode_equal(const struct mode *a, const struct mode *b);
bool mode_matches(const struct mode *mode, struct mode_request request);

/*
 * Puts the best first: what was requested, then the panel's own size up to about 1080p60.
 * `millimetres` is zero if the panel does not state its size.
 */
void modes_rank(struct mode *modes, int count, struct size millimetres,
                struct mode_request request);
