#pragma once

#include "loaders/model/gltf.h"

enum attribute {
	ATTRIBUTE_POSITION,
	ATTRIBUTE_NORMAL,
	ATTRIBUTE_UV,
	ATTRIBUTE_SECOND_UV,
	ATTRIBUTE_COLOR,
	ATTRIBUTE_JOINTS,
	ATTRIBUTE_WEIGHTS,
	ATTRIBUTE_COUNT,
};

/* Each attribute is absent, or is wide enough and has an element for every vertex. */
struct primitive {
	struct elements attributes[ATTRIBUTE_COUNT];
	struct elements indices;
};

/* `uv_sets` number the TEXCOORD attributes. Finish the primitive even if this fails. */
bool primitive_read(struct primitive *primitive, struct gltf *gltf, const json_t *description,
                    const uint32_t uv_sets[2], struct error *error);
void primitive_finish(struct primitive *primitive);

/* Or NULL. */
static inline const float *element_at(const struct elements *elements, size_t index)
{
	return index < elements->count ? elements->values + index * elements->width : NULL;
}
