/*
 * A glTF file is refused with a cause, or gives a mesh and an animation that can be played. Changed
 * text is seldom JSON, so the input says which values of a good file to change, and to what.
 */

#include "loaders/model/gltf.h"
#include "geometry/mesh/skinning.h"
#include "media/model.h"
#include "peer.h"

struct change {
	uint8_t place; /* among all of the file's values, in order */
	uint8_t value;
};

static json_t *original, *replacements;

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	original = json_load_file("rig.gltf", 0, NULL);
	replacements = json_loads(
		"[0, 1, 2, 3, 4, 5, 6, 12, 159, 160, -1, 0.5, 1e30, 65536, 2147483648, 4294967294, 5120, "
		"5121, 5122, 5123, 5125, 5126, null, true, \"\", \"SCALAR\", \"VEC2\", \"VEC3\", \"VEC4\", "
		"\"MAT4\", \"CUBICSPLINE\", \"scale\", \"translation\", \"weights\", \"MASK\", "
		"\"data:;base64,AAAA\", [], {}, [0, 0], [1, 1, 1], {\"children\": [0, 1]}, "
		"{\"attributes\": {\"POSITION\": 0, \"NORMAL\": 0, \"COLOR_0\": 2}, \"indices\": 5, \"mode\": 6}, "
		"{\"count\": 3, \"type\": \"VEC3\", \"componentType\": 5126, \"sparse\": {\"count\": 1, "
		"\"indices\": {\"bufferView\": 0, \"componentType\": 5121}, \"values\": {\"bufferView\": 0}}}]",
		0, NULL);
	insist(original && replacements);
	return 0;
}

/* A copy of the tree in which the value that `place` counts down to is replaced. */
static json_t *copy_changed(json_t *tree, int *place, const json_t *replacement)
{
	if ((*place)-- == 0)
		return json_deep_copy(replacement);
	json_t *copy = json_copy(tree), *member;
	const char *key;
	for (size_t i = 0; i < json_array_size(tree); i++)
		json_array_set_new(copy, i, copy_changed(json_array_get(tree, i), place, replacement));
	json_object_foreach(tree, key, member)
		json_object_set_new(copy, key, copy_changed(member, place, replacement));
	return copy;
}

static void write_changed(const char *path, const struct change *changes, size_t count)
{
	json_t *tree = json_incref(original);
	for (size_t i = 0; i < count; i++) {
		int place = changes[i].place;
		size_t value = changes[i].value % json_array_size(replacements);
		json_t *changed = copy_changed(tree, &place, json_array_get(replacements, value));
		json_decref(tree);
		tree = changed;
	}
	insist(json_dump_file(tree, path, JSON_ENCODE_ANY) == 0);
	json_decref(tree);
}

static void play(const struct mesh *built, struct owned_bytes packed)
{
	struct error error;
	struct mesh mesh = {0};
	struct armature armature;
	struct skinning skinning;
	insist(mesh_open(&mesh, built->own_block, mesh_bytes(&built->header), &error));
	if (packed.count == 0)
		return;
	insist(armature_open(&armature, packed.data, packed.count, &mesh, &error) &&
	       skinning_init(&skinning, &armature, &error));
	skinning_seek(&skinning, &armature, 300000000);
	for (uint32_t i = 0; i < mesh.header.vertex_count; i++) {
		struct mesh_vertex vertex = mesh.vertices[i];
		skinning_apply(&skinning, &armature.bindings[vertex.binding], armature.deltas, &vertex);
	}
	skinning_finish(&skinning);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct model_parameters parameters;
	static struct request_message request;
	static struct reply_message reply;
	insist(getcwd(request.root, sizeof(request.root)) &&
	       snprintf(request.path, PATH_MAX, "%s/changed.gltf", request.root) < PATH_MAX);
	memset(&reply, 0, sizeof(reply));
	write_changed(request.path, (const struct change *)data, size < 16 ? size / 2 : 8);

	struct task task = {request.path, &parameters, .request = &request, .reply = &reply};
	struct model_input input;
	struct gltf gltf = {0};
	struct model_draft draft = {0};
	struct error error = {""};
	if (!model_input_open(&input, &task, &error) || !gltf_open(&gltf, &input, &error) ||
	    (!gltf.is_version_1 && !gltf_convert(&gltf, &draft, &error))) {
		draft.builder.failed = true;
		draft.builder.error = error;
	}
	gltf_finish(&gltf);
	model_input_finish(&input);

	struct mesh mesh = {0};
	if (mesh_builder_finish(&draft.builder, &mesh, &error))
		play(&mesh, draft.armature);
	else
		insist(*error.message);
	mesh_finish(&mesh);
	texture_files_finish(&draft.textures);
	free(draft.armature.data);
	budget_release(&task.reservation);
	return 0;
}
