/*
 * choose-quality PERCENT=MILLISECONDS...
 * Runs the daemon's governor for a 1080p screen at 60 Hz, on frames that take so long at each size
 * and are enlarged in software. It prints the "PERCENT FRAMES_A_SECOND" at which the governor
 * settles, or "needs PERCENT" if that tries a size whose time was not given.
 */

#include <stdio.h>
#include <stdlib.h>

#include "base/time.h"
#include "daemon/governor.h"

#define REFRESH_HERTZ 60
#define PLAYED_S 1800

static void settle(struct governor *governor, const double times_ms[101])
{
	governor_set_up(governor, &(struct governor_setup){NS_PER_S / REFRESH_HERTZ, 1080});
	struct quality quality = governor_choose(governor, "slide", false);
	for (int refresh = 0; refresh < PLAYED_S * REFRESH_HERTZ; refresh += quality.interval) {
		if (times_ms[quality.percent] == 0) {
			printf("needs %d\n", quality.percent);
			return;
		}
		struct frame_cost cost = {(int64_t)(times_ms[quality.percent] * NS_PER_MS), true,
		                          quality.percent < 100 ? ENLARGER_SOFTWARE : ENLARGER_NONE};
		quality = governor_note(governor, cost);
	}
	printf("%d %d\n", quality.percent, REFRESH_HERTZ / quality.interval);
}

int main(int argc, char **argv)
{
	/* The governor gives this size up after one frame in software, whatever that took. */
	double times_ms[101] = {[75] = 1};
	for (int i = 1; i < argc; i++) {
		char *rest;
		long percent = strtol(argv[i], &rest, 10);
		if (percent < 1 || percent > 100 || *rest != '=') {
			fputs("usage: choose-quality PERCENT=MILLISECONDS...\n", stderr);
			return 2;
		}
		times_ms[percent] = strtod(rest + 1, NULL);
	}
	struct error error;
	struct governor *governor = governor_create(&error);
	if (!governor) {
		fprintf(stderr, "choose-quality: %s\n", error.message);
		return EXIT_FAILURE;
	}
	settle(governor, times_ms);
	governor_destroy(governor);
	return EXIT_SUCCESS;
}
