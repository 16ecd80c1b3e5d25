#pragma once

#include "scenes/effects/effect_texture.h"
#include "warp/grid.h"

/* The scene of an effect that is just a `struct grid_effect`, and the start of any that has one. */
struct grid_scene {
	struct scene scene;
	struct effect_texture texture;
	struct grid grid;
	int64_t duration_ns;
	bool colors_at_corners; /* in this frame */
	bool draws_more;        /* than its grid */
	/* For u and v: what the canvas's centre shows at time 0, and how that moves. */
	struct drift {
		uint32_t start; /* in 2^-32 of a period */
		double hertz;   /* periods in a second, at speed 1 */
	} drifts[2];
};

/* `grid_memory` holds grid_bytes for the setup's size. */
bool grid_scene_init(struct grid_scene *scene, void *grid_memory, const void *config,
                     const struct grid_effect *effect, const struct scene_setup *setup,
                     struct error *error);
struct scene *grid_scene_create(const void *config, const struct scene_setup *setup,
                                struct error *error);
/* For an effect with state of its own: `bytes` start with a struct grid_scene. */
struct scene *grid_scene_create_sized(size_t bytes, const void *config,
                                      const struct scene_setup *setup, struct error *error);
void grid_scene_destroy(struct scene *scene);
/* Of the scene's drift along u (0) or v (1), in 2^-32 of a period. */
uint32_t grid_scene_offset(const struct grid_scene *scene, int axis, int64_t time_ns);
void grid_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                        struct scene_report *report);
void grid_scene_draw(const struct scene *scene, const struct tile *tile);
void grid_scene_draw_indices(const struct scene *scene, const struct index_tile *tile);

// clang-format off
#define GRID_SCENE_METHODS \
	.create = grid_scene_create, \
	.destroy = grid_scene_destroy, \
	.prepare = grid_scene_prepare, \
	.draw = grid_scene_draw, \
	.draw_indices = grid_scene_draw_indices
// clang-format on

/* Whether two scenes that can morph into one another give the same picture while they do. */
bool grid_scenes_morph_alike(const struct scene *a, const struct scene *b);

/* A grid effect at one moment. */
struct grid_pose {
	const struct grid_effect *effect;
	const void *config;
	struct motion motion;
	float u_periods, v_periods; /* of its texture, in a distance of 1 */
};

struct grid_pose grid_scene_pose(const struct grid_scene *scene, int64_t time_ns);

/* Evaluates a row that is `weight` of the way from one effect to another. */
void grid_pose_blend(const struct grid_pose *from, const struct grid_pose *to, float weight,
                     const struct warp_row *row);
