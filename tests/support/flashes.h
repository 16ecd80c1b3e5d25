#pragma once

#include "pixel/surface.h"

/*
 * WCAG 2.3.1: a flash is a pair of opposite changes of 10% in relative luminance, or of 20 in the
 * saturated-red measure, over a quarter of a 10 degree field. That is about a 36th of the screen.
 */
#define FLASH_FPS 30
#define FLASH_FIELD_COLUMNS 6
#define FLASH_CANVAS ((struct size){32 * FLASH_FIELD_COLUMNS, 18 * FLASH_FIELD_COLUMNS})
/* More turns than this within a second are more than three flashes. */
#define FLASH_MOST_TURNS 6

/* Zero has seen nothing. */
struct flash_meter {
	int frame;
	struct flasher {
		double extreme;
		int direction;
		int turns[FLASH_MOST_TURNS + 1], turn_count; /* the latest, in a ring */
	} fields[FLASH_FIELD_COLUMNS * FLASH_FIELD_COLUMNS][2];
};

/* Takes the next frame, of FLASH_CANVAS, and returns whether the last second flashed too often. */
bool flash_meter_add(struct flash_meter *meter, const struct surface *picture);
