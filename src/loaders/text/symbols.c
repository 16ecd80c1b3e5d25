#include "loaders/text/symbols.h"

#include <math.h>

#include "media/weather_symbol.h"

/* As fractions of the type's size. A symbol's middle is level with that of the capitals. */
#define SIDE 1.36
#define ABOVE_BASELINE 1.04

/* Symbols are drawn in a square of 100, with y downward. */
#define UNITS 100
#define PARTING 4.5 /* the clear edge between a shape and what lies behind it */

struct tones {
	uint32_t sun, moon, cloud, dark_cloud, rain, snow;
};

static const struct tones on_dark = {0xffc83d, 0xf4e6b4, 0xf1f5fa, 0xa9b6c8, 0x5cb8ff, 0xffffff};
static const struct tones on_light = {0xf5a700, 0xd9a933, 0xa3b1c4, 0x6b7a90, 0x1d7fe0, 0x5b9bd5};

static void *copy_symbol(const void *symbol)
{
	return g_memdup2(symbol, sizeof(struct weather_symbol));
}

void symbols_mark(PangoAttrList *attributes, const char *text, double size_px)
{
	int side = pango_units_from_double(SIDE * size_px);
	PangoRectangle square = {0, -pango_units_from_double(ABOVE_BASELINE * size_px), side, side};
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		struct weather_symbol symbol;
		if (!weather_symbol_of(g_utf8_get_char(at), &symbol))
			continue;
		PangoAttribute *shape = pango_attr_shape_new_with_data(
			&square, &square, copy_symbol(&symbol), copy_symbol, g_free);
		shape->start_index = (unsigned)(at - text);
		shape->end_index = (unsigned)(g_utf8_next_char(at) - text);
		pango_attr_list_insert(attributes, shape);
	}
}

static void use(cairo_t *cairo, uint32_t tone)
{
	cairo_set_source_rgb(cairo, (tone >> 16) / 255.0, (tone >> 8 & 255) / 255.0,
	                     (tone & 255) / 255.0);
}

static void circle(cairo_t *cairo, double x, double y, double radius)
{
	cairo_new_sub_path(cairo);
	cairo_arc(cairo, x, y, radius, 0, 2 * M_PI);
}

static void line(cairo_t *cairo, double x, double y, double dx, double dy)
{
	cairo_move_to(cairo, x, y);
	cairo_rel_line_to(cairo, dx, dy);
}

static void stroke(cairo_t *cairo, uint32_t tone, double width)
{
	use(cairo, tone);
	cairo_set_line_width(cairo, width);
	cairo_stroke(cairo);
}

static void fill_in_front(cairo_t *cairo, uint32_t tone)
{
	cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
	cairo_set_line_width(cairo, 2 * PARTING);
	cairo_stroke_preserve(cairo);
	cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
	use(cairo, tone);
	cairo_fill(cairo);
}

static void draw_moon(cairo_t *cairo, const struct tones *tones, double x, double y, double radius)
{
	use(cairo, tones->moon);
	circle(cairo, x, y, radius);
	cairo_fill(cairo);
	cairo_set_operator(cairo, CAIRO_OPERATOR_CLEAR);
	circle(cairo, x + 0.55 * radius, y - 0.45 * radius, 0.8 * radius);
	cairo_fill(cairo);
	cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
}

/* The rays that a cloud would cut to slivers are left out, clockwise from the lower right. */
static void draw_sun(cairo_t *cairo, const struct tones *tones, double x, double y, double reach,
                     int hidden_rays)
{
	use(cairo, tones->sun);
	circle(cairo, x, y, reach / 2);
	cairo_fill(cairo);
	for (int ray = 1 + hidden_rays; ray <= 8; ray++) {
		double dx = reach * cos(ray * M_PI_4), dy = reach * sin(ray * M_PI_4);
		line(cairo, x + 0.74 * dx, y + 0.74 * dy, 0.2 * dx, 0.2 * dy);
	}
	stroke(cairo, tones->sun, 0.14 * reach);
}

/* From the left end of its flat base. */
static void draw_cloud(cairo_t *cairo, uint32_t tone, double x, double y, double width)
{
	circle(cairo, x + 0.19 * width, y - 0.19 * width, 0.19 * width);
	circle(cairo, x + 0.47 * width, y - 0.35 * width, 0.26 * width);
	circle(cairo, x + 0.78 * width, y - 0.22 * width, 0.22 * width);
	cairo_rectangle(cairo, x + 0.19 * width, y - 0.2 * width, 0.59 * width, 0.2 * width);
	fill_in_front(cairo, tone);
}

static void draw_flake(cairo_t *cairo, uint32_t tone, double x, double y)
{
	for (int spoke = 0; spoke < 3; spoke++) {
		double dx = 7 * sin(spoke * M_PI / 3), dy = 7 * cos(spoke * M_PI / 3);
		line(cairo, x - dx, y - dy, 2 * dx, 2 * dy);
	}
	stroke(cairo, tone, 3.2);
}

static void draw_bolt(cairo_t *cairo, uint32_t tone)
{
	static const double corners[][2] = {{54, 50}, {37, 78}, {48, 78}, {44, 98}, {63, 70}, {52, 70}};
	for (size_t i = 0; i < LENGTH_OF(corners); i++)
		cairo_line_to(cairo, corners[i][0], corners[i][1]);
	cairo_close_path(cairo);
	fill_in_front(cairo, tone);
}

static void draw_precipitation(cairo_t *cairo, const struct tones *tones,
                               const struct weather_symbol *symbol)
{
	/* Beside a bolt there is room for one on each side, or two if they are close. */
	static const double places[2][3][4] = {{{39, 61}, {29, 50, 71}, {23, 41, 59, 77}},
	                                       {{25, 75}, {25, 75}, {10, 26, 74, 90}}};
	const double *xs = places[symbol->thunder][symbol->strength];
	for (int i = 0; i < 4 && xs[i] > 0; i++) {
		double length = 9 + 4.5 * symbol->strength;
		if (symbol->precipitation == PRECIPITATION_SNOW ||
		    (symbol->precipitation == PRECIPITATION_SLEET && i % 2)) {
			draw_flake(cairo, tones->snow, xs[i], i % 2 ? 88 : 81);
		} else {
			line(cairo, xs[i] + length / 6, 77, -length / 3, length);
			stroke(cairo, tones->rain, 5.5);
		}
	}
}

static void draw_symbol(cairo_t *cairo, const struct tones *tones,
                        const struct weather_symbol *symbol)
{
	bool is_wet = symbol->precipitation != PRECIPITATION_NONE;
	uint32_t cloud = symbol->thunder || symbol->strength == 2 ? tones->dark_cloud : tones->cloud;
	switch (symbol->sky) {
	case SKY_CLEAR:
		if (symbol->night)
			draw_moon(cairo, tones, 52, 50, 34);
		else
			draw_sun(cairo, tones, 50, 50, 45, 0);
		break;
	case SKY_FAIR:
		if (symbol->night)
			draw_moon(cairo, tones, 42, 42, 31);
		else
			draw_sun(cairo, tones, 44, 44, 41, 2);
		draw_cloud(cairo, cloud, 43, 84, 53);
		break;
	case SKY_PARTLY_CLOUDY:
		if (symbol->night)
			draw_moon(cairo, tones, 79, is_wet ? 18 : 27, 17);
		else
			draw_sun(cairo, tones, 70, is_wet ? 29 : 39, 28, 4);
		draw_cloud(cairo, cloud, is_wet ? 9 : 4, is_wet ? 67 : 80, is_wet ? 74 : 79);
		break;
	case SKY_CLOUDY:
		if (!is_wet)
			draw_cloud(cairo, tones->dark_cloud, 39, 56, 58);
		draw_cloud(cairo, cloud, is_wet ? 8 : 4, is_wet ? 67 : 79, is_wet ? 84 : 79);
		break;
	case SKY_FOG:
		draw_cloud(cairo, cloud, 10, 61, 80);
		line(cairo, 14, 73, 62, 0);
		line(cairo, 26, 86, 60, 0);
		stroke(cairo, tones->dark_cloud, 6);
		break;
	}
	if (is_wet)
		draw_precipitation(cairo, tones, symbol);
	if (symbol->thunder)
		draw_bolt(cairo, tones->sun);
}

void symbols_draw(cairo_t *cairo, PangoAttrShape *shape, gboolean only_path, void *unused UNUSED)
{
	if (only_path)
		return;
	/* Dark text lies on a light ground. */
	double x, y, red = 1, green = 1, blue = 1;
	cairo_pattern_get_rgba(cairo_get_source(cairo), &red, &green, &blue, NULL);
	cairo_get_current_point(cairo, &x, &y);
	double scale = pango_units_to_double(shape->ink_rect.width) / UNITS;
	if (!(scale > 0))
		return;

	cairo_save(cairo);
	cairo_translate(cairo, x, y + pango_units_to_double(shape->ink_rect.y));
	cairo_scale(cairo, scale, scale);
	cairo_new_path(cairo);
	cairo_rectangle(cairo, 0, 0, UNITS, UNITS);
	cairo_clip(cairo);
	cairo_push_group(cairo);
	cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
	draw_symbol(cairo, red + green + blue > 1.4 ? &on_dark : &on_light, shape->data);
	cairo_pop_group_to_source(cairo);
	cairo_paint(cairo);
	cairo_restore(cairo);
}
