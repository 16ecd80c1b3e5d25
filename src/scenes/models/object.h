#pragma once

#include "media/mesh.h"
#include "motion/moving.h"
#include "scenes/content/text_config.h"
#include "scenes/scene_texture.h"

#define MAX_COPIES 2000
#define MAX_LINE_PIXELS 256

/* For words, or a picture's outline, that are made into a solid. */
struct extrusion_config {
	const char *text;
	struct font font;
	bool extrude;
	float thickness, bevel;
};

/*
 * What a mesh is made from. `model` and `detail` set the shape or the path, or neither if they are
 * unset; other keys set the rest.
 */
struct model_source {
	const struct shape *shape;
	const char *path;
	const char *animation; /* NULL for the file's first */
	struct extrusion_config extrusion;
	struct texture_source displace;
	float displace_depth;
	struct mesh_view view; /* of a file's model */
};

static inline bool source_is_extruded(const struct model_source *source)
{
	return source->extrusion.text || (source->path && source->extrusion.extrude);
}

/* How an object looks. What it leaves unset comes from its slide, and then from its model. */
struct surface_config {
	struct moving moving_color;
	uint32_t color; /* once merged: that colour at time 0, not premultiplied; 0 if unset */
	struct texture_source texture, bump, displace;
	float bump_depth;
	int solid; /* enum solid_kind */
	int style; /* enum style */
	int cull;  /* enum cull */
	float gloss, metal, roughness;
	float depth_cue;
	struct color_list depth_colors;
	struct length line_width;
	uint32_t line_pattern; /* see struct stroke_style; 0 if unset */
};

/* An [object] section. */
struct object_config {
	struct model_source model, detail;
	const char *animation;
	struct extrusion_config extrusion;
	float detail_distance;
	struct moving position, rotation, scale, shear, opacity;
	float spin[3];
	float matrix[12];   /* by rows; the first is NaN if unset */
	int copies;         /* 0 if unset */
	const void *parent; /* a struct object_config, or NULL */
	struct surface_config surface;
};

extern const struct key_group object_keys[];

/* The parts of those that a slide shares. */
extern const struct key_type key_model;   /* struct model_source */
extern const struct key turning_keys[];   /* of a struct object_config */
extern const struct key extrusion_keys[]; /* all but the text, of a struct extrusion_config */
extern const struct key surface_keys[];   /* of a struct surface_config */

/* `own`, with whatever it leaves unset taken from `inherited`. */
struct surface_config surface_config_merged(const struct surface_config *own,
                                            const struct surface_config *inherited);
