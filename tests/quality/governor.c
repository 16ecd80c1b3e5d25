/* The governor and the pacer, on a simulated machine whose clock is only a number. */

#include "daemon/governor.h"

#include <stdio.h>

#include "base/random.h"
#include "base/time.h"
#include "display/pacer.h"
#include "support/test.h"

#define PERIOD_NS (NS_PER_S / 60)

/* Milliseconds for a frame at full size, on a cool machine. */
struct load {
	const char *slide;
	float scalable_ms, fixed_ms;
	bool in_transition;
};

static struct machine {
	struct governor *governor;
	struct pacer pacer;
	struct random random;
	int64_t now_ns;
	float slowdown, noise;
	float enlarging_ms; /* 0 if a plane does it */
	int stalled_frames;
	struct quality quality;
} machine;

struct outcome {
	int frames, changes;
	int late;   /* frames that missed their refresh, as `status` counts them */
	int uneven; /* frames that were not seen for as long as the one before */
	int first_percent, at_75_percent;
};

static int64_t cost_ns(struct load load, int percent)
{
	float side = (float)percent / 100;
	float ms = load.fixed_ms + load.scalable_ms * side * side;
	if (percent < 100 && load.scalable_ms > 0)
		ms += machine.enlarging_ms;
	ms *= machine.slowdown * (1 + random_between(&machine.random, 0, machine.noise));
	if (machine.stalled_frames > 0) {
		machine.stalled_frames--;
		ms += 50;
	}
	return (int64_t)(ms * NS_PER_MS);
}

static struct outcome play(struct load load, double seconds)
{
	struct outcome outcome = {0};
	struct pacer *pacer = &machine.pacer;
	int64_t end_ns = machine.now_ns + (int64_t)(seconds * NS_PER_S), last_gap_ns = 0;
	for (; machine.now_ns < end_ns; outcome.frames++) {
		int64_t began_ns = machine.now_ns;
		outcome.late += pacer_begin(pacer, began_ns, began_ns) > 0;
		struct quality quality = governor_choose(machine.governor, load.slide, load.in_transition);
		if (outcome.frames == 0)
			outcome.first_percent = quality.percent;
		struct frame_cost cost = {cost_ns(load, quality.percent), load.scalable_ms > 0};
		if (quality.percent < 100 && cost.reducible)
			cost.enlarger = machine.enlarging_ms > 0 ? ENLARGER_SOFTWARE : ENLARGER_PLANE;
		outcome.at_75_percent += quality.percent == 75;
		machine.quality = governor_note(machine.governor, cost);
		outcome.changes += machine.quality.percent != quality.percent ||
		                   machine.quality.interval != quality.interval;
		pacer->interval = machine.quality.interval;

		int64_t blank = max_int64(began_ns + cost.time_ns, pacer_finish(pacer)) / PERIOD_NS + 1;
		machine.now_ns = blank * PERIOD_NS;
		outcome.late += pacer_note_flip(pacer, (uint32_t)blank, machine.now_ns) > 0;
		outcome.uneven += outcome.frames > 1 && machine.now_ns - began_ns != last_gap_ns;
		last_gap_ns = machine.now_ns - began_ns;
	}
	return outcome;
}

static void expect_steady(struct load load, double seconds, int percent, int interval)
{
	struct outcome outcome = play(load, seconds);
	assert_int_equal(machine.quality.percent, percent);
	assert_int_equal(machine.quality.interval, interval);
	assert_int_equal(outcome.changes + outcome.late + outcome.uneven, 0);
	assert_in_range(outcome.frames, seconds * 60 / interval - 1, seconds * 60 / interval + 1);
}

static void set_up(int shorter_side, int fixed_percent)
{
	governor_set_up(machine.governor,
	                &(struct governor_setup){PERIOD_NS, shorter_side, fixed_percent});
}

static int start(void **state UNUSED)
{
	struct error error;
	machine = (struct machine){.pacer = pacer_make(PERIOD_NS, 0), .slowdown = 1, .noise = 0.1f};
	require_ok(machine.governor = governor_create(&error), error);
	set_up(1080, 0);
	return 0;
}

static int stop(void **state UNUSED)
{
	governor_destroy(machine.governor);
	return 0;
}

static void each_load_gets_the_best_that_it_can_keep_up(void **state)
{
	static const struct {
		struct load load;
		int shorter_side, fixed_percent, percent, interval;
	} cases[] = {
		{{"light", 12, 1}, 1080, 0, 100, 1},    {{"heavy", 16, 1}, 1080, 0, 75, 1},
		{{"heavier", 26, 1}, 1080, 0, 50, 1},   {{"heaviest", 80, 2}, 1080, 0, 50, 2},
		{{"crushing", 600, 4}, 1080, 0, 25, 4}, {{"4K", 80, 1}, 2160, 0, 33, 1},
		{{"small", 20, 1}, 480, 0, 100, 2},     {{"photo", 0, 20}, 1080, 0, 100, 2},
		{{"full", 32, 1}, 1080, 100, 100, 3},   {{"fixed", 5, 1}, 1080, 60, 60, 1},
	};
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		stop(state);
		start(state);
		set_up(cases[i].shorter_side, cases[i].fixed_percent);
		play(cases[i].load, 120);
		require_that(machine.quality.percent == cases[i].percent &&
		                 machine.quality.interval == cases[i].interval,
		             "%s: %d%% every %d", cases[i].load.slide, machine.quality.percent,
		             machine.quality.interval);
		expect_steady(cases[i].load, 60, cases[i].percent, cases[i].interval);
	}
}

static void any_steady_load_settles_soon_and_for_good(void **state)
{
	struct random random = {3};
	for (int i = 0; i < 200; i++) {
		stop(state);
		start(state);
		machine.enlarging_ms = random_between(&random, 0, 10);
		machine.noise = random_between(&random, 0, 0.3f);
		struct load load = {"a", random_between(&random, 1, 150), random_between(&random, 0, 25)};
		struct outcome early = play(load, 120), late = play(load, 600);
		require_that(early.changes <= 8 && early.late <= 18 && late.changes <= 1 && late.late <= 3,
		             "%.1f + %.1f ms: %d changes and %d late frames, then %d and %d",
		             load.scalable_ms, load.fixed_ms, early.changes, early.late, late.changes,
		             late.late);
	}
}

static void a_size_that_saves_nothing_gives_way_to_half_rate(void **state UNUSED)
{
	machine.enlarging_ms = 12;
	struct load load = {"plasma", 14, 3};
	play(load, 2);
	expect_steady(load, 600, 100, 2);
}

static void software_never_enlarges_from_three_quarters(void **state UNUSED)
{
	machine.enlarging_ms = 2;
	struct load first = {"a", 16, 1}, second = {"b", 15, 1};
	/* One frame shows that no plane does it. */
	assert_int_equal(play(first, 120).at_75_percent, 1);
	expect_steady(first, 60, 50, 1);
	assert_int_equal(play(second, 120).at_75_percent, 0);

	/* A slide that a plane can enlarge gets that size all the same. */
	machine.enlarging_ms = 0;
	struct load third = {"c", 16, 1};
	play(third, 120);
	expect_steady(third, 60, 75, 1);
}

static void slides_and_transitions_are_remembered_apart(void **state UNUSED)
{
	static const struct load show[] = {
		{"light", 30, 2, true}, {"light", 8, 1},         {"heavy", 30, 2, true},
		{"heavy", 32, 1},       {"photo", 32, 14, true}, {"photo", 0, 9},
	};
	static const int percents[] = {50, 100, 50, 50, 50, 100}, intervals[] = {1, 1, 1, 1, 2, 1};
	for (int loop = 0; loop < 60; loop++) {
		for (size_t i = 0; i < LENGTH_OF(show); i++) {
			struct outcome outcome = play(show[i], show[i].in_transition ? 1 : 10);
			/* A doubt is tested after 20 seconds of play, which for a transition is 20 loops. */
			if (loop < 50)
				continue;
			assert_int_equal(outcome.first_percent, percents[i]);
			assert_int_equal(machine.quality.interval, intervals[i]);
			assert_int_equal(outcome.changes + outcome.late + outcome.uneven, 0);
		}
	}
}

static void what_is_new_starts_from_the_slide_before(void **state UNUSED)
{
	play((struct load){"a", 30, 1}, 10);
	assert_int_equal(play((struct load){"b", 60, 2, true}, 1).late, 0);
	assert_int_equal(play((struct load){"b", 30, 1}, 10).late, 0);

	struct load light = {"c", 5, 0.5f};
	play(light, 0.25);
	expect_steady(light, 10, 100, 1);
}

static void heat_is_followed_down_and_up(void **state UNUSED)
{
	struct load load = {"a", 9, 1};
	expect_steady(load, 10, 100, 1);
	for (int day = 0; day < 5; day++) {
		int late = 0;
		for (int step = 0; step <= 40; step++) {
			machine.slowdown = 1 + 0.1f * (float)step;
			late += play(load, 5).late;
		}
		assert_in_range(late, 0, 12);
		assert_true(machine.quality.percent < 100 || machine.quality.interval > 1);
		machine.slowdown = 1;
		play(load, 200);
		expect_steady(load, 700, 100, 1);
	}
}

static void hiccups_change_nothing_and_a_stall_is_forgiven(void **state UNUSED)
{
	machine.enlarging_ms = 3;
	struct load load = {"a", 11, 1};
	play(load, 5);
	for (int i = 0; i < 20; i++) {
		machine.stalled_frames = 2;
		assert_int_equal(play(load, 3).changes, 0);
	}
	machine.stalled_frames = 10;
	assert_true(play(load, 2).changes > 0);
	play(load, 70);
	expect_steady(load, 60, 100, 1);
}

static void a_load_that_comes_and_goes_is_not_chased(void **state UNUSED)
{
	static const double half_cycles[] = {0.5, 3, 10, 45};
	for (size_t i = 0; i < LENGTH_OF(half_cycles); i++) {
		char name[] = {(char)('a' + i), '\0'};
		int changes = 0;
		for (int half = 0; half * half_cycles[i] < 1800; half++) {
			machine.slowdown = half % 2 ? 2.5f : 1;
			changes += play((struct load){name, 9, 1}, half_cycles[i]).changes;
		}
		assert_in_range(changes, 1, 10);
	}
}

static void what_stands_still_is_drawn_at_full_size(void **state UNUSED)
{
	play((struct load){"a", 30, 1}, 5);
	assert_int_equal(governor_choose(machine.governor, "b", false).percent, 50);
	assert_int_equal(governor_note(machine.governor, (struct frame_cost){0}).percent, 100);
}

static void a_long_show_forgets_only_what_has_not_played_for_longest(void **state UNUSED)
{
	struct load regular = {"regular", 30, 1};
	play(regular, 60);
	for (int i = 0; i < 1000; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		play((struct load){name, 1, 1}, 0.3);
		if (i % 100 == 99)
			expect_steady(regular, 1, 50, 1);
	}
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(each_load_gets_the_best_that_it_can_keep_up),
		TEST(any_steady_load_settles_soon_and_for_good),
		TEST(a_size_that_saves_nothing_gives_way_to_half_rate),
		TEST(software_never_enlarges_from_three_quarters),
		TEST(slides_and_transitions_are_remembered_apart),
		TEST(what_is_new_starts_from_the_slide_before),
		TEST(heat_is_followed_down_and_up),
		TEST(hiccups_change_nothing_and_a_stall_is_forgiven),
		TEST(a_load_that_comes_and_goes_is_not_chased),
		TEST(what_stands_still_is_drawn_at_full_size),
		TEST(a_long_show_forgets_only_what_has_not_played_for_longest),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
