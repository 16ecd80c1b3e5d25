#pragma once

#include "scenes/scene.h"

/*
 * A filter is a scene that presents another as a look asks. Each takes over `inner`, and destroys
 * it if it fails.
 */
struct scene *filter_to_indices(struct scene *inner, const struct scene_setup *setup,
                                bool keeps_alpha, struct error *error);
/* Lays it at `place`, with those corners, on the background of the setup's look. */
struct scene *filter_mount(struct scene *inner, const struct scene_setup *setup, struct rect place,
                           struct outline corners, struct error *error);
struct scene *filter_deinterlace(struct scene *inner, struct error *error);
struct scene *filter_soften(struct scene *inner, struct error *error);
struct scene *filter_enlarge(struct scene *inner, struct size size, struct error *error);

/* Whether it draws indices, or maps its colours to a palette and keeps its clear parts. */
bool scene_has_256_colors(const struct scene *scene);

/* Zeroed state of `bytes` that starts with a scene like `inner`, but of this class. */
void *filter_create(const struct scene_class *class, size_t bytes, struct scene *inner,
                    struct error *error);

void scene_adopt(struct scene *scene, const struct scene_class *class, struct size size);
