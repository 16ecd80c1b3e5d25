#include "assets/model.h"

#include <stdlib.h>

#include "assets/load.h"
#include "assets/picture.h"
#include "media/model.h"
#include "pixel/color.h"

/* The more textures a model has, the smaller each is kept: 90 MB at most, with mipmaps. */
#define TEXTURE_SIDE 2048
#define TEXTURES_AT_FULL_SIZE 4

static int texture_side(size_t texture_count)
{
	int side = TEXTURE_SIDE;
	for (size_t room = TEXTURES_AT_FULL_SIZE; room < texture_count; room *= 4)
		side /= 2;
	return side;
}

static bool apply_mask(const struct surface *texels, struct asset_deps *deps, const uint8_t *bytes,
                       size_t byte_count, struct error *error)
{
	struct picture_request request = {.bytes = bytes,
	                                  .byte_count = byte_count,
	                                  .box = surface_size(texels),
	                                  .fit = PICTURE_STRETCH};
	struct picture mask;
	if (!picture_load(&mask, deps, &request, error))
		return false;
	for (int y = 0; y < mask.surface.height; y++) {
		uint32_t *row = surface_row(texels, y);
		const uint32_t *shares = surface_row(&mask.surface, y);
		for (int x = 0; x < mask.surface.width; x++)
			row[x] =
				color_scale(row[x], mask.opaque ? color_luma(shares[x]) : color_alpha(shares[x]));
	}
	picture_finish(&mask);
	return true;
}

static bool decode(struct model_texture *out, struct asset_deps *deps,
                   const struct model_picture *file, const uint8_t *bytes, int side,
                   struct error *error)
{
	struct picture_request request = {
		.bytes = bytes, .byte_count = file->byte_count, .box = {side, side}, .fit = PICTURE_WITHIN};
	struct picture picture;
	if (!picture_load(&picture, deps, &request, error))
		return false;
	bool made =
		texture_init(&out->texture, surface_size(&picture.surface), TEXTURE_REPEAT, true, error);
	if (made)
		surface_copy(out->texture.levels, &picture.surface);
	out->opaque = picture.opaque && file->mask_byte_count == 0;
	picture_finish(&picture);
	if (!made || (file->mask_byte_count > 0 &&
	              !apply_mask(out->texture.levels, deps, bytes + file->byte_count,
	                          file->mask_byte_count, error))) {
		texture_finish(&out->texture);
		return false;
	}
	texture_update(&out->texture);
	return true;
}

static bool load_textures(struct model *model, struct asset_deps *deps, const char *path,
                          struct model_info info, struct error *error)
{
	const uint8_t *start = (const uint8_t *)model->blob.bytes + info.mesh_bytes;
	const struct model_picture *pictures = (const void *)start;
	uint64_t total = info.mesh_bytes + (uint64_t)info.picture_count * sizeof(*pictures);
	for (uint32_t i = 0; i < info.picture_count && total <= model->blob.size; i++)
		total += (uint64_t)pictures[i].byte_count + pictures[i].mask_byte_count;
	if (info.picture_count > MESH_MAX_TEXTURES || total != model->blob.size)
		return error_set(error, "the loader's textures do not match their size");

	model->textures = allocate(info.picture_count + 1, sizeof(*model->textures), error);
	if (!model->textures)
		return false;
	model->texture_count = info.picture_count;
	int side = texture_side(model->texture_count);
	const uint8_t *bytes = (const uint8_t *)(pictures + info.picture_count);
	for (uint32_t i = 0; i < info.picture_count; i++) {
		const struct model_picture *file = &pictures[i];
		struct error cause;
		if (file->byte_count > 0 && !decode(&model->textures[i], deps, file, bytes, side, &cause))
			asset_deps_warn(deps, "%s: texture %.*s: %s", path, (int)sizeof(file->name), file->name,
			                cause.message);
		bytes += file->byte_count + file->mask_byte_count;
	}
	return true;
}

bool model_load(struct model *model, struct asset_deps *deps, const char *path, struct error *error)
{
	*model = (struct model){0};
	struct model_info info;
	struct load load = {.loader = "model",
	                    .package = "vitrine-model",
	                    .kind = MODEL_READ,
	                    .path = path,
	                    .info = &info,
	                    .info_size = sizeof(info)};
	if (!asset_load(deps, &load, error))
		return false;
	model->blob = load.blob;
	size_t mesh_size = info.mesh_bytes <= load.blob.size ? info.mesh_bytes : 0;
	if (mesh_open(&model->mesh, load.blob.bytes, mesh_size, error) &&
	    load_textures(model, deps, path, info, error))
		return true;
	model_finish(model);
	return error_prefix(error, "%s", path);
}

void model_finish(struct model *model)
{
	for (size_t i = 0; i < model->texture_count; i++)
		texture_finish(&model->textures[i].texture);
	free(model->textures);
	mesh_finish(&model->mesh);
	blob_finish(&model->blob);
	*model = (struct model){0};
}

struct model_texture *model_texture_of(const struct model *model,
                                       const struct mesh_material *material)
{
	if (material->texture >= model->texture_count)
		return NULL;
	struct model_texture *texture = &model->textures[material->texture];
	return texture->texture.level_count > 0 ? texture : NULL;
}
