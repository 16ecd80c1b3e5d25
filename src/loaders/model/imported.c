/* Turns what assimp has read into a mesh. */

#include "loaders/model/imported.h"

#include <string.h>

#include "geometry/placement.h"
#include "loaders/model/materials.h"
#include "loaders/model/precheck.h"
#include "pixel/color.h"

#define MAX_NODE_DEPTH 256

/* One of assimp's meshes, where a node puts it. */
struct placed_mesh {
	const struct aiMesh *mesh;
	mat4s transform;
};

struct conversion {
	const struct model_input *input;
	struct model_draft *draft;
	ARRAY_OF(struct placed_mesh) placed;
	uint64_t triangle_count;
	ARRAY_OF(uint32_t) corners;
};

static bool place_node(struct conversion *conversion, const struct aiNode *node, mat4s outer,
                       int depth, struct error *error)
{
	if (depth > MAX_NODE_DEPTH)
		return error_set(error, "its nodes lie more than %d deep", MAX_NODE_DEPTH);
	mat4s rows;
	memcpy(&rows, &node->mTransformation, sizeof(rows));
	mat4s transform = glms_mat4_mul(outer, glms_mat4_transpose(rows));
	for (unsigned i = 0; i < node->mNumMeshes; i++) {
		if (node->mMeshes[i] >= conversion->input->scene->mNumMeshes)
			return error_set(error, "a node names a mesh that it does not have");
		const struct aiMesh *mesh = conversion->input->scene->mMeshes[node->mMeshes[i]];
		for (unsigned face = 0; face < mesh->mNumFaces; face++)
			conversion->triangle_count += max_int((int)mesh->mFaces[face].mNumIndices - 2, 0);
		if (refuse_triangle_count(conversion->triangle_count, error))
			return false;
		if (!ARRAY_APPEND(conversion->placed, ((struct placed_mesh){mesh, transform})))
			return error_no_memory(error);
	}
	for (unsigned i = 0; i < node->mNumChildren; i++)
		if (!place_node(conversion, node->mChildren[i], transform, depth + 1, error))
			return false;
	return true;
}

/* How a placed mesh's vertices are read. */
struct reading {
	const struct placed_mesh *placed;
	const struct imported_material *imported;
	mat4s for_normals;
	bool mirrored;
};

static vec3s vector_from(struct aiVector3D vector)
{
	return (vec3s){{vector.x, vector.y, vector.z}};
}

/* What belongs to no face belongs to no part either, so it carries its material's colour. */
static uint32_t add_vertex(struct conversion *conversion, const struct reading *reading,
                           unsigned index, bool loose)
{
	const struct aiMesh *mesh = reading->placed->mesh;
	const struct imported_material *imported = reading->imported;
	vec3s at = transform_point(&reading->placed->transform, vector_from(mesh->mVertices[index]));
	struct mesh_vertex vertex = {{at.x, at.y, at.z}, .color = COLOR_WHITE};

	/* An STL file's normals are only its facets', and would keep a curved surface faceted. */
	if (mesh->mNormals && conversion->input->format != FORMAT_STL) {
		vec3s normal =
			transform_direction(&reading->for_normals, vector_from(mesh->mNormals[index]));
		memcpy(vertex.normal, normal.raw, sizeof(vertex.normal));
	}
	const struct aiVector3D *uvs = mesh->mTextureCoords[imported->uv_channel];
	if (uvs) {
		const struct aiUVTransform *change = &imported->uv_transform;
		vertex.uv[0] = uvs[index].x * change->mScaling.x + change->mTranslation.x;
		vertex.uv[1] = uvs[index].y * change->mScaling.y + change->mTranslation.y;
	}
	if (mesh->mColors[0])
		vertex.color = color_from(mesh->mColors[0][index]);
	if (loose)
		vertex.color = color_product(vertex.color, imported->material.color);
	return mesh_builder_add_vertex(&conversion->draft->builder, vertex);
}

static bool add_face(struct conversion *conversion, const struct reading *reading,
                     const struct aiFace *face, struct error *error)
{
	size_t count = face->mNumIndices;
	if (!ARRAY_RESERVE(conversion->corners, count))
		return error_no_memory(error);
	for (size_t k = 0; k < count; k++) {
		unsigned index = face->mIndices[reading->mirrored ? count - 1 - k : k];
		if (index >= reading->placed->mesh->mNumVertices)
			return error_set(error, "a face names a vertex that it does not have");
		conversion->corners.items[k] = add_vertex(conversion, reading, index, count < 3);
	}
	mesh_builder_add_polygon(&conversion->draft->builder, conversion->corners.items, count);
	return true;
}

static bool add_mesh(struct conversion *conversion, const struct placed_mesh *placed,
                     const struct imported_material *imported, struct error *error)
{
	const struct aiMesh *mesh = placed->mesh;
	struct reading reading = {placed, imported, transform_for_normals(&placed->transform),
	                          transform_mirrors(&placed->transform)};
	if (!mesh->mVertices)
		return true;
	for (unsigned i = 0; mesh->mNumFaces == 0 && i < mesh->mNumVertices; i++)
		add_vertex(conversion, &reading, i, true);
	for (unsigned i = 0; i < mesh->mNumFaces; i++)
		if (!add_face(conversion, &reading, &mesh->mFaces[i], error))
			return false;
	return true;
}

/* All that has one material becomes one part. */
static bool add_part(struct conversion *conversion, unsigned material, struct error *error)
{
	struct imported_material imported;
	bool begun = false;
	for (size_t i = 0; i < conversion->placed.count; i++) {
		const struct placed_mesh *placed = &conversion->placed.items[i];
		if (placed->mesh->mMaterialIndex != material)
			continue;
		if (!begun) {
			imported =
				material_import(conversion->input, conversion->input->scene->mMaterials[material],
			                    &conversion->draft->textures);
			if (imported.is_made_up && placed->mesh->mColors[0])
				imported.material.color = COLOR_WHITE;
			if (conversion->triangle_count > 0)
				mesh_builder_begin_part(&conversion->draft->builder, &imported.material);
			begun = true;
		}
		if (!add_mesh(conversion, placed, &imported, error))
			return false;
	}
	return true;
}

bool imported_convert(const struct model_input *input, struct model_draft *draft,
                      struct error *error)
{
	const struct aiScene *scene = input->scene;
	struct conversion conversion = {input, draft};
	bool ok = place_node(&conversion, scene->mRootNode, glms_mat4_identity(), 0, error);
	for (unsigned i = 0; ok && i < scene->mNumMaterials; i++)
		ok = add_part(&conversion, i, error);
	free(conversion.placed.items);
	free(conversion.corners.items);

	const struct model_parameters *wanted = input->task->parameters;
	if (scene->mNumAnimations > 0 && strcasecmp(wanted->animation, "none") != 0)
		task_warn(input->task, "its animation is not played; only those of glTF 2 files are");
	draft->builder.guess_quads = input->format != FORMAT_OBJ && input->format != FORMAT_PLY;
	return ok;
}
