#include "loaders/text/paint.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "pixel/color.h"

/* As fractions of the type's size. */
#define OUTLINE_WIDTH 0.055
#define EDGE_BLUR 0.01
#define HALO_BLUR 0.12
#define HALO_DROP 0.06
#define DOT_RADIUS 0.04
#define DOT_PITCH 0.32

#define BLUR_PASSES 3
#define MAX_BLUR_RADIUS 127 /* so that sums fit 16 bits */
#define EDGE_ALPHA 122
#define HALO_ALPHA 80

struct page page_create(double size_px, struct rect box)
{
	return (struct page){size_px, box, g_array_new(false, false, sizeof(struct piece)),
	                     g_array_new(false, false, sizeof(struct leader)),
	                     g_array_new(false, false, sizeof(struct text_letter))};
}

void page_destroy(struct page *page)
{
	g_array_unref(page->pieces);
	g_array_unref(page->leaders);
	g_array_unref(page->letters);
}

double aligned(enum text_align align, double spare)
{
	return align == ALIGN_START ? 0 : align == ALIGN_END ? spare : spare / 2;
}

static int whole_pixels(const struct page *page, double fraction)
{
	return max_int((int)lround(page->size_px * fraction), 1);
}

/* How far from its glyphs the backing reaches. */
static int reach_of(const struct page *page, enum text_backing backing)
{
	if (backing == BACKING_SHADOW)
		return BLUR_PASSES * whole_pixels(page, HALO_BLUR) + whole_pixels(page, HALO_DROP) + 1;
	return backing == BACKING_OUTLINE ? whole_pixels(page, OUTLINE_WIDTH) + 2 : 1;
}

static struct rect rect_around(struct extent extent, int margin)
{
	if (extent.width <= 0 || extent.height <= 0)
		return (struct rect){0};
	int x = (int)floor(extent.x) - margin, y = (int)floor(extent.y) - margin;
	return (struct rect){x, y, (int)ceil(extent.x + extent.width) + margin - x,
	                     (int)ceil(extent.y + extent.height) + margin - y};
}

static struct rect piece_bounds(const struct piece *piece, int reach)
{
	struct extent ink = layout_ink(piece->layout);
	ink.x += piece->x;
	ink.y += piece->y;
	return rect_around(ink, reach);
}

struct rect page_bounds(const struct page *page, enum text_backing backing)
{
	struct rect bounds = {0};
	for (unsigned i = 0; i < page->pieces->len; i++) {
		const struct piece *piece = &g_array_index(page->pieces, struct piece, i);
		bounds = rect_union(bounds, piece_bounds(piece, reach_of(page, backing)));
	}
	if (backing == BACKING_PANEL && !rect_empty(bounds))
		bounds = rect_union(bounds, rect_around(page->panel, 0));
	return bounds;
}

void paint_use_color(cairo_t *cairo, uint32_t color, double opacity)
{
	cairo_set_source_rgba(cairo, color_red(color) / 255.0, color_green(color) / 255.0,
	                      color_blue(color) / 255.0, opacity * color_alpha(color) / 255.0);
}

static void trace_pieces(cairo_t *cairo, const struct page *page,
                         void (*trace)(cairo_t *, PangoLayout *))
{
	for (unsigned i = 0; i < page->pieces->len; i++) {
		const struct piece *piece = &g_array_index(page->pieces, struct piece, i);
		cairo_move_to(cairo, piece->x, piece->y);
		trace(cairo, piece->layout);
	}
}

/* All rows share one grid of dots. */
void paint_leader(cairo_t *cairo, const struct leader *leader, double size_px, uint32_t color)
{
	double pitch = size_px * DOT_PITCH, radius = size_px * DOT_RADIUS;
	cairo_new_path(cairo);
	for (int dot = (int)ceil(leader->from_x / pitch); dot * pitch < leader->to_x; dot++) {
		cairo_new_sub_path(cairo);
		cairo_arc(cairo, dot * pitch, leader->y - radius, radius, 0, 2 * M_PI);
	}
	paint_use_color(cairo, color, 0.45);
	cairo_fill(cairo);
}

static void paint_glyphs(cairo_t *cairo, const struct page *page, uint32_t color)
{
	paint_use_color(cairo, color, 1);
	trace_pieces(cairo, page, pango_cairo_show_layout);
	for (unsigned i = 0; i < page->leaders->len; i++)
		paint_leader(cairo, &g_array_index(page->leaders, struct leader, i), page->size_px, color);
}

static void paint_outline(cairo_t *cairo, const struct page *page)
{
	trace_pieces(cairo, page, pango_cairo_layout_path);
	cairo_set_line_width(cairo, 2 * fmax(page->size_px * OUTLINE_WIDTH, 1));
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
	cairo_stroke_preserve(cairo);
	cairo_fill(cairo);
}

static void paint_panel(cairo_t *cairo, const struct page *page)
{
	struct extent panel = page->panel;
	double radius = page->panel_radius;
	for (int corner = 0; corner < 4; corner++) {
		double x = corner == 0 || corner == 3 ? panel.x + panel.width - radius : panel.x + radius;
		double y = corner < 2 ? panel.y + panel.height - radius : panel.y + radius;
		cairo_arc(cairo, x, y, radius, corner * M_PI_2, (corner + 1) * M_PI_2);
	}
	cairo_fill(cairo);
}

static void slide_window(uint8_t *restrict means, uint16_t *restrict sums, const uint8_t *entering,
                         const uint8_t *leaving, size_t width, uint16_t reciprocal_q16)
{
	for (size_t x = 0; x < width; x++) {
		uint16_t sum = sums[x] + entering[x];
		means[x] = (uint8_t)((uint32_t)sum * reciprocal_q16 >> 16);
		sums[x] = sum - leaving[x];
	}
}

/* Whole rows at a time, which vectorises. Beyond the edges it is clear. */
static void blur_columns(uint8_t *out, const uint8_t *in, size_t width, int height, int radius)
{
	uint16_t *sums = g_new(uint16_t, width);
	uint8_t *clear = g_malloc0(width);
	radius = min_int(radius, MAX_BLUR_RADIUS);
	for (size_t x = 0; x < width; x++)
		sums[x] = (uint16_t)radius; /* for rounding */
	for (int y = -radius; y < height; y++)
		slide_window(out + max_int(y, 0) * width, sums,
		             y + radius < height ? in + (y + radius) * width : clear,
		             y >= radius ? in + (y - radius) * width : clear, width,
		             65536 / (2 * radius + 1));
	g_free(sums);
	g_free(clear);
}

/* Three box blurs are close to a Gaussian. It leaves rows as columns, so twice blurs both ways. */
static void blur_and_transpose(uint8_t *plane, int width, int height, int radius)
{
	g_autofree uint8_t *other = g_malloc0_n(width, height);
	blur_columns(other, plane, width, height, radius);
	blur_columns(plane, other, width, height, radius);
	blur_columns(other, plane, width, height, radius);
	for (size_t x = 0; x < (size_t)width; x++) {
		for (size_t y = 0; y < (size_t)height; y++)
			plane[x * height + y] = other[y * width + x];
	}
}

static uint8_t *blurred_alpha(const uint32_t *pixels, struct size size, int radius)
{
	uint8_t *plane = g_malloc0_n(size.width, size.height);
	for (size_t i = 0; i < (size_t)size.width * size.height; i++)
		plane[i] = (uint8_t)color_alpha(pixels[i]);
	blur_and_transpose(plane, size.width, size.height, radius);
	blur_and_transpose(plane, size.height, size.width, radius);
	return plane;
}

/* Out of 255: how much of the halo is left at a place. The edge of the box must not cut it off. */
static int fade_at(int place, int start, int length, int distance)
{
	return clamp_int(min_int(place - start, start + length - 1 - place) * 255 / distance, 0, 255);
}

/* A fine edge parts each letter from what is behind it. A stronger halo would look dirty. */
static void add_shadow(uint32_t *pixels, struct rect area, const struct page *page, uint32_t color)
{
	int radius = whole_pixels(page, HALO_BLUR), drop = whole_pixels(page, HALO_DROP);
	g_autofree uint8_t *edge =
		blurred_alpha(pixels, rect_size(area), whole_pixels(page, EDGE_BLUR));
	g_autofree uint8_t *halo = blurred_alpha(pixels, rect_size(area), radius);
	g_autofree uint8_t *column_fades = g_malloc(area.width);
	for (int x = 0; x < area.width; x++)
		column_fades[x] = (uint8_t)fade_at(area.x + x, page->box.x, page->box.width, 2 * radius);

	uint32_t shades[256];
	uint8_t halo_alphas[256];
	for (int level = 0; level < 256; level++) {
		shades[level] = color_scale(color_premultiply(color), level);
		halo_alphas[level] = (uint8_t)lround(HALO_ALPHA * (1 - pow(1 - level / 255.0, 1.5)));
	}
	for (int y = drop; y < area.height; y++) {
		unsigned row_fade = fade_at(area.y + y, page->box.y, page->box.height, 2 * radius);
		for (int x = 0; x < area.width; x++) {
			size_t i = (size_t)y * area.width + x;
			unsigned far =
				halo_alphas[halo[i - (size_t)drop * area.width]] * row_fade * column_fades[x] >> 16;
			unsigned near = min_int(edge[i] * 4, EDGE_ALPHA);
			uint32_t shade = shades[near + far - near * far / 255];
			pixels[i] = pixels[i] ? color_over(pixels[i], shade) : shade;
		}
	}
}

static void paint(cairo_surface_t *surface, const struct page *page, struct rect area,
                  const struct text_parameters *wanted)
{
	cairo_t *cairo = cairo_create(surface);
	cairo_translate(cairo, -area.x, -area.y);
	paint_use_color(cairo, wanted->backing_color, 1);
	if (wanted->backing == BACKING_OUTLINE)
		paint_outline(cairo, page);
	else if (wanted->backing == BACKING_PANEL)
		paint_panel(cairo, page);
	paint_glyphs(cairo, page, wanted->color);
	cairo_destroy(cairo);
	cairo_surface_flush(surface);
	if (wanted->backing == BACKING_SHADOW)
		add_shadow((uint32_t *)cairo_image_surface_get_data(surface), area, page,
		           wanted->backing_color);
}

bool page_paint(const struct page *page, struct rect area, struct task *task, struct error *error)
{
	const struct text_parameters *wanted = task->parameters;
	if (rect_empty(area))
		return true;
	size_t count = (size_t)area.width * area.height;
	size_t letter_bytes = page->letters->len * sizeof(struct text_letter);
	uint32_t *out = task_output(task, sizeof(*out) * count + letter_bytes, error);
	if (!out)
		return false;
	if (letter_bytes > 0)
		memcpy(out + count, page->letters->data, letter_bytes);
	((struct text_info *)task->info)->letter_count = page->letters->len;

	/* Glyphs just outside cast shadows inside, and a ticker's strips must join without a seam. */
	int reach = reach_of(page, wanted->backing);
	struct rect wider = {area.x - reach, area.y - reach, area.width + 2 * reach,
	                     area.height + 2 * reach};
	cairo_surface_t *surface =
		cairo_image_surface_create(CAIRO_FORMAT_ARGB32, wider.width, wider.height);
	cairo_status_t status = cairo_surface_status(surface);
	if (status == CAIRO_STATUS_SUCCESS) {
		paint(surface, page, wider, wanted);
		const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(surface);
		for (size_t y = 0; y < (size_t)area.height; y++)
			memcpy(out + y * area.width, pixels + (y + reach) * wider.width + reach,
			       sizeof(*out) * area.width);
		((struct text_info *)task->info)->area = area;
	}
	cairo_surface_destroy(surface);
	return status == CAIRO_STATUS_SUCCESS ||
	       error_set(error, "cannot draw text: %s", cairo_status_to_string(status));
}
