#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/keys/words.h"
#include "show/sections.h"
#include "show/show.h"

/* Fractions of the stage's shorter side, so that they keep their shape in portrait. */
#define CORNER_WIDTH 0.36f
#define CORNER_HEIGHT 0.16f
#define CORNER_INSET 0.03f
#define STRIP_THICKNESS 0.11f
/* A fraction of the stage's width. */
#define COLUMN_WIDTH 0.25f

enum preset {
	PRESET_NONE,
	PRESET_FULL,
	PRESET_TOP,
	PRESET_BOTTOM,
	PRESET_LEFT,
	PRESET_RIGHT,
	PRESET_CENTER,
	PRESET_TOP_LEFT,
	PRESET_TOP_RIGHT,
	PRESET_BOTTOM_LEFT,
	PRESET_BOTTOM_RIGHT,
};

static const char *const preset_names[] = {
	"full",     "top",       "bottom",      "left",         "right", "center",
	"top-left", "top-right", "bottom-left", "bottom-right", NULL,
};

static bool parse_preset(const char *text, struct area *area, struct error *error)
{
	char word[101];
	snprintf(word, sizeof(word), "%s", key_word_is(text, "centre") ? "center" : text);
	for (char *c = word; (c = strchr(c, ' '));)
		*c = '-';
	area->preset = choice_find(word, preset_names, error) + PRESET_FULL;
	return area->preset != PRESET_NONE;
}

static bool parse_area(UNUSED const struct key *key, const char *text,
                       UNUSED struct key_context *context, void *value, struct error *error)
{
	struct area *area = value;
	if (isalpha((unsigned char)text[0]))
		return parse_preset(text, area, error);

	area->preset = PRESET_NONE;
	struct length *lengths[] = {&area->x, &area->y, &area->width, &area->height};
	const char *rest = text;
	size_t count = 0, commas = 0;
	while (count < LENGTH_OF(lengths) && length_scan(&rest, lengths[count])) {
		const struct length *length = lengths[count++];
		if (fabsf(length->amount) > (length->is_fraction ? 4 : CANVAS_MAX_SIDE))
			return error_set(error, "%.100s is out of range: lengths go up to %dpx or 400%%", text,
			                 CANVAS_MAX_SIDE);
		commas += *rest == ',';
		rest += strspn(rest, ", \t");
	}
	if (count < LENGTH_OF(lengths) || *rest || (commas != 0 && commas != count - 1))
		return error_set(error, "'%.100s' is not x y width height, such as 0 80%% 100%% 20%%",
		                 text);
	if (area->width.amount <= 0 || area->height.amount <= 0)
		return error_set(error, "%.100s is out of range: width and height must be above 0", text);
	return true;
}

const struct key_type key_area = {"area", parse_area};

/* Edges are rounded, not sizes, so that areas which touch leave no gap. */
static struct rect from_edges(float x, float y, float width, float height)
{
	int left = (int)lroundf(x), top = (int)lroundf(y);
	return (struct rect){left, top, clamp_int((int)lroundf(x + width) - left, 1, CANVAS_MAX_SIDE),
	                     clamp_int((int)lroundf(y + height) - top, 1, CANVAS_MAX_SIDE)};
}

static struct rect corner_rect(enum preset preset, float width, float height)
{
	float unit = min_float(width, height), inset = CORNER_INSET * unit;
	bool right = preset == PRESET_TOP_RIGHT || preset == PRESET_BOTTOM_RIGHT;
	bool bottom = preset == PRESET_BOTTOM_LEFT || preset == PRESET_BOTTOM_RIGHT;
	return from_edges(right ? width - inset - CORNER_WIDTH * unit : inset,
	                  bottom ? height - inset - CORNER_HEIGHT * unit : inset, CORNER_WIDTH * unit,
	                  CORNER_HEIGHT * unit);
}

struct rect area_rect(const struct area *area, struct size stage)
{
	float width = (float)stage.width, height = (float)stage.height;
	float strip = STRIP_THICKNESS * min_float(width, height), column = COLUMN_WIDTH * width;
	switch (area->preset) {
	case PRESET_NONE:
		return from_edges(length_pixels(area->x, stage.width), length_pixels(area->y, stage.height),
		                  length_pixels(area->width, stage.width),
		                  length_pixels(area->height, stage.height));
	case PRESET_FULL:
		return rect_of_size(stage);
	case PRESET_TOP:
		return from_edges(0, 0, width, strip);
	case PRESET_BOTTOM:
		return from_edges(0, height - strip, width, strip);
	case PRESET_LEFT:
		return from_edges(0, 0, column, height);
	case PRESET_RIGHT:
		return from_edges(width - column, 0, column, height);
	case PRESET_CENTER:
		return from_edges(width / 4, height / 4, width / 2, height / 2);
	default:
		return corner_rect(area->preset, width, height);
	}
}

struct rect layer_rect(const struct layer *layer, struct size stage)
{
	const struct area *tall = &layer->portrait_area;
	bool is_given = tall->preset != PRESET_NONE || tall->width.amount > 0;
	return area_rect(is_given && stage.height > stage.width ? tall : &layer->area, stage);
}

struct rect layer_content_rect(const struct layer *layer, struct size stage)
{
	struct rect area = layer_rect(layer, stage);
	const struct box *box = &layer->content.source.look.box;
	return layer->is_zone ? rect_inset(area, box_insets(box, size_shorter_side(stage), 1)) : area;
}
