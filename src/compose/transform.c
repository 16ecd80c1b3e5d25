#include "compose/transform.h"

#include <string.h>

#include "pixel/kernels.h"

#define LEAST_MAGNIFICATION 0.02f
/* The width of a wipe's edge, as a share of what it crosses. */
#define WIPE_SOFTNESS 0.25f
/* Far outside any canvas, yet safe to add up. */
#define FARTHEST_PIXEL 1e8
/*
 * The sampling kernels take a position as a 16-bit fraction of a texture's side. With this side,
 * whatever the picture's true size, that is 8 bits of pixels and 8 of their fractions.
 */
#define SAMPLED_SIDE 256
#define FRACTION_BITS 24

static bool is_whole(float value)
{
	return value == floorf(value);
}

bool movement_needs_content(const struct movement *movement)
{
	return movement->pop != 1 || movement->reveal.kind == ENTRANCE_WIPE;
}

bool movement_transforms(const struct movement *movement)
{
	return movement_needs_content(movement) || movement->magnify != 1 || movement->degrees != 0 ||
	       !is_whole(movement->x) || !is_whole(movement->y);
}

bool movement_vanishes(const struct movement *movement)
{
	return movement->pop * movement->magnify < LEAST_MAGNIFICATION;
}

struct transform transform_of(const struct movement *movement, struct rect area,
                              struct rect content)
{
	double radians = movement->degrees * (M_PI / 180), pop = movement->pop;
	double cosine = movement->magnify * cos(radians), sine = movement->magnify * sin(radians);
	double middle_x = (area.width - 1) / 2.0, middle_y = (area.height - 1) / 2.0;
	/* Where the node's origin lies from the area's middle, once it is popped. */
	double x = (1 - pop) * (content.x + (content.width - 1) / 2.0) - middle_x;
	double y = (1 - pop) * (content.y + (content.height - 1) / 2.0) - middle_y;
	return (struct transform){
		.xx = pop * cosine,
		.xy = -pop * sine,
		.x = area.x + middle_x + movement->x + cosine * x - sine * y,
		.yx = pop * sine,
		.yy = pop * cosine,
		.y = area.y + middle_y + movement->y + sine * x + cosine * y,
		.shrink = max_int((int)(1 / (movement->pop * movement->magnify) + 0.25f), 1),
		.wipe = movement->reveal.kind == ENTRANCE_WIPE ? movement->reveal : (struct reveal){0},
		.content = content,
	};
}

static struct transform inverse_of(const struct transform *forward)
{
	double area = forward->xx * forward->yy - forward->xy * forward->yx;
	struct transform back = {forward->yy / area,  -forward->xy / area, 0,
	                         -forward->yx / area, forward->xx / area,  0};
	back.x = -(back.xx * forward->x + back.xy * forward->y);
	back.y = -(back.yx * forward->x + back.yy * forward->y);
	return back;
}

static int pixel_below(double position)
{
	return (int)floor(fmin(fmax(position, -FARTHEST_PIXEL), FARTHEST_PIXEL));
}

/* Holds all that lies within `before` of `part`, and all within `after` of where that goes. */
static struct rect box_around(const struct transform *map, struct rect part, int before, int after)
{
	if (rect_empty(part))
		return (struct rect){0};
	double half_width = (part.width - 1) / 2.0, half_height = (part.height - 1) / 2.0;
	double x = part.x + half_width, y = part.y + half_height;
	double middle_x = map->xx * x + map->xy * y + map->x,
		   middle_y = map->yx * x + map->yy * y + map->y;
	half_width += before;
	half_height += before;
	double across = fabs(map->xx) * half_width + fabs(map->xy) * half_height + after;
	double down = fabs(map->yx) * half_width + fabs(map->yy) * half_height + after;
	int left = pixel_below(middle_x - across), top = pixel_below(middle_y - down);
	return (struct rect){left, top, pixel_below(middle_x + across) + 2 - left,
	                     pixel_below(middle_y + down) + 2 - top};
}

struct rect transform_reach(const struct transform *transform, struct rect part)
{
	return box_around(transform, part, 2 * transform->shrink - 1, 0);
}

struct rect transform_source(const struct transform *transform, struct rect part)
{
	struct transform back = inverse_of(transform);
	return box_around(&back, part, 0, 2 * transform->shrink);
}

/* Positions in the shrunk picture. They are whole numbers, so that no tile rounds differently. */
struct axis {
	int64_t origin, across, down;
};

static struct axis axis_of(double across, double down, double origin, int shrink)
{
	double unit = (double)(1 << FRACTION_BITS) / shrink;
	/* Half of the last bit that the kernels take makes them round. */
	return (struct axis){llround((origin - (shrink - 1) / 2.0) * unit) + (1 << (FRACTION_BITS - 9)),
	                     llround(across * unit), llround(down * unit)};
}

static int64_t axis_at(const struct axis *axis, int x, int y)
{
	return axis->origin + x * axis->across + y * axis->down;
}

static void axis_range(const struct axis *axis, struct rect part, int *first, int *count)
{
	int64_t corner = axis_at(axis, part.x, part.y);
	int64_t across = (part.width - 1) * axis->across, down = (part.height - 1) * axis->down;
	*first = (int)((corner + min_int64(across, 0) + min_int64(down, 0)) >> FRACTION_BITS);
	*count =
		(int)((corner + max_int64(across, 0) + max_int64(down, 0)) >> FRACTION_BITS) + 2 - *first;
}

struct resampling {
	const struct transform *transform;
	struct transform_input input;
	struct axis u, v;
	bool only_shifts;
};

static struct surface wiped(const struct transform *transform, const struct surface *picture,
                            struct rect area, struct scratch *scratch)
{
	uint8_t *weights = scratch_take(scratch, area.width);
	uint32_t *clear = scratch_take(scratch, area.width * sizeof(*clear));
	memset(clear, 0, area.width * sizeof(*clear));
	for (int i = 0; i < area.width; i++) {
		float place = (float)(area.x + i - transform->content.x) / (float)transform->content.width;
		weights[i] = (uint8_t)(255 * reveal_at(transform->wipe, place, WIPE_SOFTNESS) + 0.5f);
	}
	struct tile out = tile_take(scratch, area);
	for (int y = 0; y < area.height; y++)
		pixel_kernels()->mix_each(out.pixels + y * out.stride, clear, surface_row(picture, y),
		                          weights, area.width);
	return tile_surface(&out);
}

static struct surface shrunk(const struct surface *picture, int shrink, struct scratch *scratch)
{
	struct tile out =
		tile_take(scratch, (struct rect){0, 0, picture->width / shrink, picture->height / shrink});
	uint16_t *columns = scratch_take(scratch, 4 * sizeof(*columns) * picture->width);
	float share = 1 / (float)(shrink * shrink);
	for (int y = 0; y < out.area.height; y++) {
		memset(columns, 0, 4 * sizeof(*columns) * picture->width);
		for (int row = y * shrink; row < (y + 1) * shrink; row++) {
			const uint8_t *channels = (const uint8_t *)surface_row(picture, row);
			for (int i = 0; i < 4 * picture->width; i++)
				columns[i] += channels[i];
		}
		uint8_t *means = (uint8_t *)tile_at(&out, 0, y);
		for (int x = 0; x < out.area.width; x++) {
			int32_t sums[4] = {0};
			for (int column = x * shrink; column < (x + 1) * shrink; column++) {
				for (int c = 0; c < 4; c++)
					sums[c] += columns[4 * column + c];
			}
			for (int c = 0; c < 4; c++)
				means[4 * x + c] = (uint8_t)((float)sums[c] * share + 0.5f);
		}
	}
	return tile_surface(&out);
}

/* `area` is in the shrunk picture. */
static struct surface fetch_source(const struct resampling *resampling, struct rect area,
                                   struct scratch *scratch)
{
	const struct transform *transform = resampling->transform;
	int shrink = transform->shrink;
	area =
		(struct rect){area.x * shrink, area.y * shrink, area.width * shrink, area.height * shrink};
	struct surface picture = resampling->input.fetch(resampling->input.context, area, scratch);
	if (transform->wipe.kind)
		picture = wiped(transform, &picture, area, scratch);
	return shrink > 1 ? shrunk(&picture, shrink, scratch) : picture;
}

static void draw_shifted(const struct resampling *resampling, const struct surface *source,
                         const struct tile *tile)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct scratch scratch = tile->scratch;
	uint32_t *between = scratch_take(&scratch, source->width * sizeof(*between));
	int across = (int)(resampling->u.origin >> (FRACTION_BITS - 8) & 0xff);
	int down = (int)(resampling->v.origin >> (FRACTION_BITS - 8) & 0xff);
	for (int y = 0; y < tile->area.height; y++) {
		kernels->mix(between, surface_row(source, y), surface_row(source, y + 1), down,
		             source->width);
		kernels->mix(tile->pixels + y * tile->stride, between, between + 1, across,
		             tile->area.width);
	}
}

static void draw_sampled(const struct resampling *resampling, const struct surface *source,
                         struct rect from, const struct tile *tile)
{
	struct rect area = tile->area;
	struct scratch scratch = tile->scratch;
	uint32_t *positions = scratch_take(&scratch, area.width * sizeof(*positions));
	struct surface level = *source;
	if (level.stride > TEXTURE_MAX_SIDE) {
		struct tile narrow = tile_take(&scratch, from);
		level = tile_surface(&narrow);
		surface_copy(&level, source);
	}
	level.width = level.height = SAMPLED_SIDE;
	/* The kernels count from a pixel's edge. */
	const uint32_t half = 1 << (FRACTION_BITS - 1);
	uint32_t u_step = (uint32_t)resampling->u.across, v_step = (uint32_t)resampling->v.across;
	for (int y = area.y; y < rect_bottom(area); y++) {
		uint32_t u = (uint32_t)axis_at(&resampling->u, area.x, y) -
		             ((uint32_t)from.x << FRACTION_BITS) + half;
		uint32_t v = (uint32_t)axis_at(&resampling->v, area.x, y) -
		             ((uint32_t)from.y << FRACTION_BITS) + half;
		for (int i = 0; i < area.width; i++, u += u_step, v += v_step)
			positions[i] = texture_position(u >> 16, v >> 16);
		pixel_kernels()->sample_bilinear(tile_at(tile, area.x, y), &level, TEXTURE_REPEAT,
		                                 positions, (struct prefetch){0}, area.width);
	}
}

static bool is_drawn_at_once(const struct resampling *resampling, struct rect area,
                             struct rect from)
{
	int shrink = resampling->transform->shrink;
	int64_t pixels = (int64_t)from.width * from.height;
	if (pixels * shrink * shrink > TILE_MAX_PIXELS)
		return false;
	/* The box round a long, turned tile would be mostly waste. */
	bool wasteful = area.width > 64 && pixels > (int64_t)4 * area.width * max_int(area.height, 8);
	return resampling->only_shifts ||
	       (max_int(from.width, from.height) < SAMPLED_SIDE && !wasteful);
}

static void draw_part(const struct resampling *resampling, const struct tile *tile)
{
	struct rect area = tile->area, from;
	axis_range(&resampling->u, area, &from.x, &from.width);
	axis_range(&resampling->v, area, &from.y, &from.height);
	if (!is_drawn_at_once(resampling, area, from)) {
		struct rect first = area, second;
		if (area.width > area.height) {
			first.width = area.width >= 32 ? area.width / 2 & ~7 : area.width / 2;
			second =
				(struct rect){rect_right(first), area.y, area.width - first.width, area.height};
		} else {
			first.height = area.height / 2;
			second =
				(struct rect){area.x, rect_bottom(first), area.width, area.height - first.height};
		}
		struct tile halves[] = {tile_part(tile, first), tile_part(tile, second)};
		draw_part(resampling, &halves[0]);
		draw_part(resampling, &halves[1]);
		return;
	}
	struct tile rest = *tile;
	struct surface source = fetch_source(resampling, from, &rest.scratch);
	if (resampling->only_shifts)
		draw_shifted(resampling, &source, &rest);
	else
		draw_sampled(resampling, &source, from, &rest);
}

void transform_draw(const struct transform *transform, struct transform_input input,
                    const struct tile *tile)
{
	struct transform back = inverse_of(transform);
	struct resampling resampling = {
		transform,
		input,
		axis_of(back.xx, back.xy, back.x, transform->shrink),
		axis_of(back.yx, back.yy, back.y, transform->shrink),
		transform->xx == 1 && transform->xy == 0,
	};
	draw_part(&resampling, tile);
}
