#include "scenes/patterns.h"

#include <stdlib.h>

#include "base/cpu.h"
#include "base/maths.h"
#include "base/random.h"
#include "pixel/color.h"
#include "pixel/ramp.h"
#include "scenes/noise.h"

#define MAX_STOPS 6
#define MIN_SIDE 512
/* A texel that lies this many levels off the mean of its neighbours is on an edge. */
#define EDGE_LEVELS 10
#define EDGE_SAMPLES 16
#define SAMPLE_RUN 256

/* A pattern's value at one point. */
struct shade {
	float tone;  /* where on its ramp of colours */
	float light; /* toward black at -1, and toward white at 1 */
};

/* Points of one repeat, and the pattern's values there. */
struct samples {
	int count;
	float u[SAMPLE_RUN], v[SAMPLE_RUN], tone[SAMPLE_RUN], light[SAMPLE_RUN];
};

struct pattern {
	const char *name;
	void (*evaluate)(struct samples *samples, uint32_t seed);
	uint32_t stops[MAX_STOPS]; /* 0xRRGGBB, up to the first that is 0 */
	bool soft;                 /* it has no hard edges, and so needs fewer texels */
};

static float fraction(float value)
{
	return value - round_to_whole(value - 0.5f);
}

/* Up from 0 to 1 and back in one repeat. */
static float there_and_back(float turns)
{
	return 0.5f - 0.5f * cos_turns(turns);
}

/* For a cell at most one repeat outside the lattice. */
static int wrap_cell(int cell, int cells)
{
	return cell + (cell < 0 ? cells : 0) - (cell >= cells ? cells : 0);
}

/* From 0 to 1, for one cell of a lattice. */
static float chance(int column, int row, uint32_t seed)
{
	return unit_from_bits(hash_pair(seed, (uint32_t)(column * 256 + row)));
}

/*
 * The light on a glossy tile with rounded edges, in dark grout. `inset` is the distance from the
 * edge in cells, and `facing` how squarely that edge faces the lamp, from -1 to 1.
 */
static float glaze(float inset, float facing, float sheen)
{
	float rim = smoothstep(0.13f, 0.03f, inset);
	float lit = sheen + rim * (facing > 0 ? 0.55f * facing * facing : 0.5f * facing);
	return mix_float(-0.9f, lit, smoothstep(0.01f, 0.045f, inset));
}

/* The lamp is up and to the left. */
static float facing_lamp(float x, float y)
{
	return (-0.6f * x - 0.8f * y) / (distance(x, y) + 1e-6f);
}

static struct shade mosaic(float u, float v, uint32_t seed)
{
	int column = (int)(u * 8), row = (int)(v * 8);
	float x = u * 8 - (float)column - 0.5f, y = v * 8 - (float)row - 0.5f;
	float out_x = max_float(fabsf(x) - 0.34f, 0), out_y = max_float(fabsf(y) - 0.34f, 0);
	float facing = facing_lamp(copysignf(out_x, x), copysignf(out_y, y));
	float tone =
		0.72f * there_and_back((float)(column + row) / 8) + 0.28f * chance(column, row, seed);
	return (struct shade){tone - 0.08f * (x + y),
	                      glaze(0.16f - distance(out_x, out_y), facing, -0.12f * (x + y))};
}

/* Seven columns and eight rows of hexagons are square to within one part in a hundred. */
static struct shade hexagons(float u, float v, uint32_t seed)
{
	int upper = (int)(v * 8);
	float across = u * 7 + 0.5f * (float)(upper & 1), other = u * 7 + 0.5f * (float)(~upper & 1);
	float x = across - round_to_whole(across), y = (v * 8 - (float)upper) * 0.866f;
	float lower_x = other - round_to_whole(other), lower_y = y - 0.866f;
	bool lower = lower_x * lower_x + lower_y * lower_y < x * x + y * y;
	int row = upper + lower, column = (int)round_to_whole(lower ? other : across);
	x = lower ? lower_x : x;
	y = lower ? lower_y : y;
	float side = fabsf(x), slant = 0.5f * fabsf(x) + 0.866f * fabsf(y);
	float slanted = smoothstep(-0.03f, 0.03f, slant - side);
	float facing = facing_lamp(copysignf(1 - 0.5f * slanted, x), copysignf(0.866f * slanted, y));
	float wave = there_and_back((float)row / 8 + ((float)column - 0.5f * (float)(row & 1)) / 7);
	float tone = 0.6f * wave + 0.4f * chance(wrap_cell(column, 7), row & 7, seed);
	return (struct shade){tone - 0.12f * y,
	                      glaze(0.5f - max_float(side, slant), facing, -0.15f * (x + y))};
}

/* Truchet's tiles: two quarter circles in each square join up into endless glowing tubes. */
static struct shade neon(float u, float v, uint32_t seed)
{
	int column = (int)(u * 6), row = (int)(v * 6);
	float x = u * 6 - (float)column, y = v * 6 - (float)row;
	if (chance(column, row, seed) < 0.5f)
		x = 1 - x;
	float off = min_float(fabsf(distance(x, y) - 0.5f), fabsf(distance(1 - x, 1 - y) - 0.5f));
	float halo = smoothstep(0.21f, 0, off), tube = smoothstep(0.075f, 0.055f, off);
	float body = max_float(0.13f + 0.45f * halo * halo, tube);
	return (struct shade){there_and_back(u + v), body - 1 + 0.75f * smoothstep(0.045f, 0, off)};
}

/* Stained glass: a Voronoi diagram, leaded along the borders. */
static struct shade glass(float u, float v, uint32_t seed)
{
	float xs[9], ys[9], x = 9, y = 9, tone = 0, inset = 1;
#pragma GCC unroll 9
	for (int i = 0; i < 9; i++) {
		int column = (int)(u * 6) + i % 3 - 1, row = (int)(v * 6) + i / 3 - 1;
		uint32_t bits =
			hash32(seed * 64 + (uint32_t)(wrap_cell(column, 6) * 6 + wrap_cell(row, 6) + 1));
		xs[i] = (float)column + 0.15f + (float)(int)(bits & 255) * (0.7f / 255) - u * 6;
		ys[i] = (float)row + 0.15f + (float)(int)(bits >> 8 & 255) * (0.7f / 255) - v * 6;
		float own = 0.55f / 255 * (float)(int)(bits >> 24) +
		            0.45f * there_and_back((float)(column - row) * (1.f / 6));
		bool nearer = xs[i] * xs[i] + ys[i] * ys[i] < x * x + y * y;
		x = nearer ? xs[i] : x;
		y = nearer ? ys[i] : y;
		tone = nearer ? own : tone;
	}
#pragma GCC unroll 9
	for (int i = 0; i < 9; i++) {
		float dx = xs[i] - x, dy = ys[i] - y, apart = distance(dx, dy);
		float border = ((xs[i] + x) * dx + (ys[i] + y) * dy) / (2 * apart + 1e-9f);
		inset = min_float(inset, apart > 0 ? border : 1);
	}
	float glow = 0.3f * smoothstep(0.55f, 0, distance(x, y)) - 0.35f * smoothstep(0.2f, 0, inset);
	return (struct shade){tone + 0.12f * y,
	                      mix_float(-0.93f, glow, smoothstep(0.018f, 0.04f, inset))};
}

/* Bands of colour, folded by noise like paint on water. */
static struct shade marble(float u, float v, uint32_t seed)
{
	float swirl = noise_at(u, v, 2, 2, seed);
	float bands = u + v + 0.85f * noise_at(u + 0.22f * swirl, v - 0.22f * swirl, 2, 3, seed + 1);
	float vein = smoothstep(0.9f, 1, there_and_back(3 * bands));
	return (struct shade){there_and_back(bands), 0.1f * sin_turns(9 * bands) + 0.3f * vein};
}

/* Mostly dark, with a few thick billows. */
static struct shade clouds(float u, float v, uint32_t seed)
{
	float drift = 0.06f * noise_at(u, v, 4, 1, seed);
	float billow = 0.42f + 0.6f * noise_at(u + drift, v - drift, 2, 6, seed + 1);
	float dense = max_float(billow, 0);
	/* It nears its lightest colour ever more slowly, or the thickest parts would be flat. */
	float tone = dense * (0.2f + dense * (0.35f + 0.55f * dense));
	return (struct shade){1.15f * tone / sqrtf(1 + tone * tone), 0};
}

/* Overlapping scales of concentric arcs, like the waves on Japanese cloth. */
static struct shade scales(float u, float v, uint32_t seed)
{
	/* From the back to the lowest row whose shadow can reach this far up. */
	int row = 0, column = 0;
	float radius = 0, lit = 1;
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		int tried = (int)(v * 16) + i;
		float across = u * 4 + 0.5f * (float)(tried & 1), middle = round_to_whole(across);
		float off = 2 * distance(across - middle, (v * 16 - (float)tried) / 4);
		float shadow = smoothstep(1.3f, 0.97f, off);
		lit = off < 1 ? 1 : lit * (1 - 0.5f * shadow * shadow);
		radius = off < 1 ? off : radius;
		row = off < 1 ? tried : row;
		column = off < 1 ? (int)middle : column;
	}
	float line = smoothstep(0.93f, 0.985f, there_and_back(5 * radius + 0.61f));
	float tone = 0.16f * chance(column & 3, row & 15, seed) + 0.42f * radius * radius +
	             0.25f * there_and_back(v);
	return (struct shade){tone - 0.6f * (1 - lit),
	                      0.5f * radius * radius * line + 0.6f * (lit - 1)};
}

/* Small glazed tiles in pale grout. */
static struct shade pool(float u, float v, uint32_t seed)
{
	int column = (int)(u * 14), row = (int)(v * 14);
	float x = u * 14 - (float)column - 0.5f, y = v * 14 - (float)row - 0.5f;
	float out = distance(max_float(fabsf(x) - 0.4f, 0), max_float(fabsf(y) - 0.4f, 0));
	float tone =
		0.3f + 0.14f * chance(column, row, seed) + 0.07f * (sin_turns(u) + sin_turns(v + u));
	return (struct shade){mix_float(tone, 0.72f, smoothstep(0.06f, 0.088f, out)), 0};
}

static struct shade aurora(float u, float v, uint32_t seed)
{
	float bands = u + 0.35f * noise_at(u, v, 2, 2, seed);
	return (struct shade){there_and_back(bands),
	                      0.35f * smoothstep(0.7f, 1, there_and_back(4 * bands))};
}

static struct shade checker(float u, float v, uint32_t seed UNUSED)
{
	return (struct shade){(float)(((int)(u * 8) ^ (int)(v * 8)) & 1), 0};
}

static struct shade stripes(float u, float v, uint32_t seed UNUSED)
{
	float across = (u + v) * 6, bulge = sin_turns(0.5f * fraction(across));
	float glint = 0.4f * smoothstep(0.2f, 0, fabsf(fraction(across) - 0.33f));
	float tone = there_and_back((across - fraction(across)) / 6);
	return (struct shade){tone, glint + 0.85f * (sqrtf(max_float(bulge, 0)) - 1)};
}

static struct shade wood(float u, float v, uint32_t seed)
{
	float rings = 11 * v + 0.9f * noise_at(u, 2 * v, 1, 2, seed);
	float fibre = noise_at(u, 16 * v, 2, 3, seed + 1);
	return (struct shade){
		0.25f + 0.45f * there_and_back(rings + 0.12f * sin_turns(rings)) + 0.2f * fibre, 0};
}

static struct shade bricks(float u, float v, uint32_t seed)
{
	int row = (int)(v * 8);
	float across = u * 4 + 0.5f * (float)(row & 1);
	float x = 2 * fraction(across) - 1, y = fraction(v * 8) - 0.5f;
	float grit = noise_at(u, v, 32, 2, seed), inset = min_float(1 - fabsf(x), 0.5f - fabsf(y));
	float facing = 1 - fabsf(x) < 0.5f - fabsf(y) ? facing_lamp(x, 0) : facing_lamp(0, y);
	return (struct shade){chance((int)across % 4, row, seed) + 0.2f * grit,
	                      0.8f * glaze(inset + 0.02f * grit - 0.02f, 0.7f * facing, 0.1f * grit)};
}

/* A loop for each pattern, so that the compiler can vectorise it. */
#define EVALUATOR(name)                                                    \
	WIDEST_VECTORS                                                         \
	static void evaluate_##name(struct samples *samples, uint32_t seed)    \
	{                                                                      \
		for (int i = 0, count = samples->count; i < count; i++) {          \
			struct shade shade = name(samples->u[i], samples->v[i], seed); \
			samples->tone[i] = shade.tone;                                 \
			samples->light[i] = shade.light;                               \
		}                                                                  \
	}

EVALUATOR(aurora)
EVALUATOR(bricks)
EVALUATOR(checker)
EVALUATOR(clouds)
EVALUATOR(glass)
EVALUATOR(hexagons)
EVALUATOR(marble)
EVALUATOR(mosaic)
EVALUATOR(neon)
EVALUATOR(pool)
EVALUATOR(scales)
EVALUATOR(stripes)
EVALUATOR(wood)

static const struct pattern patterns[] = {
	{"aurora", evaluate_aurora, {0x00f0d0, 0x00a8ff, 0x5a4dff, 0xd12dff, 0xff2e7e}, .soft = true},
	{"bricks", evaluate_bricks, {0x6e2416, 0xa8402a, 0xc9683c}},
	{"checker", evaluate_checker, {0x16265c, 0xf6f1e4}},
	{"clouds",
     evaluate_clouds,
     {0x02020d, 0x07134a, 0x2420a0, 0x7a24c4, 0xe03aa8, 0xff8a94},
     .soft = true},
	{"glass", evaluate_glass, {0x1230b8, 0x0a9fe0, 0x7a2bd6, 0xe8216b, 0xff7a1a, 0xffd23f}},
	{"hexagons", evaluate_hexagons, {0x8f0f3c, 0xe0341f, 0xff8c12, 0xffc933, 0xfff0a8}},
	{"marble",
     evaluate_marble,
     {0x06183f, 0x0b4f9e, 0x12b5c9, 0xf5efd9, 0xffb03a, 0xe8452c},
     .soft = true},
	{"mosaic", evaluate_mosaic, {0x2a1a8f, 0x1657e0, 0x0fb5e8, 0x3cf0c8, 0xf4ffb8}},
	{"neon", evaluate_neon, {0x00d9ff, 0x3d6bff, 0xb43dff, 0xff2e93}},
	{"pool", evaluate_pool, {0x005a9c, 0x008cc4, 0x00b8d8, 0x66e4ec}, .soft = true},
	{"scales", evaluate_scales, {0x04123f, 0x0a3c94, 0x0a84c4, 0x35cfd0, 0xb8f5e0}},
	{"stripes", evaluate_stripes, {0x5a189a, 0xf72585, 0xff7b2e, 0xffe066}},
	{"wood", evaluate_wood, {0x4a2410, 0x8a5226, 0xc98f4e, 0xe3b877}},
};

const struct pattern *pattern_at(size_t index)
{
	return index < LENGTH_OF(patterns) ? &patterns[index] : NULL;
}

const char *pattern_name(const struct pattern *pattern)
{
	return pattern->name;
}

int pattern_side(const struct pattern *pattern, int pixels)
{
	int side = MIN_SIDE, wanted = pattern->soft ? pixels / 2 : pixels;
	while (side < PATTERN_MAX_SIDE && side + side / 3 < wanted)
		side *= 2;
	return side;
}

struct drawing {
	const struct pattern *pattern;
	uint32_t seed;
	struct ramp ramp;
	struct size size;
};

/* The samples' u and v come in texels. */
WIDEST_VECTORS
static void find_colors(const struct drawing *drawing, struct samples *samples,
                        uint32_t *restrict colors)
{
	int count = samples->count;
	for (int i = 0; i < count; i++) {
		samples->u[i] /= (float)drawing->size.width;
		samples->v[i] /= (float)drawing->size.height;
	}
	drawing->pattern->evaluate(samples, drawing->seed);
	for (int i = 0; i < count; i++)
		colors[i] = ramp_at(&drawing->ramp, samples->tone[i]);
	for (int i = 0; i < count; i++)
		colors[i] = color_mix(colors[i], samples->light[i] < 0 ? COLOR_BLACK : COLOR_WHITE,
		                      (int)(min_float(fabsf(samples->light[i]), 1) * 256));
}

/* No two samples share a row or a column, so an edge at any slant gets many steps. */
static uint32_t mean_color_of_texel(const struct drawing *drawing, int x, int y)
{
	struct samples samples;
	samples.count = EDGE_SAMPLES;
	for (int i = 0; i < EDGE_SAMPLES; i++) {
		samples.u[i] = (float)x + ((float)i + 0.5f) / EDGE_SAMPLES;
		samples.v[i] = (float)y + ((float)((7 * i + 4) % EDGE_SAMPLES) + 0.5f) / EDGE_SAMPLES;
	}
	uint32_t colors[EDGE_SAMPLES], even = 0x00080008, odd = 0x00080008;
	find_colors(drawing, &samples, colors);
	for (int i = 0; i < EDGE_SAMPLES; i++) {
		even += colors[i] & 0x00ff00ff;
		odd += colors[i] >> 8 & 0x00ff00ff;
	}
	return (even / EDGE_SAMPLES & 0x00ff00ff) | (odd / EDGE_SAMPLES & 0x00ff00ff) << 8;
}

/* The largest second difference of any channel. */
static int bend(uint32_t before, uint32_t here, uint32_t after)
{
	int most = 0;
	for (int c = 0; c < 3; c++)
		most = max_int(most, abs(color_channel(before, c) + color_channel(after, c) -
		                         2 * color_channel(here, c)));
	return most;
}

/* With the last texel before the first, and the first after the last. */
static void sample_row(const struct drawing *drawing, uint32_t *row, int y)
{
	struct size size = drawing->size;
	struct samples samples;
	for (int x = 0; x < size.width; x += SAMPLE_RUN) {
		samples.count = min_int(SAMPLE_RUN, size.width - x);
		for (int i = 0; i < samples.count; i++) {
			samples.u[i] = (float)(x + i) + 0.5f;
			samples.v[i] = (float)wrap_cell(y, size.height) + 0.5f;
		}
		find_colors(drawing, &samples, row + 1 + x);
	}
	row[0] = row[size.width];
	row[size.width + 1] = row[1];
}

WIDEST_VECTORS
void pattern_draw(const struct pattern *pattern, uint32_t seed, const struct surface *surface)
{
	int stop_count = 0;
	while (stop_count < MAX_STOPS && pattern->stops[stop_count])
		stop_count++;
	struct drawing drawing = {pattern, seed, .size = surface_size(surface)};
	ramp_init(&drawing.ramp, pattern->stops, stop_count);

	uint32_t rows[3][PATTERN_MAX_SIDE + 2] = {0};
	sample_row(&drawing, rows[0], -1);
	sample_row(&drawing, rows[1], 0);
	for (int y = 0; y < surface->height; y++) {
		uint32_t *above = rows[y % 3] + 1, *here = rows[(y + 1) % 3] + 1,
				 *below = rows[(y + 2) % 3] + 1;
		sample_row(&drawing, below - 1, y + 1);
		uint8_t edges[PATTERN_MAX_SIDE];
		int width = surface->width;
		for (int x = 0; x < width; x++)
			edges[x] = max_int(bend(here[x - 1], here[x], here[x + 1]),
			                   bend(above[x], here[x], below[x])) > 2 * EDGE_LEVELS;
		for (int x = 0; x < width; x++)
			surface_row(surface, y)[x] = edges[x] ? mean_color_of_texel(&drawing, x, y) : here[x];
	}
}
