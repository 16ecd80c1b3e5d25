#pragma once

#include <stdbool.h>

/* The choices that the configuration has about 3D drawing. Each list of names ends with NULL. */

enum style {
	STYLE_POINTS,
	STYLE_WIRE,
	STYLE_HIDDEN_LINE,
	STYLE_FLAT,
	STYLE_GOURAUD,
	STYLE_PHONG,
	STYLE_CHROME,
	STYLE_PBR,
	STYLE_COUNT,
};

enum cull {
	CULL_AUTO, /* only back faces that could not be seen anyway */
	CULL_BACK,
	CULL_NONE,
};

enum solid_kind {
	SOLID_MARBLE,
	SOLID_WOOD,
	SOLID_GRANITE,
	SOLID_AGATE,
	SOLID_CHECKER,
	SOLID_COUNT,
};

/* The built-in environments. */
enum sky {
	SKY_STUDIO,
	SKY_DAYLIGHT,
	SKY_SUNSET,
	SKY_NEON,
	SKY_COUNT,
};

enum projection {
	PROJECTION_PERSPECTIVE,
	PROJECTION_PARALLEL,
	PROJECTION_OBLIQUE,
	PROJECTION_FAN,
};

enum visibility {
	VISIBILITY_BUFFER,
	VISIBILITY_SORT,
};

enum mapping {
	MAPPING_EXACT,
	MAPPING_AFFINE,
	MAPPING_TRIANGLES,
	MAPPING_SPANS,
	MAPPING_ADAPTIVE_SPANS,
	MAPPING_CONSTANT_Z,
	MAPPING_QUADRATIC,
	MAPPING_COUNT,
};

/* A way to map textures. */
struct mapper {
	enum mapping mapping;
	float tolerance_pixels;
};

static inline bool mapping_has_tolerance(enum mapping mapping)
{
	return mapping == MAPPING_TRIANGLES || mapping == MAPPING_ADAPTIVE_SPANS;
}

extern const char *const style_names[], *const cull_names[], *const solid_names[];
extern const char *const projection_names[], *const visibility_names[], *const mapping_names[];
