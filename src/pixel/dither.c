#include "pixel/dither.h"

/* Bayer's matrix. Each row stands twice, so that it can be read from any column. */
static const uint8_t thresholds[DITHER_SIDE][2 * DITHER_SIDE] = {
	{0, 32, 8, 40, 2, 34, 10, 42, 0, 32, 8, 40, 2, 34, 10, 42},
	{48, 16, 56, 24, 50, 18, 58, 26, 48, 16, 56, 24, 50, 18, 58, 26},
	{12, 44, 4, 36, 14, 46, 6, 38, 12, 44, 4, 36, 14, 46, 6, 38},
	{60, 28, 52, 20, 62, 30, 54, 22, 60, 28, 52, 20, 62, 30, 54, 22},
	{3, 35, 11, 43, 1, 33, 9, 41, 3, 35, 11, 43, 1, 33, 9, 41},
	{51, 19, 59, 27, 49, 17, 57, 25, 51, 19, 59, 27, 49, 17, 57, 25},
	{15, 47, 7, 39, 13, 45, 5, 37, 15, 47, 7, 39, 13, 45, 5, 37},
	{63, 31, 55, 23, 61, 29, 53, 21, 63, 31, 55, 23, 61, 29, 53, 21},
};

const uint8_t dither_none[DITHER_SIDE] = {32, 32, 32, 32, 32, 32, 32, 32};

const uint8_t *dither_at(int x, int y)
{
	return &thresholds[y & (DITHER_SIDE - 1)][x & (DITHER_SIDE - 1)];
}
