/* A loader that serves one request after another answers each as a new one would. */

#include <stdio.h>
#include <string.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "assets/picture_reply.h"
#include "base/random.h"
#include "media/text.h"

#define FONTS "/usr/share/fonts/truetype/noto/"

static uint32_t color_at(struct loader *loader, const char *name, int time_ms)
{
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(&(struct picture_request){here(name), .box = {99, 99}},
	                                         &parameters, &info);
	parameters.time_ns = time_ms * NS_PER_MS;
	struct reply_message reply;
	if (!loader_call(loader, &load, &reply))
		return 0;
	uint32_t color = *(const uint32_t *)load.blob.bytes;
	blob_finish(&load.blob);
	return color;
}

static void pictures_are_those_that_have_the_name_now(void **state UNUSED)
{
	struct loader loader = {0};
	shell("convert -size 8x8 -delay 10 xc:red xc:lime a.gif && mkdir stick && "
	      "convert -size 8x8 -delay 10 xc:blue xc:white b.gif && convert xc:yellow c.png");
	assert_int_equal(color_at(&loader, "a.gif", 0), 0xffff0000);
	assert_int_equal(color_at(&loader, "b.gif", 0), 0xff0000ff);
	assert_int_equal(color_at(&loader, "c.png", 0), 0xffffff00);
	assert_int_equal(color_at(&loader, "a.gif", 100), 0xff00ff00);
	shell(text_of("! ls -l /proc/%d/fd | grep -q gif && ! grep -q a.gif /proc/%d/maps", loader.pid,
	              loader.pid));

	loader.root = here("stick");
	assert_int_equal(color_at(&loader, "a.gif", 0), 0);
	loader.root = NULL;
	shell("touch -r a.gif then && cat b.gif >a.gif && touch -r then a.gif");
	assert_int_equal(color_at(&loader, "a.gif", 100), 0xffffffff);
	shell("mv c.png a.gif && rm b.gif");
	assert_int_equal(color_at(&loader, "a.gif", 100), 0xffffff00);
	assert_int_equal(color_at(&loader, "b.gif", 0), 0);
	loader_stop(&loader);
}

static long own_kib(const struct loader *loader)
{
	FILE *status = fopen(text_of("/proc/%d/status", loader->pid), "re");
	require(status);
	long sum = 0;
	for (char line[256]; fgets(line, sizeof(line), status);) {
		if (strncmp(line, "RssAnon:", 8) == 0 || strncmp(line, "RssShmem:", 9) == 0)
			sum += strtol(strchr(line, ':') + 1, NULL, 10);
	}
	fclose(status);
	return sum;
}

static void need_plain_heap(void)
{
	/* A sanitizer has a heap of its own, which keeps what is freed. */
	if (system(text_of("grep -q '__[at]san_init' /proc/%d/exe", getpid())) == 0)
		skip();
}

static void memory_is_given_back(void **state UNUSED)
{
	need_plain_heap();
	struct loader loader = {0};
	shell("vips black small.jpg[interlace] 64 64 --bands 3 && "
	      "vips black a.jpg[interlace] 4000 3000 --bands 3 && "
	      "vips black a.png[interlace,compression=1] 3000 2000 --bands 3");
	require(color_at(&loader, "small.jpg", 0));
	long before = own_kib(&loader);
	for (int i = 0; i < 4; i++)
		require(color_at(&loader, i % 2 ? "a.png" : "a.jpg", 0));
	require_that(own_kib(&loader) < before + 3000, "from %ld to %ld KiB", before, own_kib(&loader));
	loader_stop(&loader);
}

struct setting {
	enum text_kind kind;
	const char *text, *font, *file, *language;
	float size_px;
	int side; /* of the box, unless it is the usual one */
};

/* Of the outcome, the warnings and the pixels. */
static uint32_t hash_of_answer(struct loader *loader, const struct setting *setting)
{
	struct text_parameters parameters = {.box = {300, 80},
	                                     .size_px = setting->size_px ? setting->size_px : 30,
	                                     .color = COLOR_WHITE,
	                                     .strip_width = 300};
	if (setting->side)
		parameters.box = (struct size){setting->side, setting->side};
	strcpy(parameters.font, setting->font ? setting->font : "");
	strcpy(parameters.language, setting->language ? setting->language : "");
	struct load load = {.loader = "text",
	                    .kind = setting->kind,
	                    .path = setting->file ? here(setting->file) : NULL,
	                    .parameters = &parameters,
	                    .parameters_size = sizeof(parameters),
	                    .input = setting->text,
	                    .input_size = strlen(setting->text)};
	struct reply_message reply;
	uint32_t hash = loader_call(loader, &load, &reply);
	hash = hash_pair(hash, hash_text(reply.notes));
	for (size_t i = 0; i < load.blob.size / sizeof(uint32_t); i++)
		hash = hash_pair(hash, ((const uint32_t *)load.blob.bytes)[i]);
	blob_finish(&load.blob);
	return hash;
}

static uint32_t hash_of_first_answer(const struct setting *setting)
{
	struct loader loader = {0};
	uint32_t hash = hash_of_answer(&loader, setting);
	loader_stop(&loader);
	return hash;
}

static void text_owes_nothing_to_earlier_requests(void **state UNUSED)
{
	static const struct setting settings[] = {
		{TEXT_BLOCK, "Menu", .file = "a.ttf"},
		{TEXT_BLOCK, "Menu", .file = "broken.ttf"},
		{TEXT_BLOCK, "Menu"},
		{TEXT_BLOCK, "Menu", "Vitrine Font File"},
		{TEXT_BLOCK, "Menu", "Noto Serif Italic"},
		{TEXT_STRIP, "Menu"},
		{TEXT_STRIP, "Menu", .size_px = 20},
		{TEXT_STRIP, "Menu", "Noto Serif"},
		{TEXT_STRIP, "Menu", .file = "a.ttf"},
		{TEXT_STRIP, "\U000e0fff\U000dffff"},
	};
	shell("cp " FONTS "NotoSerif-Bold.ttf a.ttf && echo no >broken.ttf");
	uint32_t expected[LENGTH_OF(settings)];
	for (size_t i = 0; i < LENGTH_OF(settings); i++) {
		expected[i] = hash_of_first_answer(&settings[i]);
		for (size_t k = 0; k < i; k++)
			require_that(expected[k] != expected[i], "%zu and %zu are alike", k, i);
	}
	struct loader loader = {0};
	struct random random = {0};
	for (int step = 0; step < 80; step++) {
		uint32_t i = random_below(&random, LENGTH_OF(settings));
		require_that(hash_of_answer(&loader, &settings[i]) == expected[i], "step %d, %u", step, i);
	}
	loader_stop(&loader);
}

static void a_replaced_font_is_read_anew(void **state UNUSED)
{
	static const char *const fonts[] = {"NotoSerif-Bold", "NotoSans-Italic", "NotoSerif-Italic"};
	const struct setting setting = {TEXT_STRIP, "Menu", .file = "a.ttf"};
	uint32_t expected[LENGTH_OF(fonts)] = {0};
	struct loader loader = {0};
	for (size_t step = 0; step < 14; step++) {
		size_t i = step % LENGTH_OF(fonts);
		shell(text_of("cat " FONTS "%s.ttf >a.ttf", fonts[i]));
		expected[i] = expected[i] ? expected[i] : hash_of_first_answer(&setting);
		require_that(hash_of_answer(&loader, &setting) == expected[i], "step %zu", step);
	}
	require(expected[0] != expected[1]);
	loader_stop(&loader);
}

static void glyphs_do_not_pile_up(void **state UNUSED)
{
	need_plain_heap();
	struct loader loader = {0};
	long most = 0;
	for (int step = 0; step < 120; step++) {
		const char *text = text_of("%c%c%c", 'A' + step % 26, 'a' + step % 23, '0' + step % 10);
		hash_of_answer(&loader,
		               &(struct setting){TEXT_BLOCK, text, .size_px = 300 + step, .side = 1200});
		most = (long)max_int64(most, own_kib(&loader));
	}
	require_that(most < 16000, "it grew to %ld KiB", most);
	loader_stop(&loader);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(pictures_are_those_that_have_the_name_now),
		CASE(memory_is_given_back),
		CASE(text_owes_nothing_to_earlier_requests),
		CASE(a_replaced_font_is_read_anew),
		CASE(glyphs_do_not_pile_up),
	};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
