/* Frames on two planes: what reaches the card, what is held for how long, and every refusal. */

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/time.h"
#include "display/capabilities.h"
#include "display/display.h"
#include "display/panel_scan.h"
#include "fake.h"
#include "media/dmabuf.h"
#include "support/test.h"

#define PANEL ((struct rect){0, 0, 96, 54})
#define STRIP ((struct rect){0, 44, 96, 10})
#define SMALL ((struct planes){NULL, {0, 0, 48, 27}, PANEL, STRIP})

static struct hotplug *hotplug;
static struct display *display;
static struct dmabuf_frame *frames[32];
static int frame_count;

/* Fails if the decoder could draw its next picture in the one that is on the panel. */
static int frames_held(void)
{
	int held = 0;
	for (int i = 0; i < frame_count; i++) {
		held += frames[i]->references > 1;
		require(frames[i]->references > 1 ||
		        fake_planes(0).lower.framebuffer.dmabuf != fake_dmabuf(frames[i]->fds[0]));
	}
	return held;
}

static struct planes decode(uint64_t modifier)
{
	struct dmabuf_frame *frame = malloc(sizeof(*frame));
	require(frame && frame_count < (int)LENGTH_OF(frames));
	*frame = (struct dmabuf_frame){
		.layout = {DRM_FORMAT_NV12, {64, 48}, 2, modifier, {{0, 0, 128}, {0, 128 * 48, 128}}},
		.encoding = YUV_BT709,
		.fd_count = 1,
		.fds = {memfd_create("frame", MFD_CLOEXEC)},
		.references = 1,
	};
	frames[frame_count++] = frame;
	return (struct planes){frame, {0, 0, 64, 48}, {12, 0, 72, 54}, STRIP};
}

static void await_turn(void)
{
	for (time_t began = time(NULL); monotonic_ns() < display_frame_start(display, 0);) {
		require(time(NULL) < began + 30);
		fake_skip_time(NS_PER_S / 60);
		display_wait(display, -1, monotonic_ns() + 50000);
	}
}

/* Returns whether the planes were accepted. */
static bool present(const struct planes *planes)
{
	await_turn();
	display_begin_frame(display, 0);
	bool accepted = planes && display_use_planes(display, planes, true);
	const struct output_buffer *buffer =
		display_acquire(display, &(struct region){!accepted, {PANEL}});
	require(buffer);
	if (accepted && !planes->video) {
		require(buffer->underlay.bytes && buffer->underlay.bytes != fake_scanout(0).bytes);
		buffer->underlay.bytes[0] = 42;
	}
	display_present(display);
	require(frames_held() <= DMABUF_MAX_HELD);
	return accepted;
}

static bool present_video(uint64_t modifier)
{
	struct planes planes = decode(modifier);
	return present(&planes);
}

static void expect_single_plane(void)
{
	await_turn();
	struct fake_planes shown = fake_planes(0);
	assert_int_equal(shown.lower.framebuffer.format, DRM_FORMAT_XRGB8888);
	assert_true(rect_equal(shown.lower.source, PANEL) && rect_equal(shown.lower.place, PANEL));
	assert_int_equal(shown.upper.framebuffer.format, 0);
	assert_int_equal(frames_held(), 0);
	assert_string_equal(display_status(display)->problem.message, "");
}

static void start(void)
{
	struct error error;
	require_ok(hotplug = hotplug_create(OUTPUT_AUTO, &error), error);
	require_ok(display = display_create(hotplug, &error), error);
	present(NULL);
}

static int reset(void **state UNUSED)
{
	fake_reset();
	return 0;
}

static int expect_all_released(void **state UNUSED)
{
	hotplug_stop(hotplug);
	display_destroy(display);
	hotplug_destroy(hotplug);
	int held = frames_held();
	while (frame_count > 0)
		dmabuf_frame_unref(frames[--frame_count]);
	return held || fake.buffers || fake.framebuffers || fake.blobs;
}

static void a_small_picture_is_scaled_under_an_overlay(void **state UNUSED)
{
	start();
	int tests = FAKE_GET(test_commits);
	for (int i = 0; i < 10; i++) {
		assert_true(present(&SMALL));
		struct fake_planes shown = fake_planes(0);
		assert_int_equal(shown.lower.framebuffer.pixels.bytes[0], 42);
		assert_true(rect_equal(shown.lower.source, SMALL.source));
		assert_true(rect_equal(shown.lower.place, PANEL));
		assert_int_equal(shown.upper.framebuffer.format, DRM_FORMAT_ARGB8888);
		assert_true(rect_equal(shown.upper.source, STRIP) && rect_equal(shown.upper.place, STRIP));
	}
	assert_int_equal(FAKE_GET(test_commits), tests + 1);

	present(NULL);
	expect_single_plane();
	assert_true(present(&SMALL));
	assert_int_equal(FAKE_GET(buffers_created), 4);
	assert_int_equal(FAKE_GET(modesets), 1);
}

static void any_one_call_may_fail(void **state)
{
	for (int doomed = 1, calls = 1; doomed <= calls; doomed++) {
		require_that(doomed == 1 || !expect_all_released(state), "call %d leaks", doomed - 1);
		fake_reset();
		start();
		FAKE_SET(calls, 0);
		FAKE_SET(doomed_call, doomed);
		present_video(DRM_FORMAT_MOD_BROADCOM_SAND128);
		present(&SMALL);
		calls = max_int(calls, FAKE_GET(calls));
		FAKE_SET(doomed_call, 0);
		present(NULL);
		present(NULL);
		expect_single_plane();
	}
}

static void an_empty_overlay_needs_no_plane(void **state UNUSED)
{
	fake.no_overlay = true;
	start();
	assert_true(present(&(struct planes){NULL, SMALL.source, PANEL}));
	assert_false(present(&SMALL));
	expect_single_plane();
}

static void a_frame_reaches_the_card_as_the_decoder_states_it(void **state UNUSED)
{
	start();
	struct planes planes = decode(DRM_FORMAT_MOD_BROADCOM_SAND128_COL_HEIGHT(72));
	planes.video->full_range = true;
	assert_true(present(&planes));
	struct fake_plane shown = fake_planes(0).lower;
	assert_int_equal(shown.framebuffer.format, DRM_FORMAT_NV12);
	assert_int_equal(shown.framebuffer.modifier, DRM_FORMAT_MOD_BROADCOM_SAND128_COL_HEIGHT(72));
	assert_int_equal(shown.framebuffer.pixels.pitch_bytes, 128);
	assert_int_equal(shown.framebuffer.chroma_offset_bytes, 128 * 48);
	assert_true(rect_equal(shown.source, planes.source) && rect_equal(shown.place, planes.place));
	assert_string_equal(shown.encoding, "ITU-R BT.709 YCbCr");
	assert_string_equal(shown.range, "YCbCr full range");
	assert_int_equal(FAKE_GET(buffers), 2);
}

static void a_frame_is_held_until_its_successor_is_on_the_panel(void **state UNUSED)
{
	fake.hold_flips = true;
	start();
	for (int i = 0; i < 20; i++) {
		struct planes planes = decode(DRM_FORMAT_MOD_LINEAR);
		/* Each is shown twice, as film at 30 frames a second is. */
		for (int repeat = 0; repeat < 2; repeat++) {
			assert_true(present(&planes));
			assert_int_equal(frames_held(), i > 0 && repeat == 0 ? 2 : 1);
			fake_complete_flip();
		}
	}
	present(NULL);
	assert_int_equal(frames_held(), 1);
	fake_complete_flip();
	expect_single_plane();
}

static void video_outlasts_a_lost_flip_and_the_night(void **state UNUSED)
{
	start();
	assert_true(present_video(DRM_FORMAT_MOD_LINEAR));
	FAKE_SET(flips_to_lose, 1);
	for (int i = 0; i < 3; i++)
		assert_true(present_video(DRM_FORMAT_MOD_LINEAR));
	assert_int_equal(FAKE_GET(modesets), 2);

	display_set_power(display, false);
	assert_int_equal(frames_held(), 0);
	display_set_power(display, true);
	assert_true(present_video(DRM_FORMAT_MOD_LINEAR));
	assert_int_equal(fake_planes(0).lower.framebuffer.format, DRM_FORMAT_NV12);
	assert_int_equal(fake_planes(0).upper.framebuffer.format, DRM_FORMAT_ARGB8888);
}

static void every_refusal_leaves_the_single_plane(void **state UNUSED)
{
	bool *const faults[] = {&fake.legacy_only,        &fake.cannot_scale, &fake.no_overlay,
	                        &fake.overlay_lies_below, &fake.rgb_only,     &fake.cannot_import};
	for (size_t i = 0; i < LENGTH_OF(faults); i++) {
		if (i > 0)
			require(expect_all_released(state) == 0);
		reset(state);
		*faults[i] = true;
		start();
		assert_false(present_video(DRM_FORMAT_MOD_LINEAR));
		expect_single_plane();
		bool spares_rgb = fake.rgb_only || fake.cannot_import;
		assert_int_equal(present(&SMALL), spares_rgb);
		assert_int_equal(FAKE_GET(buffers_created), spares_rgb ? 4 : 2);
	}
}

static void an_unlisted_layout_or_encoding_is_refused(void **state UNUSED)
{
	start();
	assert_false(present_video(DRM_FORMAT_MOD_BROADCOM_SAND64));
	struct planes planes = decode(DRM_FORMAT_MOD_LINEAR);
	planes.video->encoding = YUV_BT2020;
	assert_false(present(&planes));
	expect_single_plane();
}

static void a_lack_of_memory_or_bandwidth_may_pass(void **state UNUSED)
{
	start();
	int *const limits[] = {&fake.memory_limit_bytes, &fake.plane_load_limit};
	for (size_t i = 0; i < LENGTH_OF(limits); i++) {
		struct planes heavy = {NULL, {0, 0, 72, 40}, PANEL, PANEL};
		*limits[i] = PANEL.width * PANEL.height;
		int tests = FAKE_GET(test_commits);
		assert_false(present(&heavy));
		assert_int_equal(FAKE_GET(test_commits), tests + 1);
		expect_single_plane();

		*limits[i] = 0;
		fake_skip_time(6 * NS_PER_S);
		assert_true(present(&heavy));
		present(NULL);
	}
}

static void planes_that_pass_their_test_but_fail_are_given_up(void **state UNUSED)
{
	start();
	FAKE_SET(refusal, ENOSPC);
	FAKE_SET(commits_to_refuse, 1);
	assert_true(present_video(DRM_FORMAT_MOD_LINEAR));
	fake_skip_time(60 * NS_PER_S);
	assert_false(present_video(DRM_FORMAT_MOD_LINEAR));
	expect_single_plane();
	assert_int_equal(FAKE_GET(modesets), 1);
}

static struct capabilities find_capabilities(void)
{
	struct panel_scan scan = {0};
	panel_scan_run(&scan, OUTPUT_KMS, &(struct card_set){0}, true);
	struct capabilities found;
	struct error error;
	require_ok(capabilities_find(&found, &scan.panels[0], &error), error);
	panel_scan_finish(&scan);
	return found;
}

static void capabilities_are_found_without_a_change_on_screen(void **state UNUSED)
{
	struct capabilities vc4 = find_capabilities();
	assert_true(vc4.tested && vc4.scales && vc4.blends && vc4.takes_yuv && vc4.takes_columns);
	assert_int_equal(vc4.mode.size.width, 96);

	/* The DSI, DPI and composite outputs of a Raspberry Pi 5 have one unscaled RGB plane each. */
	fake.no_overlay = fake.cannot_scale = fake.rgb_only = true;
	struct capabilities rp1 = find_capabilities();
	assert_true(rp1.tested && !rp1.scales && !rp1.blends && !rp1.takes_yuv && !rp1.takes_columns);
	assert_true(fake_shows_console(0) && fake.modesets + fake.flips + fake.open_descriptors == 0);

	fake_reset();
	start();
	int commits = FAKE_GET(test_commits) + FAKE_GET(modesets);
	struct capabilities busy = find_capabilities();
	assert_true(!busy.tested && busy.takes_yuv && busy.overlay_count == 1);
	assert_int_equal(FAKE_GET(test_commits) + FAKE_GET(modesets), commits);
	assert_true(present(&SMALL));
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, reset, expect_all_released)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_small_picture_is_scaled_under_an_overlay),
		TEST(an_empty_overlay_needs_no_plane),
		TEST(any_one_call_may_fail),
		TEST(a_frame_reaches_the_card_as_the_decoder_states_it),
		TEST(a_frame_is_held_until_its_successor_is_on_the_panel),
		TEST(video_outlasts_a_lost_flip_and_the_night),
		TEST(every_refusal_leaves_the_single_plane),
		TEST(an_unlisted_layout_or_encoding_is_refused),
		TEST(a_lack_of_memory_or_bandwidth_may_pass),
		TEST(capabilities_are_found_without_a_change_on_screen),
		TEST(planes_that_pass_their_test_but_fail_are_given_up),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
