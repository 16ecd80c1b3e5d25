#pragma once

#include "base/cpu.h"
#include "geometry/kernels/scan.h"
#include "geometry/quad.h"
#include "media/mesh.h"

/* Kernels may read this many elements past the end of any row, and write them in their output. */
#define FILL_SLACK 8
/* And this many past a row of ids, or of pixels that are searched with them. */
#define ID_SLACK 32

/* A pixel's id is the number of its facet in the block, and above that the facet's look. */
#define ID_FACET 0xffffu
#define ID_LOOK_SHIFT 16

/* Which facet is nearest at each pixel of `area`. Greater depths are nearer. */
struct depth_buffer {
	struct rect area;
	ptrdiff_t stride; /* at least FILL_SLACK more than the width */
	int32_t *depths;
	uint32_t *ids;
};

static inline ptrdiff_t depth_buffer_offset(const struct depth_buffer *buffer, int x, int y)
{
	return (y - buffer->area.y) * buffer->stride + (x - buffer->area.x);
}

#define MAX_LAYERS 8

/* The translucent faces in front of the opaque ones at each pixel, from the nearest. */
struct layers {
	int count; /* the most that any pixel has */
	struct depth_buffer buffers[MAX_LAYERS];
};

/* Pixels of one face that follow one another. Those whose texels have less alpha are holes. */
struct depth_row {
	ptrdiff_t start; /* in the buffer */
	int count, cutoff;
	uint32_t depth, step, id;
	const uint32_t *texels; /* unless the cutoff is 0 */
};

/* A face that is about to be filled. Its area is not zero. */
struct depth_face {
	const struct screen_vertex *corners[3];
	uint32_t name;
	uint32_t look;       /* in its place in an id */
	int32_t left, right; /* it has no pixel in the buffer outside these columns */
};

/* A face that has taken a pixel of a block. */
struct facet {
	uint32_t name;
	uint32_t depth_steps[2]; /* across and down, modulo 2^32 */
};

/* A depth in so few bits that a bin's entry has room for it. */
#define NEARNESS_BITS 10
#define MOST_NEARNESS ((1 << NEARNESS_BITS) - 1)
#define NEARNESS_SHIFT (30 - NEARNESS_BITS)

/* Row k of occluders has the least nearness of the 2^k columns from each. */
#define OCCLUDER_ROWS 5

/* Rows of a matrix, for a vertex's position. */
struct projection_job {
	float subpixels[2][4], w[4]; /* the first are from the centre, and times w */
	float depth[4], depth_per_q;
	float centre[2]; /* in subpixels */
};

/* How a triangle lies on the screen. */
enum facing {
	FACING_COUNTER_CLOCKWISE = 1,
	FACING_EDGE_ON = 2,
	FACING_CLIPPED = 4, /* a corner has an outcode, so that the other two bits mean nothing */
};

/* A face is a triangle or a piece: FACE_BITS count a batch's triangles and then its pieces. */
#define BATCH_TRIANGLES 4096
#define FACE_BITS 18
#define FACE_MASK ((1u << FACE_BITS) - 1)
/* A face's name has the index of its batch above those bits. */
#define MAX_BATCHES ((1u << (32 - FACE_BITS)) - 1)

/* Above those bits, a bin's entry says whether the face fills pixels and which edges to smooth. */
#define ENTRY_FILLS (1u << FACE_BITS)
#define ENTRY_OUTLINE_SHIFT (FACE_BITS + 1)
/* Its top bits are the nearness of its nearest corner, whose own top bits are its slab. */
#define SLAB_BITS 5
#define SLABS (1 << SLAB_BITS)
#define ENTRY_NEARNESS_SHIFT (32 - NEARNESS_BITS)

/* What the triangles of a batch have in common. */
struct bin_job {
	const struct screen_vertex *vertices;
	const struct mesh_triangle *triangles;
	const uint8_t *facings; /* of all the mesh's triangles */
	struct rect reach;
	bool outlines; /* smoothing reads and changes the pixels on both sides of them */
	bool culls_back, culls_shells;
	uint32_t creases;   /* the flags of the edges across which shading jumps */
	int least_nearness; /* details come forward, and so are never taken as hidden */
};

#define MEASURED_FACES 256

struct face_measures {
	uint32_t values[MEASURED_FACES]; /* an entry's, but for the face; or 0 if it needs none */
	uint32_t columns[MEASURED_FACES], rows[MEASURED_FACES]; /* the start, and above it the end */
};

/* The first three are times q = 1/w, which affine mappers take as 1. */
enum plane {
	PLANE_U, /* from the top left; in the classic styles, in 2^-16 of the texture's period */
	PLANE_V,
	PLANE_Q,
	PLANE_LEVEL, /* of detail, which may be negative; or LEVEL_VARIES */
	PLANE_SHADE, /* three for a normal times q; or diffuse light, then gloss */
	/* In physical shading the least roughness that does not sparkle, and otherwise the least q. */
	PLANE_LEAST = PLANE_SHADE + 3,
	PLANE_COUNT,
};

#define LEVEL_VARIES 1000.0f

/* Few materials need these, so they are kept apart. All are times q. */
enum body_plane {
	BODY_COLOR, /* red, green, blue and alpha; or a point in a solid texture */
	BODY_SECOND_UV = BODY_COLOR + 4,
	BODY_Q = BODY_SECOND_UV + 2,
};

/* What changes evenly over a facet: at the canvas's first pixel, and from one to the next. */
struct face_planes {
	_Alignas(32) float at[PLANE_COUNT];
	float dx[PLANE_COUNT], dy[PLANE_COUNT];
	/* For a normal map or bumps: the ways along u and against v, as low and high halves. */
	uint32_t tangents[4];
};

#define TANGENT_ONE 16384

#define FIT_FACES 64

struct fit_faces {
	int count;
	uint32_t facets[FIT_FACES + FILL_SLACK];
	uint32_t corners[3][FIT_FACES + FILL_SLACK]; /* which of the vertices */
};

enum body {
	BODY_NONE,
	BODY_COLORS, /* in linear light for physical shading, and otherwise in levels */
	BODY_SOLID,
};

/* What the faces of a look have in common. */
struct fit_job {
	struct face_planes *planes, *bodies; /* of all facets */
	const struct screen_vertex *projected;
	const quad *lights; /* diffuse light and gloss, from the front and from behind; or NULL */
	const struct mesh_vertex *vertices;
	bool mirrored, affine, physical;
	bool has_normals; /* which take the place of the lights */
	bool has_maps, has_tangents, has_second_uv, tangents_follow_second_uv;
	enum body body;
	float texels[2];      /* in one unit of u and of v; zero if it needs no level of detail */
	float to_light[3][3]; /* by column, and scaled so that the mesh is about 1 across */
	float normals_to_light[3][3];
	float normal_map[2][2];  /* by row: that map's own u and v, from the vertices' */
	float centre[3], radius; /* of the sphere that is a solid texture's unit sphere */
};

/* Neighbouring pixels of a row whose facets have one look. */
struct stretch {
	const uint32_t *ids;
	int x, y, count;
};

/* Levels, or levels and positions, may be NULL. */
struct sweep_rows {
	uint32_t *positions;
	float *levels, texels[2]; /* the second as in the fit_job */
	float *shades;            /* three rows for normals, or two for light */
	ptrdiff_t stride;
	bool has_normals;
};

/* Directions are toward the light, in the camera's space. */
struct light_rig {
	float key[3], fill[3], rim[3];
	float ambient, sky; /* light from everywhere, and how much more of it comes from above */
	float key_power, fill_power;
};

/* Rows of surface points. Neither vector need have length 1; the way to the eye has z = 1. */
struct surface_rows {
	const float *normal[3];
	const float *to_eye[2];
};

struct sheen {
	float gloss, shininess;
};

/* For each of blue, green and red: colour times (shadow + lit x diffuse), plus 255 x gloss. */
struct tint {
	float shadow[3], lit[3];
};

/* A texture of slopes has those along u in red and along v in green. */
#define SLOPE_LEVEL 128
#define SLOPE_STEPS 127.0f

/* An oval of light, in pixels. */
struct halo_shape {
	float x, y, half_width, half_height;
	float levels; /* what its middle adds to each channel */
};

/* A shadow along a row, at every 2^shift columns of the canvas: its darkness is their alpha. */
struct shadow_samples {
	const uint32_t *samples; /* from the one at or before the first pixel */
	int shift;
};

/* The inner loops of the 3D fill. fill_lanes.h gathers their definitions. */
struct fill_kernels {
	/* From three rows of coordinates. It writes nothing past the end. */
	void (*project)(struct screen_vertex *out, const float *positions, ptrdiff_t stride,
	                const struct projection_job *job, int count);
	void (*find_facings)(uint8_t *facings, const struct screen_vertex *vertices,
	                     const struct mesh_triangle *triangles, int count);
	/* Of some of the job's triangles. It reads FILL_SLACK too many of them. */
	void (*measure_faces)(struct face_measures *out, const struct bin_job *job,
	                      const uint16_t *faces, int count);

	/*
	 * Each face takes the pixels where it is nearer than what they hold, and if there are any it
	 * is added to the facets. Returns their new count. It writes FILL_SLACK faces too many.
	 */
	uint32_t (*fill_depth)(const struct depth_buffer *buffer, struct facet *facets,
	                       uint32_t facet_count, struct depth_face *faces, int count);
	/* Into the layers, or if they are NULL into the buffer. Returns whether any pixel shows. */
	bool (*fill_row)(const struct depth_buffer *buffer, struct layers *layers,
	                 const struct depth_row *row);
	/* The rows have the buffer's stride. */
	void (*find_occluders)(int32_t *rows, const struct depth_buffer *buffer);
	/* Lists each index but 0 whose id differs from the last within the mask, and counts them. */
	int (*find_changes)(int *changes, const uint32_t *ids, uint32_t mask, int count);
	/* The same of those from `start` up to `end` whose id and colour both differ `step` further. */
	int (*find_contrasts)(int *places, const uint32_t *ids, const uint32_t *pixels, ptrdiff_t step,
	                      int start, int end);

	void (*fit)(const struct fit_job *job, struct fit_faces *faces);
	/* Texture positions, by a division at each pixel; and other values in the same pass. */
	void (*sweep)(const struct sweep_rows *rows, const struct face_planes *planes,
	              const struct stretch *stretch);
	/* Fills a row for each of the planes before BODY_Q. */
	void (*sweep_body)(float *rows, ptrdiff_t stride, const struct face_planes *bodies,
	                   const struct stretch *stretch);
	/* Texture positions in even steps, from coordinates in 2^-32 of the period. */
	void (*map_linear)(uint32_t *positions, uint32_t u, uint32_t v, uint32_t u_step,
	                   uint32_t v_step, int count);

	/* Tilts three rows of normals by `depth` times the slopes. */
	void (*bump)(float *normals, ptrdiff_t stride, const uint32_t *slopes, float depth,
	             const struct face_planes *planes, const struct stretch *stretch);
	void (*light)(float *diffuse, float *gloss, const struct surface_rows *surface,
	              const struct light_rig *rig, struct sheen sheen, int count);
	/* Where in a picture of a mirror ball each point's reflection lies. */
	void (*reflect)(uint32_t *positions, const struct surface_rows *surface, int count);
	/* Makes opaque pixels. */
	void (*apply_light)(uint32_t *out, const uint32_t *colors, const float *diffuse,
	                    const float *gloss, const struct tint *tint, int count);
	/* The same of reflections in a coloured metal, whose brightest stay nearly white. */
	void (*polish)(uint32_t *out, const uint32_t *colors, uint32_t metal, int count);
	/*
	 * `color` under a halo, dithered, and a shadow or NULL; from pixel (x, y). It writes nothing
	 * past the end.
	 */
	void (*fill_ground)(uint32_t *out, uint32_t color, const struct halo_shape *halo,
	                    const struct shadow_samples *shadow, int x, int y, int count);
};

extern const struct fill_kernels fill_kernels_c, fill_kernels_avx2, fill_kernels_neon;

static inline const struct fill_kernels *fill_kernels(void)
{
	return KERNELS_FOR_TIER(fill_kernels, cpu_tier());
}
