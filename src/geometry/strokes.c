/* Draws lines with round ends, and so points, by each pixel's distance from them. */

#include "geometry/block.h"
#include "geometry/lighting/studio.h"
#include "pixel/dither.h"

/* The share of its width that a stroke keeps however faint depth cueing makes it. */
#define LEAST_WIDTH 0.35f

struct pen {
	const struct block *block;
	const struct stroke_end *from, *to;
	float dx, dy, length, inverse_square_length;
	float width;
	float thinnest; /* half the width that gives one pixel at each step, without antialiasing */
	uint32_t pattern;
	int pattern_steps; /* 1 if it is solid */
	uint32_t colors[2];
	const struct ramp *depth_colors;
};

/* In 256 colours a stroke fades through the light table. */
static uint32_t faded(const struct block *block, uint32_t color, float clarity)
{
	const struct renderer *renderer = block->renderer;
	if (block->output != BLOCK_INDICES)
		return color_mix(renderer->background, color, (int)(256 * clarity));
	uint8_t index;
	int16_t light = studio_light_value(clarity, 0);
	palette_map(renderer->params.palette, &index, &color, dither_none, 1);
	if (clarity < 1)
		palette_shade(renderer->params.palette, &index, &index, &light, dither_none, 1);
	return index;
}

static bool pattern_has(const struct pen *pen, int step)
{
	return pen->pattern >> step % pen->pattern_steps & 1;
}

/* How much of the pixel at `along` the dashes cover. */
static float dash_cover(const struct pen *pen, float along)
{
	float step_pixels = max_float(pen->width, 1);
	int early = (int)(max_float(along - 0.5f, 0) / step_pixels);
	float share = min_float((early + 1) * step_pixels - (along - 0.5f), 1);
	return share * pattern_has(pen, early) + (1 - share) * pattern_has(pen, early + 1);
}

static uint32_t color_at(const struct pen *pen, float progress, float clarity)
{
	int weight = (int)(256 * progress);
	if (pen->block->output != BLOCK_INDICES && !pen->depth_colors)
		return color_mix(pen->colors[0], pen->colors[1], weight);
	uint32_t color = color_mix(pen->from->color, pen->to->color, weight);
	if (pen->depth_colors)
		color = renderer_depth_color(pen->block->renderer, pen->depth_colors, color,
		                             glm_lerp(pen->from->depth, pen->to->depth, progress));
	return faded(pen->block, color, clarity);
}

static void draw_pixel(const struct pen *pen, ptrdiff_t at, float x, float y)
{
	const struct block *block = pen->block;
	float progress = clamp_float((x * pen->dx + y * pen->dy) * pen->inverse_square_length, 0, 1);
	float aside_x = x - progress * pen->dx, aside_y = y - progress * pen->dy;
	float aside = sqrtf(aside_x * aside_x + aside_y * aside_y);
	float clarity = glm_lerp(pen->from->clarity, pen->to->clarity, progress);
	float width = pen->width * (LEAST_WIDTH + (1 - LEAST_WIDTH) * clarity);

	/* A line thinner than a pixel is a pixel wide, and fainter. */
	float cover = min_float(max_float(width, 1) / 2 + 0.5f - aside, 1) * min_float(width, 1);
	bool smooth = block->renderer->params.antialias;
	if (!smooth)
		cover = aside <= (width > 1 ? width / 2 : pen->thinnest);
	if (cover <= 0 ||
	    glm_lerp(pen->from->depth, pen->to->depth, progress) < (float)block->buffer.depths[at])
		return;
	if (pen->pattern_steps > 1) {
		float dash = dash_cover(pen, progress * pen->length);
		cover *= smooth ? dash : (float)(dash >= 0.5f);
	}
	block->pixels[at] =
		block_blend(block, block->pixels[at], color_at(pen, progress, clarity), (int)(256 * cover));
}

static struct pen pen_for(const struct block *block, const struct stroke *stroke)
{
	const struct stroke_end *from = &stroke->ends[0], *to = &stroke->ends[1];
	float dx = to->x - from->x, dy = to->y - from->y, length = sqrtf(dx * dx + dy * dy);
	return (struct pen){
		.block = block,
		.from = from,
		.to = to,
		.dx = dx,
		.dy = dy,
		.length = length,
		.inverse_square_length = length > 0 ? 1 / (length * length) : 0,
		.width = stroke->style->width_pixels,
		.thinnest = length > 0 ? max_float(fabsf(dx), fabsf(dy)) / (2 * length) : (float)M_SQRT1_2,
		.pattern = stroke->style->pattern,
		.pattern_steps = length > 0 ? 31 - __builtin_clz(stroke->style->pattern) : 1,
		.colors = {faded(block, from->color, from->clarity), faded(block, to->color, to->clarity)},
		.depth_colors = stroke->style->depth_colors,
	};
}

static void draw_stroke(const struct block *block, const struct stroke *stroke,
                        const struct bin_entry *entry)
{
	struct pen pen = pen_for(block, stroke);
	float reach = max_float(pen.width, 1) / 2 + 0.5f;
	int top = max_int((int)(min_float(pen.from->y, pen.to->y) - reach), block->wanted.y);
	int bottom =
		min_int((int)(max_float(pen.from->y, pen.to->y) + reach + 1), rect_bottom(block->wanted));
	float left = (float)max_int(entry->left, block->wanted.x);
	float right = (float)min_int(entry->right, rect_right(block->wanted));

	/* A row meets the stroke within `half_chord` of where it crosses the endless line. */
	bool level = fabsf(pen.dy) < 0.01f;
	float slope = level ? 0 : pen.dx / pen.dy;
	float half_chord = level ? CANVAS_MAX_SIDE * 2 : reach * pen.length / fabsf(pen.dy);
	for (int y = top; y < bottom; y++) {
		float down = y + 0.5f - pen.from->y, crossing = pen.from->x + down * slope;
		int start = (int)clamp_float(crossing - half_chord + 0.5f, left, right);
		int end = (int)clamp_float(crossing + half_chord + 0.5f, left, right);
		for (int x = start; x < end; x++)
			draw_pixel(&pen, depth_buffer_offset(&block->buffer, x, y), x + 0.5f - pen.from->x,
			           down);
	}
}

void draw_strokes(const struct block *block)
{
	const struct strokes *strokes = &block->renderer->strokes;
	struct bin bin = bins_band(&strokes->bins, block->band);
	for (const struct bin_entry *entry = bin.first; entry != bin.end; entry++)
		if (bin_entry_meets(entry, block->wanted))
			draw_stroke(block, &strokes->all.items[entry->value], entry);
}
