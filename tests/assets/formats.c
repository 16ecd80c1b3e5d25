/* Files as cameras, phones and drawing programs really write them. */

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "assets/picture_reply.h"

/* One for all of a case's files, which saves most of the time. */
static struct loader loader;
static struct reply_message reply;

static int tear_down(void **state)
{
	loader_stop(&loader);
	return fixture_tear_down(state);
}

#undef CASE
#define CASE(function) cmocka_unit_test_setup_teardown(function, fixture_set_up, tear_down)

static bool try_request(struct picture_request request, struct picture *picture)
{
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(&request, &parameters, &info);
	return loader_call(&loader, &load, &reply) && picture_from_load(picture, &load, &reply.error);
}

static struct picture load(const char *name)
{
	struct picture picture;
	require_that(try_request((struct picture_request){here(name), .box = {96, 64},
	                                                  .most_loop_bytes = 1 << 20},
	                         &picture),
	             "%s: %s", name, reply.error.message);
	return picture;
}

static bool loads(const char *name)
{
	struct picture picture = {0};
	bool loaded = try_request((struct picture_request){here(name), .box = {96, 64}}, &picture);
	picture_finish(&picture);
	return loaded;
}

static void require_alike(const char *name, const char *other_name, double tolerance)
{
	struct picture picture = load(name), other = load(other_name);
	double difference = mean_difference(&picture.surface, &other.surface);
	picture_finish(&picture);
	picture_finish(&other);
	require_that(difference <= tolerance, "%s differs from %s by %g", name, other_name, difference);
}

struct file {
	uint8_t bytes[1 << 16];
	size_t size;
};

static void read_file(struct file *file, const char *name)
{
	FILE *stream = fopen(name, "re");
	require(stream);
	file->size = fread(file->bytes, 1, sizeof(file->bytes), stream);
	fclose(stream);
	require(file->size < sizeof(file->bytes));
}

static void make_card(void)
{
	shell("convert -seed 1 -size 96x64 plasma: -depth 8 card.png");
}

static void a_jpeg_needs_every_pixel_but_no_end_marker(void **state UNUSED)
{
	static const char *const options[] = {"", "[interlace]", "[restart-interval=2]"};
	static struct file file;
	make_card();
	for (size_t i = 0; i < LENGTH_OF(options); i++) {
		shell(text_of("vips copy card.png 'whole.jpg%s' && head -c -2 whole.jpg >unmarked.jpg && "
		              "cat whole.jpg card.png >trailed.jpg && cp whole.jpg padded.jpg && "
		              "truncate -s +999 padded.jpg",
		              options[i]));
		require_alike("unmarked.jpg", "whole.jpg", 0);
		require_alike("trailed.jpg", "whole.jpg", 0);
		require_alike("padded.jpg", "whole.jpg", 0);

		/* Cut before each marker, near the end, and here and there; and with room for the rest. */
		read_file(&file, "whole.jpg");
		for (size_t size = 4; size < file.size - 3; size++) {
			if (file.bytes[size] != 0xff && size % 199 != 0 && size < file.size - 8)
				continue;
			write_bytes("cut.jpg", file.bytes, size);
			require_that(!loads("cut.jpg"), "%zu of %zu bytes%s", size, file.size, options[i]);
			require(truncate("cut.jpg", (off_t)file.size) == 0);
			require_that(size > file.size - 32 || !loads("cut.jpg"), "%zu and zeros%s", size,
			             options[i]);
		}
	}
}

static uint32_t number_at(const uint8_t *at, int size)
{
	return size == 0 ? 0 : number_at(at, size - 1) << 8 | at[size - 1];
}

static void add_to_number(uint8_t *at, int size, uint32_t more)
{
	for (uint32_t number = number_at(at, size) + more; size-- > 0; number >>= 8)
		at[size] = (uint8_t)number;
}

static uint8_t *box_of(struct file *file, const char *type)
{
	uint8_t *found = memmem(file->bytes, file->size, type, 4);
	require(found);
	return found - 4;
}

/* For a box in `meta` of a file from libheif, whose items have four-byte base offsets. */
static void append_to_box(struct file *file, const char *type, const char *bytes, uint32_t size)
{
	uint8_t *box = box_of(file, type), *end = box + number_at(box, 4);
	memmove(end + size, end, (size_t)(file->bytes + file->size - end));
	memcpy(end, bytes, size);
	file->size += size;
	add_to_number(box, 4, size);
	add_to_number(box_of(file, "meta"), 4, size);
	uint8_t *places = box_of(file, "iloc");
	assert_int_equal(number_at(places + 8, 1) << 16 | number_at(places + 12, 2), 0x4440);
	for (size_t i = 0; i < number_at(places + 14, 2); i++)
		add_to_number(places + 16 + 18 * i + 4, 4, size);
}

static void a_recent_iphones_photo_shows(void **state UNUSED)
{
	static struct file file;
	make_card();
	shell("vips copy card.png dated.jpg && vips copy dated.jpg plain.heic");
	read_file(&file, "plain.heic");
	/* Item 9 is made from the photo, item 1, and the EXIF data, item 2, describes both. */
	static const char item[] = "\0\0\0\25infe\2\0\0\0\0\11\0\0tmap";
	static const char references[] = "\0\0\0\20dimg\0\11\0\2\0\1\0\1\0\0\0\20cdsc\0\2\0\2\0\11\0\1";
	append_to_box(&file, "iinf", item, sizeof(item));
	add_to_number(box_of(&file, "iinf") + 12, 2, 1);
	char place[18];
	memcpy(place, box_of(&file, "iloc") + 16, sizeof(place));
	place[1] = 9;
	add_to_number(box_of(&file, "iloc") + 14, 2, 1);
	append_to_box(&file, "iloc", place, sizeof(place));
	append_to_box(&file, "iref", references, sizeof(references) - 1);
	write_bytes("iphone.heic", file.bytes, file.size);
	require_alike("iphone.heic", "plain.heic", 0);

	write_bytes("cut.heic", file.bytes, file.size - 9);
	require(!loads("cut.heic"));
	require_mention(reply.error.message, "incomplete");
	box_of(&file, "hvc1")[4] = 'x';
	write_bytes("future.heic", file.bytes, file.size);
	require(!loads("future.heic"));
	require_mention(reply.error.message, "libheif cannot read it");
}

static void more_formats_show_unless_they_are_cut(void **state UNUSED)
{
	static const char *const names[] = {"a.jxl", "a.jp2", "a.ppm"};
	make_card();
	shell("vips copy card.png a.jxl[lossless,effort=3] && vips copy card.png a.jp2[lossless] && "
	      "vips copy card.png a.ppm");
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		require_alike(names[i], "card.png", 1);
		shell(text_of("head -c $(($(stat -c %%s %s) * 3 / 4)) %s >cut", names[i], names[i]));
		require_that(!loads("cut"), "part of %s shows", names[i]);
	}
}

#define SVG "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 96 64'>"

static void long_drawings_show(void **state UNUSED)
{
	make_card();
	shell("truncate -s 8M card.png && { echo \"" SVG "<image width='96' height='64' "
	      "href='data:image/png;base64,\" && base64 -w0 card.png && echo \"'/></svg>\"; } | "
	      "tr -d '\\n' >photo.svg");
	require_alike("photo.svg", "card.png", 0.5);
	write_text("commented.svg", text_of("<!-- %3000s -->" SVG "</svg>", ""));
	require(loads("commented.svg"));
}

static void what_a_drawing_loses_is_named(void **state UNUSED)
{
#define HTML "<foreignObject><p xmlns='http://www.w3.org/1999/xhtml'>Order</p></foreignObject>"
	static const char *const rows[][2] = {
		{HTML, "HTML"},
		{"<switch>" HTML "\n<text>Order</text></switch>", NULL},
		{"<foreignObject> <g/> </foreignObject>", NULL},
		{"<flowRoot><flowPara>Order</flowPara></flowRoot>", "flowed text"},
		{"<image href='logo.png'/>", "links to"},
		{"<image href='data:,'/><text>foreignObject</text>", NULL},
	};
	for (size_t i = 0; i < 2 * LENGTH_OF(rows); i++) {
		const char *const *row = rows[i / 2];
		write_text("a", text_of(SVG "%s</svg>", row[0]));
		shell(i % 2 ? "gzip <a >a.svg" : "cp a a.svg");
		require(loads("a.svg"));
		require_that(row[1] ? !!strstr(reply.notes, row[1]) : !*reply.notes, "%s: '%s'", row[0],
		             reply.notes);
	}
}

/* FFmpeg's encoder chooses among all the ways to place, blend and dispose of a frame. */
static void an_animated_png_has_the_frames_that_it_was_made_from(void **state UNUSED)
{
	static const char *const formats[] = {"rgba", "rgb24", "ya8"};
	shell("convert -size 96x64 xc:none -fill '#00f8' -draw 'rectangle 0,20 95,40' -depth 8 "
	      "-write png32:0.png -write png32:2.png '(' +clone -fill red -draw 'circle 20,20 9,9' "
	      "-write png32:1.png +delete ')' -fill lime -draw 'point 5,5 point 90,60' "
	      "-write png32:3.png -alpha transparent png32:4.png");
	for (size_t i = 0; i < LENGTH_OF(formats); i++) {
		shell(text_of("ffmpeg -v error -y -r 4 -i %%d.png -pix_fmt %s -f apng a.png -pix_fmt %s "
		              "-start_number 0 frame%%d.png",
		              formats[i], formats[i]));
		struct picture animation = load("a.png");
		assert_int_equal(animation.loop.count, 5);
		for (int frame = 0; frame < 5; frame++) {
			int64_t still_ns;
			struct surface shown = picture_frame(&animation, 250 * NS_PER_MS * frame, &still_ns);
			struct picture expected = load(text_of("frame%d.png", frame));
			require_that(mean_difference(&shown, &expected.surface) == 0, "%s, %d", formats[i],
			             frame);
			assert_int_equal(still_ns, 250 * NS_PER_MS);
			picture_finish(&expected);
		}
		picture_finish(&animation);
	}
	shell("truncate -s -40 a.png");
	require(!loads("a.png"));
}

static void a_part_is_the_same_as_in_the_whole(void **state UNUSED)
{
	static const struct size sizes[] = {{50, 41}, {211, 307}, {300, 20}};
	make_card();
	for (int orientation = 1; orientation <= 8; orientation++) {
		shell(text_of("convert card.png -orient %s a.tiff",
		              (const char *[]){"", "TopLeft", "TopRight", "BottomRight", "BottomLeft",
		                               "LeftTop", "RightTop", "RightBottom",
		                               "LeftBottom"}[orientation]));
		for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
			struct picture_request request = {here("a.tiff"), .box = sizes[i],
			                                  .fit = PICTURE_STRETCH};
			struct picture whole, part;
			require_ok(try_request(request, &whole), reply.error);
			request.part = (struct rect){17, 3, 30, 15};
			require_ok(try_request(request, &part), reply.error);
			struct surface same = surface_part(&whole.surface, request.part);
			require_that(mean_difference(&same, &part.surface) == 0, "%d, %zu", orientation, i);
			picture_finish(&whole);
			picture_finish(&part);
		}
	}
}

static void rows_come_in_order_at_any_reduction(void **state UNUSED)
{
	static const char *const names[] = {"a.png", "a.jpg", "a.tiff"};
	shell(
		"vips black a.v 40 6000 --bands 3 && for f in a.png a.jpg a.tiff; do vips copy a.v $f; done");
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		for (int height = 1; height < 6000; height += 1 + height / 2) {
			struct picture picture;
			struct picture_request request = {here(names[i]), .box = {30, height},
			                                  .fit = PICTURE_STRETCH};
			request.part = (struct rect){0, height / 3, 30, divide_up(height, 2)};
			require_that(try_request(request, &picture), "%s, %d: %s", names[i], height,
			             reply.error.message);
			picture_finish(&picture);
		}
	}
}

/* A JPEG of 96 by 64 pixels, with one more segment. */
static void write_tagged(const char *name, int marker, const void *segment, size_t size)
{
	static struct file file;
	if (access("bare.jpg", F_OK) != 0)
		shell("convert -size 96x64 xc:red bare.jpg");
	read_file(&file, "bare.jpg");
	memmove(file.bytes + 6 + size, file.bytes + 2, file.size - 2);
	memcpy(file.bytes + 2,
	       (uint8_t[]){0xff, (uint8_t)marker, (uint8_t)((size + 2) >> 8), (uint8_t)(size + 2)}, 4);
	memcpy(file.bytes + 6, segment, size);
	write_bytes(name, file.bytes, file.size + 4 + size);
}

static void write_xmp(const char *name, const char *xml)
{
	char *segment =
		text_of("http://ns.adobe.com/xap/1.0/ <x:xmpmeta><rdf:RDF>%s</rdf:RDF></x:xmpmeta>", xml);
	size_t size = strlen(segment);
	*strchr(segment, ' ') = '\0';
	write_tagged(name, 0xe1, segment, size);
}

/* Big-endian: orientation 6, a description of 12 bytes, and a link to the date. */
static void write_exif(const char *name, const char *description, const char *date)
{
	char segment[106] =
		"Exif\0\0MM\0*\0\0\0\10\0\3"
		"\1\16\0\2\0\0\0\14\0\0\0\104\1\22\0\3\0\0\0\1\0\6\0\0\207\151\0\4\0\0\0\1\0\0\0\62"
		"\0\0\0\0\0\1\220\3\0\2\0\0\0\24\0\0\0\120";
	snprintf(segment + 6 + 68, 12, "%s", description);
	snprintf(segment + 6 + 80, 20, "%s", date);
	write_tagged(name, 0xe1, segment, sizeof(segment));
}

static struct picture_metadata metadata_of(const char *name)
{
	struct picture_metadata metadata;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_METADATA,
	                    .path = here(name),
	                    .info = &metadata,
	                    .info_size = sizeof(metadata)};
	require_ok(loader_call(&loader, &load, &reply), reply.error);
	return metadata;
}

#define BASTILLE_DAY_S 1784052300 /* date -ud '2026-07-14 18:05' +%s */

static void metadata_is_read_wherever_it_was_written(void **state UNUSED)
{
	write_exif("exif.jpg", "Crème", "2026:07:14 18:05:00");
	write_exif("unset.jpg", "SONY DSC", "0000:00:00 00:00:00");
	write_xmp("xmp.jpg",
	          "<rdf:Description photoshop:City='Paris' photoshop:DateCreated='1955-03-01'>"
	          "<dc:title><rdf:Alt> <rdf:li xml:lang='x-default'>Fish &amp; chips</rdf:li>"
	          "<rdf:li>Poisson</rdf:li></rdf:Alt></dc:title>"
	          "<photoshop:Country>France</photoshop:Country></rdf:Description>");
	write_xmp("long.jpg", text_of("<dc:title>%0251dééé</dc:title>", 0));
	static const char iptc[] =
		"Photoshop 3.0\0008BIM\4\4\0\0\0\0\0\22\34\2\5\0\4Caf\xe9\34\2Z\0\4Oslo";
	write_tagged("iptc.jpg", 0xed, iptc, sizeof(iptc) - 1);
	shell(
		"vips copy exif.jpg exif.heic && vips copy exif.jpg exif.webp && vips copy xmp.jpg xmp.heic && "
		"vips copy xmp.jpg xmp.tiff && echo Title Harbour >words && ppmmake red 1 1 | pnmtopng -text words >text.png");

	/* For a static table, GCC 14 on arm64 wrongly warns that strcmp reads past it. */
	const struct {
		const char *name;
		struct picture_metadata is;
	} rows[] = {
		{"exif.jpg", {BASTILLE_DAY_S, .description = "Crème"}},
		{"unset.jpg", {PICTURE_UNDATED}},
		{"xmp.jpg", {-468288000, "Fish & chips", "Paris, France"}},
		{"xmp.heic", {-468288000, "Fish & chips", "Paris, France"}},
		{"xmp.tiff", {-468288000, "Fish & chips", "Paris, France"}},
		{"iptc.jpg", {PICTURE_UNDATED, "Café", "Oslo"}},
		{"text.png", {PICTURE_UNDATED, "Harbour"}},
		{"exif.heic", {BASTILLE_DAY_S, .description = "Crème"}},
		{"exif.webp", {BASTILLE_DAY_S, .description = "Crème"}},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct picture_metadata read = metadata_of(rows[i].name);
		const struct picture_metadata *is = &rows[i].is;
		require_that(read.taken_s == is->taken_s && !strcmp(read.title, is->title) &&
		                 !strcmp(read.place, is->place) &&
		                 !strcmp(read.description, is->description),
		             "%s: %lld '%s' '%s' '%s'", rows[i].name, (long long)read.taken_s, read.title,
		             read.place, read.description);
	}
	struct picture_metadata cut = metadata_of("long.jpg");
	assert_string_equal(cut.title + 250, "0…");
}

static void many_files_are_probed_at_once(void **state UNUSED)
{
	static const struct {
		const char *name;
		struct picture_probe is;
	} rows[] = {
		{"exif.jpg", {BASTILLE_DAY_S, {64, 96}}},
		{"xmp.jpg", {BASTILLE_DAY_S, {96, 64}}},
		{"exif.webp", {BASTILLE_DAY_S, {64, 96}}},
		{"missing.jpg", {PICTURE_UNDATED}},
		{"card.png", {PICTURE_UNDATED, {96, 64}}},
		{"beach.mov", {PICTURE_UNDATED, .is_live_clip = true}},
		{"IMG_1.MOV", {PICTURE_UNDATED, .is_live_clip = true}},
		{"IMG_2.MOV", {PICTURE_UNDATED}},
		{"advert.mov", {PICTURE_UNDATED}},
	};
	make_card();
	write_exif("exif.jpg", "", "2026:07:14 18:05:00");
	write_xmp("xmp.jpg", "<rdf:Description exif:DateTimeOriginal='2026-07-14T18:05+02:00'/>");
	shell("vips copy exif.jpg exif.webp && ffmpeg -v error -f lavfi -i color=s=16x16:r=1 "
	      "-t 3 -c:v mjpeg IMG_1.MOV -t 9 -c:v mjpeg IMG_2.MOV -t 3 -c:v mjpeg advert.mov "
	      "-t 3 -c:v mjpeg -movflags use_metadata_tags "
	      "-metadata com.apple.quicktime.content.identifier=1 beach.mov");
	static char paths[LENGTH_OF(rows) * PATH_MAX];
	char *end = paths;
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		end = stpcpy(end, here(rows[i].name)) + 1;
	struct load load = {.loader = "picture",
	                    .kind = PICTURE_PROBE,
	                    .input = paths,
	                    .input_size = (size_t)(end - paths)};
	require_ok(loader_call(&loader, &load, &reply), reply.error);
	assert_int_equal(load.blob.size, LENGTH_OF(rows) * sizeof(struct picture_probe));
	const struct picture_probe *probes = load.blob.bytes;
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		require_that(memcmp(&probes[i], &rows[i].is, sizeof(*probes)) == 0, "%s", rows[i].name);
	blob_finish(&load.blob);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_jpeg_needs_every_pixel_but_no_end_marker),
		CASE(a_recent_iphones_photo_shows),
		CASE(more_formats_show_unless_they_are_cut),
		CASE(long_drawings_show),
		CASE(what_a_drawing_loses_is_named),
		CASE(an_animated_png_has_the_frames_that_it_was_made_from),
		CASE(a_part_is_the_same_as_in_the_whole),
		CASE(rows_come_in_order_at_any_reduction),
		CASE(metadata_is_read_wherever_it_was_written),
		CASE(many_files_are_probed_at_once),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
