#include "scenes/content/pair.h"

#include <stdlib.h>

#include "assets/listing.h"
#include "pixel/color.h"

#define GAP_SHARE 100 /* of the shorter side */

struct pair {
	struct scene scene;
	struct scene *halves[2];
	struct rect places[2], gap;
	uint32_t gap_color;
};

static void destroy(struct scene *scene)
{
	struct pair *pair = (struct pair *)scene;
	scene_destroy(pair->halves[0]);
	scene_destroy(pair->halves[1]);
	free(pair);
}

static struct rect within(struct rect rect, struct rect place)
{
	return rect_moved(rect_intersection(rect, place), -place.x, -place.y);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	const struct pair *pair = (struct pair *)scene;
	*report = (struct scene_report){.bounds = pair->gap_color ? pair->gap : (struct rect){0},
	                                .opaque = color_alpha(pair->gap_color) == 255,
	                                .still_ns = TIME_NEVER,
	                                .write_only = true};
	for (int i = 0; i < 2; i++) {
		struct rect place = pair->places[i];
		struct scene_frame own = *frame;
		own.viewport = within(frame->viewport, place);
		const struct scene_report *half = scene_prepare(pair->halves[i], &own);
		report->bounds = rect_union(report->bounds, rect_moved(half->bounds, place.x, place.y));
		report->damage = rect_union(report->damage, rect_moved(half->damage, place.x, place.y));
		report->still_ns = min_int64(report->still_ns, half->still_ns);
		report->write_only &= half->write_only;
	}
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct pair *pair = (const struct pair *)scene;
	for (int i = 0; i < 2; i++) {
		struct rect area = rect_intersection(tile->area, pair->places[i]);
		if (rect_empty(area))
			continue;
		struct tile part = tile_part(tile, area);
		part.area = within(area, pair->places[i]);
		scene_draw(pair->halves[i], &part);
	}
	struct rect gap = rect_intersection(tile->area, pair->gap);
	if (!rect_empty(gap)) {
		struct tile part = tile_part(tile, gap);
		tile_fill_around(&part, (struct rect){0}, pair->gap_color);
	}
}

static void divide(struct pair *pair, struct size canvas)
{
	bool wide = canvas.width >= canvas.height;
	int length = wide ? canvas.width : canvas.height, across = wide ? canvas.height : canvas.width;
	int half = max_int((length - across / GAP_SHARE) / 2, 1);
	struct rect parts[] = {{0, 0, half, across},
	                       {length - half, 0, half, across},
	                       {half, 0, length - 2 * half, across}};
	for (size_t i = 0; !wide && i < LENGTH_OF(parts); i++)
		parts[i] = (struct rect){0, parts[i].x, across, parts[i].width};
	pair->places[0] = parts[0];
	pair->places[1] = parts[1];
	pair->gap = parts[2];
}

struct scene *pair_create(const void *config, const struct scene_setup *setup, struct error *error)
{
	static const struct scene_class class = {.destroy = destroy, .prepare = prepare, .draw = draw};
	struct pair *pair = allocate(1, sizeof(*pair), error);
	if (!pair)
		return NULL;
	pair->scene = (struct scene){.class = &class, .chooses_background = true};
	pair->gap_color = color_premultiply(setup->look->background);
	divide(pair, setup->size);

	/* The pair as a whole goes through any filters. */
	struct source source = {setup->class, config, *setup->look, setup->background_is_default};
	source.look.resolution = (struct size){0};
	source.look.colors = LOOK_TRUE_COLOR;
	source.look.soften = false;
	source.look.deinterlace = 0;
	for (int i = 0; i < 2; i++) {
		struct media_item item = i == 0 ? *setup->item : *setup->item->partner;
		item.partner = NULL;
		struct scene_setup own = *setup;
		own.item = &item;
		own.size = rect_size(pair->places[i]);
		own.viewport = within(setup->viewport, pair->places[i]);
		/* An empty viewport would stand for all of it. */
		if (rect_empty(own.viewport) && !rect_empty(setup->viewport))
			own.viewport = (struct rect){0, 0, 1, 1};
		if (!(pair->halves[i] = scene_create(&source, &own, error))) {
			destroy(&pair->scene);
			return NULL;
		}
	}
	return &pair->scene;
}
