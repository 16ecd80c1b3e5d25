#pragma once

#include "geometry/style.h"
#include "scenes/models/object.h"

#define MAX_OBJECTS 1000
#define MAX_PANES 9

#define MIN_TOLERANCE_PIXELS 0.1
#define MAX_TOLERANCE_PIXELS 1000

struct object_refs {
	size_t count;
	const void **items; /* each a struct object_config */
};

struct mapper_list {
	int count;
	struct mapper mappers[MAX_PANES]; /* a tolerance of NaN stands for the slide's */
};

struct light_config {
	int lamps; /* enum lamps */
	float toward_lamp[3];
};

/* The value of `environment`. */
struct environment_config {
	enum environment_kind {
		ENVIRONMENT_UNSET,
		ENVIRONMENT_SKY,
		ENVIRONMENT_BACKDROP,
		ENVIRONMENT_FILE,
	} kind;
	enum sky sky;
	const char *path;
};

enum floor_kind {
	FLOOR_NONE,
	FLOOR_SHADOW,
	FLOOR_MIRROR,
};

/* A `model`, `solid-text` or `objects` source. */
struct scene3d_config {
	struct object_config lone; /* its surface is also what all `objects` inherit */
	struct object_refs objects;

	struct moving camera, look_at, camera_rotation, fov, zoom;
	float orbit;
	int projection; /* enum projection */
	float slant, near, far;

	struct light_config light;
	struct environment_config environment;
	float exposure;
	int floor;      /* enum floor_kind, or KEY_UNSET */
	int filter;     /* enum texture_filter, or KEY_UNSET */
	int antialias;  /* 0, 1 or KEY_UNSET */
	int visibility; /* enum visibility */
	int mapping;    /* enum mapping */
	float tolerance_pixels;
	struct mapper_list compare;
};

extern const struct key_group model_keys[], solid_text_keys[], objects_keys[];

bool scene3d_config_validate(const void *config, const char **key, struct error *error);
