/* Where on a panel the canvas lies, and which part of a wall's canvas that is. */

#include <math.h>

#include "show/sections.h"
#include "show/show.h"

#define BEZEL_MAX_PIXELS 2000
/* So that the gaps of the widest wall still leave room for its pictures. */
#define BEZEL_MAX_FRACTION 0.06f

static bool parse_tile(UNUSED const struct key *key, const char *text,
                       UNUSED struct key_context *context, void *value, struct error *error)
{
	float numbers[2];
	bool valid = numbers_scan(text, numbers, 2) == 2;
	for (int i = 0; valid && i < 2; i++)
		valid = numbers[i] == floorf(numbers[i]) && numbers[i] >= 1 && numbers[i] <= WALL_MAX_SIDE;
	if (!valid)
		return error_set(error, "'%.100s' is not a column and a row from 1 to %d, such as 2 1",
		                 text, WALL_MAX_SIDE);
	*(struct wall_tile *)value = (struct wall_tile){(int)numbers[0] - 1, (int)numbers[1] - 1};
	return true;
}

static bool parse_bezel(UNUSED const struct key *key, const char *text,
                        UNUSED struct key_context *context, void *value, struct error *error)
{
	struct length *gaps = value;
	const char *rest = text;
	bool valid = length_scan(&rest, &gaps[0]);
	gaps[1] = gaps[0];
	if (!valid || (*rest && !length_scan(&rest, &gaps[1])) || *rest)
		return error_set(error, "'%.100s' is not one length or two, such as 40px or 40px 36px",
		                 text);
	for (int i = 0; i < 2; i++) {
		if (gaps[i].amount < 0 ||
		    gaps[i].amount > (gaps[i].is_fraction ? BEZEL_MAX_FRACTION : BEZEL_MAX_PIXELS))
			return error_set(error, "%.100s is out of range: use 0 to %dpx or %g%%", text,
			                 BEZEL_MAX_PIXELS, 100 * BEZEL_MAX_FRACTION);
	}
	return true;
}

const struct key_type key_wall_tile = {"tile", parse_tile};
const struct key_type key_bezel = {"lengths", parse_bezel};

/* One dimension of a wall. */
struct extent {
	int whole, start, picture;
};

static struct extent extent_of(int side, struct length margin, int count, int index,
                               struct length bezel)
{
	int picture = side - 2 * min_int((int)lroundf(length_pixels(margin, side)), (side - 1) / 2);
	/* A percentage is of the whole wall, which includes the gaps. */
	float whole = (float)(count * picture) / (1 - (float)(count - 1) * bezel.amount);
	int gap = (int)lroundf(bezel.is_fraction ? bezel.amount * whole : bezel.amount);
	return (struct extent){count * (picture + gap) - gap, index * (picture + gap), picture};
}

struct wall_place {
	struct size canvas;
	struct rect viewport;
};

static struct wall_place place_on_wall(const struct display_config *display, struct size panel,
                                       enum rotation rotation)
{
	struct size turned = size_rotated(panel, rotation);
	struct extent x = extent_of(turned.width, display->margin, display->wall.width,
	                            display->tile.column, display->bezel[0]);
	struct extent y = extent_of(turned.height, display->margin, display->wall.height,
	                            display->tile.row, display->bezel[1]);
	return (struct wall_place){{x.whole, y.whole}, {x.start, y.start, x.picture, y.picture}};
}

bool display_check_wall(const struct display_config *display, struct size panel,
                        enum rotation rotation, struct error *error)
{
	struct size canvas = place_on_wall(display, panel, rotation).canvas;
	return max_int(canvas.width, canvas.height) <= CANVAS_MAX_SIDE ||
	       error_set(error, "a wall of %dx%d pixels is too large: each side may be %d",
	                 canvas.width, canvas.height, CANVAS_MAX_SIDE);
}

static struct wall_place place_if_possible(const struct display_config *display, struct size panel,
                                           enum rotation rotation)
{
	struct wall_place place = place_on_wall(display, panel, rotation);
	struct size own = rect_size(place.viewport);
	struct error error;
	return display_check_wall(display, panel, rotation, &error)
	           ? place
	           : (struct wall_place){own, rect_of_size(own)};
}

struct size display_canvas(const struct display_config *display, struct size panel,
                           enum rotation rotation)
{
	return place_if_possible(display, panel, rotation).canvas;
}

struct rect display_viewport(const struct display_config *display, struct size panel,
                             enum rotation rotation)
{
	return place_if_possible(display, panel, rotation).viewport;
}
