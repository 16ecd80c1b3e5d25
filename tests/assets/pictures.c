#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "assets/fixture.h"
#include "pixel/color.h"

#define RED 0xffff0000u
#define GREEN 0xff00ff00u
#define BLUE 0xff0000ffu

static struct picture load(struct picture_request request)
{
	struct picture picture;
	struct error error;
	require_ok(picture_load(&picture, new_deps(NULL), &request, &error), error);
	return picture;
}

static void require_refusal(const char *name, const char *root, const char *cause)
{
	struct picture picture;
	struct error error;
	struct picture_request request = {here(name), .box = {64, 64}};
	require_that(!picture_load(&picture, new_deps(root), &request, &error), "%s loaded", name);
	require_mention(error.message, name);
	require_mention(error.message, cause);
}

/* Checks the size and the middle pixel, and finishes the picture. */
static void require_picture(struct picture picture, struct size size, uint32_t color, int tolerance)
{
	assert_int_equal(picture.surface.width, size.width);
	assert_int_equal(picture.surface.height, size.height);
	require_color_near(surface_row(&picture.surface, size.height / 2)[size.width / 2], color,
	                   tolerance);
	assert_int_equal(picture.opaque, color_alpha(color) == 255);
	picture_finish(&picture);
}

static void each_fit_matches_another_resizer(void **state UNUSED)
{
	static const struct {
		enum picture_fit fit;
		struct size box, size;
		const char *reference;
	} cases[] = {
		{PICTURE_WITHIN, {999, 999}, {400, 200}, ""},
		{PICTURE_WITHIN, {50, 50}, {50, 25}, "-resize 50x50"},
		{PICTURE_CONTAIN, {600, 600}, {600, 300}, "-resize 600x600"},
		{PICTURE_COVER, {60, 60}, {60, 60}, "-resize 60x60^ -gravity center -extent 60x60"},
		{PICTURE_STRETCH, {33, 301}, {33, 301}, "-resize 33x301!"},
	};
	shell("convert -seed 1 -size 400x200 plasma: -blur 0x3 -quality 98 a.jpg");
	for (size_t i = 0; i < LENGTH_OF(cases); i++) {
		struct picture picture =
			load((struct picture_request){here("a.jpg"), .box = cases[i].box, .fit = cases[i].fit});
		struct surface expected =
			reference_of(text_of("a.jpg %s", cases[i].reference), cases[i].size);
		double difference = mean_difference(&picture.surface, &expected);
		require_that(difference < 1.5, "case %zu differs by %g", i, difference);
		picture_finish(&picture);
	}
}

static void clear_pixels_lend_no_colour(void **state UNUSED)
{
	shell("convert -size 64x64 xc:none -channel RGBA -fx 'i % 2 ? red : #00ff0000' png32:a.png");
	require_picture(load((struct picture_request){here("a.png"), .box = {8, 8}}),
	                (struct size){8, 8}, 0x80800000, 2);
}

static void a_profile_is_applied(void **state UNUSED)
{
	shell("convert -size 16x16 xc:'#e03020' png24:srgb.png && "
	      "vips icc_transform srgb.png p3.jpg[Q=100] p3 --input-profile srgb");
	struct size size = {16, 16};
	require(color_red(*reference_of("p3.jpg", size).pixels) < 0xd8);
	require_picture(load((struct picture_request){here("p3.jpg"), .box = size}), size, 0xffe03020,
	                3);
}

static void drawings_are_drawn_at_the_size_asked_for(void **state UNUSED)
{
	write_text("a.svg",
	           "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 2'>"
	           "<path d='M0 0h4v2H0z' fill='#00f'/><path d='M0 0h1v2H0z' fill='red'/></svg>");
	struct picture picture = load((struct picture_request){here("a.svg"), .box = {800, 800}});
	assert_int_equal(surface_row(&picture.surface, 9)[199], RED);
	assert_int_equal(surface_row(&picture.surface, 9)[200], BLUE);
	require_picture(picture, (struct size){800, 400}, BLUE, 0);

	require_picture(load((struct picture_request){here("a.svg"), .box = {333, 333}}),
	                (struct size){333, 167}, BLUE, 0);

	write_pdf("a.pdf", 3);
	require_picture(load((struct picture_request){here("a.pdf"), 1, .box = {600, 600}}),
	                (struct size){600, 300}, GREEN, 0);
}

static void a_drawing_cannot_include_other_files(void **state UNUSED)
{
	shell("convert -size 4x4 xc:red other.png");
	write_text("a.svg", text_of("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 4'>"
	                            "<path d='M0 0h4v4H0z' fill='#00f'/>"
	                            "<image width='4' height='4' href='other.png'/>"
	                            "<image width='4' height='4' href='file://%s'/></svg>",
	                            here("other.png")));
	require_picture(load((struct picture_request){here("a.svg"), .box = {4, 4}}),
	                (struct size){4, 4}, BLUE, 0);
}

static void contents_decide_the_format(void **state UNUSED)
{
	static const char svg[] = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'>"
							  "<path d='M0 0h1v1H0z' fill='red'/></svg>";
	struct size size = {4, 4};
	require_picture(
		load((struct picture_request){.bytes = svg, .byte_count = strlen(svg), .box = size}), size,
		RED, 0);
	shell("convert -size 4x4 xc:blue bmp:a && mv a 'caf\xc3\xa9 [1] %d.jpg'");
	require_picture(load((struct picture_request){here("caf\xc3\xa9 [1] %d.jpg"), .box = size}),
	                size, BLUE, 0);
}

static void half_copied_files_are_refused(void **state UNUSED)
{
	static const char *const names[] = {"a.jpg",  "a.png", "a.webp", "a.gif",
	                                    "a.tiff", "a.bmp", "a.pcx",  "p.jpg"};
	shell(
		"convert -seed 1 -size 120x90 plasma: -depth 8 -write a.jpg -write a.png -write a.webp -write a.gif "
		"-write a.tiff -write a.bmp -write a.pcx -interlace plane p.jpg && "
		"for f in *; do truncate -s $(($(stat -c %s $f) * 3 / 4)) $f; done");
	for (size_t i = 0; i < LENGTH_OF(names); i++)
		require_refusal(names[i], NULL, "");
	assert_int_equal(skipped_count(), LENGTH_OF(names));
}

static void refusals_name_their_cause(void **state UNUSED)
{
	shell("touch empty.png && echo hello >text.png && mkfifo pipe.png && mkdir stick && "
	      "convert -size 4x4 xc:red secret.png && ln -s ../secret.png stick/link.png && "
	      "pbmmake 12000 11000 | pnmtopng >huge.png");
	require_refusal("missing.png", NULL, "no such file");
	require_refusal("empty.png", NULL, "is empty");
	require_refusal("text.png", NULL, "is not a JPEG");
	require_refusal("pipe.png", NULL, "not a regular file");
	require_refusal("huge.png", NULL, "12000x11000 pixels; the limit is 120 megapixels");
	require_refusal("stick/link.png", here("stick"), "lies outside");
}

static void palettes_are_read(void **state UNUSED)
{
	static const char *const names[] = {"a.pcx", "a.gif", "a.png", "a.bmp"};
	shell(
		"convert -size 1x1 xc:'#102030' xc:'#c08040' +append -depth 8 -write true.jpg -type palette "
		"-write a.pcx -write a.gif -write bmp3:a.bmp png8:a.png");
	uint32_t colors[PALETTE_SIZE];
	int count;
	struct error error;
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		require_ok(picture_load_palette(new_deps(NULL), here(names[i]), colors, &count, &error),
		           error);
		int found = 0;
		for (int k = 0; k < count; k++)
			found |= (colors[k] == 0xff102030) | (colors[k] == 0xffc08040) << 1;
		require_that(found == 3, "%s lacks a colour", names[i]);
	}
	require(!picture_load_palette(new_deps(NULL), here("true.jpg"), colors, &count, &error));
	require_mention(error.message, "has no palette");
	struct picture still_good = load((struct picture_request){here("true.jpg"), .box = {2, 1}});
	picture_finish(&still_good);
}

static void a_png_reads_back(void **state UNUSED)
{
	struct surface whole = reference_of("-seed 1 -size 40x30 plasma:", (struct size){40, 30});
	struct surface part = surface_part(&whole, (struct rect){7, 7, 33, 23});
	struct error error;
	int fd = open("a.png", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	require_ok(picture_write_png(&part, fd, &error), error);
	close(fd);
	struct surface read = reference_of("a.png", surface_size(&part));
	require(mean_difference(&part, &read) == 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(each_fit_matches_another_resizer),
		CASE(clear_pixels_lend_no_colour),
		CASE(a_profile_is_applied),
		CASE(drawings_are_drawn_at_the_size_asked_for),
		CASE(a_drawing_cannot_include_other_files),
		CASE(contents_decide_the_format),
		CASE(half_copied_files_are_refused),
		CASE(refusals_name_their_cause),
		CASE(palettes_are_read),
		CASE(a_png_reads_back),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
