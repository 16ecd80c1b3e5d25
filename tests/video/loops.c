/* What a clip holds on to: the frames of a short loop, and no decoder that it can do without. */

#include "assets/video.h"
#include "base/random.h"
#include "video/clips.h"

#define FRAME_NS (NS_PER_S / 25)

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	return system("\"$VITRINE_SOURCE/tests/video/numbered\" 0 40 25 -g 10 clip.mp4");
}

static void open_clip(struct scene_setup setup)
{
	struct error error;
	setup.size = (struct size){64, 32};
	require_ok(sign_try("video = ../clip.mp4", setup, &error), error);
}

static void require_frames(int first, int last)
{
	for (int i = first; i <= last; i++) {
		sign_draw(i / 25.0);
		assert_int_equal(number_shown(), i % 40);
	}
}

static bool has_loader(void)
{
	return system(text_of("pgrep -P %d -f '[v]itrine-load-video' >/dev/null", getpid())) == 0;
}

static void a_short_loop_plays_on_without_its_loader(void **state UNUSED)
{
	for (int start = 0; start < 100; start += 57) {
		open_clip((struct scene_setup){.start_ns = start * FRAME_NS});
		eventually(clip_status().decoding == VIDEO_IN_MEMORY && !has_loader());
		assert_in_range(budget_used(BUDGET_LOOPS), 40 * 128 * 64 * 3 / 2, 42 * 128 * 64 * 3 / 2);
		eventually(budget_used(BUDGET_MEDIA) == 0);
		struct random random = {1};
		for (int trial = 0; trial < 200; trial++) {
			int i = (int)random_below(&random, 1000000);
			assert_int_equal(number_shown_live(i * FRAME_NS), i % 40);
			require(llabs(sign.report.still_ns - FRAME_NS) < NS_PER_MS);
		}
		require(!has_loader());
	}
	sign_open("color = red", 1, 1);
	assert_int_equal(budget_used(BUDGET_LOOPS), 0);
}

static void a_loop_is_kept_once_the_budget_has_room(void **state UNUSED)
{
	allow_caching(false);
	open_clip((struct scene_setup){0});
	require_frames(0, 50);
	require(clip_status().decoding == VIDEO_IN_SOFTWARE && has_loader());
	allow_caching(true);
	require_frames(51, 130);
	eventually(clip_status().decoding == VIDEO_IN_MEMORY && !has_loader());
	require_frames(131, 175);
}

/* Matroska gives a rate and no count. */
static void a_loop_with_more_frames_than_it_says_loses_none(void **state UNUSED)
{
	write_numbered(40, "25", "said.mkv");
	ffmpeg("-i said.mkv -c copy -r 5 slow.mkv");
	sign_open("video = slow.mkv", 64, 32);
	require_frames(0, 100);
}

static void a_clip_that_plays_once_frees_its_decoder(void **state UNUSED)
{
	open_clip((struct scene_setup){.once = true});
	require_frames(0, 20);
	uint64_t playing = budget_used(BUDGET_MEDIA);
	require_frames(21, 39);
	eventually(budget_used(BUDGET_MEDIA) < playing);
	assert_int_equal(budget_used(BUDGET_LOOPS), 0);
	require_frames(39, 39);
	require_frames(30, 90);
	eventually(clip_status().decoding == VIDEO_IN_MEMORY);
}

static void without_room_a_clip_waits_on_its_first_frame(void **state UNUSED)
{
	/* Enough to probe it, and not for its loader. */
	struct reservation others = {0};
	eventually(budget_used(BUDGET_MEDIA) == 0);
	budget_charge(&others, BUDGET_MEDIA, budget_limit(BUDGET_MEDIA) - MIB);
	open_clip((struct scene_setup){.once = true});
	assert_int_equal(number_shown_live(10 * FRAME_NS), 0);
	require(clip_status().decoding == VIDEO_WAITING);
	budget_release(&others);
	eventually(number_shown_live(11 * FRAME_NS) == 11);

	/* An offline render has nothing to wait for. */
	sign_open("color = red", 1, 1);
	eventually(budget_used(BUDGET_MEDIA) == 0);
	budget_charge(&others, BUDGET_MEDIA, budget_limit(BUDGET_MEDIA) - MIB);
	open_clip((struct scene_setup){.once = true});
	require_frames(0, 10);
	budget_release(&others);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_short_loop_plays_on_without_its_loader),
		CASE(a_loop_is_kept_once_the_budget_has_room),
		CASE(a_loop_with_more_frames_than_it_says_loses_none),
		CASE(a_clip_that_plays_once_frees_its_decoder),
		CASE(without_room_a_clip_waits_on_its_first_frame),
	};
	return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
