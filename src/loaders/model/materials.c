#include "loaders/model/materials.h"

#include <assimp/material.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "geometry/mesh_builder.h"
#include "pixel/color.h"

/* For a model that says nothing of its surface: light enough to read, and to show highlights. */
#define CLAY 0xffd9d4ccu
/* Even a matt material gets this much, since a little shine shows the form. */
#define LEAST_GLOSS 0.2f

static int channel_from(const struct source *source, float value)
{
	value = clamp_float(value, 0, 1);
	if (source->format == FORMAT_GLTF)
		value = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
	return (int)lroundf(255 * value);
}

uint32_t color_from(const struct source *source, struct aiColor4D color)
{
	/* Some scanners write an OBJ's vertex colours as bytes. */
	float scale = max_float(max_float(color.r, color.g), color.b) >= 2 ? 1 / 255.0f : 1;
	return color_pack(255, channel_from(source, color.r * scale),
	                  channel_from(source, color.g * scale), channel_from(source, color.b * scale));
}

static bool make_room(struct gallery *gallery, struct bytes *bytes, uint64_t count,
                      struct error *error)
{
	if (count == 0)
		return error_set(error, "the file is empty");
	if (count > MODEL_MAX_PICTURE_BYTES - gallery->total_bytes)
		return error_set(error, "a model's pictures may take %zu MB in all",
		                 MODEL_MAX_PICTURE_BYTES >> 20);
	if (!(bytes->data = allocate(1, count, error)))
		return false;
	bytes->count = count;
	gallery->total_bytes += count;
	return true;
}

static bool read_file(struct gallery *gallery, struct bytes *bytes, int fd, struct error *error)
{
	struct stat status;
	if (fstat(fd, &status) != 0)
		return error_set_errno(error, errno, "cannot read it");
	if (!make_room(gallery, bytes, status.st_size, error))
		return false;
	ssize_t got = read(fd, bytes->data, bytes->count);
	bytes->count = got > 0 ? got : 0;
	return got > 0 || error_set_errno(error, got < 0 ? errno : ENODATA, "cannot read it");
}

static bool read_picture(const struct source *source, struct gallery *gallery, const char *name,
                         struct bytes *bytes, struct error *error)
{
	/* Assimp names embedded pictures by their number. Without a height they are still encoded. */
	if (name[0] == '*') {
		unsigned long number = strtoul(name + 1, NULL, 10);
		if (number >= source->scene->mNumTextures || source->scene->mTextures[number]->mHeight != 0)
			return error_set(error, "the model does not hold it");
		const struct aiTexture *texture = source->scene->mTextures[number];
		if (!make_room(gallery, bytes, texture->mWidth, error))
			return false;
		memcpy(bytes->data, texture->pcData, bytes->count);
		return true;
	}
	int fd = source_open_beside(source, name, error);
	if (fd < 0)
		return false;
	bool was_read = read_file(gallery, bytes, fd, error);
	close(fd);
	return was_read;
}

static void fetch(const struct source *source, struct gallery *gallery, const char *name,
                  struct bytes *bytes)
{
	struct error error;
	if (*name && !read_picture(source, gallery, name, bytes, &error))
		job_warn(source->job, "texture %s: %s", name, error.message);
}

static uint32_t gallery_find(const struct source *source, struct gallery *gallery,
                             const struct aiString *name, const struct aiString *mask_name)
{
	uint32_t index = 0;
	while (index < gallery->count &&
	       (strcmp(gallery->items[index].name.data, name->data) != 0 ||
	        strcmp(gallery->items[index].mask_name.data, mask_name->data) != 0))
		index++;
	if (index == MESH_MAX_TEXTURES) {
		job_warn(source->job, "only its first %d textures are used", MESH_MAX_TEXTURES);
		return MESH_NO_TEXTURE;
	}
	struct gallery_item *item = &gallery->items[index];
	if (index == gallery->count) {
		gallery->count++;
		*item = (struct gallery_item){*name, *mask_name};
		fetch(source, gallery, name->data, &item->picture);
		if (strcmp(name->data, mask_name->data) != 0)
			fetch(source, gallery, mask_name->data, &item->mask);
	}
	return item->picture.count > 0 ? index : MESH_NO_TEXTURE;
}

void gallery_finish(struct gallery *gallery)
{
	for (uint32_t i = 0; i < gallery->count; i++) {
		free(gallery->items[i].picture.data);
		free(gallery->items[i].mask.data);
	}
}

static float number_or(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float fallback)
{
	float value;
	return aiGetMaterialFloatArray(material, key, type, index, &value, NULL) == aiReturn_SUCCESS
	           ? value
	           : fallback;
}

/* Empty if there is none. */
static struct aiString text_of(const struct aiMaterial *material, const char *key, unsigned type,
                               unsigned index)
{
	struct aiString text = {0};
	aiGetMaterialString(material, key, type, index, &text);
	return text;
}

/* Partly clear texels have no place in a depth buffer, so blending becomes cutting too. */
static float cutoff_of(const struct source *source, const struct aiMaterial *material)
{
	if (source->format != FORMAT_GLTF)
		return 0.5f;
	struct aiString mode = text_of(material, "$mat.gltf.alphaMode", 0, 0);
	if (strcmp(mode.data, "MASK") == 0)
		return clamp_float(number_or(material, "$mat.gltf.alphaCutoff", 0, 0, 0.5f), 0, 1);
	return strcmp(mode.data, "BLEND") == 0 ? 0.5f : 0;
}

static void find_sheen(const struct source *source, const struct aiMaterial *in,
                       struct mesh_material *out)
{
	struct aiColor4D specular = {0};
	if (source->format == FORMAT_GLTF) {
		float roughness = number_or(in, AI_MATKEY_ROUGHNESS_FACTOR, 1);
		/* A map of roughness is not read; it is about a half on the whole. */
		if (aiGetMaterialTextureCount(in, aiTextureType_UNKNOWN) > 0)
			roughness /= 2;
		out->gloss = 1 - roughness;
		out->shininess = 12 + 160 * out->gloss * out->gloss;
	} else if (aiGetMaterialColor(in, AI_MATKEY_COLOR_SPECULAR, &specular) == aiReturn_SUCCESS) {
		out->gloss = max_float(max_float(specular.r, specular.g), specular.b);
		out->shininess = max_float(number_or(in, AI_MATKEY_SHININESS, 0), 20);
	}
	out->gloss = clamp_float(out->gloss, LEAST_GLOSS, 1);
	out->shininess = clamp_float(out->shininess, MESH_MIN_SHININESS, MESH_MAX_SHININESS);
}

static void find_texture(const struct source *source, const struct aiMaterial *material,
                         struct gallery *gallery, struct finish *finish)
{
	struct aiString name = text_of(material, AI_MATKEY_TEXTURE_DIFFUSE(0));
	struct aiString mask_name = text_of(material, AI_MATKEY_TEXTURE_OPACITY(0));
	if (name.length == 0)
		return;
	finish->material.texture = gallery_find(source, gallery, &name, &mask_name);
	finish->material.cutoff = cutoff_of(source, material);
	finish->uv_channel = (unsigned)clamp_float(number_or(material, AI_MATKEY_UVWSRC_DIFFUSE(0), 0),
	                                           0, AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
	aiGetMaterialUVTransform(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), &finish->uv_transform);

	/* Exporters leave any colour, black too, beside a texture that is meant to replace it. */
	if (source->format != FORMAT_GLTF)
		finish->material.color = finish->material.texture == MESH_NO_TEXTURE ? CLAY : COLOR_WHITE;
}

struct finish finish_of(const struct source *source, const struct aiMaterial *material,
                        struct gallery *gallery)
{
	struct finish finish = {mesh_material_plain, .uv_transform.mScaling = {1, 1}};
	struct aiColor4D color;
	finish.is_made_up =
		source->format == FORMAT_STL || source->format == FORMAT_PLY ||
		strcmp(text_of(material, AI_MATKEY_NAME).data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
		aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color) != aiReturn_SUCCESS;
	finish.material.color = finish.is_made_up ? CLAY : color_from(source, color);
	if (!finish.is_made_up)
		find_sheen(source, material, &finish.material);
	find_texture(source, material, gallery, &finish);
	return finish;
}
