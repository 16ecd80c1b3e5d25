/* Text that comes from files, and from the names and metadata of pictures. */

#include <string.h>

#include "assets/listing.h"
#include "content/sign.h"
#include "scenes/content/caption.h"
#include "scenes/content/fields.h"
#include "show/show.h"

static void a_caption_speaks_of_its_picture(void **state UNUSED)
{
	static const char *const rows[][2] = {
		{"{file} in {Folder}", "a {{time} %s.1 in Summer '26"},
		{"{title}\n{description}\nby us", "Harbour at dusk\nby us"},
		{"Seen in {place} on {taken}\n{file}!", "a {{time} %s.1!"},
		{"{place}, {title} – {description} · {time}", "Harbour at dusk · {time}"},
		{"{{title} {unknown}", "{{title} {unknown}"},
		{"{place}", ""},
	};
	shell("mkdir \"Summer '26\" && printf 'Title Harbour\\n at dusk\\n' >words && "
	      "ppmmake red 1 1 | pnmtopng -text words >\"Summer '26/a {time} %s.1.png\"");
	struct media_item item = {here("Summer '26/a {time} %s.1.png")};
	locale_t locale = newlocale(LC_TIME_MASK, "C", (locale_t)0);
	struct error error;
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		char *filled = caption_fill(rows[i][0], &item, new_deps(NULL), locale, &error);
		require_ok(filled, error);
		assert_string_equal(filled, rows[i][1]);
		free(filled);
	}

	shell(
		"printf '<x:xmpmeta><rdf:Description photoshop:DateCreated=\"2026-07-04T18:05\"/></x:xmpmeta>' >a.xmp && "
		"convert xc:red -profile a.xmp a.jpg");
	char *filled = caption_fill("{taken}, {taken:%B %Y %H:%M}", &(struct media_item){here("a.jpg")},
	                            new_deps(NULL), locale, &error);
	require_ok(filled, error);
	assert_string_equal(filled, "July 4, 2026, July 2026 18:05");
	free(filled);
	freelocale(locale);
}

static void what_only_looks_like_a_field_gets_a_warning(void **state UNUSED)
{
	static const char *const rows[][2] = {
		{"It is {tme}", "did you mean {time}?"},
		{"{clock:%H}", "did you mean {time}?"},
		{"{price}", "write {{"},
		{"{title}", "only in the caption"},
		{"{{tme} {time} {1} { } {two words}", NULL},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		sign_open(text_of("text = %s", rows[i][0]), 64, 64);
		const char *warning = asset_deps_warning(sign.deps, 0);
		require_that(rows[i][1] ? warning && strstr(warning, rows[i][1]) : !warning, "%s",
		             rows[i][0]);
	}
}

static void a_file_is_read_in_the_encoding_that_is_named(void **state UNUSED)
{
	write_text("a.txt", "Crème\t4 €\r\nThé\t2 €\r\n");
	sign_open("text-file = a.txt", 200, 100);
	sign_draw(0);
	uint32_t expected = sign_hash();
	static const char *const encodings[] = {"windows-1252", "UTF-16LE", "utf-16be"};
	for (size_t i = 0; i < LENGTH_OF(encodings); i++) {
		shell(text_of("iconv -f utf-8 -t %s a.txt >b.txt", encodings[i]));
		struct error error;
		require(!sign_try("text-file = b.txt", (struct scene_setup){{200, 100}}, &error));
		require_mention(error.message, "encoding = ");
		require_mention(error.message, "CSV UTF-8");
		sign_open(text_of("text-file = b.txt\nencoding = %s", encodings[i]), 200, 100);
		sign_draw(0);
		assert_int_equal(sign_hash(), expected);
	}
	/* A byte-order mark overrules the key. */
	static const char *const marked[] = {"utf-8", "utf-16le", "utf-16be"};
	for (size_t i = 0; i < LENGTH_OF(marked); i++) {
		shell(text_of("printf '\ufeff' | cat - a.txt | iconv -f utf-8 -t %s >b.txt", marked[i]));
		sign_open("text-file = b.txt\n[defaults]\nencoding = windows-1252", 200, 100);
		sign_draw(0);
		assert_int_equal(sign_hash(), expected);
	}
}

static struct rect bounds_of_notice(const char *lines)
{
	const char *ini =
		text_of("[slide a]\nlayers = b\n[layer b]\ntext-file = a.txt\nbackground = red\n%s", lines);
	struct error error;
	struct show *show = show_parse(ini, strlen(ini), "a.ini", here("."), NULL, &error);
	require_ok(show, error);
	struct scene_setup setup = {{64, 64}, {64, 64}, SCENE_ROLE_LAYER, .deps = new_deps(NULL)};
	struct scene *scene = scene_create(&show->layers.items[0]->content.source, &setup, &error);
	require_ok(scene, error);
	struct rect bounds = scene_prepare(scene, &(struct scene_frame){.wait = true})->bounds;
	scene_destroy(scene);
	show_unref(show);
	return bounds;
}

static void an_empty_notice_has_no_background(void **state UNUSED)
{
	static const struct {
		const char *text, *lines;
		int width;
	} rows[] = {
		{"", "", 0},
		{"\ufeff \r\n", "scroll = 40", 0},
		{"", "colors = 256", 0},
		{"Ferm\xe9", "[defaults]\nencoding = latin1", 64},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		write_text("a.txt", rows[i].text);
		assert_int_equal(bounds_of_notice(rows[i].lines).width, rows[i].width);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(a_caption_speaks_of_its_picture),
		CASE(what_only_looks_like_a_field_gets_a_warning),
		CASE(a_file_is_read_in_the_encoding_that_is_named),
		CASE(an_empty_notice_has_no_background),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
