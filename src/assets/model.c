#include "assets/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/load.h"
#include "assets/picture.h"
#include "media/model.h"
#include "pixel/color.h"

#define MOST_TEXTURE_SIDE 2048
#define LEAST_TEXTURE_SIDE 64
#define MOST_TEXTURE_BYTES (256 * MIB)

/* The next slide's model is loaded while this one's plays, and both need room besides. */
static uint64_t texture_allowance(void)
{
	return min_int64(budget_limit(BUDGET_MEDIA) / 3, MOST_TEXTURE_BYTES);
}

/* Mipmaps add a third. */
static int texture_side(uint64_t bytes)
{
	int side = MOST_TEXTURE_SIDE;
	while (side > LEAST_TEXTURE_SIDE && (uint64_t)side * side * sizeof(uint32_t) * 4 / 3 > bytes)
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

/* Each row of a large map lies on another small page, and a model reads them in any order. */
static void prefer_large_pages(const struct texture *texture)
{
	size_t page = sysconf(_SC_PAGESIZE), bytes = texture->texel_count * sizeof(uint32_t);
	size_t skipped = -(uintptr_t)texture->levels[0].pixels & (page - 1);
	if (bytes > 2 * MIB)
		madvise((char *)texture->levels[0].pixels + skipped, (bytes - skipped) & -page,
		        MADV_HUGEPAGE);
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
	if (made) {
		prefer_large_pages(&out->texture);
		surface_copy(out->texture.levels, &picture.surface);
	}
	out->opaque = picture.opaque && file->mask_byte_count == 0;
	picture_finish(&picture);
	if (!made || (file->mask_byte_count > 0 &&
	              !apply_mask(out->texture.levels, deps, bytes + file->byte_count,
	                          file->mask_byte_count, error))) {
		texture_finish(&out->texture);
		return false;
	}
	return true;
}

static bool holds_colors(const struct mesh *mesh, uint32_t texture)
{
	for (uint32_t part = 0; part < mesh->header.part_count; part++) {
		const struct mesh_map *maps = mesh->parts[part].material.maps;
		if (maps[MAP_COLOR].texture == texture || maps[MAP_EMISSIVE].texture == texture)
			return true;
	}
	return false;
}

/* Each texture has an equal share of what those before it have left of the allowance. */
static bool load_textures(struct model *model, struct asset_deps *deps, const char *path,
                          const struct blob *blob, struct model_info info, struct error *error)
{
	size_t start = (size_t)info.mesh_bytes + info.armature_bytes;
	const struct model_picture *pictures = (const void *)((const uint8_t *)blob->bytes + start);
	uint64_t total = start + (uint64_t)info.picture_count * sizeof(*pictures);
	for (uint32_t i = 0; i < info.picture_count && total <= blob->size; i++)
		total += (uint64_t)pictures[i].byte_count + pictures[i].mask_byte_count;
	if (info.picture_count > MESH_MAX_TEXTURES || total != blob->size)
		return error_set(error, "the loader's textures do not match their size");

	model->textures = allocate(info.picture_count + 1, sizeof(*model->textures), error);
	if (!model->textures)
		return false;
	model->texture_count = info.picture_count;
	int64_t allowance = texture_allowance(), used = 0;
	const uint8_t *bytes = (const uint8_t *)(pictures + info.picture_count);
	for (uint32_t i = 0; i < info.picture_count; i++) {
		const struct model_picture *file = &pictures[i];
		int side = texture_side(max_int64(allowance - used, 0) / (info.picture_count - i));
		struct error cause;
		bool failed =
			file->byte_count > 0 && !decode(&model->textures[i], deps, file, bytes, side, &cause);
		if (failed && asset_deps_is_cancelled(deps))
			return error_set(error, "%s", cause.message);
		if (failed)
			asset_deps_warn(deps, "%s: texture %.*s: %s", path, (int)sizeof(file->name), file->name,
			                cause.message);
		(holds_colors(&model->mesh, i) ? texture_update_in_light
		                               : texture_update)(&model->textures[i].texture);
		bytes += file->byte_count + file->mask_byte_count;
		used += model->textures[i].texture.texel_count * sizeof(uint32_t);
		budget_charge(&model->memory, BUDGET_MEDIA, start + used);
	}
	return true;
}

/* As a copy, which can be posed, and which lets the pictures' files go once they are decoded. */
static bool take_geometry(struct model *model, const struct blob *blob, struct model_info info,
                          struct error *error)
{
	uint64_t size = (uint64_t)info.mesh_bytes + info.armature_bytes;
	if (size == 0 || size > blob->size)
		return error_set(error, "the mesh's counts do not match its size");
	uint8_t *block = allocate(1, size, error);
	if (!block)
		return false;
	memcpy(block, blob->bytes, size);
	budget_charge(&model->memory, BUDGET_MEDIA, size);
	bool opened = mesh_open(&model->mesh, block, info.mesh_bytes, error);
	model->mesh.own_block = block;
	model->vertices = (struct mesh_vertex *)model->mesh.vertices;
	return opened &&
	       (info.armature_bytes == 0 || armature_open(&model->armature, block + info.mesh_bytes,
	                                                  info.armature_bytes, &model->mesh, error));
}

bool model_load(struct model *model, struct asset_deps *deps, const char *path,
                const char *animation, struct mesh_view view, struct error *error)
{
	*model = (struct model){0};
	struct model_parameters parameters = {.view = view};
	snprintf(parameters.animation, sizeof(parameters.animation), "%s", animation ? animation : "");
	struct model_info info;
	struct load load = {.loader = "model",
	                    .package = "vitrine-model",
	                    .kind = MODEL_READ,
	                    .path = path,
	                    .parameters = &parameters,
	                    .parameters_size = sizeof(parameters),
	                    .info = &info,
	                    .info_size = sizeof(info)};
	if (!asset_load(deps, &load, error))
		return false;
	bool loaded = take_geometry(model, &load.blob, info, error) &&
	              load_textures(model, deps, path, &load.blob, info, error);
	blob_finish(&load.blob);
	if (!loaded)
		model_finish(model);
	return loaded || error_prefix(error, "%s", path);
}

void model_finish(struct model *model)
{
	for (size_t i = 0; i < model->texture_count; i++)
		texture_finish(&model->textures[i].texture);
	free(model->textures);
	mesh_finish(&model->mesh);
	budget_release(&model->memory);
	*model = (struct model){0};
}

struct model_texture *model_texture_of(const struct model *model,
                                       const struct mesh_material *material, enum map_kind kind)
{
	if (material->maps[kind].texture >= model->texture_count)
		return NULL;
	struct model_texture *texture = &model->textures[material->maps[kind].texture];
	return texture->texture.level_count > 0 ? texture : NULL;
}
