#pragma once

#include "scenes/effects/grid_scene.h"
#include "warp/movelist.h"

/*
 * The scene of an effect that is a movelist. Its class's `prepare` only moves the pose. While it
 * morphs, or if its zoom moves, the grid stands in for the movelist.
 */
struct movelist_scene {
	struct grid_scene base;
	bool on_grid;
	struct movelist movelist;
	struct movelist_pose pose;
};

/* `complete` gets a plan that has its texture, scale and canvas, and adds the rest. */
struct scene *movelist_scene_create(const void *config, const struct grid_effect *effect,
                                    void (*complete)(struct movelist_plan *plan,
                                                     const void *config),
                                    const struct scene_setup *setup, struct error *error);
void movelist_scene_destroy(struct scene *scene);
/* Leaves the pose centred, with the offsets of the base's drift. */
void movelist_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                            struct scene_report *report);
void movelist_scene_draw(const struct scene *scene, const struct tile *tile);
void movelist_scene_draw_indices(const struct scene *scene, const struct index_tile *tile);

// clang-format off
#define MOVELIST_SCENE_METHODS \
	.destroy = movelist_scene_destroy, \
	.draw = movelist_scene_draw, \
	.draw_indices = movelist_scene_draw_indices
// clang-format on
