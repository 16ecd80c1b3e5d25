/* vitrine-load-model: reads a model through assimp, and answers with one mesh and its pictures. */

#include <string.h>

#include "geometry/mesh_builder.h"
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
	struct source source;
	ARRAY_OF(struct placed_mesh) placed;
	uint64_t triangle_count;
	struct gallery gallery;
	struct mesh_builder builder;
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
		if (node->mMeshes[i] >= conversion->source.scene->mNumMeshes)
			return error_set(error, "a node names a mesh that it does not have");
		const struct aiMesh *mesh = conversion->source.scene->mMeshes[node->mMeshes[i]];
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
	const struct finish *finish;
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
	const struct finish *finish = reading->finish;
	vec3s at = transform_point(&reading->placed->transform, vector_from(mesh->mVertices[index]));
	struct mesh_vertex vertex = {{at.x, at.y, at.z}, .color = COLOR_WHITE};

	/* An STL file's normals are only its facets', and would keep a curved surface faceted. */
	if (mesh->mNormals && conversion->source.format != FORMAT_STL) {
		vec3s normal =
			transform_direction(&reading->for_normals, vector_from(mesh->mNormals[index]));
		memcpy(vertex.normal, normal.raw, sizeof(vertex.normal));
	}
	const struct aiVector3D *uvs = mesh->mTextureCoords[finish->uv_channel];
	if (uvs) {
		const struct aiUVTransform *change = &finish->uv_transform;
		vertex.uv[0] = uvs[index].x * change->mScaling.x + change->mTranslation.x;
		vertex.uv[1] = uvs[index].y * change->mScaling.y + change->mTranslation.y;
	}
	if (mesh->mColors[0])
		vertex.color = color_from(&conversion->source, mesh->mColors[0][index]);
	if (loose)
		vertex.color = color_product(vertex.color, finish->material.color);
	return mesh_builder_add_vertex(&conversion->builder, vertex);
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
	mesh_builder_add_polygon(&conversion->builder, conversion->corners.items, count);
	return true;
}

static bool add_mesh(struct conversion *conversion, const struct placed_mesh *placed,
                     const struct finish *finish, struct error *error)
{
	const struct aiMesh *mesh = placed->mesh;
	struct reading reading = {placed, finish, transform_for_normals(&placed->transform),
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
	struct finish finish;
	bool begun = false;
	for (size_t i = 0; i < conversion->placed.count; i++) {
		const struct placed_mesh *placed = &conversion->placed.items[i];
		if (placed->mesh->mMaterialIndex != material)
			continue;
		if (!begun) {
			finish = finish_of(&conversion->source, conversion->source.scene->mMaterials[material],
			                   &conversion->gallery);
			if (finish.is_made_up && placed->mesh->mColors[0])
				finish.material.color = COLOR_WHITE;
			if (conversion->triangle_count > 0)
				mesh_builder_begin_part(&conversion->builder, &finish.material);
			begun = true;
		}
		if (!add_mesh(conversion, placed, &finish, error))
			return false;
	}
	return true;
}

static void gather(struct conversion *conversion, struct job *job)
{
	struct mesh_builder *builder = &conversion->builder;
	struct error error;
	bool ok = source_read(&conversion->source, job, &error) &&
	          place_node(conversion, conversion->source.scene->mRootNode, glms_mat4_identity(), 0,
	                     &error);
	for (unsigned i = 0; ok && i < conversion->source.scene->mNumMaterials; i++)
		ok = add_part(conversion, i, &error);
	if (!ok) {
		builder->failed = true;
		builder->error = error;
	}
	builder->guess_quads =
		conversion->source.format == FORMAT_STL || conversion->source.format == FORMAT_GLTF;
	source_finish(&conversion->source);
	free(conversion->placed.items);
	free(conversion->corners.items);
}

static uint8_t *put(uint8_t *out, struct bytes bytes)
{
	return bytes.count > 0 ? mempcpy(out, bytes.data, bytes.count) : out;
}

static bool answer(struct job *job, const struct mesh *mesh, const struct gallery *gallery,
                   struct error *error)
{
	struct model_info *info = job->info;
	*info = (struct model_info){mesh_bytes(&mesh->header), gallery->count};
	size_t size = info->mesh_bytes + gallery->count * sizeof(struct model_picture);
	for (uint32_t i = 0; i < gallery->count; i++)
		size += gallery->items[i].picture.count + gallery->items[i].mask.count;
	uint8_t *out = job_output(job, size, error);
	if (!out)
		return false;
	struct model_picture *pictures = mempcpy(out, mesh->own_block, info->mesh_bytes);
	out = (uint8_t *)(pictures + gallery->count);
	for (uint32_t i = 0; i < gallery->count; i++) {
		const struct gallery_item *item = &gallery->items[i];
		pictures[i] = (struct model_picture){item->picture.count, item->mask.count};
		memcpy(pictures[i].name, item->name.data,
		       strnlen(item->name.data, sizeof(pictures[i].name)));
		out = put(put(out, item->picture), item->mask);
	}
	return true;
}

static bool read_model(struct job *job, struct error *error)
{
	struct conversion *conversion = allocate(1, sizeof(*conversion), error);
	if (!conversion)
		return false;
	/* Assimp's copy is gone before the builder's own work begins. */
	gather(conversion, job);
	struct mesh mesh = {0};
	bool done = mesh_builder_finish(&conversion->builder, &mesh, error) &&
	            answer(job, &mesh, &conversion->gallery, error);
	mesh_finish(&mesh);
	gallery_finish(&conversion->gallery);
	free(conversion);
	return done;
}

int main(void)
{
	static job_handler *const handlers[] = {[MODEL_READ] = read_model};
	jobs_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
