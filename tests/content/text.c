#include <math.h>
#include <string.h>

#include "assets/label.h"
#include "base/local_time.h"
#include "content/sign.h"
#include "media/text.h"
#include "pixel/color.h"
#include "scenes/content/fields.h"

/* glibc's newlocale leaks its copy of LOCPATH. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void)
{
	return "leak:argz_add_sep";
}

static void show(const char *lines)
{
	sign_open(lines, 480, 270);
	sign_draw(0);
}

static void require_expansion(const char *text, int64_t wall_ns, const char *expected,
                              int64_t seconds)
{
	locale_t locale = newlocale(LC_TIME_MASK, "C", (locale_t)0);
	struct expansion expansion;
	struct error error;
	require_ok(fields_expand(&expansion, text, wall_ns + 300 * NS_PER_MS, locale, &error), error);
	freelocale(locale);
	assert_string_equal(expansion.text, expected);
	if (seconds)
		assert_int_equal(expansion.until_ns, wall_ns + seconds * NS_PER_S);
	free(expansion.text);
}

static void fields_are_filled_in(void **state UNUSED)
{
	/* The night before the clocks go forward. */
	int64_t now_ns = wall_ns_of("2027-03-27 23:30:15");
	require_expansion("<b>& %s {x} {{time} {", now_ns, "<b>& %s {x} {time} {", 0);
	require_expansion("{time} { TIME : %H.%M }", now_ns, "23:30 23.30", 45);
	require_expansion("{time:%T}", now_ns, "23:30:15", 1);
	require_expansion("{date}", now_ns, "Saturday, March 27", 29 * 60 + 45);
	require_expansion("{countdown:2027-03-29 23:30}", now_ns, "1d\u00a022:59:45", 1);
	require_expansion("{countdown:23:31}", now_ns, "00:00:45", 1);
	require_expansion("{countdown:20:00}", now_ns, "19:29:45", 1);
	require_expansion("{countdown:2027-01-01}", now_ns, "00:00:00", 0);
	require_expansion("Open\nIt is {time} now\nWelcome", WALL_UNKNOWN, "Open\nWelcome", 0);

	struct error error;
	require(!sign_try("text={countdown:03/04/2027}", (struct scene_setup){{9, 9}}, &error));
	require_mention(error.message, "YYYY-MM-DD");
}

static void a_clock_changes_on_the_second(void **state UNUSED)
{
	show("text=12:00:01");
	uint32_t expected = sign_hash();
	sign_open("text={time:%T}", 480, 270);
	struct scene_frame frame = {
		.wall_ns = wall_ns_of("2027-01-01 12:00:00"), .wall_trusted = true, .wait = true};
	sign_draw_frame(frame);
	frame.wall_ns += NS_PER_S - 1;
	sign_draw_frame(frame);
	require(rect_empty(sign.report.damage) && sign.report.still_ns == 1 && sign_hash() != expected);
	frame.wall_ns++;
	sign_draw_frame(frame);
	require(sign_hash() == expected && sign.report.damage.height < 270 / 4);

	sign_draw_frame((struct scene_frame){.wall_ns = frame.wall_ns, .wall_trusted = false});
	require(rect_empty(sign.report.bounds));
	frame.wait = false;
	eventually((sign_draw_frame(frame), sign_hash() == expected));
}

static void dates_follow_the_locale(void **state UNUSED)
{
	show("text=Montag, 1. M\u00e4rz");
	uint32_t expected = sign_hash();
	struct scene_setup setup = {{480, 270}, .locale = "xx_XX"};
	struct error error;
	require_ok(sign_try("text={date}", setup, &error), error);
	require_mention(asset_deps_warning(sign.deps, 0), "xx_XX.UTF-8 is not installed");
	require_ok(sign_try("text=no date", setup, &error), error);
	assert_null(asset_deps_warning(sign.deps, 0));

	shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
	setenv("LOCPATH", here("."), true);
	setup.locale = "de_DE";
	require_ok(sign_try("text={date}", setup, &error), error);
	unsetenv("LOCPATH");
	sign_draw_frame((struct scene_frame){
		.wall_ns = wall_ns_of("2027-03-01"), .wall_trusted = true, .wait = true});
	assert_int_equal(sign_hash(), expected);
}

static void text_is_never_markup(void **state UNUSED)
{
	show("text=x");
	int width = sign_all_ink().width;
	show("text=<b>x</b>");
	require(sign_all_ink().width > 6 * width);
}

static void every_script_has_its_glyphs(void **state UNUSED)
{
	show(
		"text=Caf\u00e9 \u0645\u0631\u062d\u0628\u0627 \u05e9\u05dc\u05d5\u05dd \u6b22\u8fce \ud55c");
	require(!asset_deps_warning(sign.deps, 0));
	show("text=\U0001f7e5\nsize=50%");
	require(color_red(sign_pixel(240, 135)) > 2 * color_green(sign_pixel(240, 135)));
	show("text=\U0010fff0");
	require_mention(asset_deps_warning(sign.deps, 0), "no installed font");
}

static void long_text_wraps_and_shrinks_to_fit(void **state UNUSED)
{
	const char *words = "", *word = "";
	for (int i = 0; i < 150; i++) {
		words = text_of("%swrapped text ", words);
		word = text_of("%sunbroken", word);
	}
	for (int i = 0; i < 2; i++) {
		show(text_of("text=%s\nsize=40%%", i ? word : words));
		struct rect ink = sign_all_ink();
		require(rect_contains((struct rect){10, 10, 460, 250}, ink));
		require(ink.width > 400 && ink.height > 200 && !asset_deps_warning(sign.deps, 0));
	}
}

static void prices_line_up_on_the_right(void **state UNUSED)
{
	write_text("menu", "Tea\t2.50\r\nHot chocolate\t\t13.50\r\n");
	show("text-file=menu");
	struct rect first = sign_ink((struct rect){0, 0, 480, 135}),
				second = sign_ink((struct rect){0, 135, 480, 135});
	require(first.x < 20 && second.x < 20 && rect_right(first) > 460);
	require(abs(rect_right(first) - rect_right(second)) <= 1);
	sign_draw(9);
	require(rect_empty(sign.report.damage) && sign.report.still_ns == TIME_NEVER);

	write_text("menu", "\n");
	show("text-file=menu");
	require(rect_empty(sign.report.bounds));
}

static void alignment_is_the_same_in_either_direction(void **state UNUSED)
{
	for (int hebrew = 0; hebrew < 2; hebrew++) {
		show(text_of("text=%s\nalign=left\nvertical-align=top",
		             hebrew ? "\u05e9\u05dc\u05d5\u05dd" : "Hello"));
		require(rect_contains((struct rect){10, 10, 120, 60}, sign_all_ink()));
	}
	struct error error;
	require_ok(sign_try("text=Hello", (struct scene_setup){{480, 270}, .role = SCENE_ROLE_CAPTION},
	                    &error),
	           error);
	sign_draw(0);
	require(rect_contains((struct rect){190, 220, 100, 45}, sign.report.bounds));
}

static void every_backing_darkens_white_beside_the_letters(void **state UNUSED)
{
	static const char *const backings[] = {"", "\nbacking=outline", "\nbacking=panel"};
	for (size_t i = 0; i < LENGTH_OF(backings); i++) {
		show(text_of("text=l\nsize=30%%%s", backings[i]));
		uint32_t beside = sign_pixel(sign_all_ink().x - 2, 135);
		require_that(color_luma(color_over(beside, COLOR_WHITE)) < 128, "%08x", beside);
	}
}

static void a_shadow_is_faint_a_little_way_from_the_letters(void **state UNUSED)
{
	show("text=HIM\nsize=30%");
	struct rect ink = sign_all_ink();
	for (int x = ink.x; x < rect_right(ink); x++)
		assert_in_range(color_alpha(sign_pixel(x, rect_bottom(ink) + 5)), 4, 64);
}

static void fonts_come_by_family_or_file(void **state UNUSED)
{
	shell("cp \"$(fc-match -f '%{file}' 'Noto Serif:bold')\" own.ttf && echo text >bad.ttf");
	show("text=Hello");
	uint32_t usual = sign_hash();
	show("text=Hello\nfont=noto serif bold");
	uint32_t serif = sign_hash();
	require(serif != usual && !asset_deps_warning(sign.deps, 0));
	show("text=Hello\nfont=own.ttf");
	assert_int_equal(sign_hash(), serif);
	show("text=Hello\nfont=No Such Face");
	require_mention(asset_deps_warning(sign.deps, 0), "'No Such Face' is not installed");
	struct error error;
	require(!sign_try("text=Hello\nfont=bad.ttf", (struct scene_setup){{9, 9}}, &error));
	require_mention(error.message, "bad.ttf: is not a font file");
}

/* Requires the frame a tenth of a second later to be this one, moved by `shift` pixels. */
static void require_shift(double seconds, int shift)
{
	struct rect kept = {max_int(-shift, 0), 0, sign.surface.width - abs(shift),
	                    sign.surface.height};
	sign_draw(seconds);
	require(!rect_empty(sign_all_ink()));
	struct surface part = surface_part(&sign.surface, kept);
	struct surface before = copy_of(&part);
	sign_draw(seconds + 0.1);
	part = surface_part(&sign.surface, rect_moved(kept, shift, 0));
	double difference = mean_difference(&before, &part);
	surface_finish(&before);
	require_that(difference < 0.01, "off by %g at %g s", difference, seconds);
}

static void a_ticker_moves_evenly_at_any_length(void **state UNUSED)
{
	shell("seq -s ' ' 12000 >long");
	sign_open("text-file=long\nscroll=200px", 320, 180);
	sign_draw(0);
	require(rect_empty(sign_all_ink()));
	/* Strips end every 0.8 s. The text is over half a million pixels long. */
	static const double starts[] = {1, 35, 3000, 3e8};
	for (size_t i = 0; i < LENGTH_OF(starts); i++) {
		for (int step = 0; step < 9; step++)
			require_shift(starts[i] + 0.1 * step, -20);
	}
	require(sign.report.damage.height < 45 && sign.report.still_ns == 0);
	uint32_t whole_pixel = sign_hash();
	sign_draw(3e8 + 0.901);
	require(sign_hash() != whole_pixel);

	sign_open("text=\u05e9\u05dc\u05d5\u05dd\nscroll=200px", 320, 40);
	for (int step = 0; step < 9; step++)
		require_shift(0.5 + 0.1 * step, 20);
}

static void a_decoder_reads_the_qr_code(void **state UNUSED)
{
	const char *const values[] = {"https://example.org/menu?table=12&lang=fr#%s", "Menü", "Café",
	                              "שלום 你好 ☕", text_of("é%0*d", QR_MAX_BYTES - 2, 1)};
	struct error error;
	for (size_t i = 0; i < LENGTH_OF(values); i++) {
		require_ok(sign_try(text_of("qr=%s", values[i]), (struct scene_setup){{820, 820}}, &error),
		           error);
		sign_draw_frame((struct scene_frame){.wait = true});
		sign_save("qr.png");
		shell(text_of("test \"$(zbarimg -q --raw --nodbus qr.png)\" = '%s'", values[i]));
	}
	require(!sign_try("qr=x", (struct scene_setup){{20, 20}}, &error));
	require_mention(error.message, "at least 29x29");
	require(!sign_try(text_of("qr=%02331d", 1), (struct scene_setup){{999, 999}}, &error));
	require_mention(error.message, "at most 2330 bytes");
}

static void a_label_keeps_to_one_line_in_its_box(void **state UNUSED)
{
	struct picture label;
	struct error error;
	require_ok(label_load(&label, new_deps(NULL), "a label that is too long", 40,
	                      (struct size){200, 200}, &error),
	           error);
	require(label.surface.width > 190 && label.surface.height < 35);
	picture_finish(&label);
}

static void a_clock_that_has_jumped_never_shows_the_old_time(void **state UNUSED)
{
	show("text=2027");
	uint32_t expected = sign_hash();
	sign_open("text={date:%Y}", 480, 270);
	sign_draw_frame((struct scene_frame){.wall_trusted = true, .wait = true});
	sign_draw_frame((struct scene_frame){.wall_ns = wall_ns_of("2027-06-01 12:00:00"), true});
	require(rect_empty(sign.report.bounds) || sign_hash() == expected);
}

static void a_clear_backing_is_not_seen(void **state UNUSED)
{
	show("text=l\nbacking=none");
	uint32_t bare = sign_hash();
	show("text=l\nbacking=panel\nbacking-color=clear");
	assert_int_equal(sign_hash(), bare);
}

static void the_fastest_ticker_works_on_the_widest_canvas(void **state UNUSED)
{
	sign_open("text=Hello\nsize=50%\nscroll=400%", CANVAS_MAX_SIDE, 40);
	sign_draw(0.5);
	require(!rect_empty(sign_all_ink()));
}

int main(void)
{
	local_time_use_zone("Europe/Berlin");
	const struct CMUnitTest tests[] = {
		CASE(fields_are_filled_in),
		CASE(a_clock_changes_on_the_second),
		CASE(dates_follow_the_locale),
		CASE(text_is_never_markup),
		CASE(every_script_has_its_glyphs),
		CASE(long_text_wraps_and_shrinks_to_fit),
		CASE(prices_line_up_on_the_right),
		CASE(alignment_is_the_same_in_either_direction),
		CASE(every_backing_darkens_white_beside_the_letters),
		CASE(a_shadow_is_faint_a_little_way_from_the_letters),
		CASE(fonts_come_by_family_or_file),
		CASE(a_ticker_moves_evenly_at_any_length),
		CASE(a_decoder_reads_the_qr_code),
		CASE(a_label_keeps_to_one_line_in_its_box),
		CASE(a_clock_that_has_jumped_never_shows_the_old_time),
		CASE(a_clear_backing_is_not_seen),
		CASE(the_fastest_ticker_works_on_the_widest_canvas),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
