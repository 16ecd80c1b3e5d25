/* A pixel depends on the moment alone: not on the rectangle, viewport, threads, tier or past. */

#include <stdio.h>
#include <string.h>

#include "base/cpu.h"
#include "base/random.h"
#include "geometry/style.h"
#include "scenes/registry.h"
#include "support/pictures.h"

static const struct size canvas = {333, 171};

/* A slide for each class that needs more than its name. */
static const char *const samples[] = {
	"color = #3060c080",
	"image = photo.png",
	"image = logo.svg\nbackground = navy",
	"model = torus",
	"objects = a, b\n[object a]\nmodel = cube\nspin = 9 20 0\n[object b]\nmodel = knot\nposition = 1 0 0",
	"solid-text = Café",
	"text = Café {time}",
	"text = A ticker that is wider than its canvas\nscroll = 400px",
	"text-file = lines.txt",
	"table = menu.csv",
	"qr = Vitrine",
	"video = clip.mp4\nfill = blur",
};

static const char *const looks[] = {
	"colors = 256",
	"colors = 256\ndither = yes\nsoften = yes\ndeinterlace = yes",
	"resolution = 100x60\nsoften = yes",
};

static uint32_t photo(int x, int y)
{
	return color_pack(255, 2 * x, 3 * y, (int)(hash_pair(x, y) & 0x7f));
}

static int write_media(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	write_picture("photo.png", (struct size){120, 80}, photo);
	write_text(
		"logo.svg",
		"<svg xmlns='http://www.w3.org/2000/svg' width='60' height='40'><circle cx='30' cy='20' r='18' fill='gold'/></svg>");
	write_text("lines.txt", "Tea\t2.10\nCoffee\t2.80\n");
	write_text("menu.csv", "Dish,Price\nTea,2.10\nCoffee,2.80\n");
	return system("ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=120x90:d=1 clip.mp4");
}

static struct rect random_rect(struct random *random, struct rect inside)
{
	int x = (int)random_below(random, inside.width), y = (int)random_below(random, inside.height);
	int width = 1 + (int)random_below(random, inside.width - x);
	return (struct rect){inside.x + x, inside.y + y, width,
	                     1 + (int)random_below(random, inside.height - y)};
}

static void check_part(struct stage *stage, const struct surface *whole, struct rect area,
                       const char *slide)
{
	struct surface part = new_surface(rect_size(area)), expected = surface_part(whole, area);
	surface_fill(&part, 0x12345678);
	scene_render(stage->scene, area, &part, stage->pool);
	for (int y = 0; y < area.height; y++)
		require_that(memcmp(surface_row(&part, y), surface_row(&expected, y),
		                    area.width * sizeof(uint32_t)) == 0,
		             "row %d of %dx%d at %d, %d differs in:\n%s", y, area.width, area.height,
		             area.x, area.y, slide);
	surface_finish(&part);
}

static void check_slide(const char *source, const char *look)
{
	char slide[256];
	snprintf(slide, sizeof(slide), "%s\n%s", look, source);
	const int64_t time_ns = SECONDS(0.43);
	struct stage stage;
	struct error error;
	require_ok(stage_init(&stage, slide, canvas, 3, &error), error);
	stage_draw(&stage, SECONDS(0.2));
	struct surface whole = copy_of(stage_draw(&stage, time_ns));

	struct random random = {(uint32_t)strlen(slide)};
	for (int i = 0; i < 12; i++) {
		struct rect viewport =
			i < 8 ? rect_of_size(canvas) : random_rect(&random, rect_of_size(canvas));
		if (i >= 8) {
			stage_prepare(&stage, i == 8 ? 0 : time_ns, rect_of_size(canvas));
			stage_prepare(&stage, time_ns, viewport);
		}
		check_part(&stage, &whole, random_rect(&random, viewport), slide);
	}

	pool_destroy(stage.pool);
	require_ok(stage.pool = pool_create(1, &error), error);
	cpu_choose_tier(CPU_TIER_C);
	stage_prepare(&stage, time_ns, rect_of_size(canvas));
	check_part(&stage, &whole, rect_of_size(canvas), slide);
	cpu_choose_tier(cpu_best_tier());
	stage_finish(&stage);
	surface_finish(&whole);
}

static void fill_scratch(void *byte, int index UNUSED, struct scratch scratch)
{
	memset(scratch.next, *(uint8_t *)byte, scratch.end - scratch.next);
}

/* Small areas leave many lanes of a vector spare, and those hold whatever was there before. */
static void check_leftovers(const char *source, const char *look)
{
	const struct rect all = {0, 0, 61, 53};
	char slide[256];
	snprintf(slide, sizeof(slide), "%s\n%s", look, source);
	struct stage stage;
	struct error error;
	/* With one thread, one piece of work reaches all the scratch memory. */
	require_ok(stage_init(&stage, slide, rect_size(all), 1, &error), error);
	struct surface whole = copy_of(stage_draw(&stage, SECONDS(0.43)));
	struct random random = {(uint32_t)strlen(slide)};
	for (int i = 0; i < 8; i++) {
		/* As a float the first is huge and the second NaN. As an index, either leads far astray. */
		uint8_t byte = i % 2 ? 0x7b : 0xff;
		if (i < 2) {
			pool_run(stage.pool, 1, fill_scratch, &byte);
			stage_prepare(&stage, SECONDS(0.43), all);
		}
		pool_run(stage.pool, 1, fill_scratch, &byte);
		struct rect inner = {i, i, all.width - 2 * i, all.height - 2 * i};
		check_part(&stage, &whole, i < 2 ? all : random_rect(&random, inner), slide);
	}
	stage_finish(&stage);
	surface_finish(&whole);
}

static void check_class(const struct scene_class *class, const char *look,
                        void (*check)(const char *source, const char *look))
{
	if ((!HAS_VIDEO && strcmp(class->key, "video") == 0) ||
	    (!HAS_DATA && strcmp(class->key, "table") == 0))
		return;
	char source[64];
	int length =
		snprintf(source, sizeof(source), "%s = %s", class->key, class->choice ? class->choice : "");
	int checked = 0;
	for (size_t i = 0; i < LENGTH_OF(samples); i++) {
		if (strncmp(samples[i], source, length) == 0) {
			check(samples[i], look);
			checked++;
		}
	}
	if (class->choice)
		check(source, look);
	else
		require_that(checked > 0, "'%s' needs a sample", class->key);
}

static void every_scene(void **state UNUSED)
{
	for (size_t i = 0; scene_class_at(i); i++)
		check_class(scene_class_at(i), "", check_slide);
}

static void every_scene_with_a_look(void **state UNUSED)
{
	for (size_t i = 0; scene_class_at(i); i++)
		check_class(scene_class_at(i), looks[i % LENGTH_OF(looks)], check_slide);
}

static void every_kind_of_texture(void **state UNUSED)
{
	check_slide("effect = tunnel\ntexture = logo.svg\nshape = star\ntwist = 1", "filter = nearest");
	check_slide("effect = planes\ntexture = photo.png", "colors = 256\nfilter = mipmap");
	check_slide("effect = flag\ntexture = photo.png",
	            "tint = navy, gold\ntint-to = red\ntint-time = 1s");
	check_slide("effect = wave\ntexture = layer:live\n[layer live]\neffect = tunnel",
	            "tint = teal");
	check_slide("effect = lens\ntexture = layer:live\n[layer live]\neffect = plasma",
	            "colors = 256");
	check_slide("effect = plasma", "resolution = 64x40\ncolors = 256\nsoften = yes");
}

static void every_scene_over_leftovers(void **state UNUSED)
{
	for (size_t i = 0; scene_class_at(i); i++)
		check_class(scene_class_at(i), i % 2 ? "" : looks[i / 2 % LENGTH_OF(looks)],
		            check_leftovers);
}

static void every_3d_style_over_leftovers(void **state UNUSED)
{
	static const char *const models[] = {
		"model = torus\nbump = bricks\nfloor = shadow",
		"model = knot\nsolid = wood\nfloor = mirror\ndepth-cue = yes",
		"model = cube\ntexture = logo.svg\nbump = bricks\ncolors = 256",
		"objects = a\n[object a]\nmodel = torus\ntexture = photo.png\nopacity = 60%",
	};
	for (int i = 0; style_names[i]; i++) {
		char style[64];
		snprintf(style, sizeof(style), "style = %s", style_names[i]);
		for (size_t k = 0; k < LENGTH_OF(models); k++)
			check_leftovers(models[k], style);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_scene),
		cmocka_unit_test(every_scene_with_a_look),
		cmocka_unit_test(every_kind_of_texture),
		cmocka_unit_test(every_scene_over_leftovers),
		cmocka_unit_test(every_3d_style_over_leftovers),
	};
	return cmocka_run_group_tests(tests, write_media, leave_scratch_folder);
}
