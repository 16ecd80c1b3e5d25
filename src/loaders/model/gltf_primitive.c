/*
 * Reads a primitive's vertices and indices. Draco's library has no C interface, so a compressed
 * primitive goes to assimp, as a GLB file that holds nothing else.
 */

#include "loaders/model/gltf_primitive.h"

#include <assimp/cimport.h>
#include <math.h>

#define DRACO "KHR_draco_mesh_compression"

static const struct {
	const char *name; /* to which a UV set's number is added */
	int least_width;
	/* Assimp hands back colours as they are, where it would make bones of joints and weights. */
	const char *alias;
} attributes[ATTRIBUTE_COUNT] = {
	[ATTRIBUTE_POSITION] = {"POSITION", 3, "POSITION"},
	[ATTRIBUTE_NORMAL] = {"NORMAL", 3, "NORMAL"},
	[ATTRIBUTE_UV] = {"TEXCOORD_", 2, "TEXCOORD_"},
	[ATTRIBUTE_SECOND_UV] = {"TEXCOORD_", 2, "TEXCOORD_"},
	[ATTRIBUTE_COLOR] = {"COLOR_0", 3, "COLOR_"},
	[ATTRIBUTE_JOINTS] = {"JOINTS_0", 4, "COLOR_"},
	[ATTRIBUTE_WEIGHTS] = {"WEIGHTS_0", 4, "COLOR_"},
};

struct attribute_name {
	char text[32];
};

static bool is_uv(enum attribute attribute)
{
	return attribute == ATTRIBUTE_UV || attribute == ATTRIBUTE_SECOND_UV;
}

static struct attribute_name numbered(const char *name, uint32_t number)
{
	struct attribute_name out;
	snprintf(out.text, sizeof(out.text), name[strlen(name) - 1] == '_' ? "%s%u" : "%s", name,
	         number);
	return out;
}

static json_t *attribute_in(const json_t *object, enum attribute attribute,
                            const uint32_t uv_sets[2])
{
	uint32_t number = is_uv(attribute) ? uv_sets[attribute - ATTRIBUTE_UV] : 0;
	return json_object_get(json_object_get(object, "attributes"),
	                       numbered(attributes[attribute].name, number).text);
}

/* A compressed primitive on its way through assimp. */
struct draco_job {
	const json_t *accessors[ATTRIBUTE_COUNT]; /* NULL where it has none */
	uint32_t slots[ATTRIBUTE_COUNT];          /* which of assimp's sets of UVs or colours */
};

static json_t *bare_accessor(const json_t *accessor)
{
	return json_pack("{sIsIss}", "componentType", (json_int_t)size_in(accessor, "componentType"),
	                 "count", (json_int_t)size_in(accessor, "count"), "type",
	                 text_in(accessor, "type"));
}

/* Release it with free(). */
static char *describe_alone(struct draco_job *job, const struct gltf *gltf,
                            const json_t *description, const uint32_t uv_sets[2], size_t byte_count)
{
	json_t *accessors = json_array(), *by_accessor = json_object(), *by_id = json_object();
	json_array_append_new(
		accessors,
		bare_accessor(gltf_item(gltf, "accessors", json_object_get(description, "indices"))));
	uint32_t uv_count = 0, color_count = 0;
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		const json_t *id = attribute_in(extension_in(description, DRACO), i, uv_sets);
		const json_t *accessor =
			gltf_item(gltf, "accessors", attribute_in(description, i, uv_sets));
		if (!id || !accessor)
			continue;
		job->accessors[i] = accessor;
		job->slots[i] = is_uv(i) ? uv_count++ : i >= ATTRIBUTE_COLOR ? color_count++ : 0;
		struct attribute_name alias = numbered(attributes[i].alias, job->slots[i]);
		json_object_set_new(by_id, alias.text, json_integer(index_of(id)));
		json_object_set_new(by_accessor, alias.text, json_integer(json_array_size(accessors)));
		json_array_append_new(accessors, bare_accessor(accessor));
	}
	json_t *primitive = json_pack("{sosis{s{siso}}}", "attributes", by_accessor, "indices", 0,
	                              "extensions", DRACO, "bufferView", 0, "attributes", by_id);
	json_t *root = json_pack(
		"{s{ss}s[s]sis[{s[i]}]s[{si}]s[{s[o]}]sos[{sisI}]s[{sI}]}", "asset", "version", "2.0",
		"extensionsUsed", DRACO, "scene", 0, "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes",
		"primitives", primitive, "accessors", accessors, "bufferViews", "buffer", 0, "byteLength",
		(json_int_t)byte_count, "buffers", "byteLength", (json_int_t)byte_count);
	char *text = json_dumps(root, JSON_COMPACT);
	json_decref(root);
	return text;
}

static const struct aiScene *import_glb(const char *text, struct bytes data, struct error *error)
{
	uint32_t text_bytes = align_up(strlen(text), 4), data_bytes = align_up(data.count, 4);
	uint32_t start[] = {GLB_MAGIC, 2, 28 + text_bytes + data_bytes, text_bytes, GLB_JSON};
	uint32_t middle[] = {data_bytes, GLB_BINARY};
	char *glb = allocate(1, start[2], error);
	if (!glb)
		return NULL;
	char *out = mempcpy(glb, start, sizeof(start));
	out += sprintf(out, "%-*s", (int)text_bytes, text);
	memcpy(mempcpy(out, middle, sizeof(middle)), data.data, data.count);
	const struct aiScene *scene = aiImportFileFromMemory(glb, start[2], 0, "glb");
	free(glb);
	if (!scene)
		gltf_damaged(error, aiGetErrorString());
	return scene;
}

static bool copy_attribute(struct elements *out, const struct draco_job *job,
                           const struct aiMesh *mesh, enum attribute attribute, struct error *error)
{
	const json_t *accessor = job->accessors[attribute];
	const void *in = attribute == ATTRIBUTE_POSITION ? mesh->mVertices
	                 : attribute == ATTRIBUTE_NORMAL ? mesh->mNormals
	                 : is_uv(attribute)              ? mesh->mTextureCoords[job->slots[attribute]]
	                                                 : (void *)mesh->mColors[job->slots[attribute]];
	if (!accessor || !in)
		return true;
	int width = attribute >= ATTRIBUTE_COLOR ? 4 : 3;
	*out = (struct elements){allocate(mesh->mNumVertices + 1, width * sizeof(float), error),
	                         mesh->mNumVertices, width};
	if (!out->values)
		return false;
	memcpy(out->values, in, out->count * width * sizeof(float));

	/* Assimp has turned v over, scaled whole numbers to 1, and left a missing alpha at 0. */
	float most = size_in(accessor, "componentType") == COMPONENT_UNSIGNED_BYTE ? 255 : 65535;
	bool lacks_alpha = strcmp(text_in(accessor, "type"), "VEC3") == 0;
	for (float *at = out->values; at < out->values + out->count * width; at += width) {
		if (is_uv(attribute))
			at[1] = 1 - at[1];
		if (attribute == ATTRIBUTE_COLOR && lacks_alpha)
			at[3] = 1;
		for (int k = 0; attribute == ATTRIBUTE_JOINTS && k < width; k++)
			at[k] = roundf(at[k] * most);
	}
	return true;
}

static bool copy_mesh(struct primitive *primitive, const struct draco_job *job,
                      const struct aiMesh *mesh, struct error *error)
{
	for (int i = 0; i < ATTRIBUTE_COUNT; i++)
		if (!copy_attribute(&primitive->attributes[i], job, mesh, i, error))
			return false;
	struct elements *indices = &primitive->indices;
	*indices = (struct elements){allocate(mesh->mNumFaces + 1, 3 * sizeof(float), error), 0, 1};
	for (unsigned i = 0; indices->values && i < mesh->mNumFaces; i++)
		for (int k = 0; mesh->mFaces[i].mNumIndices == 3 && k < 3; k++)
			indices->values[indices->count++] = (float)mesh->mFaces[i].mIndices[k];
	return indices->values;
}

static bool read_draco(struct primitive *primitive, struct gltf *gltf, const json_t *description,
                       const uint32_t uv_sets[2], struct error *error)
{
	struct bytes data;
	if (!gltf_read_view(gltf, json_object_get(extension_in(description, DRACO), "bufferView"),
	                    &data, error))
		return false;
	struct draco_job job = {0};
	char *text = describe_alone(&job, gltf, description, uv_sets, data.count);
	if (!text)
		return error_no_memory(error);
	const struct aiScene *scene = import_glb(text, data, error);
	free(text);
	bool ok =
		scene && (scene->mNumMeshes == 0 || copy_mesh(primitive, &job, scene->mMeshes[0], error));
	aiReleaseImport(scene);
	return ok;
}

bool primitive_read(struct primitive *primitive, struct gltf *gltf, const json_t *description,
                    const uint32_t uv_sets[2], struct error *error)
{
	*primitive = (struct primitive){0};
	if (extension_in(description, DRACO))
		return read_draco(primitive, gltf, description, uv_sets, error);
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		struct elements *elements = &primitive->attributes[i];
		if (!gltf_read_accessor(gltf, attribute_in(description, i, uv_sets), elements, error))
			return false;
		if (elements->width < attributes[i].least_width ||
		    elements->count < primitive->attributes[ATTRIBUTE_POSITION].count)
			elements->count = 0;
	}
	return gltf_read_accessor(gltf, json_object_get(description, "indices"), &primitive->indices,
	                          error);
}

void primitive_finish(struct primitive *primitive)
{
	for (int i = 0; i < ATTRIBUTE_COUNT; i++)
		free(primitive->attributes[i].values);
	free(primitive->indices.values);
}
