#pragma once

#include "geometry/kernels/scan.h"
#include "geometry/placement.h"
#include "geometry/style.h"

/* It looks along its own -Z. */
struct camera {
	mat4s placement;
	enum projection projection;
	float fov_degrees; /* vertical */
	float focus;       /* the distance at which things are the same size in every projection */
	float slant;       /* for oblique and fan: how far things move aside for each unit of depth */
	float near, far;   /* nothing outside these distances shows; 0 and INFINITY set no limit */
};

/* The inverse of the camera's placement. */
mat4s camera_view(const struct camera *camera);

/* A camera, set up for one canvas and for what stands before it. */
struct lens {
	enum projection projection;
	float centre_x, centre_y; /* in pixels */
	float pixels_per_unit;    /* at the focus */
	float focus, inverse_focus, slant;
	float near, far;
	float depth_base, depth_per_q, depth_per_distance;
};

/* Homogeneous: x / w and y / w are pixels from the canvas's centre, with y downward. */
struct clip_point {
	float x, y, w;
	float distance; /* in front of the camera */
};

enum clip_plane {
	CLIP_NEAR,
	CLIP_FAR,
	CLIP_LEFT,
	CLIP_RIGHT,
	CLIP_TOP,
	CLIP_BOTTOM,
	CLIP_PLANE_COUNT,
};

/* Everything to be seen lies between the two distances. */
struct lens lens_for(const struct camera *camera, struct size canvas, float nearest,
                     float farthest);

/*
 * Moves a coordinate `aside`, away from 0. Close to 0 it moves less, or faces across the middle
 * would tear; and for near points, which move inward, so gently that none passes another.
 */
static inline float fan_out(float coordinate, float aside)
{
	float band = max_float(max_float(aside, -2.5f * aside), 1e-20f);
	return coordinate + aside * clamp_float(coordinate / band, -1, 1);
}

/* Of a point in the camera's space. */
static inline struct clip_point lens_project(const struct lens *lens, vec3s point)
{
	float distance = -point.z, w = 1;
	float aside = lens->slant * (distance - lens->focus);
	if (lens->projection == PROJECTION_PERSPECTIVE) {
		w = distance * lens->inverse_focus;
	} else if (lens->projection == PROJECTION_OBLIQUE) {
		point.x += aside;
		point.y += aside;
	} else if (lens->projection == PROJECTION_FAN) {
		point.x = fan_out(point.x, aside);
		point.y = fan_out(point.y, aside);
	}
	return (struct clip_point){point.x * lens->pixels_per_unit, -point.y * lens->pixels_per_unit, w,
	                           distance};
}

/* Negative outside the plane. The side planes lie `margin` pixels outside the canvas. */
static inline float lens_clearance(const struct lens *lens, struct clip_point point,
                                   enum clip_plane plane, float margin)
{
	switch (plane) {
	case CLIP_NEAR:
		return point.distance - lens->near;
	case CLIP_FAR:
		return lens->far - point.distance;
	case CLIP_LEFT:
		return (lens->centre_x + margin) * point.w + point.x;
	case CLIP_RIGHT:
		return (lens->centre_x + margin) * point.w - point.x;
	case CLIP_TOP:
		return (lens->centre_y + margin) * point.w + point.y;
	default:
		return (lens->centre_y + margin) * point.w - point.y;
	}
}

/* A bit for each plane that the point is outside. A point that is not finite is outside some. */
static inline uint32_t lens_outcode(const struct lens *lens, struct clip_point point, float margin)
{
	uint32_t outcode = 0;
	for (int plane = 0; plane < CLIP_PLANE_COUNT; plane++)
		outcode |= (uint32_t) !(lens_clearance(lens, point, plane, margin) >= 0) << plane;
	return outcode;
}

static inline int32_t lens_snap(float from_centre, float centre)
{
	float reach = centre + GUARD_PIXELS;
	/* Shifted so that truncating rounds to nearest. */
	double shifted = (double)clamp_float(from_centre, -reach, reach) + reach;
	return (int32_t)(shifted * SUBPIXELS + 0.5) - GUARD_PIXELS * SUBPIXELS;
}

/* For a point that has been clipped. The clamps only catch the clipper's rounding. */
static inline struct screen_vertex lens_screen(const struct lens *lens, struct clip_point point)
{
	float q = 1 / clamp_float(point.w, 1e-9f, 1e9f);
	float depth =
		lens->depth_base + lens->depth_per_q * q + lens->depth_per_distance * point.distance;
	return (struct screen_vertex){
		{lens_snap(point.x * q, lens->centre_x), lens_snap(point.y * q, lens->centre_y)},
		q,
		clamp_float(depth, DEPTH_FARTHEST, DEPTH_FARTHEST + DEPTH_RANGE),
	};
}

/* The distance that a depth stands for. */
static inline float lens_distance(const struct lens *lens, float depth)
{
	float above_base = depth - lens->depth_base;
	return lens->projection == PROJECTION_PERSPECTIVE ? lens->focus * lens->depth_per_q / above_base
	                                                  : above_base / lens->depth_per_distance;
}

/* How the way to the eye, scaled to z = 1, changes from one pixel to the next on its right. */
static inline float lens_eye_step(const struct lens *lens)
{
	return lens->projection == PROJECTION_PERSPECTIVE ? -lens->inverse_focus / lens->pixels_per_unit
	                                                  : 0;
}
