/* A hardware decoder's frames on their way to a plane, with the stand-in of fake_decoder.c. */

#include "assets/video_check.h"
#include "base/cpu.h"
#include "media/dmabuf.h"
#include "video/clips.h"
#include "video/fake_decoder.h"

#define FRAME_NS (NS_PER_S / 25)
#define FRAME_COUNT 40

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0 ||
	    system("\"$VITRINE_SOURCE/tests/video/numbered\" 0 40 25 -g 10 clip.mp4 "
	           "-c:v libx265 -preset ultrafast -x265-params log-level=none:pools=none hevc.mp4") !=
	        0)
		return -1;
	return setenv("LD_PRELOAD", FAKE_DECODER, true);
}

/* The decoders of clips that are not the test's. */
static struct reservation others;

static void open_file(const char *name, const char *fault, const char *lines)
{
	setenv("FAKE_DECODER_FAULT", fault, true);
	if (!sign.scene)
		follow_files();
	sign_open("color = red", 1, 1);
	eventually(budget_used(BUDGET_DECODERS) == others.amount);
	sign_open(text_of("video = ../%s\n%s", name, lines), 64, 64);
}

static void open_clip(const char *fault, const char *lines)
{
	open_file("clip.mp4", fault, lines);
}

/* -1 if the decoder has taken the buffer back. */
static int number_in(const struct dmabuf_frame *frame)
{
	uint8_t row[128];
	if (pread(frame->fds[frame->layout.planes[0].object], row, sizeof(row), 0) != sizeof(row))
		return -1;
	int number = 0;
	for (int bit = 0; bit < 8; bit++)
		number |= (row[16 * bit + 8] > 128) << bit;
	return number;
}

/* As the compositor does with an offer that the display takes. NULL if there is none. */
static struct dmabuf_frame *show_on_plane(int index)
{
	struct scene_frame frame = {index * FRAME_NS, .viewport = rect_of_size(sign.scene->size)};
	eventually(scene_prepare(sign.scene, &frame)->still_ns > FRAME_NS / 2);
	struct dmabuf_frame *offered = sign.scene->report.offer.frame;
	if (offered)
		sign.scene->class->set_on_plane(sign.scene, true);
	return offered;
}

static void frames_cross_as_dmabufs_and_stay_while_held(void **state UNUSED)
{
	open_clip("", "");
	struct dmabuf_frame *held = dmabuf_frame_ref(show_on_plane(0));
	struct plane_offer offer = sign.scene->report.offer;
	require(rect_equal(offer.source, (struct rect){0, 0, 128, 64}));
	require(rect_equal(offer.area, (struct rect){0, 16, 64, 32}));
	require(held->layout.modifier == 0x0700000000006004 && held->encoding == YUV_BT601);
	for (int i = 1; i < FRAME_COUNT + 10; i++)
		assert_int_equal(number_in(show_on_plane(i)), i % FRAME_COUNT);
	sign_open("color = red", 1, 1);
	assert_int_equal(number_in(held), 0);
	dmabuf_frame_unref(held);
}

static void leaving_the_plane_brings_pixels_back(void **state UNUSED)
{
	static const char *const faults[] = {"", "turns-unreadable"};
	for (size_t i = 0; i < LENGTH_OF(faults); i++) {
		open_clip(faults[i], "");
		for (int index = 0; index <= 20; index++)
			require(show_on_plane(index));
		sign.scene->class->set_on_plane(sign.scene, false);
		for (int index = 20; index < 30; index++)
			eventually(number_shown_live(index * FRAME_NS) == index);
	}
}

static struct fake_report report_in(const struct dmabuf_frame *frame)
{
	struct fake_report report;
	require(frame);
	off_t offset = lseek(frame->fds[0], 0, SEEK_END) - (off_t)sizeof(report);
	require(pread(frame->fds[0], &report, sizeof(report), offset) == sizeof(report));
	return report;
}

static void one_small_decoder_serves_every_loop_and_seek(void **state UNUSED)
{
	allow_caching(true);
	open_clip("", "");
	for (int index = 0; index < 3 * FRAME_COUNT; index += index % 7 ? 1 : 13)
		assert_int_equal(number_in(show_on_plane(index)), index % FRAME_COUNT);
	struct fake_report report = report_in(show_on_plane(5));
	require(report.opens == 1 && report.capture_buffers <= 10 && report.input_buffers <= 4);
	require(clip_status().decoding == VIDEO_IN_HARDWARE && budget_used(BUDGET_LOOPS) == 0);
	allow_caching(false);
}

static void each_refusal_leads_to_software_and_says_why(void **state UNUSED)
{
	static const char *const faults[][2] = {
		{"absent", "there is no hardware decoder"}, {"full-at-first", "Cannot allocate memory"},
		{"unreadable", "frame cannot be read"},     {"errs", "failed: Input/output error"},
		{"silent", "gave no frame for 2 s"},        {"swallows", "stopped giving frames"},
		{"hangs", "did not load within 5 s"},
	};
	for (size_t i = 0; i < LENGTH_OF(faults); i++) {
		open_clip(faults[i][0], "");
		for (int index = 0; index < 20; index++)
			eventually(number_shown_live(index * FRAME_NS) == index);
		require(!sign.scene->report.offer.frame && !asset_deps_is_stale(sign.deps));
		struct video_status status = clip_status();
		require(status.decoding == VIDEO_IN_SOFTWARE);
		require_mention(status.cause, faults[i][1]);
		if (i == 0)
			assert_string_equal(first_warning(), "");
		else
			require_mention(first_warning(), faults[i][1]);
	}
	require_mention(first_warning(), "decoding starts again");
}

static void hardware_is_tried_again_after_a_minute(void **state UNUSED)
{
	open_clip("full-at-first", "");
	for (int index = FRAME_COUNT - 2; index < FRAME_COUNT + 2; index++)
		require(!show_on_plane(index));
	int later = 40 * FRAME_COUNT;
	for (int index = later - 8; index < later; index++)
		show_on_plane(index);
	assert_int_equal(number_in(show_on_plane(later)), 0);
	struct video_status status = clip_status();
	require(status.decoding == VIDEO_IN_HARDWARE && !*status.cause);
}

static void a_third_clip_waits_for_a_decoder_until_it_is_due(void **state UNUSED)
{
	budget_charge(&others, BUDGET_DECODERS, 2);
	open_clip("", "");
	require(clip_status().decoding == VIDEO_WAITING);
	budget_charge(&others, BUDGET_DECODERS, 1);
	eventually(clip_status().decoding == VIDEO_IN_HARDWARE);
	assert_int_equal(number_in(show_on_plane(0)), 0);

	budget_charge(&others, BUDGET_DECODERS, 2);
	open_clip("", "");
	eventually(number_shown_live(5 * FRAME_NS) == 5);
	require_mention(first_warning(), "no room for the hardware decoder");
	budget_release(&others);
}

static void hevc_that_falls_back_has_its_threads(void **state UNUSED)
{
	open_file("hevc.mp4", "", "");
	for (int index = 0; index < FRAME_COUNT + 10; index++)
		assert_int_equal(number_in(show_on_plane(index)), index % FRAME_COUNT);
	open_file("hevc.mp4", "no-accelerator", "");
	eventually(number_shown_live(5 * FRAME_NS) == 5);
	require_mention(first_warning(), "hevc.mp4: is decoded in software");
	if (cpu_count() > 1)
		shell(text_of("[ $(ps -o nlwp= $(pgrep -n -P %d -f '[v]itrine-load-video')) -gt 2 ]",
		              getpid()));
}

static void a_decoder_can_be_tried_without_a_show(void **state UNUSED)
{
	static const struct {
		const char *fault;
		enum hardware_codec codec;
		enum decoder_result result;
	} trials[] = {
		{"", HARDWARE_H264, DECODER_WORKS},
		{"", HARDWARE_HEVC, DECODER_WORKS},
		{"absent", HARDWARE_H264, DECODER_ABSENT},
		{"full-at-first", HARDWARE_H264, DECODER_FAILED},
		{"unreadable", HARDWARE_H264, DECODER_FAILED},
	};
	struct error error;
	for (size_t i = 0; i < LENGTH_OF(trials); i++) {
		setenv("FAKE_DECODER_FAULT", trials[i].fault, true);
		require_that(video_try_decoder(trials[i].codec, &error) == trials[i].result, "%zu: %s", i,
		             error.message);
	}
	char name[SOUND_DEVICE_BYTES];
	require_ok(video_find_sound_device("auto", "DSI-1", name, &error), error);
	assert_string_equal(name, "default");
}

static void what_a_plane_cannot_show_is_not_offered(void **state UNUSED)
{
	static const char *const lines[] = {"deinterlace = yes", "fill = blur", "soften = yes"};
	for (size_t i = 0; i < LENGTH_OF(lines); i++) {
		open_clip("", lines[i]);
		eventually(number_shown_live(5 * FRAME_NS) == 5);
		require(!sign.scene->report.offer.frame);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(frames_cross_as_dmabufs_and_stay_while_held),
		CASE(leaving_the_plane_brings_pixels_back),
		CASE(one_small_decoder_serves_every_loop_and_seek),
		CASE(each_refusal_leads_to_software_and_says_why),
		CASE(hardware_is_tried_again_after_a_minute),
		CASE(a_third_clip_waits_for_a_decoder_until_it_is_due),
		CASE(hevc_that_falls_back_has_its_threads),
		CASE(a_decoder_can_be_tried_without_a_show),
		CASE(what_a_plane_cannot_show_is_not_offered),
	};
	allow_caching(false);
	return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
