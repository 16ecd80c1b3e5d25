#pragma once

#include "assets/deps.h"
#include "base/rect.h"

/* A picture as linear light, no larger than RADIANCE_SIZE. Release the light with free(). */
struct radiance {
	struct size size;
	float *light; /* red, green and blue for each pixel */
};

/* Of a Radiance .hdr file, or of any other picture, whose white is then 1. It blocks. */
bool radiance_load(struct radiance *radiance, struct asset_deps *deps, const char *path,
                   struct error *error);
