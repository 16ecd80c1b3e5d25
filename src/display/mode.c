#include "display/mode.h"

#include <stdlib.h>
#include <string.h>

#include "base/time.h"

/* Every pixel is drawn by the processor, so a larger mode is used only on request. */
#define COMFORTABLE_PIXELS (1920 * 1200)
#define HIGH_DEFINITION_LINES 720
#define USUAL_MILLIHERTZ 60000
#define SMOOTH_MILLIHERTZ 49000
/* Wide enough for `60` to name 59.94 Hz. */
#define RATE_TOLERANCE_MILLIHERTZ 500

struct ranking {
	struct mode_request request;
	struct size native; /* zero if the panel prefers none */
	struct size shape;
};

/* Compared from the first; more is better. */
struct scores {
	int values[11];
};

struct mode mode_from_timings(const drmModeModeInfo *timings)
{
	bool interlaced = timings->flags & DRM_MODE_FLAG_INTERLACE;
	int64_t clocks = (int64_t)timings->htotal * timings->vtotal;
	if (timings->flags & DRM_MODE_FLAG_DBLSCAN)
		clocks *= 2;
	int64_t millihertz =
		clocks ? (timings->clock * INT64_C(1000000) * (interlaced ? 2 : 1) + clocks / 2) / clocks
			   : 0;
	/* SPI panels make their timings up. */
	if (millihertz < 10000 || millihertz > 1000000)
		millihertz = USUAL_MILLIHERTZ;
	return (struct mode){
		.size = {timings->hdisplay, timings->vdisplay},
		.refresh_millihertz = (int)millihertz,
		.interlaced = interlaced,
		.preferred = timings->type & DRM_MODE_TYPE_PREFERRED,
		.timings = *timings,
	};
}

struct mode mode_at_60_hertz(struct size size)
{
	return (struct mode){.size = size, .refresh_millihertz = USUAL_MILLIHERTZ, .preferred = true};
}

int64_t mode_period_ns(const struct mode *mode)
{
	return 1000 * NS_PER_S / mode->refresh_millihertz;
}

bool mode_equal(const struct mode *a, const struct mode *b)
{
	return size_equal(a->size, b->size) && a->refresh_millihertz == b->refresh_millihertz &&
	       memcmp(&a->timings, &b->timings, offsetof(drmModeModeInfo, type)) == 0;
}

bool mode_matches(const struct mode *mode, struct mode_request request)
{
	return (!request.size.width || size_equal(mode->size, request.size)) &&
	       (!request.refresh_millihertz ||
	        abs(mode->refresh_millihertz - request.refresh_millihertz) <=
	            RATE_TOLERANCE_MILLIHERTZ);
}

/* Within 2%, since 1366x768 is not quite 16:9. */
static bool same_shape(struct size a, struct size b)
{
	int64_t one = (int64_t)a.width * b.height, other = (int64_t)b.width * a.height;
	return llabs(one - other) * 50 <= one;
}

static struct scores scores_of(const struct mode *mode, const struct ranking *ranking)
{
	struct mode_request request = ranking->request;
	int pixels = mode->size.width * mode->size.height;
	bool comfortable = pixels <= COMFORTABLE_PIXELS;
	bool matches = mode_matches(mode, request);
	int best_rate =
		matches && request.refresh_millihertz ? request.refresh_millihertz : USUAL_MILLIHERTZ;
	/* The progressive modes of a composite output have only half of its lines. */
	bool is_composite = mode->preferred && mode->size.height < HIGH_DEFINITION_LINES;
	return (struct scores){{
		matches,
		size_equal(mode->size, request.size),
		!mode->interlaced || is_composite,
		comfortable,
		mode->refresh_millihertz >= SMOOTH_MILLIHERTZ,
		size_equal(mode->size, ranking->native),
		same_shape(mode->size, ranking->shape),
		comfortable ? pixels : -pixels,
		-abs(mode->refresh_millihertz - best_rate),
		mode->preferred,
		-(int)mode->timings.clock,
	}};
}

static int compare_modes(const void *a, const void *b, void *ranking)
{
	struct scores first = scores_of(a, ranking), second = scores_of(b, ranking);
	for (size_t i = 0; i < LENGTH_OF(first.values); i++) {
		if (first.values[i] != second.values[i])
			return first.values[i] > second.values[i] ? -1 : 1;
	}
	return 0;
}

/*
 * The kernel drops a preferred mode that the board cannot drive, and marks no other. What is left
 * to go by is the panel's measurements, which some TVs make up.
 */
static struct size guess_shape(const struct mode *modes, int count, struct size millimetres)
{
	for (int i = 0; i < count && millimetres.height > 0; i++) {
		if (same_shape(modes[i].size, millimetres))
			return millimetres;
	}
	return (struct size){16, 9};
}

void modes_rank(struct mode *modes, int count, struct size millimetres, struct mode_request request)
{
	struct ranking ranking = {request, .shape = guess_shape(modes, count, millimetres)};
	for (int i = count - 1; i >= 0; i--) {
		if (modes[i].preferred)
			ranking.native = ranking.shape = modes[i].size;
	}
	qsort_r(modes, (size_t)count, sizeof(*modes), compare_modes, &ranking);
}
