#include "loaders/picture/convert.h"

#include <math.h>
#include <stdlib.h>

#include "loaders/picture/bicubic.h"
#include "pixel/color.h"

/* libvips computes so many rows at a time. */
#define STRIP_ROWS 16

static struct size stored_size(VipsImage *image)
{
	return (struct size){vips_image_get_width(image), vips_image_get_height(image)};
}

/* From upright to stored, or back. */
static struct size reoriented(VipsImage *image, struct size size)
{
	return vips_image_get_orientation_swap(image) ? (struct size){size.height, size.width} : size;
}

struct size upright_size(VipsImage *image)
{
	return reoriented(image, stored_size(image));
}

struct sizing sizing_for(struct size own, struct size box, enum picture_fit fit)
{
	if (fit == PICTURE_COVER) {
		double scale = fmax((double)box.width / own.width, (double)box.height / own.height);
		struct size scaled = {(int)fmin(round(own.width * scale), VIPS_MAX_COORD),
		                      (int)fmin(round(own.height * scale), VIPS_MAX_COORD)};
		return (struct sizing){scaled,
		                       {(scaled.width - box.width) / 2, (scaled.height - box.height) / 2,
		                        box.width, box.height}};
	}
	struct size size = box;
	if (fit == PICTURE_WITHIN && own.width <= box.width && own.height <= box.height)
		size = own;
	else if (fit != PICTURE_STRETCH)
		size = size_contained(own.width, own.height, box);
	return (struct sizing){size, rect_of_size(size)};
}

/* A chain of operations, each of which replaces the image. */
struct chain {
	VipsImage *image, *next;
};

/* Takes the status of an operation that wrote to `next`. */
static bool advance(struct chain *chain, int status)
{
	if (status != 0)
		return false;
	g_object_unref(chain->image);
	chain->image = chain->next;
	return true;
}

#define APPLY(chain, operation, ...) \
	advance(chain, operation((chain)->image, &(chain)->next, __VA_ARGS__))

static bool convert_to_srgb(struct chain *chain)
{
	/* Without compensation, a print's black would come out as the grey that ink is. */
	bool is_print = vips_image_get_interpretation(chain->image) == VIPS_INTERPRETATION_CMYK;
	if ((is_print || vips_image_get_typeof(chain->image, VIPS_META_ICC_NAME)) &&
	    !APPLY(chain, vips_icc_transform, "srgb", "embedded", TRUE, "depth", 8,
	           "black_point_compensation", TRUE, is_print ? "input_profile" : NULL, "cmyk", NULL)) {
		/* As in a browser, a picture with a broken profile is shown as if it had none. */
		vips_error_clear();
		if (!APPLY(chain, vips_copy, NULL))
			return false;
		vips_image_remove(chain->image, VIPS_META_ICC_NAME);
	}
	return APPLY(chain, vips_colourspace, VIPS_INTERPRETATION_sRGB, NULL) &&
	       APPLY(chain, vips_extract_band, 0, "n", MIN(vips_image_get_bands(chain->image), 4),
	             NULL) &&
	       APPLY(chain, vips_cast_uchar, NULL);
}

static bool shrink(struct chain *chain, struct sizing sizing)
{
	struct size from = stored_size(chain->image), to = reoriented(chain->image, sizing.scaled);
	/* A drawing may come out a pixel off. Cropping or extending it keeps it sharp. */
	if (sizing.is_drawing && abs(from.width - to.width) <= 1 && abs(from.height - to.height) <= 1)
		return APPLY(chain, vips_embed, 0, 0, to.width, to.height, "extend", VIPS_EXTEND_COPY,
		             NULL);
	double across = fmin((double)to.width / from.width, 1);
	double down = fmin((double)to.height / from.height, 1);
	return (across == 1 && down == 1) || APPLY(chain, vips_resize, across, "vscale", down, NULL);
}

/* Of four bands of bytes. vips_premultiply gives floats, which make all that follows slow. */
static int premultiply_region(VipsRegion *out, void *in, void *image UNUSED, void *unused UNUSED,
                              gboolean *stop UNUSED)
{
	VipsRect *area = &out->valid;
	if (vips_region_prepare(in, area) != 0)
		return -1;
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++) {
		const uint32_t *from = (const uint32_t *)VIPS_REGION_ADDR((VipsRegion *)in, area->left, y);
		uint32_t *to = (uint32_t *)VIPS_REGION_ADDR(out, area->left, y);
		for (int x = 0; x < area->width; x++)
			to[x] = color_premultiply(from[x]);
	}
	return 0;
}

static int deinterlace_region(VipsRegion *out, void *context, void *image, void *unused UNUSED,
                              gboolean *stop UNUSED)
{
	VipsRegion *in = context;
	VipsRect *area = &out->valid;
	int last_even = (vips_image_get_height(image) - 1) & ~1, top = area->top & ~1;
	VipsRect wider = {area->left, top, area->width,
	                  MIN(VIPS_RECT_BOTTOM(area) & ~1, last_even) + 1 - top};
	if (vips_region_prepare(in, &wider) != 0)
		return -1;
	int bytes = area->width * vips_image_get_bands(image);
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++) {
		const uint8_t *above = VIPS_REGION_ADDR(in, area->left, y & ~1);
		const uint8_t *below = VIPS_REGION_ADDR(in, area->left, MIN((y + 1) & ~1, last_even));
		uint8_t *to = VIPS_REGION_ADDR(out, area->left, y);
		for (int i = 0; i < bytes; i++)
			to[i] = (uint8_t)((above[i] + below[i] + 1) / 2);
	}
	return 0;
}

/* An operation of our own, which keeps the image's size and bands. */
static bool generate(struct chain *chain, VipsGenerateFn fill_region)
{
	VipsImage *in = chain->image;
	/* The new image takes over the reference to its input. */
	chain->image = vips_image_new();
	vips_object_local(chain->image, in);
	return vips_image_pipelinev(chain->image, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL) == 0 &&
	       vips_image_generate(chain->image, vips_start_one, fill_region, vips_stop_one, in,
	                           NULL) == 0;
}

/* Gives premultiplied sRGB in three or four bands of bytes. */
static bool build_chain(struct chain *chain, struct sizing sizing)
{
	/* Colour management is slow, so it comes after most pixels are gone. */
	if (!vips_image_hasalpha(chain->image) && !sizing.deinterlace)
		return shrink(chain, sizing) && convert_to_srgb(chain);
	/* Clear pixels must not lend their colour to their neighbours. */
	return convert_to_srgb(chain) &&
	       (vips_image_get_bands(chain->image) < 4 || generate(chain, premultiply_region)) &&
	       (!sizing.deinterlace || generate(chain, deinterlace_region)) && shrink(chain, sizing);
}

/* Which stored pixels make part of the upright picture, and where on a surface they go. */
struct placement {
	struct rect stored;
	uint32_t *first;
	ptrdiff_t column_step, row_step;
};

static struct placement place(VipsImage *image, struct rect part, const struct surface *out)
{
	struct placement placement = {part, out->pixels, 1, out->stride};
	struct rect *stored = &placement.stored;
	if (vips_image_get_orientation_swap(image))
		placement = (struct placement){
			{part.y, part.x, part.height, part.width}, out->pixels, out->stride, 1};
	/* In EXIF's numbering. */
	int orientation = vips_image_get_orientation(image);
	if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
		stored->x = vips_image_get_width(image) - rect_right(*stored);
		placement.first += (stored->width - 1) * placement.column_step;
		placement.column_step = -placement.column_step;
	}
	if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
		stored->y = vips_image_get_height(image) - rect_bottom(*stored);
		placement.first += (stored->height - 1) * placement.row_step;
		placement.row_step = -placement.row_step;
	}
	return placement;
}

static void place_rows(const struct placement *placement, VipsRegion *region, struct rect rows)
{
	int bands = vips_image_get_bands(region->im);
	for (int y = rows.y; y < rect_bottom(rows); y++) {
		const uint8_t *in = VIPS_REGION_ADDR(region, rows.x, y);
		uint32_t *out = placement->first + (y - placement->stored.y) * placement->row_step;
		for (int x = 0; x < rows.width; x++, in += bands) {
			/* A sharp filter overshoots, which could leave a colour brighter than its alpha. */
			int alpha = bands == 4 ? in[3] : 255;
			out[x * placement->column_step] = color_pack(
				alpha, min_int(in[0], alpha), min_int(in[1], alpha), min_int(in[2], alpha));
		}
	}
}

/*
 * Computes part of the picture a strip at a time, so that no other copy of it is ever whole. A
 * decoder is also taken through the rows that are not wanted, where a file may prove to end early.
 */
static bool compute(const struct surface *out, VipsImage *image, struct rect part, bool is_drawing,
                    struct error *error)
{
	if (vips_image_get_bands(image) < 3)
		return error_set(error, "has colours of an unknown kind");
	struct placement placement = place(image, part, out);
	struct size size = stored_size(image);
	VipsRegion *region = vips_region_new(image);
	bool done = region != NULL;
	for (int y = 0; done && y < size.height; y += STRIP_ROWS) {
		VipsRect strip = {0, y, 1, min_int(STRIP_ROWS, size.height - y)};
		struct rect rows =
			rect_intersection((struct rect){0, y, size.width, strip.height}, placement.stored);
		if (!rect_empty(rows))
			strip = (VipsRect){rows.x, y, rows.width, strip.height};
		else if (is_drawing)
			continue;
		if ((done = vips_region_prepare(region, &strip) == 0))
			place_rows(&placement, region, rows);
	}
	g_clear_object(&region);
	return done || error_from_vips(error);
}

static bool compute_enlarged(const struct surface *out, VipsImage *image, struct sizing sizing,
                             struct error *error)
{
	struct bicubic bicubic = {upright_size(image), sizing.scaled, sizing.kept};
	if (size_equal(bicubic.from, bicubic.to))
		return compute(out, image, sizing.kept, sizing.is_drawing, error);
	struct rect source = bicubic_source(&bicubic);
	struct surface small = {0};
	bool done = surface_init(&small, rect_size(source), error) &&
	            compute(&small, image, source, sizing.is_drawing, error) &&
	            bicubic_enlarge(out, &small, &bicubic, error);
	surface_finish(&small);
	return done;
}

bool surface_is_opaque(const struct surface *surface)
{
	uint32_t all = COLOR_WHITE;
	for (int y = 0; y < surface->height; y++) {
		for (int x = 0; x < surface->width; x++)
			all &= surface_row(surface, y)[x];
	}
	return color_alpha(all) == 255;
}

/* A drawing that fills its page still covers only part of the pixels in which the page ends. */
static void close_edges(const struct surface *surface, struct sizing sizing)
{
	struct rect page = {1, 1, sizing.scaled.width - 2, sizing.scaled.height - 2};
	struct rect inner = rect_intersection(page, sizing.kept);
	if (rect_empty(inner))
		return;
	inner = rect_moved(inner, -sizing.kept.x, -sizing.kept.y);
	struct surface inside = surface_part(surface, inner);
	if (!surface_is_opaque(&inside))
		return;
	for (int y = 0; y < surface->height; y++) {
		const uint32_t *nearest =
			surface_row(surface, clamp_int(y, inner.y, rect_bottom(inner) - 1));
		uint32_t *row = surface_row(surface, y);
		for (int x = 0; x < surface->width; x++)
			row[x] = color_over(row[x], nearest[clamp_int(x, inner.x, rect_right(inner) - 1)]);
	}
}

bool convert(const struct surface *out, VipsImage *image, struct sizing sizing, struct error *error)
{
	struct chain chain = {image};
	bool done = build_chain(&chain, sizing) ? compute_enlarged(out, chain.image, sizing, error)
	                                        : error_from_vips(error);
	g_object_unref(chain.image);
	if (done && sizing.is_drawing)
		close_edges(out, sizing);
	return done;
}
