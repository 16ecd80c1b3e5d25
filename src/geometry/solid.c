#include "geometry/solid.h"

#include <math.h>

#include "base/maths.h"
#include "base/random.h"
#include "pixel/color.h"

/* Turbulence is tabulated once, on a lattice that repeats. */
#define SIDE_BITS 6
#define SIDE (1 << SIDE_BITS)
#define PADDED (SIDE + 1)
#define RAMP_LENGTH 1024
#define SAMPLE_RUN 64

struct stop {
	float at;
	uint32_t color;
};

enum figure {
	FIGURE_LAYERS,
	FIGURE_RINGS,
	FIGURE_SHELLS,
	FIGURE_BLOCKS,
};

/* A point's colour is the ramp's at its place in the figure, stirred by turbulence. */
struct recipe {
	enum figure figure;
	float repeats;  /* of the ramp, per unit */
	float grain[3]; /* lattice steps per unit */
	float stir;     /* in ramps */
	float roughness;
	struct stop stops[10]; /* from 0 to 1 */
};

static const struct recipe recipes[SOLID_COUNT] = {
	[SOLID_MARBLE] = {FIGURE_LAYERS,
                      1.1f,
                      {30, 30, 30},
                      1.1f,
                      0.52f,
                      {{0, 0xf1eee8},
                       {0.25f, 0xe4e2df},
                       {0.42f, 0xaeb2b9},
                       {0.48f, 0x4a505c},
                       {0.53f, 0xb4b6ba},
                       {0.7f, 0xeeebe5},
                       {0.8f, 0xe2dccf},
                       {0.82f, 0xb59a62},
                       {0.85f, 0xe9e4da},
                       {1, 0xf1eee8}}},
	[SOLID_WOOD] =
		{FIGURE_RINGS,
         9,
         {34, 7, 34},
         0.9f,
         0.5f,
         {{0, 0xd9a566}, {0.45f, 0xc68a4a}, {0.75f, 0x9c6030}, {0.88f, 0x74421f}, {1, 0xd9a566}}},
	[SOLID_GRANITE] = {FIGURE_LAYERS,
                       0,
                       {90, 90, 90},
                       0.5f,
                       1.25f,
                       {{0, 0xb98a7c},
                        {0.08f, 0xcfa696},
                        {0.16f, 0xe8e0d8},
                        {0.5f, 0xf4f0ea},
                        {0.6f, 0x141416},
                        {0.82f, 0x26262a},
                        {0.9f, 0x77706f},
                        {1, 0xb98a7c}}},
	[SOLID_AGATE] = {FIGURE_SHELLS,
                     2.2f,
                     {22, 22, 22},
                     0.9f,
                     0.4f,
                     {{0, 0x06285c},
                      {0.2f, 0x0b6fb8},
                      {0.36f, 0x35c4d8},
                      {0.44f, 0xf0fbff},
                      {0.5f, 0x1593c4},
                      {0.66f, 0x0a3f86},
                      {0.76f, 0x5a2ea6},
                      {0.84f, 0xf2c879},
                      {0.9f, 0x123a7a},
                      {1, 0x06285c}}},
	[SOLID_CHECKER] = {FIGURE_BLOCKS,
                       1.5f,
                       {0, 0, 0},
                       0,
                       0,
                       {{0, 0xd8202c},
                        {0.246f, 0xd8202c},
                        {0.254f, 0xf6f2ea},
                        {0.746f, 0xf6f2ea},
                        {0.754f, 0xd8202c},
                        {1, 0xd8202c}}},
};

struct solid {
	const struct recipe *recipe;
	uint32_t ramp[RAMP_LENGTH];
	int16_t turbulence[PADDED][PADDED][PADDED]; /* in 2^-14 */
};

static float lattice_value(int x, int y, int z, int cells)
{
	int mask = cells - 1;
	uint32_t point = ((z & mask) << SIDE_BITS | (y & mask)) << SIDE_BITS | (x & mask);
	return 2 * unit_from_bits(hash_pair(point, cells)) - 1;
}

/* Smooth noise with `cells` random values along each side. */
static float noise(const int point[3], int cells)
{
	int cell[3];
	float share[3];
	for (int axis = 0; axis < 3; axis++) {
		/* Shifted, so that the octaves' lattices do not line up. */
		int scaled = (point[axis] + cells * (axis + 1) * 3 / 4) * cells;
		float part = (float)(scaled % SIDE) / SIDE;
		cell[axis] = scaled / SIDE;
		share[axis] = part * part * (3 - 2 * part);
	}
	float rows[4];
	for (int k = 0; k < 4; k++)
		rows[k] = mix_float(lattice_value(cell[0], cell[1] + k % 2, cell[2] + k / 2, cells),
		                    lattice_value(cell[0] + 1, cell[1] + k % 2, cell[2] + k / 2, cells),
		                    share[0]);
	return mix_float(mix_float(rows[0], rows[1], share[1]), mix_float(rows[2], rows[3], share[1]),
	                 share[2]);
}

static int16_t turbulence_at(const int point[3], float roughness)
{
	float sum = 0, total = 0, weight = 1;
	for (int cells = 4; cells <= SIDE; cells *= 2) {
		sum += weight * noise(point, cells);
		total += weight * weight;
		weight *= roughness;
	}
	return (int16_t)(clamp_float(sum / sqrtf(total), -1.99f, 1.99f) * 0x1p14f);
}

static void fill_ramp(uint32_t *ramp, const struct stop *stop)
{
	for (int i = 0; i < RAMP_LENGTH; i++) {
		float at = (float)i / RAMP_LENGTH;
		while (stop[1].at <= at)
			stop++;
		int weight = (int)(256 * (at - stop->at) / (stop[1].at - stop->at));
		ramp[i] = color_mix(stop->color, stop[1].color, weight) | COLOR_BLACK;
	}
}

struct solid *solid_create(enum solid_kind kind, struct error *error)
{
	struct solid *solid = allocate(1, sizeof(*solid), error);
	if (!solid)
		return NULL;
	solid->recipe = &recipes[kind];
	fill_ramp(solid->ramp, solid->recipe->stops);
	for (int z = 0; solid->recipe->stir > 0 && z < PADDED; z++)
		for (int y = 0; y < PADDED; y++)
			for (int x = 0; x < PADDED; x++)
				solid->turbulence[z][y][x] =
					turbulence_at((int[]){x, y, z}, solid->recipe->roughness);
	return solid;
}

/* From -1/2 to 1/2 and back with each unit, crossing zero at whole numbers and halves. */
static float zigzag(float value)
{
	float shifted = value + 64.25f;
	return 0.5f - 2 * fabsf(shifted - (float)(int)shifted - 0.5f);
}

static ALWAYS_INLINE float figure_at(enum figure figure, float repeats, float x, float y, float z)
{
	switch (figure) {
	case FIGURE_LAYERS:
		return repeats * (0.8f * x + 0.9f * y + 0.5f * z);
	case FIGURE_RINGS:
		x += 0.35f + 0.2f * y;
		z += 0.2f - 0.1f * y;
		return repeats * sqrtf(x * x + z * z);
	case FIGURE_SHELLS:
		return repeats * sqrtf((x - 0.4f) * (x - 0.4f) + (y - 0.3f) * (y - 0.3f) + z * z);
	default: {
		/* The distance to the nearest wall between blocks, signed by the block's colour. */
		float a = zigzag(repeats * x + 0.25f), b = zigzag(repeats * y + 0.25f);
		float c = zigzag(repeats * z + 0.25f);
		float wall = min_float(min_float(fabsf(a), fabsf(b)), fabsf(c));
		return 0.25f + 0.5f * (a * b * c < 0 ? -wall : wall);
	}
	}
}

static int blend_q8(int a, int b, int share)
{
	return a + ((b - a) * share >> 8);
}

static int turbulence_between(const struct solid *solid, uint32_t x_q8, uint32_t y_q8,
                              uint32_t z_q8)
{
	const int16_t *cell = &solid->turbulence[0][0][0] +
	                      ((z_q8 >> 8) % SIDE * PADDED + (y_q8 >> 8) % SIDE) * PADDED +
	                      (x_q8 >> 8) % SIDE;
	int rows[4];
	for (int k = 0; k < 4; k++) {
		const int16_t *row = cell + (k / 2 * PADDED + k % 2) * PADDED;
		rows[k] = blend_q8(row[0], row[1], x_q8 & 0xff);
	}
	return blend_q8(blend_q8(rows[0], rows[1], y_q8 & 0xff),
	                blend_q8(rows[2], rows[3], y_q8 & 0xff), z_q8 & 0xff);
}

/* Arithmetic first, in a loop that vectorises; then the look-ups. */
static ALWAYS_INLINE void sample_run(const struct solid *solid, enum figure figure, uint32_t *out,
                                     const float *const point[3], int count)
{
	const struct recipe *recipe = solid->recipe;
	int32_t lattice_q8[3][SAMPLE_RUN], place[SAMPLE_RUN];
	for (int i = 0; i < count; i++) {
		float at[3];
		for (int axis = 0; axis < 3; axis++) {
			at[axis] = clamp_float(point[axis][i], -2, 2);
			lattice_q8[axis][i] = (int32_t)((at[axis] + 2) * recipe->grain[axis] * 256);
		}
		place[i] =
			(int32_t)((figure_at(figure, recipe->repeats, at[0], at[1], at[2]) + 16) * RAMP_LENGTH);
	}
	int stir = (int)(recipe->stir * RAMP_LENGTH);
	for (int i = 0; stir && i < count; i++)
		place[i] +=
			turbulence_between(solid, lattice_q8[0][i], lattice_q8[1][i], lattice_q8[2][i]) *
				stir >>
			14;
	for (int i = 0; i < count; i++)
		out[i] = solid->ramp[(uint32_t)place[i] % RAMP_LENGTH];
}

void solid_sample(const struct solid *solid, uint32_t *out, const float *x, const float *y,
                  const float *z, int count)
{
	for (int done = 0; done < count; done += SAMPLE_RUN)
		sample_run(solid, solid->recipe->figure, out + done,
		           (const float *[]){x + done, y + done, z + done},
		           min_int(SAMPLE_RUN, count - done));
}
