#include <errno.h>
#include <limits.h>
#include <linux/cec.h>
#include <string.h>

#include "base/random.h"
#include "base/time.h"
#include "display/display.h"
#include "fake.h"
#include "support/test.h"

#define MAX_SIDE 128
#define PERIOD_NS (NS_PER_S / 60)

/* A program that draws only what the display says is out of date. */
static struct fixture {
	struct hotplug *hotplug;
	struct display *display;
	const struct display_status *status;
	bool moving;
	struct random random;
	struct region changed;
	uint8_t picture[MAX_SIDE][MAX_SIDE]; /* each value fills all bytes of its pixel */
} fixture;

static void change_picture(struct rect rect)
{
	uint8_t value = (uint8_t)(1 + random_below(&fixture.random, 255));
	for (int y = rect.y; y < rect_bottom(rect); y++)
		memset(&fixture.picture[y][rect.x], value, (size_t)rect.width);
	region_add(&fixture.changed, rect);
}

static void draw(const struct output_buffer *buffer)
{
	const struct target *target = &buffer->target;
	size_t pixel_bytes = (size_t)pixel_format_bytes(target->format);
	for (int i = 0; i < buffer->damage.count; i++) {
		struct rect rect = buffer->damage.rects[i];
		require(rect_contains(rect_of_size(target->size), rect));
		for (int y = rect.y; y < rect_bottom(rect); y++) {
			for (int x = rect.x; x < rect_right(rect); x++)
				memset(target->bytes + y * target->pitch_bytes + x * pixel_bytes,
				       fixture.picture[y][x], pixel_bytes);
		}
	}
}

static bool shows_picture(struct target target)
{
	int pixel_bytes = pixel_format_bytes(target.format);
	for (int y = 0; y < target.size.height; y++) {
		for (int at = 0; at < target.size.width * pixel_bytes; at++) {
			if (target.bytes[y * target.pitch_bytes + at] != fixture.picture[y][at / pixel_bytes])
				return false;
		}
	}
	return target.bytes;
}

/* Lets one refresh period pass, without waiting for it. */
static void step(void)
{
	fake_skip_time(PERIOD_NS);
	int64_t wanted_ns = fixture.moving || fixture.changed.count ? 0 : TIME_NEVER;
	if (monotonic_ns() >= display_frame_start(fixture.display, wanted_ns)) {
		display_begin_frame(fixture.display, wanted_ns);
		if (fixture.moving)
			change_picture((struct rect){(int)random_below(&fixture.random, 24),
			                             (int)random_below(&fixture.random, 16), 8, 8});
		const struct output_buffer *buffer = display_acquire(fixture.display, &fixture.changed);
		fixture.changed = (struct region){0};
		if (buffer) {
			/*
			 * Before the first modeset nobody can see a tear, and one that half fails is done
			 * again.
			 */
			require(buffer->target.bytes != fake_scanout(0).bytes || fixture.status->frames == 0 ||
			        (FAKE_GET(legacy_only) && FAKE_GET(doomed_call)));
			draw(buffer);
			display_present(fixture.display);
		}
	}
	display_wait(fixture.display, -1, monotonic_ns() + 50000);
}

static void run_for(int64_t time_ns)
{
	for (int64_t i = 0; i < time_ns / PERIOD_NS; i++)
		step();
}

#define RUN_UNTIL(condition)                                                     \
	for (time_t began = time(NULL); !(condition); step())                        \
	require_that(time(NULL) < began + 30, "never happened: %s (%s)", #condition, \
	             fixture.status->problem.message)

static void expect_frames_on(int connector)
{
	uint64_t frames = fixture.status->frames;
	fixture.moving = true;
	RUN_UNTIL(fixture.status->frames >= frames + 10 && shows_picture(fake_scanout(connector)));
	assert_int_equal(fixture.status->state, DISPLAY_ON);
}

static void expect_problem(enum display_state state, const char *words)
{
	RUN_UNTIL(fixture.status->state == state && strstr(fixture.status->problem.message, words));
}

static void start(enum output_kind kind, struct display_request request)
{
	struct error error;
	if (kind != OUTPUT_HEADLESS)
		require_ok(fixture.hotplug = hotplug_create(kind, &error), error);
	require_ok(fixture.display = display_create(fixture.hotplug, &error), error);
	display_configure(fixture.display, &request);
	fixture.status = display_status(fixture.display);
}

static void start_playing(void)
{
	start(OUTPUT_AUTO, (struct display_request){0});
	expect_frames_on(0);
}

static void stop(void)
{
	hotplug_stop(fixture.hotplug);
	display_destroy(fixture.display);
	hotplug_destroy(fixture.hotplug);
	fixture.hotplug = NULL;
	fixture.display = NULL;
}

static void plug(int connector, struct fake_monitor monitor)
{
	FAKE_SET(monitors[connector], monitor);
	fake_send_udev_event();
}

static int with_atomic(void **state UNUSED)
{
	fake_reset();
	fixture = (struct fixture){0};
	memset(fixture.picture, 7, sizeof(fixture.picture));
	return 0;
}

static int with_legacy(void **state)
{
	with_atomic(state);
	fake.legacy_only = true;
	return 0;
}

static int expect_all_released(void **state UNUSED)
{
	stop();
	return fake.open_descriptors || fake.buffers || fake.framebuffers || fake.blobs ||
	       fake.probes_on_main_thread;
}

static void every_frame_is_whole_though_only_damage_is_drawn(void **state UNUSED)
{
	fake.pitch_padding_bytes = 36;
	start_playing();
	assert_string_equal(fixture.status->method, fake.legacy_only ? "legacy" : "atomic");
	assert_string_equal(fixture.status->panel.name, "HDMI-A-1");
	assert_int_equal(fake_scanout(0).size.width, 96);
	assert_true(rect_equal(fake_planes(0).lower.source, (struct rect){0, 0, 96, 54}));
	assert_true(rect_equal(fake_planes(0).lower.place, (struct rect){0, 0, 96, 54}));
	assert_false(fake_cursor_visible());
	for (int i = 0; i < 100; i++) {
		step();
		assert_true(shows_picture(fake_scanout(0)));
	}
	assert_int_equal(FAKE_GET(buffers_created), 2);
}

static void a_still_neither_flips_nor_probes(void **state UNUSED)
{
	start_playing();
	fixture.moving = false;
	int commits = FAKE_GET(flips) + FAKE_GET(modesets);
	fake_skip_time(3600 * NS_PER_S);
	run_for(NS_PER_S);
	assert_int_equal(FAKE_GET(flips) + FAKE_GET(modesets), commits);
	assert_int_equal(FAKE_GET(probes), 1);
	assert_true(display_deadline(fixture.display) == TIME_NEVER);
}

static void the_console_comes_back(void **state UNUSED)
{
	start_playing();
	display_set_power(fixture.display, false);
	stop();
	assert_true(fake_shows_console(0));
}

static void a_monitor_is_picked_up_when_plugged_in(void **state UNUSED)
{
	fake.monitors[0].connected = false;
	start(OUTPUT_AUTO, (struct display_request){0});
	expect_problem(DISPLAY_ABSENT, "no display is connected");
	plug(1, (struct fake_monitor){true, true, {{80, 60}}});
	expect_frames_on(1);
	assert_string_equal(fixture.status->problem.message, "");
}

static void a_monitor_keeps_its_shape_without_its_preferred_mode(void **state UNUSED)
{
	fake.widest_listed = 100;
	fake.monitors[0] = (struct fake_monitor){
		true, true, {{128, 96}, {96, 54}, {80, 64}, {64, 48}}, .millimetres = {400, 300}};
	start_playing();
	assert_true(size_equal(fake_scanout(0).size, (struct size){64, 48}));
}

static void a_replugged_monitor_gets_the_same_buffers(void **state UNUSED)
{
	start_playing();
	fixture.moving = false;
	struct fake_monitor monitor = FAKE_GET(monitors[0]);
	plug(0, (struct fake_monitor){0});
	expect_problem(DISPLAY_ABSENT, "no display");
	int modesets = FAKE_GET(modesets);
	plug(0, monitor);
	RUN_UNTIL(FAKE_GET(modesets) > modesets);
	assert_true(shows_picture(fake_scanout(0)));
	assert_int_equal(FAKE_GET(buffers_created), 2);
	assert_int_equal(FAKE_GET(opens), 1);
}

static void a_late_edid_changes_the_mode_even_without_an_event(void **state UNUSED)
{
	fake.monitors[0] = (struct fake_monitor){true, false, {{64, 48}}};
	start_playing();
	FAKE_SET(monitors[0], (struct fake_monitor){true, true, {{128, 72}, {64, 48}}});
	RUN_UNTIL(fake_scanout(0).size.width == 128);
	expect_frames_on(0);
}

static void a_monitor_without_edid_is_not_probed_for_ever(void **state UNUSED)
{
	fake.monitors[0].has_edid = false;
	start_playing();
	fixture.moving = false;
	for (int probes = 1; probes < 6; probes++) {
		RUN_UNTIL(display_deadline(fixture.display) != TIME_NEVER);
		fake_skip_time(60 * NS_PER_S);
		RUN_UNTIL(FAKE_GET(probes) > probes);
	}
	/* A failed link shows when the next scan, and so the last probe's, has been taken in. */
	FAKE_SET(link_failed[0], true);
	fake_send_udev_event();
	RUN_UNTIL(!FAKE_GET(link_failed[0]));
	RUN_UNTIL(display_frame_start(fixture.display, 0) != TIME_NEVER);
	assert_true(display_deadline(fixture.display) == TIME_NEVER);
}

static void a_failed_link_gets_its_mode_again(void **state UNUSED)
{
	start_playing();
	fixture.moving = false;
	FAKE_SET(link_failed[0], true);
	fake_send_udev_event();
	RUN_UNTIL(!FAKE_GET(link_failed[0]));
	assert_true(shows_picture(fake_scanout(0)));
}

static void a_busy_card_is_waited_for_but_not_for_ever(void **state UNUSED)
{
	start_playing();
	int modesets = FAKE_GET(modesets);
	FAKE_SET(refusal, EBUSY);
	FAKE_SET(commits_to_refuse, 4);
	int64_t began_ns = monotonic_ns();
	RUN_UNTIL(FAKE_GET(commits_to_refuse) == 0);
	bool was_brief = monotonic_ns() - began_ns < NS_PER_S;
	expect_frames_on(0);
	assert_true(FAKE_GET(modesets) == modesets || !was_brief);

	FAKE_SET(commits_to_refuse, INT_MAX);
	expect_problem(DISPLAY_ABSENT, "busy");
	FAKE_SET(commits_to_refuse, 0);
	expect_frames_on(0);
}

static void a_late_flip_is_waited_for(void **state UNUSED)
{
	start_playing();
	int modesets = FAKE_GET(modesets), flips = FAKE_GET(flips);
	FAKE_SET(hold_flips, true);
	for (int i = 0; i < 5; i++)
		step();
	assert_int_equal(FAKE_GET(flips), flips + 1);
	FAKE_SET(hold_flips, false);
	fake_complete_flip();
	expect_frames_on(0);
	assert_int_equal(FAKE_GET(modesets), modesets);
}

static void a_lost_flip_is_cured_by_a_modeset(void **state UNUSED)
{
	start_playing();
	int modesets = FAKE_GET(modesets);
	FAKE_SET(flips_to_lose, 1);
	expect_frames_on(0);
	assert_int_equal(FAKE_GET(modesets), modesets + 1);
	assert_int_equal(FAKE_GET(opens), 1);
}

static void a_second_lost_flip_reopens_the_card(void **state UNUSED)
{
	start_playing();
	FAKE_SET(flips_to_lose, 2);
	expect_problem(DISPLAY_ABSENT, "cannot complete a page flip");
	expect_frames_on(0);
	assert_int_equal(FAKE_GET(opens), 2);
	assert_string_equal(fixture.status->problem.message, "");
}

static void a_still_whose_commit_was_refused_is_shown_after_all(void **state UNUSED)
{
	start_playing();
	fixture.moving = false;
	static const int refusals[] = {EBUSY, EINVAL, ENOMEM, ENOSPC};
	for (int count = 1; count <= 8; count++) {
		FAKE_SET(refusal, refusals[count % LENGTH_OF(refusals)]);
		FAKE_SET(commits_to_refuse, count);
		change_picture((struct rect){count, 0, 4, 4});
		RUN_UNTIL(FAKE_GET(commits_to_refuse) == 0 && shows_picture(fake_scanout(0)));
	}
}

static void a_refused_mode_gives_way_to_the_next(void **state UNUSED)
{
	fake.widest_mode = 64;
	start_playing();
	assert_int_equal(fake_scanout(0).size.width, 64);
	expect_problem(DISPLAY_ON, "the driver refused 96x54; using 64x48");
}

static void a_passing_lack_of_memory_costs_no_resolution(void **state UNUSED)
{
	fake.memory_limit_bytes = 64 * 48 * 4;
	start(OUTPUT_AUTO, (struct display_request){0});
	expect_problem(DISPLAY_ABSENT, "Cannot allocate memory");
	FAKE_SET(memory_limit_bytes, 0);
	expect_frames_on(0);
	assert_int_equal(fake_scanout(0).size.width, 96);
}

static void a_lasting_lack_of_memory_takes_a_smaller_mode(void **state UNUSED)
{
	fake.memory_limit_bytes = 64 * 48 * 4;
	start_playing();
	assert_int_equal(fake_scanout(0).size.width, 64);
}

static void another_master_is_waited_out(void **state UNUSED)
{
	fake.other_master = fake.has_framebuffer = fake.framebuffer_has_card = true;
	start(OUTPUT_AUTO, (struct display_request){0});
	expect_problem(DISPLAY_OBSTRUCTED, "another program is using " FAKE_CARD);
	assert_true(fake_shows_console(0));
	assert_int_equal(FAKE_GET(probes), 0);
	FAKE_SET(other_master, false);
	expect_frames_on(0);

	FAKE_SET(other_master, true);
	fake_revoke_master();
	expect_problem(DISPLAY_OBSTRUCTED, "another program");
	FAKE_SET(other_master, false);
	expect_frames_on(0);
}

static void a_card_without_permission_is_named(void **state UNUSED)
{
	fake.permission_denied = true;
	start(OUTPUT_AUTO, (struct display_request){0});
	expect_problem(DISPLAY_OBSTRUCTED, FAKE_CARD ": Permission denied");
	FAKE_SET(permission_denied, false);
	expect_frames_on(0);
}

static void a_card_may_vanish_and_return(void **state UNUSED)
{
	start_playing();
	FAKE_SET(has_card, false);
	expect_problem(DISPLAY_ABSENT, "no display");
	assert_int_equal(FAKE_GET(buffers), 0);
	FAKE_SET(has_card, true);
	fake_send_udev_event();
	expect_frames_on(0);
}

static void nothing_is_drawn_while_the_power_is_off(void **state UNUSED)
{
	start_playing();
	display_set_power(fixture.display, false);
	uint64_t frames = fixture.status->frames;
	int probes = FAKE_GET(probes);
	fake_send_udev_event();
	RUN_UNTIL(FAKE_GET(probes) > probes);
	run_for(NS_PER_S);
	assert_int_equal(fixture.status->state, DISPLAY_OFF);
	assert_null(fake_scanout(0).bytes);
	assert_false(fake_shows_console(0));
	assert_int_equal(fixture.status->frames, frames);
	display_set_power(fixture.display, true);
	expect_frames_on(0);
}

static void a_new_request_is_applied(void **state UNUSED)
{
	fake.monitors[1] = (struct fake_monitor){true, true, {{80, 60}}};
	start_playing();
	display_configure(fixture.display, &(struct display_request){.mode = {{64, 48}},
	                                                             .rgb_range = RGB_RANGE_LIMITED});
	RUN_UNTIL(fake_scanout(0).size.width == 64 && FAKE_GET(rgb_range) == 2);

	display_configure(fixture.display, &(struct display_request){.mode = {{70, 70}}});
	expect_problem(DISPLAY_ON, "does not take the mode asked for; using 96x54");

	display_configure(fixture.display, &(struct display_request){"hdmi-a-2"});
	expect_frames_on(1);
	assert_null(fake_scanout(0).bytes);

	display_configure(fixture.display, &(struct display_request){"DP-1"});
	expect_problem(DISPLAY_ABSENT, "there is no connector DP-1, only HDMI-A-1, HDMI-A-2");
	assert_null(fake_scanout(1).bytes);
}

static void play_through_a_night(void)
{
	start_playing();
	display_set_power(fixture.display, false);
	RUN_UNTIL(fixture.status->state == DISPLAY_OFF && !fake_scanout(0).bytes);
	display_set_power(fixture.display, true);
	expect_frames_on(0);
}

static void any_one_call_may_fail(void **state)
{
	bool legacy = fake.legacy_only;
	play_through_a_night();
	int calls = FAKE_GET(calls);
	for (int doomed = 1; doomed <= calls; doomed++) {
		require_that(!expect_all_released(state), "call %d leaks", doomed - 1);
		(legacy ? with_legacy : with_atomic)(state);
		fake.doomed_call = doomed;
		play_through_a_night();
		require(size_equal(fixture.status->mode.size, (struct size){96, 54}));
	}
}

static void years_of_changes_leave_nothing_behind(void **state UNUSED)
{
	start_playing();
	const struct fake_monitor monitor = FAKE_GET(monitors[0]);
	for (int day = 0; day < 200; day++) {
		struct size size = monitor.sizes[day % 2];
		display_configure(fixture.display, &(struct display_request){.mode = {size}});
		display_set_power(fixture.display, false);
		plug(0, (struct fake_monitor){0});
		RUN_UNTIL(fixture.status->state == DISPLAY_ABSENT);
		plug(0, monitor);
		display_set_power(fixture.display, true);
		RUN_UNTIL(size_equal(fake_scanout(0).size, size));
		expect_frames_on(0);
		require(FAKE_GET(buffers) == 2 && FAKE_GET(framebuffers) == 2 && FAKE_GET(blobs) == 0 &&
		        FAKE_GET(open_descriptors) == 1);
	}
}

static void a_driver_that_cannot_flip_still_animates(void **state UNUSED)
{
	fake.cannot_flip = true;
	start_playing();
	assert_int_equal(FAKE_GET(opens), 1);
}

static void flips_name_their_damage(void **state UNUSED)
{
	start_playing();
	fixture.moving = false;
	struct rect ticker = {0, 50, 96, 4};
	for (int i = 0; i < 2; i++) {
		change_picture(ticker);
		step();
	}
	assert_true(rect_equal(FAKE_GET(damage_bounds), ticker));
}

static void a_panel_tells_how_it_is_mounted(void **state UNUSED)
{
	fake.panel_orientation = 3; /* right side up */
	start_playing();
	assert_int_equal(fixture.status->panel.orientation, ROTATION_90);
}

/* 40x30, panned down by two rows, with rows of 200 bytes. */
static struct target add_framebuffer(uint32_t bits, uint32_t red, uint32_t green, uint32_t blue)
{
	fake.has_framebuffer = true;
	fake.fixed = (struct fb_fix_screeninfo){.id = "fake", .smem_len = 6400, .line_length = 200};
	fake.variable = (struct fb_var_screeninfo){
		.xres = 40,
		.yres = 30,
		.yoffset = 2,
		.bits_per_pixel = bits,
		.red = {red},
		.green = {green, bits == 16 ? 6 : 8},
		.blue = {blue},
	};
	return (struct target){fake_framebuffer_memory() + 400,
	                       {40, 30},
	                       200,
	                       bits == 16 ? PIXEL_FORMAT_RGB565 : PIXEL_FORMAT_XRGB8888};
}

static void fbdev_honours_depth_channels_and_stride(void **state)
{
	static const uint32_t layouts[][4] = {
		[PIXEL_FORMAT_XRGB8888] = {32, 16, 8, 0},
		[PIXEL_FORMAT_XBGR8888] = {32, 0, 8, 16},
		[PIXEL_FORMAT_RGB565] = {16, 11, 5, 0},
		[PIXEL_FORMAT_BGR565] = {16, 0, 5, 11},
	};
	for (size_t i = 0; i < LENGTH_OF(layouts); i++) {
		with_atomic(state);
		struct target visible =
			add_framebuffer(layouts[i][0], layouts[i][1], layouts[i][2], layouts[i][3]);
		start(OUTPUT_FBDEV, (struct display_request){0});
		fixture.moving = true;
		RUN_UNTIL(fixture.status->frames >= 10);
		assert_true(shows_picture(visible));
		assert_int_equal(visible.bytes[-1], 0xa5);
		assert_int_equal(visible.bytes[40 * pixel_format_bytes(visible.format)], 0xa5);
		struct region all = {1, {{0, 0, 40, 30}}};
		assert_int_equal(display_acquire(fixture.display, &all)->target.format, i);
		assert_true(FAKE_GET(console_hidden));
		stop();
		assert_false(fake.console_hidden);
	}
}

static void fbdev_names_a_depth_that_it_cannot_use(void **state UNUSED)
{
	add_framebuffer(8, 0, 0, 0);
	start(OUTPUT_FBDEV, (struct display_request){0});
	expect_problem(DISPLAY_ABSENT, "fb0: its 8-bit pixels");
}

static void fbdev_goes_dark_whether_or_not_it_can_blank(void **state UNUSED)
{
	struct target visible = add_framebuffer(32, 16, 8, 0);
	start(OUTPUT_FBDEV, (struct display_request){0});
	for (int cannot = 0; cannot < 2; cannot++) {
		RUN_UNTIL(shows_picture(visible) && !FAKE_GET(blanked));
		FAKE_SET(cannot_blank, cannot);
		display_set_power(fixture.display, false);
		assert_int_equal(FAKE_GET(blanked), !cannot);
		assert_int_equal(visible.bytes[29 * 200 + 159], 0);
		display_set_power(fixture.display, true);
	}
}

static void the_boot_framebuffer_gives_way_to_a_card(void **state UNUSED)
{
	fake.has_card = false;
	struct target visible = add_framebuffer(32, 16, 8, 0);
	start(OUTPUT_AUTO, (struct display_request){0});
	RUN_UNTIL(shows_picture(visible));
	FAKE_SET(has_card, true);
	FAKE_SET(framebuffer_has_card, true);
	fake_send_udev_event();
	expect_frames_on(0);

	plug(0, (struct fake_monitor){0});
	expect_problem(DISPLAY_ABSENT, "no display");
}

static void a_slow_tv_holds_up_neither_frames_nor_turning_cec_off(void **state UNUSED)
{
	struct display_request with_cec = {.cec = true};
	start(OUTPUT_AUTO, with_cec);
	RUN_UNTIL(fixture.status->cec == CEC_ACKNOWLEDGED);
	assert_int_equal(FAKE_GET(cec_opcode), CEC_MSG_ACTIVE_SOURCE);
	display_set_power(fixture.display, false);
	RUN_UNTIL(FAKE_GET(cec_opcode) == CEC_MSG_STANDBY);

	FAKE_SET(cec_bus_is_busy, true);
	display_set_power(fixture.display, true);
	RUN_UNTIL(FAKE_GET(cec_calls_held) > 0);
	display_configure(fixture.display, &(struct display_request){0});
	expect_frames_on(0);
	assert_int_equal(fixture.status->cec, CEC_DISABLED);
	FAKE_SET(cec_bus_is_busy, false);
	RUN_UNTIL(!FAKE_GET(cec_has_address));

	display_configure(fixture.display, &with_cec);
	RUN_UNTIL(fixture.status->cec == CEC_ACKNOWLEDGED && FAKE_GET(cec_has_address));
	stop();
	assert_false(fake.cec_has_address);
}

static void headless_takes_one_frame_in_each_period(void **state UNUSED)
{
	start(OUTPUT_HEADLESS, (struct display_request){.mode = {{40, 30}}});
	int64_t previous_ns = display_begin_frame(fixture.display, 0);
	for (int i = 0; i < 3; i++) {
		int64_t start_ns = display_frame_start(fixture.display, 0);
		assert_true(start_ns == previous_ns);
		while (monotonic_ns() < start_ns)
			display_wait(fixture.display, -1, start_ns);
		int64_t seen_ns = display_begin_frame(fixture.display, 0);
		assert_true(seen_ns > previous_ns && (seen_ns - previous_ns) % PERIOD_NS == 0);
		previous_ns = seen_ns;
	}
}

#define ON(driver, test)                                                       \
	{                                                                          \
#test " (" #driver ")", test, with_##driver, expect_all_released, NULL \
	}
#define ON_BOTH(test) ON(atomic, test), ON(legacy, test)
#define ONCE(test) cmocka_unit_test_setup_teardown(test, with_atomic, expect_all_released)

int main(void)
{
	const struct CMUnitTest tests[] = {
		ON_BOTH(every_frame_is_whole_though_only_damage_is_drawn),
		ON_BOTH(a_still_neither_flips_nor_probes),
		ON_BOTH(the_console_comes_back),
		ON_BOTH(a_monitor_is_picked_up_when_plugged_in),
		ON_BOTH(a_monitor_keeps_its_shape_without_its_preferred_mode),
		ON_BOTH(a_replugged_monitor_gets_the_same_buffers),
		ON_BOTH(a_late_edid_changes_the_mode_even_without_an_event),
		ON_BOTH(a_failed_link_gets_its_mode_again),
		ON_BOTH(a_busy_card_is_waited_for_but_not_for_ever),
		ON_BOTH(a_late_flip_is_waited_for),
		ON_BOTH(a_lost_flip_is_cured_by_a_modeset),
		ON_BOTH(a_second_lost_flip_reopens_the_card),
		ON_BOTH(a_still_whose_commit_was_refused_is_shown_after_all),
		ON_BOTH(a_refused_mode_gives_way_to_the_next),
		ON_BOTH(a_passing_lack_of_memory_costs_no_resolution),
		ON_BOTH(a_lasting_lack_of_memory_takes_a_smaller_mode),
		ON_BOTH(another_master_is_waited_out),
		ON_BOTH(a_card_may_vanish_and_return),
		ON_BOTH(nothing_is_drawn_while_the_power_is_off),
		ON_BOTH(a_new_request_is_applied),
		ON_BOTH(any_one_call_may_fail),
		ON_BOTH(years_of_changes_leave_nothing_behind),
		ON(legacy, a_driver_that_cannot_flip_still_animates),
		ON(atomic, flips_name_their_damage),
		ONCE(a_monitor_without_edid_is_not_probed_for_ever),
		ONCE(a_card_without_permission_is_named),
		ONCE(a_panel_tells_how_it_is_mounted),
		ONCE(fbdev_honours_depth_channels_and_stride),
		ONCE(fbdev_names_a_depth_that_it_cannot_use),
		ONCE(fbdev_goes_dark_whether_or_not_it_can_blank),
		ONCE(the_boot_framebuffer_gives_way_to_a_card),
		ONCE(a_slow_tv_holds_up_neither_frames_nor_turning_cec_off),
		ONCE(headless_takes_one_frame_in_each_period),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
