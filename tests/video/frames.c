/* The right frame at every time, whatever the file and the order of asking. */

#include <math.h>

#include "base/random.h"
#include "media/path.h"
#include "video/clips.h"

static void require_frame(const char *name, double seconds, int expected)
{
	sign_draw(seconds);
	require_that(number_shown() == expected, "%s shows frame %d at %.4f s, not %d", name,
	             number_shown(), seconds, expected);
}

static void check_frames(const char *name, int first, int count, double fps)
{
	sign_open(text_of("video = %s", name), 64, 32);
	require_that(fabs((double)sign.scene->length_ns - count / fps * NS_PER_S) < 1,
	             "%s lasts %.4f s", name, (double)sign.scene->length_ns / NS_PER_S);
	for (int i = 0; i < count + 5; i++)
		require_frame(name, i / fps, first + i % count);
	struct random random = {0};
	for (int trial = 0; trial < 12; trial++) {
		int i = (int)random_below(&random, 1000 * count);
		require_frame(name, (i + 0.95 * (trial % 2)) / fps, first + i % count);
	}
	assert_string_equal(first_warning(), "");
}

static void check_clip(const char *name, int first, int count, double fps)
{
	allow_caching(true);
	check_frames(name, first, count, fps);
	require_that(budget_used(BUDGET_LOOPS) > 0, "%s is not kept", name);
	eventually(clip_status().decoding == VIDEO_IN_MEMORY);
	allow_caching(false);
	check_frames(name, first, count, fps);
}

static void every_codec_and_container_is_exact(void **state UNUSED)
{
	static const char *const clips[][2] = {
		{"h264.mp4", "libx264 -bf 3"},
		{"open-gop.mkv", "libx264 -x264-params open-gop=1"},
		{"fragments.mp4", "libx264 -movflags frag_keyframe+empty_moov"},
		{"unindexed.mkv", "libx264 -live 1"},
		{"h264.ts", "libx264"},
		{"hevc.mov", "libx265 -preset ultrafast -x265-params log-level=none:pools=none"},
		{"vp9.webm", "libvpx-vp9 -deadline realtime"},
		{"av1.mp4", "libaom-av1 -usage realtime -cpu-used 8"},
		{"mpeg2.mkv", "mpeg2video -bf 2"},
		{"mpeg2.mpg", "mpeg2video -bf 2"},
		{"mpeg4.avi", "mpeg4 -bf 2"},
		{"mjpeg.mov", "mjpeg"},
		{"wmv2.wmv", "wmv2"},
		{"flv1.flv", "flv"},
		{"h264.flv", "libx264"},
		{"theora.ogv", "libtheora -q:v 9"},
		{"h263.3gp", "h263 -s 176x144 -aspect 2"},
		{"mpeg2.mxf", "mpeg2video -bf 2"},
		{"mpeg2.vob", "mpeg2video -bf 2"},
		{"mpeg2.wtv", "mpeg2video"},
		{"rv20.rm", "rv20"},
		{"vp8.ivf", "libvpx -deadline realtime"},
		{"ffv1.nut", "ffv1"},
		{"raw.y4m", "wrapped_avframe"},
		{"raw.m2v", "mpeg2video -bf 2"},
		{"raw.h264", "libx264"},
		{"raw.hevc", "libx265 -preset ultrafast -x265-params log-level=none:pools=none"},
	};
	const char *outputs = "";
	for (size_t i = 0; i < LENGTH_OF(clips); i++)
		outputs = text_of("%s -g 12 -threads 1 -c:v %s %s", outputs, clips[i][1], clips[i][0]);
	write_numbered(70, "30", outputs);
	for (size_t i = 0; i < LENGTH_OF(clips); i++) {
		require_that(path_names_video(clips[i][0]), "a folder would not play %s", clips[i][0]);
		check_clip(clips[i][0], 0, 70, 30);
	}
}

static void odd_rates_cuts_and_long_sound_keep_time(void **state UNUSED)
{
	write_numbered(100, "30000/1001",
	               "-f lavfi -i sine=d=5 -g 25 -ar 8000 ntsc.mp4 -g 25 -ar 8000 -c:a aac ntsc.mkv");
	check_clip("ntsc.mp4", 0, 100, 30000 / 1001.0);
	check_clip("ntsc.mkv", 0, 100, 30000 / 1001.0);
	/* An edit list hides the frames from the keyframe up to the cut. */
	ffmpeg("-ss 1.001 -i ntsc.mp4 -c copy cut.mp4");
	check_clip("cut.mp4", 30, 70, 30000 / 1001.0);
	require_frame("cut.mp4", (double)sign.scene->length_ns * 0.8 + 1.22, 30 + 36);
}

static void a_variable_rate_is_followed(void **state UNUSED)
{
	const char *slowing = "-vf 'setpts=N*(N+1)/2' -vsync vfr -bf 0";
	/* One more than is checked, since some muxers give the last frame no time at all. */
	write_numbered(13, "25", text_of("%s slow.mp4 %s slow.mkv", slowing, slowing));
	for (int clip = 0; clip < 2; clip++) {
		const char *name = clip ? "slow.mkv" : "slow.mp4";
		sign_open(text_of("video = %s", name), 64, 32);
		for (int i = 1; i < 12; i++) {
			double start = i * (i + 1) / 50.0;
			require_frame(name, start - 0.002, i - 1);
			require(llabs(sign.report.still_ns - 2 * NS_PER_MS) < NS_PER_MS);
			require_frame(name, start, i);
		}
	}
}

static void a_scene_can_join_midway(void **state UNUSED)
{
	write_numbered(100, "25", "-g 30 clip.mp4");
	struct error error;
	struct scene_setup setup = {{64, 32}, .start_ns = SECONDS(4 * 3 + 2)};
	require_ok(sign_try("video = clip.mp4", setup, &error), error);
	assert_int_equal(number_shown_live(setup.start_ns), 50);
}

/* However late the decoder is, the picture never runs ahead, and it catches up. */
static void a_late_decoder_drops_frames(void **state UNUSED)
{
	write_numbered(250, "25", "-g 50 -bf 2 clip.mp4");
	sign_open("video = clip.mp4", 64, 32);
	int before = 0;
	for (int due = 0; due < 240; due += 7) {
		int shown = number_shown_live(due * NS_PER_S / 25);
		require(before <= shown && shown <= due);
		before = shown;
	}
	eventually(number_shown_live(245 * NS_PER_S / 25) == 245);
	eventually(number_shown_live(3 * NS_PER_S / 25) == 3);
}

/* Catching up near the end must not cost the frames that a seek then decodes. */
static void frames_are_dropped_only_while_late(void **state UNUSED)
{
	write_numbered(40, "25", "-g 10 -bf 3 -b_strategy 0 clip.mp4");
	sign_open("video = clip.mp4", 64, 32);
	eventually(number_shown_live(39 * NS_PER_S / 25) == 39);
	for (int i = 40; i < 50; i++)
		require_frame("the next loop", i / 25.0, i - 40);
	eventually(number_shown_live(75 * NS_PER_S / 25) == 35);
	for (int i = 50; i < 60; i++)
		require_frame("an earlier part", i / 25.0, i - 40);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(every_codec_and_container_is_exact), CASE(odd_rates_cuts_and_long_sound_keep_time),
		CASE(a_variable_rate_is_followed),        CASE(a_scene_can_join_midway),
		CASE(a_late_decoder_drops_frames),        CASE(frames_are_dropped_only_while_late),
	};
	allow_caching(false);
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
