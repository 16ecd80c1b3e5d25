#include <stdlib.h>

#include "pixel/color.h"
#include "scenes/content/classes.h"

struct color_config {
	uint32_t color;
};

static const struct key color_keys[] = {
	{"color", &key_color, offsetof(struct color_config, color), .summary = "a flat colour"},
	{0},
};

struct flat {
	struct scene scene;
	uint32_t color;
	bool shown;
};

static struct scene *create(const void *settings, const struct scene_setup *setup UNUSED,
                            struct error *error)
{
	const struct color_config *config = settings;
	struct flat *flat = allocate(1, sizeof(*flat), error);
	if (!flat)
		return NULL;
	flat->color = color_premultiply(config->color);
	return &flat->scene;
}

static void destroy(struct scene *scene)
{
	free(scene);
}

static void prepare(struct scene *scene, const struct scene_frame *frame UNUSED,
                    struct scene_report *report)
{
	struct flat *flat = (struct flat *)scene;
	report->opaque = color_alpha(flat->color) == 255;
	report->still_ns = TIME_NEVER;
	if (!flat->color)
		report->bounds = (struct rect){0};
	report->write_only = true;
	if (flat->shown)
		report->damage = (struct rect){0};
	flat->shown = true;
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	struct surface surface = tile_surface(tile);
	surface_fill(&surface, ((const struct flat *)scene)->color);
}

const struct scene_class color_class = {
	.key = "color",
	.summary = "a flat colour",
	.config_size = sizeof(struct color_config),
	.keys = (const struct key_group[]){{color_keys}, {0}},
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};
