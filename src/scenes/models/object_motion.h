#pragma once

/* Where a scene's objects are, and how they look, at a moment. */

#include "scenes/models/object_list.h"

/* Without a number of its own, an object has one copy for each of its parent's. */
int object_copies(const struct object_config *object);
/* Whether it or a parent spins; or has keyframes or formulas of time. */
bool object_turns(const struct object_config *object);
bool object_moves(const struct object_config *object);

mat4s object_placement_at_start(const struct object_list *list, const struct object_config *object);

/* Three angles in degrees, less their whole turns, which a float could not hold for long. */
vec3s moving_angles(const struct moving *moving, struct instant *instant);
/* Zero if the key is unset. */
vec3s moving_vector(const struct moving *moving, struct instant *instant);

/* Builds every placement, colour and opacity afresh from the time. */
void object_list_place(struct object_list *list, int64_t time_ns);
/* The same with another time for `spin`, to try the two in many combinations. */
void object_list_place_turned(struct object_list *list, int64_t time_ns, int64_t spin_ns);

/* How long all of that stays as it is: 0 to TIME_NEVER. */
int64_t object_list_still_ns(const struct object_list *list, int64_t time_ns);
/* The time of the last keyframe that places anything. */
double object_list_end_seconds(const struct object_list *list);

#define OBJECT_COLOR_SAMPLES 16

/* If its colour changes with time or depth, gives some that it takes, and returns true. */
bool object_sample_colors(const struct object_list *list, const struct object *object,
                          uint32_t colors[OBJECT_COLOR_SAMPLES]);
