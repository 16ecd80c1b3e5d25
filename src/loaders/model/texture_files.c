#include "loaders/model/texture_files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_picture(const struct model_input *input, struct picture_origin origin,
                         size_t limit, struct owned_bytes *bytes, struct error *error)
{
	if (origin.embedded.count > limit)
		return error_set(error, "a model's pictures may take %zu MB in all",
		                 MODEL_MAX_PICTURE_BYTES >> 20);
	if (origin.embedded.count > 0) {
		if (!(bytes->data = allocate(1, origin.embedded.count, error)))
			return false;
		bytes->count = origin.embedded.count;
		memcpy(bytes->data, origin.embedded.data, bytes->count);
		return true;
	}
	int fd = model_input_open_beside(input, origin.name, error);
	if (fd < 0)
		return false;
	bool was_read = owned_bytes_read(bytes, fd, limit, error);
	close(fd);
	return was_read;
}

static void fetch(struct texture_files *files, const struct model_input *input,
                  struct picture_origin origin, struct owned_bytes *bytes)
{
	struct error error;
	if (*origin.name &&
	    !read_picture(input, origin, MODEL_MAX_PICTURE_BYTES - files->total_bytes, bytes, &error))
		task_warn(input->task, "texture %s: %s", origin.name, error.message);
	files->total_bytes += bytes->count;
}

uint32_t texture_files_add(struct texture_files *files, const struct model_input *input,
                           struct picture_origin picture, struct picture_origin mask)
{
	uint32_t index = 0;
	while (index < files->count && (strcmp(files->items[index].name, picture.name) != 0 ||
	                                strcmp(files->items[index].mask_name, mask.name) != 0))
		index++;
	if (index == MESH_MAX_TEXTURES) {
		task_warn(input->task, "only its first %d textures are used", MESH_MAX_TEXTURES);
		return MESH_NO_TEXTURE;
	}
	struct texture_file *file = &files->items[index];
	if (index == files->count) {
		*file = (struct texture_file){strdup(picture.name), strdup(mask.name)};
		if (!file->name || !file->mask_name) {
			free(file->name);
			free(file->mask_name);
			return MESH_NO_TEXTURE;
		}
		files->count++;
		fetch(files, input, picture, &file->picture);
		if (strcmp(picture.name, mask.name) != 0)
			fetch(files, input, mask, &file->mask);
	}
	return file->picture.count > 0 ? index : MESH_NO_TEXTURE;
}

void texture_files_finish(struct texture_files *files)
{
	for (uint32_t i = 0; i < files->count; i++) {
		free(files->items[i].name);
		free(files->items[i].mask_name);
		free(files->items[i].picture.data);
		free(files->items[i].mask.data);
	}
}
