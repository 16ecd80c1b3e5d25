#include "motion/movement.h"

#include "base/maths.h"
#include "base/time.h"

/* How far entrances travel, as shares of the stage's shorter side. */
#define RISE_DISTANCE 0.05f
#define SIDE_DISTANCE 0.16f
#define POP_FROM 0.55f
/* Offsets beyond this are far outside any canvas. */
#define MAX_OFFSET_PIXELS 1e6

static const char *const entrances[] = {"none", "fade", "rise", "drop",  "left", "right",
                                        "pop",  "wipe", "type", "words", NULL};

#define AT(member) offsetof(struct movement_config, member)

const struct key entrance_keys[] = {
	{"enter", &key_choice, AT(enter), "none", "how it comes in", .choices = entrances},
	{"exit", &key_choice, AT(exit), "none", "how it goes out", .choices = entrances},
	{"delay", &key_time, AT(delay_ns), "0", "how long it waits to come in", 0, 86400},
	{"enter-time", &key_time, AT(enter_ns), "600ms", "how long it takes to come in, and to go out",
     0, 3600},
	{0},
};

const struct key movement_keys[] = {
	{"opacity", &key_moving_percentage, AT(opacity), "100%", "how much it hides what is below", 0,
     1},
	{"offset", &key_moving_offset, AT(offset), "0 0",
     "how far it lies right of and below its area"},
	{"magnify", &key_moving_number, AT(magnify), "1", "how many times larger it is drawn", 0, 100},
	{"angle", &key_moving_number, AT(angle), "0", "how many degrees it is turned clockwise"},
	{0},
};

void movement_config_init(struct movement_config *config)
{
	config->opacity = config->magnify = (struct moving){{1}};
	config->offset = config->angle = (struct moving){0};
}

float reveal_at(struct reveal reveal, float place, float softness)
{
	float whole = 1 + softness;
	return smoothstep(0, softness, (1 - reveal.coming) * whole - place) *
	       smoothstep(softness, 0, reveal.gone * whole - place);
}

/* `absence` runs from 1 to 0 in an entrance, and from 0 to 1 in an exit. */
static void apply_entrance(struct movement *movement, enum entrance entrance, float absence,
                           bool leaving, float side)
{
	/* It arrives as if it were braking, and has most of its opacity well before it stops. */
	float way = (float)ease_at(EASE_IN, absence), fade = smoothstep(1, 0.2f, absence);
	float onward = leaving ? -way : way;
	switch (entrance) {
	case ENTRANCE_NONE:
		return;
	case ENTRANCE_FADE:
		fade = smoothstep(1, 0, absence);
		break;
	case ENTRANCE_RISE:
	case ENTRANCE_DROP:
		movement->y += (entrance == ENTRANCE_RISE ? onward : -onward) * RISE_DISTANCE * side;
		break;
	case ENTRANCE_LEFT:
	case ENTRANCE_RIGHT:
		movement->x += (entrance == ENTRANCE_LEFT ? -way : way) * SIDE_DISTANCE * side;
		break;
	case ENTRANCE_POP:
		/* A cubic that passes full size by a tenth of the way, and comes back. */
		movement->pop *= 1 - (1 - POP_FROM) * absence * absence * (2.7f * absence - 1.7f);
		fade = smoothstep(1, 0.55f, absence);
		break;
	case ENTRANCE_WIPE:
	case ENTRANCE_TYPE:
	case ENTRANCE_WORDS:
		movement->reveal.kind = entrance;
		*(leaving ? &movement->reveal.gone : &movement->reveal.coming) =
			entrance == ENTRANCE_WIPE ? smoothstep(0, 1, absence) : absence;
		return;
	}
	movement->opacity *= fade;
}

static void apply_entrances(struct movement *movement, const struct movement_config *config,
                            int64_t time_ns, int64_t duration_ns, float side)
{
	int64_t since_ns = time_ns - config->delay_ns, left_ns = duration_ns - time_ns;
	bool enters = config->enter != ENTRANCE_NONE,
		 exits = config->exit != ENTRANCE_NONE && duration_ns > 0;
	if (exits && left_ns <= 0) {
		*movement = (struct movement){.pop = 1, .magnify = 1, .still_ns = TIME_NEVER};
		return;
	}
	if (since_ns < 0 && (enters || config->delay_ns > 0)) {
		*movement = (struct movement){.pop = 1, .magnify = 1, .still_ns = -since_ns};
		return;
	}
	double length_ns = (double)config->enter_ns;
	if (enters && since_ns < config->enter_ns) {
		apply_entrance(movement, config->enter, (float)(1 - (double)since_ns / length_ns), false,
		               side);
		movement->still_ns = 0;
	}
	if (exits && left_ns < config->enter_ns)
		apply_entrance(movement, config->exit, (float)(1 - (double)left_ns / length_ns), true,
		               side);
	if (exits)
		movement->still_ns =
			min_int64(movement->still_ns, max_int64(left_ns - config->enter_ns, 0));
}

static float offset_pixels(const struct moving_value *offset, int axis, int whole)
{
	double pixels = offset->numbers[axis] + offset->numbers[2 + axis] * whole;
	return (float)fmin(fmax(pixels, -MAX_OFFSET_PIXELS), MAX_OFFSET_PIXELS);
}

struct movement movement_at(const struct movement_config *config, int64_t time_ns,
                            int64_t duration_ns, struct size stage)
{
	struct instant instant;
	instant_init(&instant, formula_inputs_at(time_ns, duration_ns));
	struct moving_value offset = moving_at(&config->offset, &instant);
	struct movement movement = {
		.opacity = moving_number(&config->opacity, &instant),
		.pop = 1,
		.magnify = moving_number(&config->magnify, &instant),
		.degrees = (float)fmod(moving_at(&config->angle, &instant).numbers[0], 360),
		.x = offset_pixels(&offset, 0, stage.width),
		.y = offset_pixels(&offset, 1, stage.height),
		.still_ns = TIME_NEVER,
	};
	const struct moving *keys[] = {&config->opacity, &config->offset, &config->magnify,
	                               &config->angle};
	for (size_t i = 0; i < LENGTH_OF(keys); i++)
		movement.still_ns = min_int64(movement.still_ns, moving_still_ns(keys[i], &instant));
	apply_entrances(&movement, config, time_ns, duration_ns,
	                (float)min_int(stage.width, stage.height));
	return movement;
}
