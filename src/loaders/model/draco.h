#pragma once

/* A C interface to Draco's decoder, which has none of its own. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

/* NULL if the data is damaged, or too large for the memory. */
struct draco_mesh *draco_mesh_decode(const uint8_t *data, size_t size);
void draco_mesh_destroy(struct draco_mesh *mesh);

size_t draco_mesh_vertex_count(const struct draco_mesh *mesh);
size_t draco_mesh_triangle_count(const struct draco_mesh *mesh);

/* Three for each triangle. */
void draco_mesh_read_indices(const struct draco_mesh *mesh, float *out);
/* `width` numbers for each vertex. Returns false if the mesh has no such attribute. */
bool draco_mesh_read_attribute(struct draco_mesh *mesh, uint32_t id, bool normalized, int width,
                               float *out);

#ifdef __cplusplus
}
#endif
