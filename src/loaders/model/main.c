/* vitrine-load-model: answers with a model's mesh, its animation and its pictures' files. */

#include <string.h>

#include "loaders/model/gltf.h"
#include "loaders/model/imported.h"
#include "loaders/model/threemf.h"

/* Assimp drops much of what glTF 2 says, and fails on much 3MF. It reads the rest. */
static bool convert(struct model_input *input, struct model_draft *draft, struct error *error)
{
	if (input->format == FORMAT_3MF)
		return threemf_convert(input, draft, error);
	if (input->format == FORMAT_GLTF) {
		struct gltf gltf;
		bool opened = gltf_open(&gltf, input, error), is_version_1 = gltf.is_version_1;
		bool converted = opened && !is_version_1 && gltf_convert(&gltf, draft, error);
		gltf_finish(&gltf);
		if (!is_version_1)
			return converted;
	}
	return model_input_import(input, error) && imported_convert(input, draft, error);
}

static uint8_t *put(uint8_t *out, struct owned_bytes bytes)
{
	return bytes.count > 0 ? mempcpy(out, bytes.data, bytes.count) : out;
}

static bool answer(struct task *task, const struct mesh *mesh, const struct model_draft *draft,
                   struct error *error)
{
	const struct texture_files *files = &draft->textures;
	struct model_info *info = task->info;
	*info = (struct model_info){mesh_bytes(&mesh->header), draft->armature.count, files->count};
	uint8_t *out = task_output(task,
	                           info->mesh_bytes + draft->armature.count +
	                               files->count * sizeof(struct model_picture) + files->total_bytes,
	                           error);
	if (!out)
		return false;
	out = put(mempcpy(out, mesh->own_block, info->mesh_bytes), draft->armature);
	struct model_picture *pictures = (void *)out;
	out = (uint8_t *)(pictures + files->count);
	for (uint32_t i = 0; i < files->count; i++) {
		const struct texture_file *file = &files->items[i];
		pictures[i] = (struct model_picture){file->picture.count, file->mask.count};
		memcpy(pictures[i].name, file->name, strnlen(file->name, sizeof(pictures[i].name)));
		out = put(put(out, file->picture), file->mask);
	}
	return true;
}

static bool read_model(struct task *task, struct error *error)
{
	struct model_draft draft = {0};
	struct model_input input;
	if (!model_input_open(&input, task, error) || !convert(&input, &draft, error)) {
		draft.builder.failed = true;
		draft.builder.error = *error;
	}
	/* The file's own form is gone before the builder's work begins. */
	model_input_finish(&input);
	if (draft.armature.count == 0)
		draft.builder.view = ((const struct model_parameters *)task->parameters)->view;
	struct mesh mesh = {0};
	bool done =
		mesh_builder_finish(&draft.builder, &mesh, error) && answer(task, &mesh, &draft, error);
	mesh_finish(&mesh);
	texture_files_finish(&draft.textures);
	free(draft.armature.data);
	return done;
}

int main(void)
{
	static task_handler *const handlers[] = {[MODEL_READ] = read_model};
	tasks_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
