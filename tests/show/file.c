/* The INI file as people type it, and what they are told when it is wrong. */

#include <linux/input-event-codes.h>
#include <stdio.h>

#include "base/random.h"
#include "show/reading.h"

#define A "[slide a]\ncolor = red\n"

static void spelling_makes_no_difference(UNUSED void **state)
{
	static const char *const files[] = {
		"[slide Café]\ncolor = red\ntransition-time = 2s\ntransition = wipe\nbackground = #102030\n"
		"[playlist p]\nslides = Café\n",
		"\ufeff[slide Café]\r\ncolor=red\r\ntransition-time=2000ms\r\ntransition=wipe\r\n"
		"background=#102030ff\r\n[playlist p]\r\nslides=Café",
		"  [ SLIDE \t café ]  ; why\r\tColour = RED\r\r  Transition_Time = 2\r  TRANSITION = Wipe\r"
		"background = #102030 # dark\r[Playlist P]\rSlides = CAFÉ,\r",
		"# one\n; two\n[slide \"Café\"]\ncolor = \"red\" ; three\ntransition-time = '2 s'\n"
		"transition = “wipe”\nbackground\u00a0=\u00a0#102030\n[playlist p]\nslides = \"café\"\n",
	};
	for (size_t i = 0; i < LENGTH_OF(files); i++) {
		struct show *show = show_of(files[i], NULL);
		const struct slide *slide = show->slides.items[0];
		assert_true(show_names_equal(slide->heading.name, "Café"));
		assert_int_equal(slide->transition_ns, 2 * NS_PER_S);
		assert_string_equal(slide->transition.class->name, "wipe");
		assert_int_equal(slide->source.look.background, 0xff102030);
		assert_ptr_equal(show->playlists.items[0]->slides.items[0], slide);
		show_unref(show);
	}
}

static const char *text_in(const struct source *source)
{
	size_t offset;
	require(keys_find(source->class->keys, "text", &offset));
	return *(const char *const *)((const char *)source->config + offset);
}

static void text_keeps_its_whole_line_and_may_repeat(UNUSED void **state)
{
	struct show *show = show_of(A "text = \"Open\" ; late # 1 = %s\ntext =\ntext = [b]\n", NULL);
	assert_string_equal(text_in(&show->slides.items[0]->caption),
	                    "\"Open\" ; late # 1 = %s\n\n[b]");
	show_unref(show);
}

static void paths_start_at_the_file_and_quotes_keep_comment_marks(UNUSED void **state)
{
	static const char *const rows[][2] = {
		{"a#1;b.png ; c", "/srv/a#1;b.png"},
		{"\"No ; 1 # 2.png\"", "/srv/No ; 1 # 2.png"},
		{"Bob's cat.png", "/srv/Bob's cat.png"},
		{"photos\\a.png", "/srv/photos/a.png"},
		{"/mnt/a.png", "/mnt/a.png"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct show *show = show_of(text_of("[slide a]\nimage = %s\n", rows[i][0]), NULL);
		assert_string_equal(show->files->path, rows[i][1]);
		show_unref(show);
	}
}

static void defaults_reach_the_slides_that_have_the_key(UNUSED void **state)
{
	struct show *show =
		show_of(A "[slide b]\neffect = plasma\nduration = 2min\nlayers = none\nkey = F1\n"
	              "[layer l]\ncolor = red\n"
	              "[defaults]\nduration = 1.5s\nspeed = 2\nlayers = l\n",
	            NULL);
	const struct slide *a = show->slides.items[0], *b = show->slides.items[1];
	assert_int_equal(a->duration_ns, 1500 * NS_PER_MS);
	assert_int_equal(b->duration_ns, 120 * NS_PER_S);
	assert_true(!a->has_own_duration && b->has_own_duration);
	assert_true(a->layers.count == 1 && a->zone_layers.count == 0 && b->layers.count == 0);
	assert_int_equal(b->key_code, KEY_F1);
	size_t offset;
	require(keys_find(b->source.class->keys, "speed", &offset));
	assert_float_equal(*(const float *)((const char *)b->source.config + offset), 2, 0);
	show_unref(show);
}

static void a_plus_adds_to_the_default_layers(UNUSED void **state)
{
	struct show *show = show_of(A "layers = +price, logo\n[slide b]\nlayers = + price\n"
	                              "[defaults]\nlayers = clock\n[layer price]\ntext = 4\n"
	                              "[layer logo]\ntext = V\n[layer clock]\ntext = 12\n",
	                            NULL);
	const struct slide *a = show->slides.items[0], *b = show->slides.items[1];
	assert_int_equal(a->layers.count, 3);
	assert_string_equal(a->layers.items[0]->heading.name, "clock");
	assert_string_equal(a->layers.items[2]->heading.name, "logo");
	assert_true(a->zone_layers.count == 2 && b->layers.count == 2 && slide_needed_layers(b) == 1);
	show_unref(show);
}

static void errors_give_file_line_and_cause(UNUSED void **state)
{
	static const struct {
		const char *ini;
		int line;
		const char *words;
	} rows[] = {
		{"; nothing\n", 1, "no slides"},
		{"duration = 5\n" A, 1, "before the first section"},
		{A "\n[slid b]\ncolor = red\n", 4, "unknown section 'slid'; did you mean 'slide'?"},
		{A "[welcome]\n", 3, "a slide is written [slide NAME]"},
		{A "[slide b\n", 3, "']' is missing"},
		{A "[slide]\n", 3, "needs a name"},
		{A "[slide b, c]\n", 3, "comma"},
		{A "[slide A]\ncolor = red\n", 3, "[slide A] is repeated: see line 1"},
		{A "[system]\n[system]\n", 4, "repeated"},
		{A "[slide b]\n", 3, "nothing to show"},
		{A "just words\n", 3, "expected 'key = value'"},
		{A "durration = 5\n", 3, "unknown key 'durration'; did you mean 'duration'?"},
		{A "caption = Soup\n", 3, "did you mean 'text'?"},
		{A "text = Soup\nfont-size = 5%\n", 4, "did you mean 'size'?"},
		{A "text = Soup\nFont_Colour = red\n", 4, "did you mean 'text-color'?"},
		{A "transition = dissolve\n", 3, "did you mean 'fade'?"},
		{A "[screen]\n", 3, "did you mean 'display'?"},
		{A "[defaults]\nvolume = 150%\n", 4, "out of range"},
		{A "[defaults]\nfocus = 50 25\n", 4, "two percentages"},
		{A "sparkle = yes\n", 3, "unknown key 'sparkle'\n"},
		{A "section = 2\n", 3, "unknown key 'section'\n"},
		{A "text = Soup\nfont-stretch = 2\n", 4, "unknown key 'font-stretch'\n"},
		{A "rotate = 90\n", 3, "it belongs in [display]"},
		{A "speed = 2\n", 3, "for this slide and its source"},
		{A "colour = blue\n", 3, "repeated: see line 2"},
		{A "duration =\n", 3, "the value is missing"},
		{A "duration = 50ms\n", 3, "out of range: use 100ms to 24h"},
		{A "duration = 25h\n", 3, "out of range"},
		{A "duration = 1,5s\n", 3, "write decimals with a point"},
		{A "transition = fad\n", 3, "did you mean 'fade'?"},
		{A "image = a.png\n", 3, "a second source"},
		{A "layers = clok\n[layer clock]\ntext = x\n", 3,
	     "unknown layer 'clok'; did you mean 'clock'?"},
		{A "key = f1\n[slide b]\ncolor = red\nkey = F1\n", 6, "slide 'a' has that key already"},
		{"[slide a]\neffect = tunel\nspeed = 2\n", 2, "did you mean 'tunnel'?"},
		{A "[defaults]\nimage = a.png\n", 4, "is a source"},
		{A "[defaults]\nfit = covr\n", 4, "did you mean 'cover'?"},
		{A "[system]\ntimezone = Europe/Berlim\n", 4, "did you mean 'Europe/Berlin'?"},
		{A "[display]\nrotate = 45\n", 4, "one of: 0, 90, 180, 270"},
		{A "[playlist p]\n", 3, "has no 'slides'"},
		{A "[playlist p]\nslides = a a\n", 4, "commas separate names"},
		{A "[layer l]\ncolor = red\narea = 0 0 50%\n", 5, "x y width height"},
		{A "[layer l]\ncolor = red\nopacity = 120%\n", 5, "out of range"},
		{A "layers = z\n[layer z]\nplaylist = p\n[playlist p]\nslides = a\n", 7,
	     "cycle of references: slide a -> layer z -> playlist p -> slide a"},
		{A "[layer l]\neffect = tunnel\ntexture = layer:l\n", 5, "layer l -> layer l"},
		{A "[object x]\nmodel = cube\nparent = y\n[object y]\nmodel = cube\nparent = x\n", 8,
	     "object x -> object y -> object x"},
		{A "text = caf\xe9\n", 3, "not UTF-8"},
		{A "text = \xf4\x90\x80\x80\n", 3, "not UTF-8"},
		{"\xff\xfe[", 1, "UTF-16"},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		require_refusal(rows[i].ini, rows[i].line, rows[i].words);
	require_mention(problems_of(A "\0\n", sizeof(A) + 1), "show.ini:3: a NUL byte");
}

static void every_problem_is_reported_in_order(UNUSED void **state)
{
	const char *ini = "[playlist p]\nslides = b\n[slide a]\ncolor = rde\nduration = x\n";
	int lines[3];
	assert_int_equal(sscanf(problems_of(ini, strlen(ini)),
	                        "show.ini:%d:%*[^\n] show.ini:%d:%*[^\n] show.ini:%d:", &lines[0],
	                        &lines[1], &lines[2]),
	                 3);
	assert_memory_equal(lines, ((int[]){2, 4, 5}), sizeof(lines));
}

/* Copies of a text, in which # stands for the copy's number and + for the next. */
static const char *numbered(const char *pattern, int count)
{
	char *text;
	size_t length;
	FILE *stream = open_memstream(&text, &length);
	require(stream);
	for (int i = 0; i < count; i++) {
		for (const char *c = pattern; *c; c++) {
			if (*c == '#' || *c == '+')
				fprintf(stream, "%d", i + (*c == '+'));
			else
				fputc(*c, stream);
		}
	}
	fclose(stream);
	const char *kept = text_of("%s", text);
	free(text);
	return kept;
}

static void limits_are_named(UNUSED void **state)
{
	require_refusal(text_of(A "text = %*s\n", SHOW_MAX_LINE_BYTES, "x"), 3, "longer than 65536");
	require_refusal(text_of("%*s", SHOW_MAX_BYTES + 1, ""), 1, "larger than 4 MiB");
	require_refusal(text_of(A "[slide %0*d]\n", SHOW_MAX_NAME_BYTES + 1, 0), 3, "longer than 200");

	const char *slides = numbered("[slide #]\ncolor = red\n", SHOW_MAX_SECTIONS);
	show_unref(show_of(slides, NULL));
	require_refusal(text_of("%s" A, slides), 2 * SHOW_MAX_SECTIONS + 1, "more than 10000 sections");

	const char *chain = text_of(A "%s[object 1000]\nmodel = cube\n",
	                            numbered("[object #]\nmodel = cube\nparent = +\n", 1000));
	require_mention(problems_of(chain, strlen(chain)), "more than 32 deep");

	const char *zone = "[slide #]\nlayers = #\n[layer #]\nplaylist = #\n[playlist #]\nslides = +\n";
	const char *start = "[display]\nplaylists = top\n[playlist top]\nslides = 0\n";
	show_unref(show_of(text_of("%s%s[slide 32]\ncolor = red\n", start, numbered(zone, 32)), NULL));
	chain = text_of("%s%s[slide 33]\ncolor = red\n", start, numbered(zone, 33));
	require_mention(problems_of(chain, strlen(chain)), "more than 32 deep");
}

static void damaged_files_are_read_or_refused_with_a_line(UNUSED void **state)
{
	static const char good[] =
		"[display]\non = Mon-Sat 07:00-22:00 except 12-25\nwall = 2x2\ntile = 2 1\n[defaults]\nlayers = c\n"
		"[slide w]\neffect = tunnel\ntexture = layer:c\ntext = “é”\n[slide m]\nobjects = o\n[object o]\n"
		"model = cube\n[layer c]\ntext = {time}\narea = 0 5% 9 9\n[playlist p]\nslides = w, \"m\"\n";
	struct random random = {3};
	int refused = 0;
	for (int trial = 0; trial < 3000; trial++) {
		char text[sizeof(good)];
		memcpy(text, good, sizeof(good));
		for (uint32_t i = random_below(&random, 3); i < 3; i++)
			text[random_below(&random, sizeof(good) - 1)] =
				good[random_below(&random, sizeof(good))];
		struct error error;
		size_t length = trial % 4 ? sizeof(good) - 1 : random_below(&random, sizeof(good));
		struct show *show = show_parse(text, length, "show.ini", "/srv", NULL, &error);
		int line;
		require_that(show || (sscanf(error.message, "show.ini:%d: ", &line) == 1 && line >= 1),
		             "%s", error.message);
		refused += !show;
		show_unref(show);
	}
	assert_in_range(refused, 1000, 2999);
}

static void a_confined_show_names_only_its_own_files(UNUSED void **state)
{
	static const char *const paths[] = {"../a.png",      "/etc/a.png", "/srv2/a.png",
	                                    "a/../../b.png", "..\\a.png",  ".*/a.png"};
	struct show_options options = {.confined = true};
	struct error error;
	for (size_t i = 0; i < LENGTH_OF(paths); i++) {
		const char *ini = text_of("[slide a]\nimage = %s\n", paths[i]);
		require_that(!show_parse(ini, strlen(ini), "show.ini", "/srv", &options, &error), "%s",
		             ini);
		require_mention(error.message, "inside its own folder");
	}
	show_unref(show_of("[slide a]\nimage = a..b/.c.png\n", &options));
}

static void a_show_with_a_root_takes_pictures_from_its_data(UNUSED void **state)
{
	const char *start = "[data d]\nsource = /media/t.csv\n[slide a]\neach = d\nimage = ";
	struct show_options options = {.root = "/media"};
	show_unref(show_of(text_of("%s{Photo}\n", start), &options));
	show_unref(show_of(text_of("%s/media/photos/{Photo}\n", start), &options));
	const char *ini = text_of("%sphotos/{Photo}\n", start);
	struct error error;
	require(!show_parse(ini, strlen(ini), "show.ini", "/srv", &options, &error));
	require_mention(error.message, "inside /media");
}

static void areas_lie_where_they_say(UNUSED void **state)
{
	static const struct {
		const char *area;
		struct rect rect;
	} rows[] = {
		{"full", {0, 0, 2000, 1000}},
		{"10% 20% 50% 40px", {200, 200, 1000, 40}},
		{"-10, 0, 30, 100%", {-10, 0, 30, 1000}},
		{"Top Right", {1610, 30, 360, 160}},
		{"bottom", {0, 890, 2000, 110}},
		{"right", {1500, 0, 500, 1000}},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct show *show =
			show_of(text_of(A "[layer l]\ncolor = red\narea = %s\n", rows[i].area), NULL);
		struct rect rect = area_rect(&show->layers.items[0]->area, (struct size){2000, 1000});
		assert_memory_equal(&rect, &rows[i].rect, sizeof(rect));
		show_unref(show);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(spelling_makes_no_difference),
		CASE(text_keeps_its_whole_line_and_may_repeat),
		CASE(paths_start_at_the_file_and_quotes_keep_comment_marks),
		CASE(defaults_reach_the_slides_that_have_the_key),
		CASE(a_plus_adds_to_the_default_layers),
		CASE(errors_give_file_line_and_cause),
		CASE(every_problem_is_reported_in_order),
		CASE(limits_are_named),
		CASE(damaged_files_are_read_or_refused_with_a_line),
		CASE(a_confined_show_names_only_its_own_files),
		CASE(a_show_with_a_root_takes_pictures_from_its_data),
		CASE(areas_lie_where_they_say),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
