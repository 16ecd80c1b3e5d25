#include "scenes/scene.h"

#include <stdatomic.h>
#include <string.h>

#include "pixel/kernels.h"
#include "pixel/tile_jobs.h"
#include "scenes/filters/filters.h"

void scene_adopt(struct scene *scene, const struct scene_class *class, struct size size)
{
	static atomic_uint_least64_t last_serial;
	scene->class = class;
	scene->size = scene->full_size = size;
	scene->serial = ++last_serial;
}

static struct scene *create_core(const struct source *source, const struct scene_setup *setup,
                                 struct error *error)
{
	struct scene *scene = source->class->create(source->config, setup, error);
	if (!scene)
		return NULL;
	/* A class may leave an item to another, as `image` does with videos. */
	scene_adopt(scene, scene->class ? scene->class : source->class, setup->size);
	scene->config = source->config;
	if (!scene->palette && !scene->chooses_background && !scene->is_empty)
		scene->background = color_premultiply(setup->look->background);
	return scene;
}

static bool is_effect(const struct scene_class *class)
{
	return strcmp(class->key, "effect") == 0;
}

/* The core, and under it what a plain background cannot give: padding, or a gradient. */
static struct scene *create_mounted(const struct source *source, const struct scene_setup *setup,
                                    struct error *error)
{
	const struct scene_class *class = source->class;
	struct look look = *setup->look;
	struct box box = {0};
	if (!class->pads_itself || !class->pads_itself(source->config)) {
		box = look.box;
		look.box = (struct box){0};
	}
	int unit = size_shorter_side(setup->stage);
	struct rect whole = rect_of_size(setup->size);
	struct rect place = rect_inset(whole, box_insets(&box, unit, setup->pixel_scale));
	if (rect_equal(place, whole) && look.gradient.count == 0)
		return create_core(source, setup, error);

	/* An effect has no clear parts, and mixes its background into its own colours. */
	if (!is_effect(class)) {
		look.ground = look.background ? look.background : look.ground;
		look.background = 0;
	}
	if (look.gradient.count > 0 || !is_effect(class))
		look.colors = LOOK_TRUE_COLOR;
	look.gradient.count = 0;
	struct scene_setup inner = *setup;
	inner.look = &look;
	inner.size = rect_size(place);
	inner.viewport = rect_moved(rect_intersection(setup->viewport, place), -place.x, -place.y);
	struct scene *scene = create_core(source, &inner, error);
	return scene ? filter_mount(scene, setup, place,
	                            box_inner_outline(&box, unit, setup->pixel_scale), error)
	             : NULL;
}

struct scene *scene_create(const struct source *source, const struct scene_setup *setup,
                           struct error *error)
{
	const struct look *look = &source->look;
	struct scene_setup core = *setup;
	core.class = source->class;
	core.background_is_default = source->background_is_default;
	core.pixel_scale = 1;
	if (look->resolution.width > 0) {
		core.size = (struct size){min_int(look->resolution.width, setup->size.width),
		                          min_int(look->resolution.height, setup->size.height)};
		core.stage =
			(struct size){divide_up(setup->stage.width * core.size.width, setup->size.width),
		                  divide_up(setup->stage.height * core.size.height, setup->size.height)};
		core.pixel_scale = (float)core.size.height / (float)setup->size.height;
	}
	/* Filters read beyond what they are asked for. */
	if (look->resolution.width > 0 || look->colors == LOOK_256_COLORS || look->deinterlace > 0 ||
	    look->soften)
		core.viewport = (struct rect){0};

	/*
	 * No index is clear, so a layer that may have clear parts is drawn in colours and then mapped.
	 */
	bool keeps_alpha = setup->role == SCENE_ROLE_LAYER && !is_effect(source->class) &&
	                   color_alpha(look->background) < 255;
	struct look true_color = *look;
	true_color.colors = LOOK_TRUE_COLOR;
	core.look = keeps_alpha ? &true_color : look;

	struct scene *scene = create_mounted(source, &core, error);
	keeps_alpha |=
		scene && setup->role == SCENE_ROLE_LAYER &&
		(scene_core(scene)->is_empty || (scene->chooses_background && !scene->background));
	/* The padding of an effect is as clear as its background. */
	keeps_alpha |= scene && scene->inner && setup->role == SCENE_ROLE_LAYER &&
	               color_alpha(look->background) < 255;
	if (scene && look->colors == LOOK_256_COLORS && !scene->palette)
		scene = filter_to_indices(scene, &core, keeps_alpha, error);
	if (scene && look->deinterlace > 0 && !scene_core(scene)->deinterlaces)
		scene = filter_deinterlace(scene, error);
	if (scene && look->soften)
		scene = filter_soften(scene, error);
	if (scene && !size_equal(core.size, setup->size))
		scene = filter_enlarge(scene, setup->size, error);
	return scene;
}

void scene_destroy(struct scene *scene)
{
	while (scene) {
		struct scene *inner = scene->inner;
		scene->class->destroy(scene);
		scene = inner;
	}
}

const struct scene *scene_core(const struct scene *scene)
{
	while (scene->inner)
		scene = scene->inner;
	return scene;
}

static bool needs_backing(const struct scene *scene)
{
	return scene->background && !scene->report.opaque;
}

const struct scene_report *scene_prepare(struct scene *scene, const struct scene_frame *frame)
{
	struct rect canvas = rect_of_size(scene->size);
	struct scene_report *own = &scene->report, *shown = &scene->shown;
	*own = (struct scene_report){.bounds = canvas, .damage = canvas};
	scene->class->prepare(scene, frame, own);
	if (scene->palette) {
		own->bounds = canvas;
		own->opaque = true;
	}

	*shown = *own;
	shown->bounds = rect_intersection(own->bounds, canvas);
	shown->damage = rect_intersection(own->damage, canvas);
	shown->write_only |= own->surface.pixels || scene->palette || needs_backing(scene);
	shown->surface = (struct surface){0};
	if (scene->background && !(own->opaque && rect_contains(own->bounds, canvas))) {
		shown->bounds = canvas;
		shown->opaque = color_alpha(scene->background) == 255;
	}
	return shown;
}

static struct surface held_pixels(const struct scene *scene, struct rect area)
{
	const struct scene_report *report = &scene->report;
	return surface_part(&report->surface, rect_moved(area, -report->bounds.x, -report->bounds.y));
}

static void draw_through_palette(const struct scene *scene, const struct tile *tile)
{
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	struct index_tile indices = index_tile_take(&scratch, area);
	scene->class->draw_indices(scene, &indices);
	for (int y = area.y; y < rect_bottom(area); y++)
		palette_expand(scene->palette, tile_at(tile, area.x, y), index_tile_at(&indices, area.x, y),
		               area.width);
}

static void draw_on_background(const struct scene *scene, const struct tile *tile)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint32_t *background = scratch_take(&scratch, area.width * sizeof(*background));
	kernels->fill(background, scene->background, area.width);

	struct surface top;
	if (scene->report.surface.pixels) {
		top = held_pixels(scene, area);
	} else {
		struct tile drawn = tile_take(&scratch, area);
		scene->class->draw(scene, &drawn);
		top = tile_surface(&drawn);
	}
	for (int y = 0; y < area.height; y++)
		kernels->over(tile_at(tile, area.x, area.y + y), surface_row(&top, y), background, 255,
		              area.width);
}

static void draw_inside_bounds(const struct scene *scene, const struct tile *tile)
{
	if (scene->palette) {
		draw_through_palette(scene, tile);
	} else if (needs_backing(scene)) {
		draw_on_background(scene, tile);
	} else if (scene->report.surface.pixels) {
		struct surface to = tile_surface(tile), from = held_pixels(scene, tile->area);
		surface_copy(&to, &from);
	} else {
		scene->class->draw(scene, tile);
	}
}

/* The rows of `area` from `y` that a class may be asked for at once. */
static struct rect rows_from(struct rect area, int y)
{
	return (struct rect){area.x, y, area.width,
	                     min_int(TILE_MAX_PIXELS / area.width, rect_bottom(area) - y)};
}

void scene_draw(const struct scene *scene, const struct tile *tile)
{
	struct rect inside = rect_intersection(tile->area, scene->report.bounds);
	tile_fill_around(tile, inside, scene->background);
	for (int y = inside.y; y < rect_bottom(inside);) {
		struct tile part = tile_part(tile, rows_from(inside, y));
		draw_inside_bounds(scene, &part);
		y += part.area.height;
	}
}

void scene_draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	for (int y = tile->area.y; y < rect_bottom(tile->area);) {
		struct index_tile part = index_tile_part(tile, rows_from(tile->area, y));
		scene->class->draw_indices(scene, &part);
		y += part.area.height;
	}
}

struct surface scene_fetch(const struct scene *scene, struct rect area, struct scratch *scratch)
{
	if (scene->report.surface.pixels && !needs_backing(scene) &&
	    rect_contains(scene->report.bounds, area))
		return held_pixels(scene, area);
	struct tile tile = tile_take(scratch, area);
	scene_draw(scene, &tile);
	return tile_surface(&tile);
}

static void render_tile(const void *scene, const struct tile *tile)
{
	scene_draw(scene, tile);
}

void scene_render(const struct scene *scene, struct rect area, const struct surface *surface,
                  struct pool *pool)
{
	struct tile whole = {area, surface->pixels, surface->stride};
	tile_jobs_run(pool, &whole, area, render_tile, scene);
}
