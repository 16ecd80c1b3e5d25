/* vitrine-load-model: answers with a model's mesh, its animation and its pictures' files. */

#include <string.h>

#include "loaders/model/gltf.h"
#include "loaders/model/imported.h"
#include "loaders/model/threemf.h"

/* Assimp drops much of what glTF 2 says, and fails on much 3MF. It reads the rest. */
static bool convert(struct source *source, struct model_draft *draft, struct error *error)
{
	if (source->format == FORMAT_3MF)
		return threemf_convert(source, draft, error);
	if (source->format == FORMAT_GLTF) {
		struct gltf gltf;
		bool opened = gltf_open(&gltf, source, error), is_version_1 = gltf.is_version_1;
		bool converted = opened && !is_version_1 && gltf_convert(&gltf, draft, error);
		gltf_finish(&gltf);
		if (!is_version_1)
			return converted;
	}
	return source_import(source, error) && imported_convert(source, draft, error);
}

static uint8_t *put(uint8_t *out, struct bytes bytes)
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
	struct source source;
	if (!source_open(&source, task, error) || !convert(&source, &draft, error)) {
		draft.builder.failed = true;
		draft.builder.error = *error;
	}
	/* The file's own form is gone before the builder's work begins. */
	source_finish(&source);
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
