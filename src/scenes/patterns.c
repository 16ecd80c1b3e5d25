#include "scenes/patterns.h"

#include "base/maths.h"
#include "base/random.h"
#include "pixel/color.h"
#include "pixel/ramp.h"
#include "scenes/noise.h"

#define MAX_STOPS 6

/* A pattern's value at one point. */
struct shade {
	float tone;  /* where on its ramp of colours */
	float light; /* toward black at -1, and toward white at 1 */
};

struct pattern {
	const char *name;
	struct shade (*at)(float u, float v, uint32_t seed);
	uint32_t stops[MAX_STOPS]; /* 0xRRGGBB, up to the first that is 0 */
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
	return mix_float(-0.9f, lit, smoothstep(0.015f, 0.04f, inset));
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
	int row = (int)(v * 8), column = 0;
	float x = 1, y = 1;
	for (int tried = row, last = row + 1; tried <= last; tried++) {
		float across = u * 7 + 0.5f * (float)(tried & 1);
		float dx = across - round_to_whole(across), dy = (v * 8 - (float)tried) * 0.866f;
		if (dx * dx + dy * dy < x * x + y * y) {
			x = dx;
			y = dy;
			row = tried;
			column = (int)round_to_whole(across);
		}
	}
	float side = fabsf(x), slant = 0.5f * fabsf(x) + 0.866f * fabsf(y);
	float slanted = smoothstep(-0.03f, 0.03f, slant - side);
	float facing = facing_lamp(copysignf(1 - 0.5f * slanted, x), copysignf(0.866f * slanted, y));
	float wave = there_and_back((float)row / 8 + ((float)column - 0.5f * (float)(row & 1)) / 7);
	float tone = 0.6f * wave + 0.4f * chance(column % 7, row % 8, seed);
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
	float xs[9], ys[9], tones[9];
	int nearest = 0;
	for (int i = 0; i < 9; i++) {
		int column = (int)(u * 6) + i % 3 - 1, row = (int)(v * 6) + i / 3 - 1;
		uint32_t bits = hash32(seed * 64 + (uint32_t)((column + 6) % 6 * 6 + (row + 6) % 6 + 1));
		xs[i] = (float)column + 0.15f + (float)(bits & 255) * (0.7f / 255) - u * 6;
		ys[i] = (float)row + 0.15f + (float)(bits >> 8 & 255) * (0.7f / 255) - v * 6;
		tones[i] =
			0.55f * (float)(bits >> 24) / 255 + 0.45f * there_and_back((float)(column - row) / 6);
		if (xs[i] * xs[i] + ys[i] * ys[i] < xs[nearest] * xs[nearest] + ys[nearest] * ys[nearest])
			nearest = i;
	}
	float x = xs[nearest], y = ys[nearest], inset = 1;
	for (int i = 0; i < 9; i++) {
		float dx = xs[i] - x, dy = ys[i] - y;
		if (i != nearest)
			inset =
				min_float(inset, ((xs[i] + x) * dx + (ys[i] + y) * dy) / (2 * distance(dx, dy)));
	}
	float glow = 0.3f * smoothstep(0.55f, 0, distance(x, y)) - 0.35f * smoothstep(0.2f, 0, inset);
	return (struct shade){tones[nearest] + 0.12f * y,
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

static struct shade clouds(float u, float v, uint32_t seed)
{
	float drift = 0.08f * noise_at(u, v, 4, 1, seed);
	return (struct shade){0.45f + 0.62f * noise_at(u + drift, v + drift, 2, 5, seed + 1), 0};
}

/* Overlapping scales of concentric arcs, like the waves on Japanese cloth. */
static struct shade scales(float u, float v, uint32_t seed)
{
	int row = (int)(v * 16) + 2, column;
	float radius, shadow = 0;
	for (;; row--) {
		float across = u * 4 + 0.5f * (float)(row & 1);
		column = (int)round_to_whole(across);
		radius = 2 * distance(across - (float)column, (v * 16 - (float)row) / 4);
		if (radius < 1)
			break;
		shadow = max_float(shadow, smoothstep(1.22f, 1, radius));
	}
	float line = smoothstep(0.72f, 0.95f, there_and_back(4 * radius));
	float tone = 0.25f * chance(column % 4, row % 16, seed) + 0.6f * (1 - radius) +
	             0.35f * there_and_back(v);
	float light = 0.45f * line - 0.55f * shadow;
	return (struct shade){tone, mix_float(light, -0.6f, smoothstep(0.97f, 1, radius))};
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

static const struct pattern patterns[] = {
	{"aurora", aurora, {0x00f0d0, 0x00a8ff, 0x5a4dff, 0xd12dff, 0xff2e7e}},
	{"bricks", bricks, {0x6e2416, 0xa8402a, 0xc9683c}},
	{"checker", checker, {0x16265c, 0xf6f1e4}},
	{"clouds", clouds, {0x02020d, 0x081a5c, 0x2b2fc4, 0x9a2fe0, 0xff4fc3, 0xffd6f5}},
	{"glass", glass, {0x1230b8, 0x0a9fe0, 0x7a2bd6, 0xe8216b, 0xff7a1a, 0xffd23f}},
	{"hexagons", hexagons, {0x8f0f3c, 0xe0341f, 0xff8c12, 0xffc933, 0xfff0a8}},
	{"marble", marble, {0x06183f, 0x0b4f9e, 0x12b5c9, 0xf5efd9, 0xffb03a, 0xe8452c}},
	{"mosaic", mosaic, {0x2a1a8f, 0x1657e0, 0x0fb5e8, 0x3cf0c8, 0xf4ffb8}},
	{"neon", neon, {0x00d9ff, 0x3d6bff, 0xb43dff, 0xff2e93}},
	{"scales", scales, {0x061a52, 0x0b4fb3, 0x0aa6d6, 0x52ead8, 0xfff4c9}},
	{"stripes", stripes, {0x5a189a, 0xf72585, 0xff7b2e, 0xffe066}},
	{"wood", wood, {0x4a2410, 0x8a5226, 0xc98f4e, 0xe3b877}},
};

const struct pattern *pattern_at(size_t index)
{
	return index < LENGTH_OF(patterns) ? &patterns[index] : NULL;
}

const char *pattern_name(const struct pattern *pattern)
{
	return pattern->name;
}

void pattern_draw(const struct pattern *pattern, uint32_t seed, const struct surface *surface)
{
	int stop_count = 0;
	while (stop_count < MAX_STOPS && pattern->stops[stop_count])
		stop_count++;
	struct ramp ramp;
	ramp_init(&ramp, pattern->stops, stop_count);

	for (int y = 0; y < surface->height; y++) {
		float v = ((float)y + 0.5f) / (float)surface->height;
		for (int x = 0; x < surface->width; x++) {
			struct shade shade = pattern->at(((float)x + 0.5f) / (float)surface->width, v, seed);
			surface_row(surface, y)[x] =
				color_mix(ramp_at(&ramp, shade.tone), shade.light < 0 ? COLOR_BLACK : COLOR_WHITE,
			              (int)(min_float(fabsf(shade.light), 1) * 256));
		}
	}
}
