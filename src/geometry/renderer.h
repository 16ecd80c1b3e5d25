#pragma once

#include "base/pool.h"
#include "geometry/kernels/pbr.h"
#include "geometry/lens.h"
#include "media/mesh.h"
#include "pixel/color.h"
#include "pixel/palette.h"
#include "pixel/ramp.h"
#include "pixel/tile.h"

/* What a texture's transparency means. */
enum texel_alpha {
	TEXELS_OPAQUE,
	TEXELS_DECAL,  /* the material's colour shows through */
	TEXELS_CUTOUT, /* there are holes */
};

struct material {
	uint32_t color;                /* opaque; unless under a decal, it multiplies all else */
	const struct texture *texture; /* or NULL */
	bool clamps; /* it lies once on each face, and is not filtered round its edges */
	enum texel_alpha alpha;
	int cutoff;                /* the least alpha of a cut-out that is not a hole */
	const struct solid *solid; /* or NULL */
	bool vertex_colors;
	const struct texture *slopes; /* or NULL; see bump.h */
	float bump_depth;
	float gloss, shininess;
	const struct texture *sphere_map; /* what chrome reflects: a picture of a mirror ball */
	float transparency;               /* in the classic styles: how much shows through, up to 1 */
	struct pbr_material pbr;          /* for STYLE_PBR, and for chrome without a sphere map */
};

/* What a texel makes of the material's `color`. */
static inline uint32_t material_textured(const struct material *material, uint32_t texel,
                                         uint32_t color)
{
	return material->alpha == TEXELS_DECAL ? color_over(texel, color) : color_product(texel, color);
}

static inline bool style_is_filled(enum style style)
{
	return style >= STYLE_FLAT;
}

struct stroke_style {
	float width_pixels;
	/* From the lowest bit, whether each step of one width is drawn; then a 1 that ends them. */
	uint32_t pattern;
	const struct ramp *depth_colors; /* the renderer copies the instance's */
};

#define PATTERN_SOLID 3u

static inline vec3s mesh_middle(const struct mesh *mesh)
{
	return glms_vec3_center(vector_of(mesh->low), vector_of(mesh->high));
}

/* A mesh, placed in the world. */
struct instance {
	const struct mesh *mesh;
	const struct material *materials; /* one for each part, and at least one */

	/* These may change before each renderer_prepare. */
	mat4s placement;
	bool hidden;
	bool is_detail;     /* it lies on the surface of the instance before it, and wins there */
	bool is_reflection; /* it has been mirrored in the floor, and fades with its depth there */
	enum style style;
	enum cull cull;
	float depth_cue;                 /* how much of the farthest things fades away, from 0 to 1 */
	const struct ramp *depth_colors; /* or NULL: they multiply its colours, from near to far */
	float opacity;                   /* from 0 to 1; but only `hidden` leaves it out altogether */
	bool deforms;                    /* its mesh's vertices move between frames */
	struct stroke_style stroke;
};

enum lamps {
	LAMPS_STUDIO, /* key, fill and rim lights that move with the camera */
	LAMPS_ONE,
	LAMPS_NONE, /* surfaces show their own colours */
};

/* How much of an object shows where it touches a mirror floor. */
#define MIRROR_STRENGTH 0.45f

struct mirror_floor {
	float height;
	float depth; /* at which reflections have faded away; 0 if there is no mirror */
};

/* An oval of light on the background, in shares of the canvas's width and height. */
struct halo {
	float x, y, half_width, half_height;
	float levels; /* what its middle adds to each channel, which must have room for them; or 0 */
};

/* It lies over the background, on the square from -1 to 1 in X and Z, and is seen from above. */
struct floor_shadow {
	const struct texture
		*texture; /* or NULL. Only its alpha counts, which is 0 outside its circle */
	mat4s placement;
};

/* How one frame is drawn. */
struct render_params {
	struct camera camera;
	enum lamps lamps;
	vec3s toward_lamp;                     /* in the world, for LAMPS_ONE */
	const struct environment *environment; /* if anything is shaded physically */
	float environment_degrees;             /* its turn about Y */
	float exposure;
	struct mirror_floor mirror;
	struct floor_shadow shadow;
	struct mapper mapper;
	enum texture_filter filter;
	enum visibility visibility;
	bool antialias;
	uint32_t background;
	struct halo halo;              /* only in true colour */
	const struct palette *palette; /* for renderer_draw_indices; textures then have indices */
	bool dither;                   /* between the levels of its light table */
};

/* Draws instances on a canvas. It keeps the pointer to them. */
struct renderer *renderer_create(const struct instance *instances, size_t count, struct size canvas,
                                 struct error *error);
void renderer_destroy(struct renderer *renderer);
/* The next frames are for a canvas no larger than the first. Lines get thinner with it. */
void renderer_shrink(struct renderer *renderer, struct size canvas);

/*
 * Transforms, clips and bins for the part of the canvas that will be drawn. Returns the bounds of
 * all that is not background there. Its lists grow to what the fullest frame needs, and stay so.
 */
struct rect renderer_prepare(struct renderer *renderer, const struct render_params *params,
                             struct rect viewport, struct pool *pool);

/* Each of these sets every pixel of the tile, without reading it, from any thread. */
void renderer_draw(const struct renderer *renderer, const struct tile *tile);
void renderer_draw_indices(const struct renderer *renderer, const struct index_tile *tile);
/* For judging mappers: where a textured face shows, its pixel is the position in the texture. */
void renderer_draw_positions(const struct renderer *renderer, const struct tile *tile);
