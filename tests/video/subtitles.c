/* Subtitles in every form, against the picture that a plain SubRip file gives. */

#include "video/clips.h"

#define WORDS "Crème brûlée à 4 €"

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	return system("ffmpeg -nostdin -v error -f lavfi -i color=navy:s=320x180:r=1:d=100 -g 5 "
	              "-preset ultrafast film.mp4");
}

static void write_subrip(const char *name, const char *words)
{
	write_text(name, text_of("1\n00:00:01,000 --> 00:00:02,000\n%s\n", words));
}

static uint32_t hash_at(const char *lines, struct scene_setup setup, double seconds)
{
	struct error error;
	setup.size = (struct size){320, 180};
	setup.once = true;
	require_ok(sign_try(lines, setup, &error), error);
	sign_draw(seconds);
	return sign_hash();
}

/* No words give the picture without subtitles. */
static uint32_t hash_of(const char *words)
{
	shell("cp ../film.mp4 plain.mp4; rm -f plain.srt");
	if (*words)
		write_subrip("plain.srt", words);
	uint32_t hash = hash_at("video = plain.mp4", (struct scene_setup){0}, 1.5);
	require(rect_empty(sign_all_ink()) == !*words);
	return hash;
}

static void require_shown(const char *lines, const char *locale, uint32_t expected)
{
	require_that(hash_at(lines, (struct scene_setup){.locale = locale}, 1.5) == expected,
	             "%s: has other subtitles; %s", lines, first_warning());
	assert_string_equal(first_warning(), "");
	sign_draw(2);
	require(rect_empty(sign_all_ink()));
}

static void files_of_each_format_and_name_are_found(void **state UNUSED)
{
	uint32_t expected = hash_of(WORDS "\nA & B {1}");
	shell("for name in a b c d e; do cp ../film.mp4 $name.mp4; done");
	write_text("a.vtt",
	           "\xef\xbb\xbfWEBVTT\r\n\r\nNOTE draft\r\n\r\nintro\r\n"
	           "00:01.000 --> 00:02.000 line:0\r\n<v Chef><i>" WORDS "</i>\r\nA &amp; B {1}\r\n");
	write_text("b.ass", "[Script Info]\nScriptType: v4.00+\n\n[Events]\nFormat: Layer, Start, End, "
	                    "Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
	                    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
	                    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\b1\\pos(1,2)}" WORDS
	                    "\\NA\\h& B {1}\n");
	shell("cp plain.srt c.fr.srt; cp a.vtt d.pt-BR.sdh.VTT; cp plain.srt e.French.srt");
	write_subrip("e.part2.srt", "Another film's");
	for (const char *name = "abcde"; *name; name++)
		require_shown(text_of("video = %c.mp4", *name), NULL, expected);
}

static void streams_of_each_format_are_read(void **state UNUSED)
{
	uint32_t expected = hash_of(WORDS);
	ffmpeg(
		"-i ../film.mp4 -i plain.srt -c:v copy -c:s mov_text text.mp4 -c:v copy -c:s srt srt.mkv "
		"-c:v copy -c:s ass ass.mkv -c:v copy -c:s webvtt -output_ts_offset 7 vtt.mkv");
	static const char *const names[] = {"text.mp4", "srt.mkv", "ass.mkv", "vtt.mkv"};
	for (size_t i = 0; i < LENGTH_OF(names); i++)
		require_shown(text_of("video = %s", names[i]), NULL, expected);
}

static void a_long_stream_is_read_by_parts(void **state UNUSED)
{
	uint32_t one = hash_of("One"), two = hash_of("Two"), none = hash_of("");
	write_text("long.txt", "1\n00:00:52,000 --> 00:01:03,000\nOne\n\n"
	                       "2\n00:01:29,900 --> 00:01:31,000\nTwo\n");
	ffmpeg("-i ../film.mp4 -f srt -i long.txt -c copy long.mkv");
	assert_int_equal(hash_at("video = long.mkv", (struct scene_setup){0}, 0), none);
	const struct {
		double seconds;
		uint32_t hash;
	} moments[] = {{62, one}, {63, none},  {89.95, two}, {90.5, two},
	               {59, one}, {101, none}, {152, one}};
	for (size_t i = 0; i < LENGTH_OF(moments); i++) {
		sign_draw(moments[i].seconds);
		require_that(sign_hash() == moments[i].hash, "wrong at %g s", moments[i].seconds);
	}
}

static void the_language_is_chosen(void **state UNUSED)
{
	uint32_t english = hash_of("Yes"), german = hash_of("Ja"), french = hash_of("Oui");
	write_subrip("en.txt", "Yes");
	write_subrip("de.txt", "Ja");
	ffmpeg("-i ../film.mp4 -f srt -i de.txt -f srt -i en.txt -map 0 -map 1 -map 2 -c copy "
	       "-metadata:s:1 language=ger -metadata:s:2 language=eng -disposition:1 0 "
	       "-disposition:2 default a.mkv");
	require_shown("video = a.mkv", "it_IT", english);
	write_subrip("a.fr.srt", "Oui");
	write_subrip("a.fr.forced.srt", "Non");
	require_shown("video = a.mkv", "it_IT", french);
	require_shown("video = a.mkv", "de_AT.UTF-8", german);
	require_shown("video = a.mkv\nsubtitles = en", "de_AT", english);
	require_shown("video = a.mkv\nsubtitles = no", "de_AT", hash_of(""));
	write_subrip("a.srt", "Yes");
	require_shown("video = a.mkv", "de_AT", english);
}

static void the_encoding_is_the_one_named_or_marked(void **state UNUSED)
{
	uint32_t expected = hash_of(WORDS);
	shell("cp ../film.mp4 a.mp4; iconv -f utf-8 -t windows-1252 plain.srt >a.srt");
	require_shown("video = a.mp4\nencoding = windows-1252", NULL, expected);
	sign_open("video = a.mp4", 32, 18);
	require_mention(first_warning(), "a.srt: is not UTF-8 text");
	shell("iconv -f utf-8 -t utf-16 plain.srt >a.srt");
	require_shown("video = a.mp4", NULL, expected);
	require_shown("video = a.mp4\n[defaults]\nencoding = windows-1252", NULL, expected);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(files_of_each_format_and_name_are_found), CASE(streams_of_each_format_are_read),
		CASE(a_long_stream_is_read_by_parts),          CASE(the_language_is_chosen),
		CASE(the_encoding_is_the_one_named_or_marked),
	};
	return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
