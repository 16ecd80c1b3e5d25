/* Several displays on one card, each on a thread of its own, as in the daemon. */

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/time.h"
#include "display/display.h"
#include "fake.h"
#include "support/test.h"

static const struct fake_monitor second_monitor = {true, true, {{80, 60}}, .at_50_hertz = true};

/* An endless animation whose every byte is its letter. */
struct sign {
	char letter;
	struct display *display;
	pthread_t thread;

	/* Under the fake's lock. */
	struct display_request request;
	bool dark, quit;
	struct display_status status;
};

static struct hotplug *hotplug;
static struct sign a, b, c;

#define LOCKED_VALUE(expression)                      \
	({                                                \
		fake_lock();                                  \
		__typeof__(expression) value_ = (expression); \
		fake_unlock();                                \
		value_;                                       \
	})

#define AWAIT(condition)                                                    \
	for (time_t began = time(NULL); !LOCKED_VALUE(condition); usleep(1000)) \
	require_that(time(NULL) < began + 60, "never happened: %s", #condition)

static void draw_frame(const struct sign *sign)
{
	display_begin_frame(sign->display, 0);
	struct region all = {1, {rect_of_size(display_status(sign->display)->mode.size)}};
	const struct target *target = &display_acquire(sign->display, &all)->target;
	fake_lock();
	memset(target->bytes, sign->letter, target->pitch_bytes * (size_t)target->size.height);
	fake_unlock();
	display_present(sign->display);
}

static void *play(void *argument)
{
	struct sign *sign = argument;
	for (struct sign orders; !(orders = LOCKED_VALUE(*sign)).quit;) {
		display_configure(sign->display, &orders.request);
		display_set_power(sign->display, !orders.dark);
		if (monotonic_ns() >= display_frame_start(sign->display, 0))
			draw_frame(sign);
		(void)LOCKED_VALUE(sign->status = *display_status(sign->display));
		int64_t soon_ns = monotonic_ns() + 10 * NS_PER_MS;
		display_wait(sign->display, -1, min_int64(soon_ns, display_frame_start(sign->display, 0)));
	}
	return NULL;
}

static void name_connector(struct sign *sign, const char *connector)
{
	fake_lock();
	snprintf(sign->request.connector, sizeof(sign->request.connector), "%s", connector);
	fake_unlock();
}

static void create(struct sign *sign, const char *connector)
{
	struct error error;
	require_ok(sign->display = display_create(hotplug, &error), error);
	name_connector(sign, connector);
}

static void start(struct sign *sign)
{
	fake_lock();
	int code = pthread_create(&sign->thread, NULL, play, sign);
	fake_unlock();
	require(code == 0);
}

static void stop(struct sign *sign)
{
	if (sign->display && !sign->quit) {
		(void)LOCKED_VALUE(sign->quit = true);
		pthread_join(sign->thread, NULL);
	}
}

static void destroy(struct sign *sign)
{
	stop(sign);
	display_destroy(sign->display);
	sign->display = NULL;
}

static void start_both(const char *connector_a, const char *connector_b)
{
	create(&a, connector_a);
	create(&b, connector_b);
	start(&b);
	start(&a);
}

static bool shows(int connector, const struct sign *sign)
{
	const uint8_t *bytes = fake_scanout(connector).bytes;
	return bytes && bytes[0] == (uint8_t)sign->letter;
}

static void expect_playing(int connector, const struct sign *sign)
{
	uint64_t frames = LOCKED_VALUE(sign->status.frames);
	AWAIT(sign->status.frames > frames + 3 && shows(connector, sign));
}

static void expect_absent(const struct sign *sign, const char *words)
{
	AWAIT(sign->status.state == DISPLAY_ABSENT && strstr(sign->status.problem.message, words));
}

static void plug(int connector, struct fake_monitor monitor)
{
	FAKE_SET(monitors[connector], monitor);
	fake_send_udev_event();
}

static int with_atomic(void **state UNUSED)
{
	fake_reset();
	fake.monitors[1] = second_monitor;
	a = (struct sign){'a'};
	b = (struct sign){'b'};
	c = (struct sign){'c'};
	struct error error;
	return !(hotplug = hotplug_create(OUTPUT_KMS, &error));
}

static int with_legacy(void **state)
{
	int failed = with_atomic(state);
	FAKE_SET(legacy_only, true);
	return failed;
}

static int expect_console_and_all_released(void **state UNUSED)
{
	stop(&a);
	stop(&b);
	stop(&c);
	hotplug_stop(hotplug);
	destroy(&a);
	destroy(&b);
	destroy(&c);
	/* What the console was is lost with the descriptor. A kernel restores it at the last close. */
	bool console = fake_shows_console(0) || fake.opens > 1;
	hotplug_destroy(hotplug);
	return !console || fake.open_descriptors || fake.buffers || fake.blobs;
}

static void each_has_its_own_mode_on_one_descriptor(void **state UNUSED)
{
	start_both("HDMI-A-2", "");
	expect_playing(1, &a);
	expect_playing(0, &b);
	assert_int_equal(LOCKED_VALUE(a.status.mode.refresh_millihertz), 50000);
	assert_int_equal(LOCKED_VALUE(b.status.mode.refresh_millihertz), 60000);
	assert_int_equal(fake_scanout(1).size.width, 80);
	assert_int_equal(fake_scanout(0).size.width, 96);
	assert_int_equal(FAKE_GET(opens), 1);
	assert_int_equal(FAKE_GET(buffers_created), 4);
}

static void flips_that_arrive_together_reach_their_owners(void **state UNUSED)
{
	start_both("", "");
	expect_playing(0, &a);
	expect_playing(1, &b);
	for (int i = 0; i < 5; i++) {
		int modesets = FAKE_GET(modesets);
		int64_t began_ns = monotonic_ns();
		FAKE_SET(hold_flips, true);
		AWAIT(fake_flips_pending() == 2);
		fake_lock();
		fake.hold_flips = false;
		fake_complete_flip();
		fake_unlock();
		bool held_briefly = monotonic_ns() - began_ns < NS_PER_S / 2;
		expect_playing(0, &a);
		expect_playing(1, &b);
		/* An event that went astray would have been made up for by a modeset. */
		assert_true(FAKE_GET(modesets) == modesets || !held_briefly);
	}
}

static void what_happens_to_one_never_touches_the_other(void **state UNUSED)
{
	start_both("", "");
	expect_playing(0, &a);
	expect_playing(1, &b);
	int modesets = FAKE_GET(modesets_on[1]);
	const struct fake_monitor first_monitor = FAKE_GET(monitors[0]);

	plug(0, (struct fake_monitor){0});
	expect_absent(&a, "no free display");
	expect_playing(1, &b);
	plug(0, first_monitor);
	expect_playing(0, &a);

	(void)LOCKED_VALUE(a.request.mode.size = ((struct size){64, 48}));
	AWAIT(fake_scanout(0).size.width == 64);
	(void)LOCKED_VALUE(a.dark = true);
	AWAIT(!fake_scanout(0).bytes);
	expect_playing(1, &b);

	destroy(&a);
	create(&c, "");
	start(&c);
	expect_playing(0, &c);
	expect_playing(1, &b);
	assert_int_equal(FAKE_GET(modesets_on[1]), modesets);
	assert_int_equal(FAKE_GET(opens), 1);
}

static void two_may_swap_their_connectors(void **state UNUSED)
{
	start_both("HDMI-A-1", "HDMI-A-2");
	expect_playing(0, &a);
	expect_playing(1, &b);
	name_connector(&a, "HDMI-A-2");
	name_connector(&b, "HDMI-A-1");
	expect_playing(1, &a);
	expect_playing(0, &b);
}

static void a_name_wins_over_any_and_the_first_name_over_the_second(void **state UNUSED)
{
	create(&a, "");
	start(&a);
	expect_playing(0, &a);
	create(&b, "hdmi-a-1");
	create(&c, "HDMI-A-1");
	start(&c);
	start(&b);
	expect_playing(0, &b);
	expect_playing(1, &a);
	expect_absent(&c, "HDMI-A-1 belongs to another [display]");
	destroy(&b);
	expect_playing(0, &c);
}

static void an_unplugged_connector_is_known_by_its_name(void **state UNUSED)
{
	FAKE_SET(monitors[1].connected, false);
	start_both("HDMI-A-1", "HDMI-A-2");
	expect_absent(&b, "nothing is connected to HDMI-A-2");
	assert_true(LOCKED_VALUE(b.status.panel.connector_id) != 0);
	plug(1, second_monitor);
	expect_playing(1, &b);
}

static void a_card_may_run_out_of_crtcs(void **state UNUSED)
{
	FAKE_SET(crtcs_missing, 1);
	create(&a, "");
	start(&a);
	expect_playing(0, &a);
	int modesets = FAKE_GET(modesets);
	create(&b, "");
	start(&b);
	expect_absent(&b, "no CRTC left");
	expect_playing(0, &a);
	assert_int_equal(FAKE_GET(modesets), modesets);
}

static void both_return_when_the_card_does(void **state UNUSED)
{
	start_both("", "");
	expect_playing(0, &a);
	expect_playing(1, &b);
	FAKE_SET(other_master, true);
	fake_revoke_master();
	AWAIT(a.status.state == DISPLAY_OBSTRUCTED && b.status.state == DISPLAY_OBSTRUCTED);
	FAKE_SET(other_master, false);
	expect_playing(0, &a);
	expect_playing(1, &b);
}

#define ON(driver, test)                                                                   \
	{                                                                                      \
#test " (" #driver ")", test, with_##driver, expect_console_and_all_released, NULL \
	}
#define ON_BOTH(test) ON(atomic, test), ON(legacy, test)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_BOTH(each_has_its_own_mode_on_one_descriptor),
		ON(atomic, flips_that_arrive_together_reach_their_owners),
		ON_BOTH(what_happens_to_one_never_touches_the_other),
		ON_BOTH(two_may_swap_their_connectors),
		ON(atomic, a_name_wins_over_any_and_the_first_name_over_the_second),
		ON(atomic, an_unplugged_connector_is_known_by_its_name),
		ON_BOTH(a_card_may_run_out_of_crtcs),
		ON_BOTH(both_return_when_the_card_does),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
