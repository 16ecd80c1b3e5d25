#pragma once

#include "base/cpu.h"
#include "geometry/quad.h"
#include "geometry/scan.h"

/* Kernels may read this many elements past the end of any row, and write them in their output. */
#define FILL_SLACK 8
/* And this many past a row of ids. */
#define ID_SLACK 32

/* Which triangle is nearest at each pixel of `area`. Greater depths are nearer. */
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

struct depth_triangle {
	struct screen_point corners[3]; /* their signed area is positive */
	/* Its depth at the canvas's first pixel and from one to the next, all modulo 2^32. */
	uint32_t depth, depth_dx, depth_dy;
	uint32_t id;
	int16_t left,
		right; /* unless both are 0, it has no pixel in the buffer outside these columns */
};

static inline uint32_t depth_triangle_at(const struct depth_triangle *triangle, int x, int y)
{
	return triangle->depth + triangle->depth_dx * (uint32_t)x + triangle->depth_dy * (uint32_t)y;
}

/* Up to four values that change evenly from pixel to pixel. */
struct gradients {
	quad at, dx, dy;
};

enum plane {
	PLANE_U, /* in 2^-16 of the texture's period */
	PLANE_V,
	PLANE_Q,
};

/* What varies over a triangle. All but light is times q = 1/w, which affine mappers take as 1. */
struct face_planes {
	int x, y;                /* the pixel at which the values are `at` */
	struct gradients mapped; /* by enum plane */
	struct gradients shade;  /* a normal; or diffuse light, then gloss */
	struct gradients body;   /* a colour, or a point in a solid texture */
};

static inline quad planes_mapped_at(const struct face_planes *planes, int x, int y)
{
	const struct gradients *mapped = &planes->mapped;
	return mapped->at + mapped->dy * (float)(y - planes->y) + mapped->dx * (float)(x - planes->x);
}

/* One or more neighbouring pixels of a row that show the same triangle. */
struct run {
	const struct face_planes *planes;
	int x, count;
};

/* Runs that follow one another without a gap. A kernel's output starts at the first one's pixel. */
struct stretch {
	const struct run *runs;
	int run_count;
	int y;
};

enum sweep_values {
	SWEEP_NOTHING,
	SWEEP_LIGHT,   /* two rows of `shade` */
	SWEEP_NORMALS, /* three */
	SWEEP_BODY,    /* three rows of `body`, divided by q; and no positions */
};

struct sweep_rows {
	uint32_t *positions; /* or NULL */
	float *values;
	ptrdiff_t stride; /* between the rows of values */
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

/* An oval of light, in pixels. */
struct halo_shape {
	float x, y, half_width, half_height;
	float levels; /* what its middle adds to each channel */
};

/* The inner loops of the 3D fill. fill_lanes.h gathers their definitions. */
struct fill_kernels {
	/* Each triangle takes the pixels where it is nearer than what they hold. */
	void (*fill_depth)(const struct depth_buffer *buffer, const struct depth_triangle *triangles,
	                   int count);
	/* The least depth in each column. */
	void (*find_farthest)(int32_t *depths, const struct depth_buffer *buffer);
	/* Lists each index but 0 whose id is not its predecessor's, and returns how many there are. */
	int (*find_changes)(int *changes, const uint32_t *ids, int count);
	/* The same of those from `start` up to `end` whose id and colour both differ `step` further. */
	int (*find_contrasts)(int *places, const uint32_t *ids, const uint32_t *pixels, ptrdiff_t step,
	                      int start, int end);

	/* Texture positions, by a division at each pixel; and other values in the same pass. */
	void (*sweep)(const struct sweep_rows *rows, enum sweep_values values,
	              const struct stretch *stretch);
	/* Texture positions in even steps, from coordinates in 2^-32 of the period. */
	void (*map_linear)(uint32_t *positions, uint32_t u, uint32_t v, uint32_t u_step,
	                   uint32_t v_step, int count);

	void (*light)(float *diffuse, float *gloss, const struct surface_rows *surface,
	              const struct light_rig *rig, struct sheen sheen, int count);
	/* Where in a picture of a mirror ball each point's reflection lies. */
	void (*reflect)(uint32_t *positions, const struct surface_rows *surface, int count);
	/* Makes opaque pixels. */
	void (*apply_light)(uint32_t *out, const uint32_t *colors, const float *diffuse,
	                    const float *gloss, const struct tint *tint, int count);
	/* The same of reflections in a coloured metal, whose brightest stay nearly white. */
	void (*polish)(uint32_t *out, const uint32_t *colors, uint32_t metal, int count);
	/* `color` under a halo, dithered, from pixel (x, y). It writes nothing past the end. */
	void (*fill_halo)(uint32_t *out, uint32_t color, const struct halo_shape *halo, int x, int y,
	                  int count);
};

extern const struct fill_kernels fill_kernels_c, fill_kernels_avx2, fill_kernels_neon;

static inline const struct fill_kernels *fill_kernels(void)
{
	return KERNELS_FOR_TIER(fill_kernels, cpu_tier());
}
