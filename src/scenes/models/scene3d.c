#include "scenes/models/scene3d.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/label.h"
#include "pixel/color.h"
#include "pixel/dither.h"
#include "pixel/kernels.h"
#include "scenes/models/caption_room.h"
#include "scenes/models/floor.h"
#include "scenes/models/object_motion.h"
#include "scenes/models/surroundings.h"

/* Of the canvas's shorter side. */
#define LABEL_SIZE 0.035f
#define LABEL_ROOM (2.6f * LABEL_SIZE)

/* The whole canvas, or one mapper's share of it under `compare`. */
struct pane {
	struct rect area;
	struct mapper mapper;
	struct renderer *renderer;
	struct picture label;
	struct rect label_area;
};

struct scene3d {
	struct scene scene;
	const struct scene3d_config *config;
	struct object_list objects;
	struct framing framing;
	struct floor floor;
	struct surroundings surroundings;
	struct palette *palette;
	struct render_params params;
	struct steering steering;
	int pane_count;
	struct pane panes[MAX_PANES];

	/* What the panes were last prepared for. */
	bool prepared;
	int64_t time_ns, still_ns;
	struct hand_turn turn;
	struct rect viewport, bounds;
};

static void destroy(struct scene *scene)
{
	struct scene3d *self = CONTAINER_OF(scene, struct scene3d, scene);
	for (int i = 0; i < self->pane_count; i++) {
		picture_finish(&self->panes[i].label);
		renderer_destroy(self->panes[i].renderer);
	}
	free(self->palette);
	floor_finish(&self->floor);
	surroundings_finish(&self->surroundings);
	object_list_finish(&self->objects);
	free(self);
}

static struct size pane_size(struct size canvas, int count, int columns)
{
	return (struct size){max_int(canvas.width / columns, 1),
	                     max_int(canvas.height / divide_up(count, columns), 1)};
}

/* As many as make the panes' shorter side longest. */
static int column_count(struct size canvas, int count)
{
	int best = 1, best_side = 0;
	for (int columns = count; columns >= 1; columns--) {
		struct size size = pane_size(canvas, count, columns);
		if (min_int(size.width, size.height) > best_side) {
			best = columns;
			best_side = min_int(size.width, size.height);
		}
	}
	return best;
}

static bool add_label(struct pane *pane, const struct scene_setup *setup, struct error *error)
{
	char text[64];
	const char *name = mapping_names[pane->mapper.mapping];
	if (mapping_has_tolerance(pane->mapper.mapping))
		snprintf(text, sizeof(text), "%s, %g px", name, pane->mapper.tolerance_pixels);
	else
		snprintf(text, sizeof(text), "%s", name);
	float size_px = LABEL_SIZE * min_int(setup->size.width, setup->size.height);
	if (!label_load(&pane->label, setup->deps, text, size_px, rect_size(pane->area), error))
		return false;
	struct size size = surface_size(&pane->label.surface);
	pane->label_area =
		(struct rect){pane->area.x + (pane->area.width - size.width) / 2,
	                  pane->area.y + max_int(pane->area.height - size.height * 3 / 2, 0),
	                  size.width, size.height};
	return true;
}

static bool add_panes(struct scene3d *self, const struct scene_setup *setup, struct error *error)
{
	const struct mapper_list *compare = &self->config->compare;
	self->pane_count = max_int(compare->count, 1);
	int columns = column_count(setup->size, self->pane_count);
	struct size size = pane_size(setup->size, self->pane_count, columns);
	struct framing_room room = {size, floor_kind_for(&self->objects)};
	if (compare->count == 0 && !moving_is_set(&self->config->camera))
		find_caption_room(&room, setup);
	if (compare->count > 0)
		room.below = min_float(LABEL_ROOM * size_shorter_side(setup->size) / size.height, 0.5f);
	self->framing = framing_find(self->config, &self->objects, room);
	if (setup->look->colors != LOOK_256_COLORS)
		self->params.halo = floor_halo(room, self->params.background);
	if (!floor_init(&self->floor, room.floor, &self->objects, &self->framing, error))
		return false;
	for (int i = 0; i < self->pane_count; i++) {
		struct pane *pane = &self->panes[i];
		pane->area = (struct rect){i % columns * size.width, i / columns * size.height, size.width,
		                           size.height};
		pane->mapper = compare->mappers[i];
		if (isnan(pane->mapper.tolerance_pixels))
			pane->mapper.tolerance_pixels = self->config->tolerance_pixels;
		pane->renderer = renderer_create(self->floor.instances, self->floor.count, size, error);
		if (!pane->renderer || (compare->count > 0 && !add_label(pane, setup, error)))
			return false;
	}
	return true;
}

static struct render_params params_for(const struct scene3d_config *config, const struct look *look)
{
	bool indexed = look->colors == LOOK_256_COLORS;
	uint32_t background = color_premultiply(look->background) | (indexed ? COLOR_BLACK : 0);
	int usual_filter = indexed ? FILTER_NEAREST : FILTER_MIPMAP;
	return (struct render_params){
		.lamps = config->light.lamps,
		.toward_lamp = vector_of(config->light.toward_lamp),
		.exposure = config->exposure,
		.filter = config->filter == KEY_UNSET ? usual_filter : config->filter,
		.visibility = config->visibility,
		.antialias = config->antialias == KEY_UNSET ? !indexed : config->antialias,
		/* Painting an opaque background here saves blending every pixel over it. */
		.background = color_alpha(background) == 255 ? background : 0,
		.dither = look->dither,
	};
}

static bool add_palette(struct scene3d *self, struct error *error)
{
	self->palette =
		object_list_create_palette(&self->objects, self->params.lamps != LAMPS_NONE, error);
	self->scene.palette = self->params.palette = self->palette;
	return self->palette && resources_index(&self->objects.resources, self->palette, error);
}

static struct scene *create(const void *untyped, const struct scene_setup *setup,
                            struct error *error)
{
	const struct scene3d_config *config = untyped;
	struct scene3d *self = allocate(1, sizeof(*self), error);
	if (!self)
		return NULL;
	self->config = config;
	self->scene.scalable = config->compare.count == 0;
	self->params = params_for(config, setup->look);
	self->steering =
		(struct steering){{.zoom = 1}, {config->mapping, config->tolerance_pixels}, KEY_UNSET};
	if (!object_list_init(&self->objects, config, setup, error) ||
	    !surroundings_provide(&self->surroundings, &self->objects, error) ||
	    !add_panes(self, setup, error) ||
	    (setup->look->colors == LOOK_256_COLORS && !add_palette(self, error))) {
		destroy(&self->scene);
		return NULL;
	}
	return &self->scene;
}

static struct rect prepare_panes(struct scene3d *self, const struct scene_frame *frame)
{
	struct render_params *params = &self->params;
	struct viewpoint viewpoint = self->steering.viewpoint;
	viewpoint.yaw_degrees += frame->turn.yaw_degrees;
	/* A floor is not made to be seen from below. */
	viewpoint.pitch_degrees += self->framing.footprint.radius > 0
	                               ? min_float(frame->turn.pitch_degrees, 0)
	                               : frame->turn.pitch_degrees;
	params->camera = framing_camera(&self->framing, frame->time_ns, viewpoint);
	surroundings_apply(&self->surroundings, params);
	object_list_place(&self->objects, frame->time_ns);
	object_list_reveal_details(&self->objects, glms_vec3(params->camera.placement.col[3]));
	floor_update(&self->floor, &self->objects, params);

	struct rect bounds = {0};
	for (int i = 0; i < self->pane_count; i++) {
		const struct pane *pane = &self->panes[i];
		struct rect seen = rect_intersection(frame->viewport, pane->area);
		if (rect_empty(seen))
			continue;
		params->mapper = self->config->compare.count > 0 ? pane->mapper : self->steering.mapper;
		struct rect drawn = renderer_prepare(
			pane->renderer, params, rect_moved(seen, -pane->area.x, -pane->area.y), frame->pool);
		bounds = rect_union(bounds, rect_moved(drawn, pane->area.x, pane->area.y));
		bounds = rect_union(bounds, pane->label_area);
	}
	return bounds;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct scene3d *self = CONTAINER_OF(scene, struct scene3d, scene);
	int64_t still_ns = min_int64(object_list_still_ns(&self->objects, frame->time_ns),
	                             framing_still_ns(&self->framing, frame->time_ns));
	bool moved =
		frame->time_ns < self->time_ns
			? self->objects.turns || self->objects.moves || framing_moves(&self->framing)
			: frame->time_ns > self->time_ns && frame->time_ns - self->time_ns >= self->still_ns;
	bool dragged = frame->turn.yaw_degrees != self->turn.yaw_degrees ||
	               frame->turn.pitch_degrees != self->turn.pitch_degrees;
	bool repainted = resources_update(&self->objects.resources, frame, self->palette);
	repainted |= backdrop_light_update(&self->surroundings.backdrop, frame);
	if (scene->scalable && !size_equal(scene->size, rect_size(self->panes[0].area))) {
		self->panes[0].area = rect_of_size(scene->size);
		renderer_shrink(self->panes[0].renderer, scene->size);
		self->prepared = false;
	}
	bool same_view = self->prepared && rect_equal(frame->viewport, self->viewport);
	if (same_view && !repainted && !moved && !dragged) {
		report->damage = (struct rect){0};
	} else {
		struct rect before = self->bounds;
		self->bounds = prepare_panes(self, frame);
		if (same_view)
			report->damage = rect_union(before, self->bounds);
	}
	self->prepared = true;
	self->time_ns = frame->time_ns;
	self->still_ns = still_ns;
	self->turn = frame->turn;
	if (dragged)
		still_ns = 0;
	self->viewport = frame->viewport;

	report->bounds = self->params.halo.levels > 0 ? rect_of_size(scene->size) : self->bounds;
	report->opaque = self->params.background != 0;
	still_ns = min_int64(still_ns, scene_texture_still_ns(&self->surroundings.backdrop.picture));
	report->still_ns = min_int64(still_ns, resources_still_ns(&self->objects.resources));
	report->write_only = self->config->compare.count == 0;
}

static const uint32_t *label_at(const struct pane *pane, int x, int y)
{
	return surface_row(&pane->label.surface, y - pane->label_area.y) + (x - pane->label_area.x);
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct scene3d *self = CONTAINER_OF(scene, const struct scene3d, scene);
	if (self->pane_count > 1)
		tile_fill_around(tile, (struct rect){0}, self->params.background);
	for (int i = 0; i < self->pane_count; i++) {
		const struct pane *pane = &self->panes[i];
		struct rect area = rect_intersection(tile->area, pane->area);
		if (rect_empty(area))
			continue;
		struct tile part = tile_part(tile, area);
		part.area = rect_moved(area, -pane->area.x, -pane->area.y);
		renderer_draw(pane->renderer, &part);

		area = rect_intersection(area, pane->label_area);
		for (int y = area.y; y < rect_bottom(area); y++)
			pixel_kernels()->over(tile_at(tile, area.x, y), label_at(pane, area.x, y),
			                      tile_at(tile, area.x, y), 255, area.width);
	}
}

static void draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	const struct scene3d *self = CONTAINER_OF(scene, const struct scene3d, scene);
	if (self->pane_count > 1) {
		uint8_t background = palette_nearest(self->palette, self->params.background);
		for (int y = tile->area.y; y < rect_bottom(tile->area); y++)
			memset(index_tile_at(tile, tile->area.x, y), background, tile->area.width);
	}
	for (int i = 0; i < self->pane_count; i++) {
		const struct pane *pane = &self->panes[i];
		struct rect area = rect_intersection(tile->area, pane->area);
		if (rect_empty(area))
			continue;
		struct index_tile part = index_tile_part(tile, area);
		part.area = rect_moved(area, -pane->area.x, -pane->area.y);
		renderer_draw_indices(pane->renderer, &part);

		area = rect_intersection(area, pane->label_area);
		for (int y = area.y; y < rect_bottom(area); y++)
			palette_map(self->palette, index_tile_at(tile, area.x, y), label_at(pane, area.x, y),
			            dither_none, area.width);
	}
}

#define SCENE3D_CLASS(selecting_key, key_groups, what)                                           \
	{                                                                                            \
		.key = (selecting_key), .summary = (what), .config_size = sizeof(struct scene3d_config), \
		.keys = (key_groups), .validate = scene3d_config_validate, .create = create,             \
		.destroy = destroy, .prepare = prepare, .draw = draw, .draw_indices = draw_indices,      \
		.turns_by_hand = true, .caption_room = caption_room_any,                                 \
	}

const struct scene_class model_class =
	SCENE3D_CLASS("model", model_keys, "one 3D model, framed, lit and turning");
const struct scene_class solid_text_class =
	SCENE3D_CLASS("solid-text", solid_text_keys, "words as a bevelled solid");
const struct scene_class objects_class =
	SCENE3D_CLASS("objects", objects_keys, "a 3D scene of [object] sections");

bool scene3d_get_steering(const struct scene *scene, struct steering *steering)
{
	const struct scene *core = scene_core(scene);
	if (core->class->create != create)
		return false;
	*steering = CONTAINER_OF(core, const struct scene3d, scene)->steering;
	return true;
}

bool scene3d_steer(struct scene *scene, const struct steering *steering, struct error *error)
{
	struct scene3d *self = CONTAINER_OF(scene_core(scene), struct scene3d, scene);
	bool restyled = steering->style != self->steering.style;
	self->steering = *steering;
	self->prepared = false;
	return !restyled ||
	       (object_list_make_materials(&self->objects, steering->style, error) &&
	        surroundings_provide(&self->surroundings, &self->objects, error) &&
	        (!self->palette || resources_index(&self->objects.resources, self->palette, error)));
}
