/* A hardware decoder's frames on their way to a plane, with the stand-in of fake_decoder.c. */

#include "media/dmabuf.h"
#include "video/clips.h"

#define FRAME_NS (NS_PER_S / 25)
#define FRAME_COUNT 40

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0 ||
	    system("\"$VITRINE_SOURCE/tests/video/numbered\" 0 40 25 -g 10 clip.mp4") != 0)
		return -1;
	return setenv("LD_PRELOAD", FAKE_DECODER, true);
}

static void open_clip(const char *fault, const char *lines)
{
	setenv("FAKE_DECODER_FAULT", fault, true);
	if (!sign.scene)
		follow_files();
	sign_open(text_of("video = ../clip.mp4\n%s", lines), 64, 64);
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

static void each_refusal_leads_to_software(void **state UNUSED)
{
	static const char *const faults[] = {"absent", "unreadable", "errs", "hangs"};
	for (size_t i = 0; i < LENGTH_OF(faults); i++) {
		open_clip(faults[i], "");
		for (int index = 0; index < 20; index++)
			eventually(number_shown_live(index * FRAME_NS) == index);
		require(!sign.scene->report.offer.frame && !asset_deps_is_stale(sign.deps));
	}
	require_mention(first_warning(), "did not load within 5 s; decoding starts again");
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
		CASE(each_refusal_leads_to_software),
		CASE(what_a_plane_cannot_show_is_not_offered),
	};
	return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
