/* Transitions in which an edge crosses the picture. */

#include "pixel/kernels.h"
#include "scenes/transitions/transitions.h"

/* The width of a soft edge, as a share of the way it travels. */
#define SOFTNESS 0.12f
#define STRIP_WIDTH 256

static bool is_vertical(enum direction direction)
{
	return direction == DIRECTION_UP || direction == DIRECTION_DOWN;
}

static bool is_backward(enum direction direction)
{
	return direction == DIRECTION_LEFT || direction == DIRECTION_UP;
}

/* Fills in when the edge reaches each of `count` pixels from (x, y), from 0 to 1. */
typedef void arrival_row(const struct transition *transition, float *restrict arrivals, int x,
                         int y, int count);

static inline uint8_t weight_at(float front, float arrival)
{
	return (uint8_t)(int)(smoothstep(0, 1, (front - arrival) * (1 / SOFTNESS)) * 255 + 0.5f);
}

/* An edge reaches an area first and last at a corner, or at its point nearest to the centre. */
static bool has_one_weight(const struct transition *transition, struct rect area, float front,
                           arrival_row *find_arrivals, uint8_t *weight)
{
	int right = rect_right(area) - 1, bottom = rect_bottom(area) - 1;
	float arrival;
	find_arrivals(transition, &arrival, clamp_int(transition->size.width / 2, area.x, right),
	              clamp_int(transition->size.height / 2, area.y, bottom), 1);
	*weight = weight_at(front, arrival);
	for (int corner = 0; corner < 4; corner++) {
		find_arrivals(transition, &arrival, corner % 2 ? right : area.x,
		              corner / 2 ? bottom : area.y, 1);
		if (weight_at(front, arrival) != *weight)
			return false;
	}
	return true;
}

static void draw_soft_edge(const struct transition *transition, const struct tile *tile,
                           arrival_row *find_arrivals)
{
	struct rect area = tile->area;
	float front = smoothstep(0, 1, transition->progress) * (1 + SOFTNESS);
	uint8_t weight;
	/* Away from the edge one side is enough. */
	if (has_one_weight(transition, area, front, find_arrivals, &weight) &&
	    (weight == 0 || weight == 255)) {
		transition_crossfade(transition, tile, weight ? 1 : 0);
		return;
	}

	struct scratch scratch = tile->scratch;
	struct surface from = transition->fetch(transition->context, SIDE_OUTGOING, area, &scratch);
	struct surface to = transition->fetch(transition->context, SIDE_INCOMING, area, &scratch);
	for (int y = 0; y < area.height; y++) {
		float arrivals[STRIP_WIDTH];
		uint8_t weights[STRIP_WIDTH];
		find_arrivals(transition, arrivals, area.x, area.y + y, area.width);
		for (int i = 0; i < area.width; i++)
			weights[i] = weight_at(front, arrivals[i]);
		pixel_kernels()->mix_each(tile_at(tile, area.x, area.y + y), surface_row(&from, y),
		                          surface_row(&to, y), weights, area.width);
	}
}

/* Narrow strips, so that most lie wholly on one side of the edge. */
static void draw_in_strips(const struct transition *transition, const struct tile *tile,
                           arrival_row *find_arrivals)
{
	for (int x = tile->area.x; x < rect_right(tile->area); x += STRIP_WIDTH) {
		struct rect strip = {x, tile->area.y, min_int(STRIP_WIDTH, rect_right(tile->area) - x),
		                     tile->area.height};
		struct tile part = tile_part(tile, strip);
		draw_soft_edge(transition, &part, find_arrivals);
	}
}

static void wipe_arrivals(const struct transition *transition, float *restrict arrivals, int x,
                          int y, int count)
{
	bool vertical = is_vertical(transition->direction),
		 backward = is_backward(transition->direction);
	int side = vertical ? transition->size.height : transition->size.width;
	int first = vertical ? y : x, step = vertical ? 0 : 1;
	float start = backward ? 1 : 0, scale = (backward ? -1.f : 1.f) / (float)side;
	for (int i = 0; i < count; i++)
		arrivals[i] = start + ((float)(first + i * step) + 0.5f) * scale;
}

static void iris_arrivals(const struct transition *transition, float *restrict arrivals, int x,
                          int y, int count)
{
	struct size size = transition->size;
	float scale = 1 / distance((float)size.width, (float)size.height);
	for (int i = 0; i < count; i++)
		arrivals[i] = scale * distance((float)(2 * (x + i) + 1 - size.width),
		                               (float)(2 * y + 1 - size.height));
}

static void draw_wipe(const struct transition *transition, const struct tile *tile)
{
	draw_in_strips(transition, tile, wipe_arrivals);
}

static void draw_iris(const struct transition *transition, const struct tile *tile)
{
	draw_in_strips(transition, tile, iris_arrivals);
}

static struct rect place_pushed(const struct transition *transition, enum side side)
{
	bool vertical = is_vertical(transition->direction);
	int length = vertical ? transition->size.height : transition->size.width;
	int travelled = (int)(smoothstep(0, 1, transition->progress) * (float)length + 0.5f);
	int shift = side == SIDE_OUTGOING ? travelled : travelled - length;
	if (is_backward(transition->direction))
		shift = -shift;
	return rect_moved(rect_of_size(transition->size), vertical ? 0 : shift, vertical ? shift : 0);
}

static void draw_push(const struct transition *transition, const struct tile *tile)
{
	for (enum side side = SIDE_OUTGOING; side <= SIDE_INCOMING; side++) {
		struct rect place = place_pushed(transition, side);
		struct rect area = rect_intersection(place, tile->area);
		if (rect_empty(area))
			continue;
		struct tile part = tile_part(tile, area);
		struct surface to = tile_surface(&part);
		struct surface from = transition->fetch(
			transition->context, side, rect_moved(area, -place.x, -place.y), &part.scratch);
		surface_copy(&to, &from);
	}
}

const struct transition_class transition_wipe = {"wipe", "a soft edge sweeps across", draw_wipe};

const struct transition_class transition_iris = {"iris", "a soft circle opens from the centre",
                                                 draw_iris};

const struct transition_class transition_push = {"push", "the new slide pushes the old one off",
                                                 draw_push, .place = place_pushed};
