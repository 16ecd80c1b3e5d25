/* Reads a primitive's vertices and indices, from its accessors or from Draco's compressed form. */

#include "loaders/model/gltf_primitive.h"

#include "loaders/model/draco.h"
#include "loaders/model/precheck.h"

static const struct {
	const char *name; /* to which a UV set's number is added */
	int least_width;
} attributes[ATTRIBUTE_COUNT] = {
	[ATTRIBUTE_POSITION] = {"POSITION", 3}, [ATTRIBUTE_NORMAL] = {"NORMAL", 3},
	[ATTRIBUTE_UV] = {"TEXCOORD_", 2},      [ATTRIBUTE_SECOND_UV] = {"TEXCOORD_", 2},
	[ATTRIBUTE_COLOR] = {"COLOR_0", 3},     [ATTRIBUTE_JOINTS] = {"JOINTS_0", 4},
	[ATTRIBUTE_WEIGHTS] = {"WEIGHTS_0", 4},
};

static json_t *attribute_in(const json_t *object, enum attribute attribute,
                            const uint32_t uv_sets[2])
{
	const char *name = attributes[attribute].name;
	char numbered[32];
	if (attribute == ATTRIBUTE_UV || attribute == ATTRIBUTE_SECOND_UV) {
		snprintf(numbered, sizeof(numbered), "%s%u", name, uv_sets[attribute - ATTRIBUTE_UV]);
		name = numbered;
	}
	return json_object_get(json_object_get(object, "attributes"), name);
}

static bool unpack_indices(struct elements *out, const struct draco_mesh *mesh, struct error *error)
{
	size_t count = draco_mesh_triangle_count(mesh);
	if (refuse_triangle_count(count, error))
		return false;
	*out = (struct elements){allocate(count + 1, 3 * sizeof(float), error), 3 * count, 1};
	if (out->values)
		draco_mesh_read_indices(mesh, out->values);
	return out->values;
}

/* The accessor says only what kind of numbers they are. */
static bool unpack_attribute(struct elements *out, struct draco_mesh *mesh, uint32_t id,
                             const json_t *accessor, struct error *error)
{
	size_t count = draco_mesh_vertex_count(mesh);
	int width = gltf_accessor_width(accessor);
	if (width == 0 || count > MESH_MAX_VERTICES)
		return gltf_damaged(error, "an accessor is missing, too long or of no known type");
	*out = (struct elements){allocate(count + 1, width * sizeof(float), error), count, width};
	if (!out->values)
		return false;
	bool normalized = json_is_true(json_object_get(accessor, "normalized"));
	return draco_mesh_read_attribute(mesh, id, normalized, width, out->values) ||
	       gltf_damaged(error, "its Draco data lacks an attribute");
}

static struct draco_mesh *unpack(struct gltf *gltf, const json_t *packing, struct error *error)
{
	struct owned_bytes data;
	if (!gltf_read_view(gltf, json_object_get(packing, "bufferView"), &data, error))
		return NULL;
	struct draco_mesh *mesh = draco_mesh_decode(data.data, data.count);
	if (!mesh)
		gltf_damaged(error, "its Draco data is damaged, or too large for this machine's memory");
	return mesh;
}

bool primitive_read(struct primitive *primitive, struct gltf *gltf, const json_t *description,
                    const uint32_t uv_sets[2], struct error *error)
{
	*primitive = (struct primitive){0};
	const json_t *packing = extension_in(description, "KHR_draco_mesh_compression");
	struct draco_mesh *mesh = NULL;
	if (packing && !(mesh = unpack(gltf, packing, error)))
		return false;
	bool ok = mesh ? unpack_indices(&primitive->indices, mesh, error)
	               : gltf_read_accessor(gltf, json_object_get(description, "indices"),
	                                    &primitive->indices, error);
	for (int i = 0; ok && i < ATTRIBUTE_COUNT; i++) {
		struct elements *elements = &primitive->attributes[i];
		const json_t *accessor = attribute_in(description, i, uv_sets);
		const json_t *id = attribute_in(packing, i, uv_sets);
		ok = id && accessor ? unpack_attribute(elements, mesh, index_of(id),
		                                       gltf_item(gltf, "accessors", accessor), error)
		                    : gltf_read_accessor(gltf, accessor, elements, error);
		if (elements->width < attributes[i].least_width ||
		    elements->count < primitive->attributes[ATTRIBUTE_POSITION].count)
			elements->count = 0;
	}
	draco_mesh_destroy(mesh);
	return ok;
}

void primitive_finish(struct primitive *primitive)
{
	for (int i = 0; i < ATTRIBUTE_COUNT; i++)
		free(primitive->attributes[i].values);
	free(primitive->indices.values);
}
