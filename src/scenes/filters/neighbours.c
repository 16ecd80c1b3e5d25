/* Softening and de-interlacing: both take the mid colour of two nearby pixels. */

#include <stdlib.h>
#include <string.h>

#include "pixel/kernels.h"
#include "scenes/filters/filters.h"

/* Rows of colours or, with a palette, of indices. */
struct rows {
	struct rect area;
	uint8_t *bytes;
	ptrdiff_t stride;
	const struct palette *palette;
};

struct neighbours {
	struct scene scene;
	void (*apply)(const struct rows *out, const struct rows *in);
};

static size_t pixel_bytes(const struct rows *rows)
{
	return rows->palette ? sizeof(uint8_t) : sizeof(uint32_t);
}

static void *pixel_at(const struct rows *rows, int x, int y)
{
	return rows->bytes + ((y - rows->area.y) * rows->stride + x - rows->area.x) * pixel_bytes(rows);
}

static void put_mid_colors(const struct rows *out, int x, int y, const void *a, const void *b,
                           int count)
{
	if (out->palette)
		palette_mid(out->palette, pixel_at(out, x, y), a, b, count);
	else
		pixel_kernels()->mix(pixel_at(out, x, y), a, b, 128, count);
}

/* Where `in` has no margin the canvas ends, and its last pixels stand in for their neighbours. */
static void soften(const struct rows *out, const struct rows *in)
{
	int left = out->area.x, last = rect_right(in->area) - 1;
	int count = min_int(out->area.width, last - left);
	for (int y = out->area.y; y < rect_bottom(out->area); y++) {
		int below = min_int(y + 1, rect_bottom(in->area) - 1);
		put_mid_colors(out, left, y, pixel_at(in, left, y), pixel_at(in, left + 1, below), count);
		if (count < out->area.width)
			put_mid_colors(out, last, y, pixel_at(in, last, y), pixel_at(in, last, below), 1);
	}
}

static void deinterlace(const struct rows *out, const struct rows *in)
{
	int x = out->area.x, width = out->area.width;
	for (int y = out->area.y; y < rect_bottom(out->area); y++) {
		if (y % 2 && y + 1 < rect_bottom(in->area))
			put_mid_colors(out, x, y, pixel_at(in, x, y - 1), pixel_at(in, x, y + 1), width);
		else
			memcpy(pixel_at(out, x, y), pixel_at(in, x, y - y % 2), width * pixel_bytes(out));
	}
}

static struct rect with_margin(const struct scene *scene, struct rect area)
{
	if (rect_empty(area))
		return area;
	struct rect wider = {area.x - 1, area.y - 1, area.width + 2, area.height + 2};
	return rect_intersection(wider, rect_of_size(scene->size));
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct scene_frame wider = *frame;
	wider.viewport = with_margin(scene, frame->viewport);
	const struct scene_report *inner = scene_prepare(scene->inner, &wider);
	report->bounds = with_margin(scene, inner->bounds);
	report->opaque = inner->opaque && rect_equal(inner->bounds, report->bounds);
	report->damage = with_margin(scene, inner->damage);
	report->still_ns = inner->still_ns;
	report->write_only = true;
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	struct scratch scratch = tile->scratch;
	struct rect area = with_margin(scene, tile->area);
	struct surface in = scene_fetch(scene->inner, area, &scratch);
	CONTAINER_OF(scene, struct neighbours, scene)
		->apply(&(struct rows){tile->area, (uint8_t *)tile->pixels, tile->stride},
	            &(struct rows){area, (uint8_t *)in.pixels, in.stride});
}

static void draw_indices(const struct scene *scene, const struct index_tile *tile)
{
	struct scratch scratch = tile->scratch;
	struct index_tile in = index_tile_take(&scratch, with_margin(scene, tile->area));
	scene_draw_indices(scene->inner, &in);
	CONTAINER_OF(scene, struct neighbours, scene)
		->apply(&(struct rows){tile->area, tile->indices, tile->stride, scene->palette},
	            &(struct rows){in.area, in.indices, in.stride, scene->palette});
}

static void destroy(struct scene *scene)
{
	free(scene);
}

static struct scene *create(struct scene *inner,
                            void (*apply)(const struct rows *out, const struct rows *in),
                            struct error *error)
{
	static const struct scene_class class = {
		.destroy = destroy,
		.prepare = prepare,
		.draw = draw,
		.draw_indices = draw_indices,
	};
	struct neighbours *filter = filter_create(&class, sizeof(*filter), inner, error);
	if (!filter)
		return NULL;
	filter->apply = apply;
	return &filter->scene;
}

struct scene *filter_soften(struct scene *inner, struct error *error)
{
	return create(inner, soften, error);
}

struct scene *filter_deinterlace(struct scene *inner, struct error *error)
{
	return create(inner, deinterlace, error);
}
