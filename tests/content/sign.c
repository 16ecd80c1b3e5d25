#include "content/sign.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>

#include "base/local_time.h"
#include "base/random.h"
#include "pixel/color.h"
#include "show/show.h"

struct sign sign;

static struct show *show;
static struct pool *pool;
static bool has_drawn;

static void close_sign(void)
{
	scene_destroy(sign.scene);
	surface_finish(&sign.surface);
	show_unref(show);
	show = NULL;
	pool_destroy(pool);
	pool = NULL;
	sign = (struct sign){0};
	has_drawn = false;
}

int sign_tear_down(void **state)
{
	close_sign();
	return fixture_tear_down(state);
}

static bool configure(const char *lines, struct error *error)
{
	const char *text = text_of("[slide test]\nbackground=#00000000\n%s\n", lines);
	show = show_parse(text, strlen(text), "test.ini", here("."), NULL, error);
	return show != NULL;
}

bool sign_try(const char *lines, struct scene_setup setup, struct error *error)
{
	close_sign();
	require_ok((pool = pool_create(2, error)) && surface_init(&sign.surface, setup.size, error),
	           *error);
	setup.stage = setup.size;
	setup.duration_ns = 10 * NS_PER_S;
	setup.deps = sign.deps = new_deps(NULL);
	return configure(lines, error) &&
	       (sign.scene = scene_create(&((const struct slide *)show->slides.items[0])->source,
	                                  &setup, error));
}

void sign_open(const char *lines, int width, int height)
{
	struct error error;
	require_ok(sign_try(lines, (struct scene_setup){{width, height}}, &error), error);
}

static void require_parts_equal_whole(void)
{
	static struct random random;
	for (int i = 0; i < 4; i++) {
		struct rect part = {(int)random_below(&random, sign.surface.width),
		                    (int)random_below(&random, sign.surface.height)};
		part.width = 1 + (int)random_below(&random, sign.surface.width - part.x);
		part.height = 1 + (int)random_below(&random, sign.surface.height - part.y);
		struct surface alone = new_surface(rect_size(part)),
					   whole = surface_part(&sign.surface, part);
		scene_render(sign.scene, part, &alone, pool);
		double difference = mean_difference(&alone, &whole);
		surface_finish(&alone);
		require(difference == 0);
	}
}

void sign_draw_frame(struct scene_frame frame)
{
	frame.viewport = rect_of_size(sign.scene->size);
	frame.pool = pool;
	sign.report = *scene_prepare(sign.scene, &frame);
	struct surface before = sign.surface;
	sign.surface = new_surface(sign.scene->size);
	scene_render(sign.scene, frame.viewport, &sign.surface, pool);

	struct rect changed = {0};
	for (int y = 0; y < before.height; y++) {
		for (int x = 0; x < before.width; x++) {
			if (surface_row(&before, y)[x] != sign_pixel(x, y))
				changed = rect_union(changed, (struct rect){x, y, 1, 1});
		}
	}
	surface_finish(&before);
	require(!has_drawn || rect_contains(sign.report.damage, changed));
	has_drawn = true;
	require_parts_equal_whole();
}

void sign_draw(double seconds)
{
	sign_draw_frame(
		(struct scene_frame){llround(seconds * NS_PER_S), .wall_trusted = true, .wait = true});
}

uint32_t sign_pixel(int x, int y)
{
	return surface_row(&sign.surface, y)[x];
}

struct rect sign_ink(struct rect part)
{
	struct rect ink = {0};
	for (int y = part.y; y < rect_bottom(part); y++) {
		for (int x = part.x; x < rect_right(part); x++) {
			if (color_luma(sign_pixel(x, y)) > 160)
				ink = rect_union(ink, (struct rect){x, y, 1, 1});
		}
	}
	return ink;
}

struct rect sign_all_ink(void)
{
	return sign_ink(rect_of_size(sign.scene->size));
}

uint32_t sign_hash(void)
{
	uint32_t hash = 0;
	for (int y = 0; y < sign.surface.height; y++) {
		for (int x = 0; x < sign.surface.width; x++)
			hash = hash_pair(hash, sign_pixel(x, y));
	}
	return hash;
}

void sign_save(const char *name)
{
	struct error error;
	int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	require_ok(picture_write_png(&sign.surface, fd, &error), error);
	close(fd);
}

int64_t wall_ns_of(const char *date)
{
	struct tm local;
	require(local_time_parse(date, &local));
	return local_time_to_wall_ns(local);
}
