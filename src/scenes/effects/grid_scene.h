#pragma once

#include "scenes/effects/effect_texture.h"
#include "warp/grid.h"

/* The scene of any effect that is just its `struct grid_effect`. */
struct grid_scene {
	struct scene scene;
	struct effect_texture texture;
	struct grid grid;
};

struct scene *grid_scene_create(const void *config, const struct scene_setup *setup,
                                struct error *error);
/* For an effect with state of its own: `bytes` start with a struct grid_scene. */
struct scene *grid_scene_create_sized(size_t bytes, const void *config,
                                      const struct scene_setup *setup, struct error *error);
void grid_scene_destroy(struct scene *scene);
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

/* A grid effect at one moment. */
struct grid_pose {
	const struct grid_effect *effect;
	const void *config;
	struct motion motion;
};

/* Evaluates a row that is `weight` of the way from one effect to another. */
void grid_pose_blend(const struct grid_pose *from, const struct grid_pose *to, float weight,
                     const struct warp_row *row);
