#pragma once

#include "scenes/effects/effect.h"
#include "warp/grid.h"

/* A tint at one moment, as red, green and blue from 0 to 1. It has at least two colours. */
struct tint_stops {
	int count;
	float colors[COLOR_LIST_MAX][3];
};

/* An effect so smooth that it needs no texture: it gives the grid's corners their colours. */
struct color_effect {
	/* It writes red, green and blue, from 0 to 1, to the row's u, v and light. */
	void (*formula)(const void *config, const struct motion *motion, const struct tint_stops *tint,
	                const struct warp_row *row);
	struct color_list tint; /* unless the configuration has one */
};

/* Sets a row's colours to places along the tint, from 0 to 1. `places` is none of the row's. */
void tint_stops_paint(const struct tint_stops *tint, const float *places,
                      const struct warp_row *row);

/* `effect` outlives the scene. */
struct scene *color_scene_create(const void *config, const struct color_effect *effect,
                                 const struct scene_setup *setup, struct error *error);
void color_scene_destroy(struct scene *scene);
void color_scene_prepare(struct scene *scene, const struct scene_frame *frame,
                         struct scene_report *report);
void color_scene_draw(const struct scene *scene, const struct tile *tile);
void color_scene_draw_indices(const struct scene *scene, const struct index_tile *tile);

// clang-format off
#define COLOR_SCENE_METHODS \
	.destroy = color_scene_destroy, \
	.prepare = color_scene_prepare, \
	.draw = color_scene_draw, \
	.draw_indices = color_scene_draw_indices
// clang-format on
