/* Reads accessors of every type, sparse ones among them, as floats. These hold any usable index. */

#include "loaders/model/gltf.h"

#define MAX_VALUES (4 * (uint64_t)MESH_MAX_VERTICES)

struct layout {
	uint32_t component;
	bool normalized;
	int width;
};

static size_t component_bytes(uint32_t component)
{
	return component >= COMPONENT_UNSIGNED_INT ? 4 : component >= COMPONENT_SHORT ? 2 : 1;
}

static float read_component(const uint8_t *at, struct layout layout)
{
	union {
		int8_t i8;
		uint8_t u8;
		int16_t i16;
		uint16_t u16;
		uint32_t u32;
		float f32;
	} value = {.u32 = 0};
	memcpy(&value, at, component_bytes(layout.component));
	switch (layout.component) {
	case COMPONENT_BYTE:
		return layout.normalized ? max_float(value.i8 / 127.0f, -1) : value.i8;
	case COMPONENT_UNSIGNED_BYTE:
		return layout.normalized ? value.u8 / 255.0f : value.u8;
	case COMPONENT_SHORT:
		return layout.normalized ? max_float(value.i16 / 32767.0f, -1) : value.i16;
	case COMPONENT_UNSIGNED_SHORT:
		return layout.normalized ? value.u16 / 65535.0f : value.u16;
	case COMPONENT_UNSIGNED_INT:
		return (float)value.u32;
	default:
		return value.f32;
	}
}

/* `place` has a view and an offset in it. `count` is not 0. */
static bool read_dense(struct gltf *gltf, const json_t *place, struct layout layout, float *out,
                       size_t count, struct error *error)
{
	const json_t *index = json_object_get(place, "bufferView");
	struct owned_bytes view;
	if (!gltf_read_view(gltf, index, &view, error))
		return false;
	uint64_t size = component_bytes(layout.component), offset = size_in(place, "byteOffset");
	uint64_t stride = size_in(gltf_item(gltf, "bufferViews", index), "byteStride");
	stride = stride ? stride : size * layout.width;
	if (offset + (count - 1) * stride + size * layout.width > view.count)
		return gltf_damaged(error, "an accessor reaches past the end of its view");
	for (size_t i = 0; i < count; i++)
		for (int k = 0; k < layout.width; k++)
			*out++ = read_component(view.data + offset + i * stride + k * size, layout);
	return true;
}

static bool apply_sparse(struct gltf *gltf, const json_t *sparse, struct layout layout,
                         struct elements *elements, struct error *error)
{
	size_t count = size_in(sparse, "count"), width = layout.width;
	if (count == 0 || count > elements->count)
		return count == 0 || gltf_damaged(error, "a sparse accessor has too many values");
	const json_t *indices = json_object_get(sparse, "indices");
	float *places = allocate(count, (1 + width) * sizeof(float), error);
	if (!places)
		return false;
	float *values = places + count;
	bool ok =
		read_dense(gltf, indices, (struct layout){size_in(indices, "componentType"), false, 1},
	               places, count, error) &&
		read_dense(gltf, json_object_get(sparse, "values"), layout, values, count, error);
	for (size_t i = 0; ok && i < count; i++)
		if (places[i] >= 0 && places[i] < (double)elements->count)
			memcpy(elements->values + (size_t)places[i] * width, values + i * width,
			       width * sizeof(float));
	free(places);
	return ok;
}

int gltf_accessor_width(const json_t *accessor)
{
	static const struct {
		const char *name;
		int width;
	} types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
	for (size_t i = 0; i < LENGTH_OF(types); i++)
		if (strcmp(text_in(accessor, "type"), types[i].name) == 0)
			return types[i].width;
	return 0;
}

bool gltf_read_accessor(struct gltf *gltf, const json_t *index, struct elements *elements,
                        struct error *error)
{
	*elements = (struct elements){0};
	if (!index)
		return true;
	const json_t *accessor = gltf_item(gltf, "accessors", index);
	struct layout layout = {size_in(accessor, "componentType"),
	                        json_is_true(json_object_get(accessor, "normalized")),
	                        gltf_accessor_width(accessor)};
	uint64_t count = size_in(accessor, "count");
	if (layout.width == 0 || layout.component < COMPONENT_BYTE ||
	    layout.component > COMPONENT_FLOAT || count * layout.width > MAX_VALUES)
		return gltf_damaged(error, "an accessor is missing, too long or of no known type");
	if (count == 0)
		return true;
	struct elements read = {allocate(count, layout.width * sizeof(float), error), count,
	                        layout.width};
	if (!read.values ||
	    (json_object_get(accessor, "bufferView") &&
	     !read_dense(gltf, accessor, layout, read.values, count, error)) ||
	    !apply_sparse(gltf, json_object_get(accessor, "sparse"), layout, &read, error)) {
		free(read.values);
		return false;
	}
	*elements = read;
	return true;
}
