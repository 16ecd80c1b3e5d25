#include "base/random.h"
#include "base/time.h"
#include "display/mode.h"
#include "display/pacer.h"
#include "support/test.h"

#define PERIOD_NS (NS_PER_S / 60)
#define RUN_NS (10 * NS_PER_S)

/* Timings from CTA-861 and VESA DMT. */
#define TIMINGS(width, height, kilohertz, line, lines, mode_flags)                         \
	{                                                                                      \
		.clock = (kilohertz), .hdisplay = (width), .htotal = (line), .vdisplay = (height), \
		.vtotal = (lines), .flags = (mode_flags)                                           \
	}
enum {
	UHD30,
	UHD60,
	QHD,
	WUXGA,
	FHD120,
	FHD60,
	FHD59,
	FHD50,
	FHD24,
	FHD60I,
	WXGA,
	HD,
	SXGA,
	PAL_SAFE,
	PAL,
	PAL_HALF,
	NTSC_HALF,
	END
};
static const drmModeModeInfo timings[] = {
	[UHD30] = TIMINGS(3840, 2160, 297000, 4400, 2250, 0),
	[UHD60] = TIMINGS(3840, 2160, 594000, 4400, 2250, 0),
	[QHD] = TIMINGS(2560, 1440, 241500, 2720, 1481, 0),
	[WUXGA] = TIMINGS(1920, 1200, 154000, 2080, 1235, 0),
	[FHD120] = TIMINGS(1920, 1080, 297000, 2200, 1125, 0),
	[FHD60] = TIMINGS(1920, 1080, 148500, 2200, 1125, 0),
	[FHD59] = TIMINGS(1920, 1080, 148352, 2200, 1125, 0),
	[FHD50] = TIMINGS(1920, 1080, 148500, 2640, 1125, 0),
	[FHD24] = TIMINGS(1920, 1080, 74250, 2750, 1125, 0),
	[FHD60I] = TIMINGS(1920, 1080, 74250, 2200, 1125, DRM_MODE_FLAG_INTERLACE),
	[WXGA] = TIMINGS(1366, 768, 85500, 1792, 798, 0),
	[HD] = TIMINGS(1280, 720, 74250, 1650, 750, 0),
	[SXGA] = TIMINGS(1280, 1024, 108000, 1688, 1066, 0),
	/* Those of the Raspberry Pi 5's composite output. */
	[PAL_SAFE] = TIMINGS(704, 512, 15429, 987, 625, DRM_MODE_FLAG_INTERLACE),
	[PAL] = TIMINGS(720, 576, 13500, 864, 625, DRM_MODE_FLAG_INTERLACE),
	[PAL_HALF] = TIMINGS(720, 288, 13500, 864, 312, 0),
	[NTSC_HALF] = TIMINGS(720, 240, 13500, 858, 262, 0),
};

static void rates_are_those_of_the_standards(void **state UNUSED)
{
	assert_int_equal(mode_from_timings(&timings[FHD60]).refresh_millihertz, 60000);
	assert_int_equal(mode_from_timings(&timings[FHD59]).refresh_millihertz, 59940);
	assert_int_equal(mode_from_timings(&timings[FHD60I]).refresh_millihertz, 60000);
	assert_int_equal(mode_from_timings(&timings[UHD30]).refresh_millihertz, 30000);
	drmModeModeInfo spi_panel = TIMINGS(320, 240, 1, 320, 240, 0);
	assert_int_equal(mode_from_timings(&spi_panel).refresh_millihertz, 60000);
}

static void the_best_mode_comes_first(void **state UNUSED)
{
	static const struct {
		int listed[8]; /* the first is preferred */
		struct mode_request request;
		int best;
		bool preferred_is_pruned;
		struct size millimetres;
	} cases[] = {
		{{UHD30, FHD120, FHD50, FHD59, FHD60, FHD60I, HD, END}, {{0}}, FHD60},
		{{QHD, WUXGA, FHD60, SXGA, END}, {{0}}, FHD60},
		{{WUXGA, FHD60, END}, {{0}}, WUXGA},
		{{WXGA, FHD60, HD, END}, {{0}}, WXGA},
		{{FHD60I, FHD24, HD, END}, {{0}}, HD},
		{{UHD60, QHD, END}, {{0}}, UHD60},
		{{FHD60, UHD30, UHD60, END}, {{3840, 2160}}, UHD60},
		{{FHD60, FHD59, FHD50, END}, {{1920, 1080}, 50000}, FHD50},
		{{FHD60, FHD59, FHD50, END}, {{1920, 1080}, 59940}, FHD59},
		{{FHD60, HD, END}, {{1280, 720}, 75000}, HD},
		{{FHD60, HD, END}, {{800, 600}}, FHD60},
		{{PAL_SAFE, PAL, PAL_HALF, NTSC_HALF, END}, {{0}}, PAL_SAFE},
		{{WUXGA, FHD60, SXGA, HD, END}, {{0}}, FHD60, true, {1210, 680}},
		{{WUXGA, FHD60, SXGA, HD, END}, {{0}}, WUXGA, true, {640, 400}},
		{{WUXGA, FHD60, SXGA, HD, END}, {{0}}, FHD60, true, {10, 10}},
		{{WUXGA, FHD60, SXGA, HD, END}, {{0}}, FHD60, true},
		{{WUXGA, FHD60, END}, {{0}}, WUXGA, false, {160, 90}},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct mode modes[8];
		int count = 0;
		for (; cases[i].listed[count] != END; count++) {
			modes[count] = mode_from_timings(&timings[cases[i].listed[count]]);
			modes[count].preferred = count == 0 && !cases[i].preferred_is_pruned;
		}
		modes_rank(modes, count, cases[i].millimetres, cases[i].request);
		struct mode best = mode_from_timings(&timings[cases[i].best]);
		require_that(mode_equal(&modes[0], &best), "case %zu chose %dx%d at %d mHz", i,
		             modes[0].size.width, modes[0].size.height, modes[0].refresh_millihertz);
	}
}

enum driver {
	DRIVER_PACED,
	DRIVER_UNPACED,
	DRIVER_UNPACED_BUT_COUNTING,
};

struct outcome {
	int frames, missed;
	int64_t worst_guess_ns; /* between when a frame was expected to be seen, and when it was */
};

/* An animation on a simulated clock. The panel is 100 ppm slow, and its phase is its own. */
static struct outcome animate(enum driver driver, int64_t draw_ns)
{
	const int64_t true_period_ns = PERIOD_NS + PERIOD_NS / 10000;
	int64_t now_ns = 5 * NS_PER_S + 1234567, end_ns = now_ns + RUN_NS, wanted_ns = now_ns;
	struct pacer pacer = pacer_make(PERIOD_NS, now_ns);
	struct random random = {1};
	struct outcome outcome = {0};
	for (; now_ns < end_ns; outcome.frames++) {
		now_ns = max_int64(now_ns, pacer_start_for(&pacer, wanted_ns));
		now_ns += random_below(&random, 200000);
		int64_t missed = pacer_begin(&pacer, now_ns, wanted_ns), expected_ns = pacer.slot_ns;
		wanted_ns = expected_ns;
		now_ns += draw_ns;
		uint32_t sequence = driver == DRIVER_UNPACED ? 0 : (uint32_t)outcome.frames;
		if (driver == DRIVER_PACED) {
			sequence = (uint32_t)(now_ns / true_period_ns + 1);
			now_ns = sequence * true_period_ns;
		}
		missed += pacer_note_flip(&pacer, sequence, now_ns);
		if (outcome.frames > 0) {
			outcome.missed += (int)missed;
			outcome.worst_guess_ns = max_int64(outcome.worst_guess_ns, llabs(now_ns - expected_ns));
		}
	}
	return outcome;
}

static void frames_follow_the_vertical_blank(void **state UNUSED)
{
	struct outcome outcome = animate(DRIVER_PACED, 15 * NS_PER_MS);
	assert_in_range(outcome.frames, 598, 601);
	assert_int_equal(outcome.missed, 0);
	assert_in_range(outcome.worst_guess_ns, 0, 10000);
}

/* vc4 and rp1 stamp a flip with the time at which its interrupt was handled. */
static int count_flips_not_followed(const int *latencies_us, int count)
{
	const int64_t true_period_ns = PERIOD_NS + PERIOD_NS / 10000;
	struct pacer pacer = pacer_make(PERIOD_NS, 0);
	int not_followed = 0;
	for (int i = 100; i < 100000; i++) {
		int64_t time_ns =
			i * true_period_ns + (i % 50000 < count ? latencies_us[i % 50000] * 1000 : 0);
		pacer_begin(&pacer, time_ns - PERIOD_NS / 2, 0);
		pacer_note_flip(&pacer, (uint32_t)i, time_ns);
		not_followed += pacer.slot_ns != time_ns;
	}
	return not_followed;
}

static void late_interrupts_do_not_end_the_lock(void **state UNUSED)
{
	assert_int_equal(count_flips_not_followed((int[]){900, 0, 4000, 0, 700, 700}, 6), 0);
	/* These look like a driver that does not wait, which costs a minute. */
	assert_in_range(count_flips_not_followed((int[]){3000, 2000, 1000}, 3), 3500, 3700);
}

static void drivers_that_do_not_wait_are_paced(void **state UNUSED)
{
	for (int64_t draw_ms = 1; draw_ms < 16; draw_ms += 2) {
		assert_in_range(animate(DRIVER_UNPACED, draw_ms * NS_PER_MS).frames, 599, 602);
		assert_in_range(animate(DRIVER_UNPACED_BUT_COUNTING, draw_ms * NS_PER_MS).frames, 599, 602);
	}
}

static void shown_and_missed_frames_add_up(void **state UNUSED)
{
	for (int64_t draw_ms = 20; draw_ms < 100; draw_ms += 17) {
		for (enum driver driver = DRIVER_PACED; driver <= DRIVER_UNPACED; driver++) {
			struct outcome outcome = animate(driver, draw_ms * NS_PER_MS);
			assert_in_range(outcome.frames + outcome.missed, 592, 608);
		}
	}
}

static void a_change_after_a_still_is_seen_on_time(void **state UNUSED)
{
	struct random random = {2};
	struct pacer pacer = pacer_make(PERIOD_NS, 0);
	assert_true(pacer_start_for(&pacer, TIME_NEVER) == TIME_NEVER);
	for (int i = 0; i < 1000; i++) {
		int64_t wanted_ns = pacer.slot_ns + 1 + random_bits(&random);
		assert_int_equal(pacer_begin(&pacer, pacer_start_for(&pacer, wanted_ns), wanted_ns), 0);
		assert_in_range(pacer.slot_ns - wanted_ns, 0, PERIOD_NS - 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rates_are_those_of_the_standards),
		cmocka_unit_test(the_best_mode_comes_first),
		cmocka_unit_test(frames_follow_the_vertical_blank),
		cmocka_unit_test(late_interrupts_do_not_end_the_lock),
		cmocka_unit_test(drivers_that_do_not_wait_are_paced),
		cmocka_unit_test(shown_and_missed_frames_add_up),
		cmocka_unit_test(a_change_after_a_still_is_seen_on_time),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
