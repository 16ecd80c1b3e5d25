#include "scenes/box.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "pixel/color.h"

#define BLANKS " \t"
#define USUAL_BORDER ((struct length){0.002f, true})

static bool check_length(struct length length, const char *text, struct error *error)
{
	return (length.amount >= 0 && length.amount <= (length.is_fraction ? 1 : CANVAS_MAX_SIDE)) ||
	       error_set(error, "%.100s is out of range: lengths go from 0 to %dpx or 100%%", text,
	                 CANVAS_MAX_SIDE);
}

static bool parse_padding(UNUSED const struct key *key, const char *text,
                          UNUSED struct key_context *context, void *value, struct error *error)
{
	struct length sides[4];
	const char *rest = text;
	size_t count = 0;
	while (count < LENGTH_OF(sides) && length_scan(&rest, &sides[count])) {
		if (!check_length(sides[count++], text, error))
			return false;
		/* Without the blank, it may be a decimal comma. */
		rest += strncmp(rest, ", ", 2) == 0 ? 1 + strspn(rest + 1, BLANKS) : 0;
	}
	if (count == 0 || *rest)
		return error_set(error, "'%.100s' is not one to four lengths, such as 2.5%% or 10px 30px",
		                 text);
	for (size_t i = count; i < LENGTH_OF(sides); i++)
		sides[i] = sides[i == 3];
	*(struct padding *)value = (struct padding){true, sides[0], sides[1], sides[2], sides[3]};
	return true;
}

static bool parse_border(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	struct border *border = value;
	*border = (struct border){USUAL_BORDER, COLOR_WHITE};
	int widths = 0, colors = 0;
	for (const char *rest = text; *(rest += strspn(rest, "," BLANKS));) {
		struct length width;
		const char *after = rest;
		if (length_scan(&after, &width)) {
			border->width = width;
			widths++;
			rest = after;
			continue;
		}
		char word[64];
		size_t length = strcspn(rest, "," BLANKS);
		snprintf(word, sizeof(word), "%.*s", (int)length, rest);
		rest += length;
		if (key_word_is(word, "none"))
			border->width.amount = 0;
		else if (key_word_is(word, "solid"))
			continue;
		else if (colors++ == 0 && !key_color.parse(key, word, context, &border->color, error))
			return false;
	}
	if (widths > 1 || colors > 1)
		return error_set(error, "'%.100s' is not a width and a colour, such as 2px white", text);
	return check_length(border->width, text, error);
}

const struct key_type key_padding = {"lengths", parse_padding};
const struct key_type key_border = {"border", parse_border};

static int whole_pixels(struct length length, int unit, float pixel_scale)
{
	return (int)lroundf(length_pixels(length, unit) * (length.is_fraction ? 1 : pixel_scale));
}

struct outline box_outline(const struct box *box, int unit, float pixel_scale)
{
	/* A fine line must not vanish from a small screen. */
	struct length width = box->border.width;
	return (struct outline){whole_pixels(box->radius, unit, pixel_scale),
	                        max_int(whole_pixels(width, unit, pixel_scale), width.amount > 0),
	                        color_premultiply(box->border.color)};
}

struct insets box_insets(const struct box *box, int unit, float pixel_scale)
{
	const struct padding *padding = &box->padding;
	int border = box_outline(box, unit, pixel_scale).border;
	return (struct insets){border + whole_pixels(padding->top, unit, pixel_scale),
	                       border + whole_pixels(padding->right, unit, pixel_scale),
	                       border + whole_pixels(padding->bottom, unit, pixel_scale),
	                       border + whole_pixels(padding->left, unit, pixel_scale)};
}

struct outline box_inner_outline(const struct box *box, int unit, float pixel_scale)
{
	struct insets insets = box_insets(box, unit, pixel_scale);
	struct outline outer = box_outline(box, unit, pixel_scale);
	int deepest = max_int(max_int(insets.top, insets.bottom), max_int(insets.left, insets.right));
	/* A border cuts the corners itself, and a second cut along its edge would leave a seam. */
	return (struct outline){deepest > outer.border ? max_int(outer.radius - deepest, 0) : 0};
}
