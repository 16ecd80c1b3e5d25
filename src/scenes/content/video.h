#pragma once

#include "scenes/content/picture_config.h"

/* The `create` of `video`, for other classes whose file turns out to be one. */
struct scene *video_scene_create(const char *path, const struct picture_config *config,
                                 const struct scene_setup *setup, struct error *error);
