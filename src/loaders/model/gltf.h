#pragma once

#include <jansson.h>
#include <string.h>

#include "loaders/model/draft.h"

enum gltf_component {
	COMPONENT_BYTE = 5120,
	COMPONENT_UNSIGNED_BYTE,
	COMPONENT_SHORT,
	COMPONENT_UNSIGNED_SHORT,
	COMPONENT_UNSIGNED_INT = 5125,
	COMPONENT_FLOAT,
};

/* A glTF or GLB file. */
struct gltf {
	const struct model_input *input;
	bool is_version_1; /* another format altogether, of which nothing more is read here */
	json_t *root;
	struct owned_bytes file, binary_chunk;
	struct owned_bytes *buffers, *unpacked_views; /* each read when it is first wanted */
};

/* Finish it even if this fails. */
bool gltf_open(struct gltf *gltf, const struct model_input *input, struct error *error);
void gltf_finish(struct gltf *gltf);

bool gltf_convert(struct gltf *gltf, struct model_draft *draft, struct error *error);

/* Sets the error for a file that breaks the specification, and returns false. */
bool gltf_damaged(struct error *error, const char *what);

/* A view's bytes, which last as long as the file. */
bool gltf_read_view(struct gltf *gltf, const json_t *index, struct owned_bytes *bytes,
                    struct error *error);
/* What a data: URI holds. Release it with free(). */
bool gltf_decode_uri(const char *uri, struct owned_bytes *bytes, struct error *error);

static inline bool uri_holds_data(const char *uri)
{
	return strncmp(uri, "data:", strlen("data:")) == 0;
}

/* What an accessor holds. Zero is none. Release the values with free(). */
struct elements {
	float *values;
	size_t count;
	int width;
};

bool gltf_read_accessor(struct gltf *gltf, const json_t *index, struct elements *elements,
                        struct error *error);

/* How many numbers each of its elements has; 0 for an unknown type. */
int gltf_accessor_width(const json_t *accessor);

/* These take NULL, or JSON of the wrong type, as absent. */

static inline double number_in(const json_t *object, const char *key, double fallback)
{
	const json_t *value = json_object_get(object, key);
	return json_is_number(value) ? json_number_value(value) : fallback;
}

/* Leaves `out` alone where the array has no number. */
static inline void numbers_in(const json_t *object, const char *key, float *out, size_t count)
{
	const json_t *array = json_object_get(object, key);
	for (size_t i = 0; i < count; i++)
		if (json_is_number(json_array_get(array, i)))
			out[i] = (float)json_number_value(json_array_get(array, i));
}

#define NO_INDEX UINT32_MAX

static inline uint32_t index_of(const json_t *value)
{
	double number = json_is_number(value) ? json_number_value(value) : -1;
	return number >= 0 && number < NO_INDEX ? (uint32_t)number : NO_INDEX;
}

/* A count or an offset: 0 if it is absent, and too large for any use if it is wrong. */
static inline uint32_t size_in(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);
	return value ? index_of(value) : 0;
}

static inline const char *text_in(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? text : "";
}

static inline json_t *extension_in(const json_t *object, const char *name)
{
	return json_object_get(json_object_get(object, "extensions"), name);
}

/* From one of the file's own lists, such as "meshes". */
static inline json_t *gltf_item(const struct gltf *gltf, const char *list, const json_t *index)
{
	return json_array_get(json_object_get(gltf->root, list), index_of(index));
}

static inline size_t gltf_count(const struct gltf *gltf, const char *list)
{
	return json_array_size(json_object_get(gltf->root, list));
}
