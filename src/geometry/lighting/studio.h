#pragma once

#include "geometry/kernels/fill.h"
#include "geometry/vector.h"
#include "pixel/light.h"
#include "pixel/texture.h"

/* A warm key light from the upper left, a soft fill from the right, and a rim light behind. */
struct light_rig studio_rig(void);
/* One lamp in that direction, and a little ambient light. */
struct light_rig single_lamp_rig(vec3s toward_lamp);

/* The lamps' colours, on a surface whose own is `color`. */
struct tint studio_tint(uint32_t color);

/* The same light in the form that a palette's light table takes. */
extern const struct lighting studio_lighting;

static inline int16_t studio_light_value(float diffuse, float gloss)
{
	float level = clamp_float(diffuse - 1 + gloss, -1, 1);
	return (int16_t)(level * LIGHT_FULL);
}

enum studio_hue {
	STUDIO_BLUE_SKY,
	STUDIO_NEUTRAL, /* for coloured metal: a blue sky would turn gold green */
	STUDIO_HUE_COUNT,
};

/* The studio as a mirror ball shows it. */
bool studio_sphere_map_init(struct texture *texture, enum studio_hue hue, struct error *error);
