#pragma once

/* How layers and captions move: their keys, their entrances and their exits. */

#include "motion/moving.h"

enum entrance {
	ENTRANCE_NONE,
	ENTRANCE_FADE,
	ENTRANCE_RISE,
	ENTRANCE_DROP,
	ENTRANCE_LEFT,
	ENTRANCE_RIGHT,
	ENTRANCE_POP,
	ENTRANCE_WIPE,
	ENTRANCE_TYPE,
	ENTRANCE_WORDS,
};

static inline bool entrance_needs_text(enum entrance entrance)
{
	return entrance == ENTRANCE_TYPE || entrance == ENTRANCE_WORDS;
}

struct movement_config {
	int enter, exit; /* enum entrance */
	int64_t delay_ns, enter_ns;
	struct moving opacity, offset, magnify, angle;
};

/* Both are of a struct movement_config. */
extern const struct key entrance_keys[], movement_keys[];

static inline bool movement_has_entrance(const struct movement_config *config)
{
	return config->enter != ENTRANCE_NONE || config->exit != ENTRANCE_NONE || config->delay_ns > 0;
}

/* Gives a caption's structure the values that only layers have keys for. */
void movement_config_init(struct movement_config *config);

/* What is missing of something that is shown bit by bit, in reading order. Zero is nothing. */
struct reveal {
	enum entrance kind; /* wipe, type or words */
	float coming;       /* the share at its end that has yet to come in */
	float gone;         /* the share at its start that has gone out */
};

static inline bool reveal_equal(struct reveal a, struct reveal b)
{
	return a.kind == b.kind && a.coming == b.coming && a.gone == b.gone;
}

/*
 * How much shows, from 0 to 1, of the part that lies at `place` in that order, from 0 to 1. Parts
 * fade over `softness`, in the same unit.
 */
float reveal_at(struct reveal reveal, float place, float softness);

/* Where something is at one instant. It is popped, magnified, turned and then shifted. */
struct movement {
	float opacity;
	float pop;     /* a magnification about the middle of what it shows */
	float magnify; /* about the middle of its area, as is the angle */
	float degrees; /* clockwise */
	float x, y;    /* in pixels */
	struct reveal reveal;
	int64_t still_ns; /* how long all of this stays as it is: 0 to TIME_NEVER */
};

/*
 * `time_ns` counts from when it appeared, and its exit ends at `duration_ns`, which is 0 if no end
 * is in sight. Percentages are of the stage.
 */
struct movement movement_at(const struct movement_config *config, int64_t time_ns,
                            int64_t duration_ns, struct size stage);
