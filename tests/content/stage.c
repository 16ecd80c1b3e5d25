#include "content/stage.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>

#include "base/local_time.h"
#include "base/random.h"
#include "pixel/color.h"
#include "scenes/registry.h"

struct stage stage;

static struct arena arena;
static struct source source;
static struct pool *pool;
static bool has_drawn;

static void close_stage(void)
{
	scene_destroy(stage.scene);
	surface_finish(&stage.surface);
	arena_finish(&arena);
	if (pool)
		pool_destroy(pool);
	pool = NULL;
	stage = (struct stage){0};
	has_drawn = false;
}

int stage_tear_down(void **state)
{
	close_stage();
	return fixture_tear_down(state);
}

static bool configure(const char *lines, struct error *error)
{
	const struct scene_class *const *class = content_classes;
	while (strncmp(lines, text_of("%s=", (*class)->key), strlen((*class)->key) + 1) != 0)
		require(*++class);
	char *config = arena_allocate(&arena, 1, (*class)->config_size, error);
	struct key_context context = {&arena, here(".")};
	require_ok(config && keys_set_defaults((*class)->keys, config, &context, error), *error);
	source = (struct source){*class, config};

	for (char *rest = text_of("%s", lines), *value; (value = strsep(&rest, "\n"));) {
		size_t offset;
		const struct key *key = keys_find((*class)->keys, strsep(&value, "="), &offset);
		require(key);
		if (!key->type->parse(key, value, &context, config + offset, error))
			return false;
	}
	const char *key;
	return !(*class)->validate || (*class)->validate(config, &key, error);
}

bool stage_try(const char *lines, struct scene_setup setup, struct error *error)
{
	close_stage();
	require_ok((pool = pool_create(2, error)) && surface_init(&stage.surface, setup.size, error),
	           *error);
	setup.stage = setup.size;
	setup.duration_ns = 10 * NS_PER_S;
	setup.claim = stage.claim = new_claim(NULL);
	return configure(lines, error) && (stage.scene = scene_create(&source, &setup, error));
}

void stage_open(const char *lines, int width, int height)
{
	struct error error;
	require_ok(stage_try(lines, (struct scene_setup){{width, height}}, &error), error);
}

static void require_parts_equal_whole(void)
{
	static struct random random;
	for (int i = 0; i < 4; i++) {
		struct rect part = {(int)random_below(&random, stage.surface.width),
		                    (int)random_below(&random, stage.surface.height)};
		part.width = 1 + (int)random_below(&random, stage.surface.width - part.x);
		part.height = 1 + (int)random_below(&random, stage.surface.height - part.y);
		struct surface alone, whole = surface_part(&stage.surface, part);
		struct error error;
		require_ok(surface_init(&alone, rect_size(part), &error), error);
		scene_render(stage.scene, part, &alone, pool);
		double difference = mean_difference(&alone, &whole);
		surface_finish(&alone);
		require(difference == 0);
	}
}

void stage_draw_frame(struct scene_frame frame)
{
	frame.viewport = rect_of_size(stage.scene->size);
	frame.pool = pool;
	stage.report = *scene_prepare(stage.scene, &frame);
	struct surface before = stage.surface;
	struct error error;
	require_ok(surface_init(&stage.surface, stage.scene->size, &error), error);
	scene_render(stage.scene, frame.viewport, &stage.surface, pool);

	struct rect changed = {0};
	for (int y = 0; y < before.height; y++) {
		for (int x = 0; x < before.width; x++) {
			if (surface_row(&before, y)[x] != stage_pixel(x, y))
				changed = rect_union(changed, (struct rect){x, y, 1, 1});
		}
	}
	surface_finish(&before);
	require(!has_drawn || rect_contains(stage.report.damage, changed));
	has_drawn = true;
	require_parts_equal_whole();
}

void stage_draw(double seconds)
{
	stage_draw_frame(
		(struct scene_frame){llround(seconds * NS_PER_S), .wall_trusted = true, .wait = true});
}

uint32_t stage_pixel(int x, int y)
{
	return surface_row(&stage.surface, y)[x];
}

struct rect stage_ink(struct rect part)
{
	struct rect ink = {0};
	for (int y = part.y; y < rect_bottom(part); y++) {
		for (int x = part.x; x < rect_right(part); x++) {
			if (color_luma(stage_pixel(x, y)) > 160)
				ink = rect_union(ink, (struct rect){x, y, 1, 1});
		}
	}
	return ink;
}

struct rect stage_all_ink(void)
{
	return stage_ink(rect_of_size(stage.scene->size));
}

uint32_t stage_hash(void)
{
	uint32_t hash = 0;
	for (int y = 0; y < stage.surface.height; y++) {
		for (int x = 0; x < stage.surface.width; x++)
			hash = hash_pair(hash, stage_pixel(x, y));
	}
	return hash;
}

void stage_save(const char *name)
{
	struct error error;
	int fd = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	require_ok(picture_write_png(&stage.surface, fd, &error), error);
	close(fd);
}

int64_t wall_ns_of(const char *date)
{
	struct tm local;
	require(local_time_parse(date, &local));
	return local_time_to_wall_ns(local);
}
