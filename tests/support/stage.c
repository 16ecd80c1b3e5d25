#include "support/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "assets/listing.h"

static bool parse_show(struct stage *stage, const char *lines, struct error *error)
{
	char *text, *folder = getcwd(NULL, 0);
	int length = asprintf(&text, "[slide test]\n%s\n", lines);
	if (length < 0 || !folder)
		abort();
	stage->show = show_parse(text, length, "test.ini", folder, NULL, error);
	free(text);
	free(folder);
	return stage->show != NULL;
}

bool stage_init(struct stage *stage, const char *lines, struct size size, int threads,
                struct error *error)
{
	*stage = (struct stage){0};
	if (parse_show(stage, lines, error) &&
	    (stage->index = media_index_create(&(struct media_index_options){0}, error)) &&
	    (stage->deps = asset_deps_create(stage->index, NULL, error)) &&
	    (stage->pool = pool_create(threads, error)) && surface_init(&stage->picture, size, error)) {
		const struct source *source = &stage_slide(stage)->source;
		struct scene_setup setup = {size, size, .duration_ns = 10 * NS_PER_S, .deps = stage->deps};
		struct media_item item = {0};
		if (source->class->items) {
			item.path = source->class->items(source->config).path;
			setup.item = &item;
		}
		stage->scene = scene_create(source, &setup, error);
	}
	if (stage->scene)
		return true;
	stage_finish(stage);
	return false;
}

void stage_finish(struct stage *stage)
{
	scene_destroy(stage->scene);
	surface_finish(&stage->picture);
	pool_destroy(stage->pool);
	if (stage->deps)
		asset_deps_destroy(stage->deps);
	media_index_destroy(stage->index);
	show_unref(stage->show);
	*stage = (struct stage){0};
}

const struct scene_report *stage_prepare(struct stage *stage, int64_t time_ns, struct rect viewport)
{
	struct scene_frame frame = {
		.time_ns = time_ns,
		.wall_ns = 1800000000 * NS_PER_S + time_ns,
		.wall_trusted = true,
		.wait = true,
		.viewport = viewport,
		.pool = stage->pool,
	};
	return scene_prepare(stage->scene, &frame);
}

const struct surface *stage_draw(struct stage *stage, int64_t time_ns)
{
	struct rect canvas = rect_of_size(stage->scene->size);
	stage_prepare(stage, time_ns, canvas);
	scene_render(stage->scene, canvas, &stage->picture, stage->pool);
	return &stage->picture;
}

const struct slide *stage_slide(const struct stage *stage)
{
	return stage->show->slides.items[0];
}
