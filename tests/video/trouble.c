/* Bad files, and loaders that die or hang. */

#include <stdio.h>

#include "assets/video_check.h"
#include "base/random.h"
#include "video/clips.h"

static void require_refusal(const char *name, const char *cause)
{
	struct error error;
	require_that(!sign_try(text_of("video = %s", name), (struct scene_setup){{64, 32}}, &error),
	             "%s plays", name);
	require_mention(error.message, name);
	require_mention(error.message, cause);
}

static void what_is_not_a_whole_video_is_refused(void **state UNUSED)
{
	write_numbered(100, "25",
	               "-f lavfi -i sine=d=1 -an -g 5 end.mp4 -an -g 5 -movflags faststart front.mp4 "
	               "-an -g 5 half.mkv -vn song.mp4 -an -frames 1 -s 8200x16 -c:v mjpeg huge.mov "
	               "-an good.ts");
	shell("for f in end.mp4 front.mp4 half.mkv; do truncate -s $(($(stat -c %s $f) * 2 / 3)) $f; "
	      "done; : >empty.mp4; mkfifo pipe.mp4");
	write_text("list.mp4", "ffconcat version 1.0\nfile good.ts\n");
	write_text("list.m3u8",
	           "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\ngood.ts\n#EXT-X-ENDLIST\n");
	static const char *const refusals[][2] = {
		{"end.mp4", "incomplete"},      {"front.mp4", "incomplete"},
		{"half.mkv", "incomplete"},     {"song.mp4", "holds no video"},
		{"huge.mov", "limit is 8192"},  {"empty.mp4", "is empty"},
		{"pipe.mp4", "not a regular"},  {"list.mp4", "is not an MP4"},
		{"list.m3u8", "is not an MP4"}, {"concat:good.ts", "no such file"},
	};
	for (size_t i = 0; i < LENGTH_OF(refusals); i++)
		require_refusal(refusals[i][0], refusals[i][1]);
}

static void damage(const char *name, uint32_t seed, int count, long from_percent, long to_percent)
{
	struct random random = {seed};
	FILE *file = fopen(name, "r+e");
	require(file && fseek(file, 0, SEEK_END) == 0);
	long size = ftell(file), from = size * from_percent / 100, to = size * to_percent / 100;
	for (int i = 0; i < count; i++) {
		require(fseek(file, from + random_below(&random, (uint32_t)(to - from)), SEEK_SET) == 0);
		fputc((uint8_t)random_bits(&random), file);
	}
	require(fclose(file) == 0);
}

static void damage_is_played_past(void **state UNUSED)
{
	write_numbered(100, "25", "-g 10 clip.mp4");
	damage("clip.mp4", 1, 400, 35, 45);
	sign_open("video = clip.mp4", 64, 32);
	for (int i = 0; i < 100; i++) {
		sign_draw(i / 25.0);
		require(number_shown() == i || (i >= 10 && i < 90));
	}
	require_mention(first_warning(), "clip.mp4: is damaged in places");
}

static void no_damage_kills_the_loader(void **state UNUSED)
{
	write_numbered(20, "25", "-g 5 whole.mp4 -g 5 whole.mkv");
	for (uint32_t seed = 0; seed < 10; seed++) {
		shell(text_of("cp whole.%s %u.bad", seed % 2 ? "mp4" : "mkv", seed));
		damage(text_of("%u.bad", seed), seed, 12, 0, 100);
		struct error error;
		if (!sign_try(text_of("video = %u.bad", seed), (struct scene_setup){{64, 32}}, &error)) {
			require_that(!strstr(error.message, "loader"), "%s", error.message);
			continue;
		}
		for (int i = 0; i < 8; i++)
			sign_draw(i * 0.3);
		require_that(!strstr(first_warning(), "loader"), "%s", first_warning());
	}
}

static void kill_loader(void)
{
	shell(text_of("kill -KILL $(pgrep -n -P %d -f '[v]itrine-load-video')", getpid()));
}

static void a_dead_loader_is_started_again_once(void **state UNUSED)
{
	write_numbered(100, "25", "clip.mp4");
	sign_open("video = clip.mp4", 64, 32);
	kill_loader();
	for (int i = 0; i < 20; i++) {
		sign_draw(i / 25.0);
		assert_int_equal(number_shown(), i);
	}
	require_mention(first_warning(), "crashed");
	require(!asset_deps_is_stale(sign.deps));

	kill_loader();
	sign_draw(3);
	require(asset_deps_is_stale(sign.deps) && sign.report.still_ns == TIME_NEVER);
	require_refusal("clip.mp4", "crashed");
	write_numbered(10, "25", "clip.mp4");
	sign_open("video = clip.mp4", 64, 32);
}

/* With the system's own FFmpeg, which must accept all that it is told. */
static void a_machine_without_a_decoder_is_no_news(void **state UNUSED)
{
	if (system("ls /dev/video* >/dev/null 2>&1") == 0)
		skip();
	struct error cause;
	require_ok(video_try_decoder(HARDWARE_H264, &cause) == DECODER_ABSENT, cause);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(what_is_not_a_whole_video_is_refused), CASE(damage_is_played_past),
		CASE(no_damage_kills_the_loader),           CASE(a_machine_without_a_decoder_is_no_news),
		CASE(a_dead_loader_is_started_again_once),
	};
	allow_caching(false);
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
