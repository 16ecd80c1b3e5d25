#include "loaders/model/materials.h"

#include <assimp/material.h>
#include <math.h>
#include <string.h>

#include "pixel/color.h"

static int channel_from(float value)
{
	return (int)lroundf(255 * clamp_float(value, 0, 1));
}

uint32_t color_from(struct aiColor4D color)
{
	/* Some scanners write an OBJ's vertex colours as bytes. */
	float scale = max_float(max_float(color.r, color.g), color.b) >= 2 ? 1 / 255.0f : 1;
	return color_pack(255, channel_from(color.r * scale), channel_from(color.g * scale),
	                  channel_from(color.b * scale));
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

static void find_sheen(const struct aiMaterial *in, struct mesh_material *out)
{
	struct aiColor4D specular = {0};
	if (aiGetMaterialColor(in, AI_MATKEY_COLOR_SPECULAR, &specular) == aiReturn_SUCCESS) {
		out->gloss = max_float(max_float(specular.r, specular.g), specular.b);
		out->shininess = max_float(number_or(in, AI_MATKEY_SHININESS, 0), 20);
	}
	out->gloss = clamp_float(out->gloss, LEAST_GLOSS, 1);
	out->shininess = clamp_float(out->shininess, MESH_MIN_SHININESS, MESH_MAX_SHININESS);
}

static void find_factors(const struct aiMaterial *in, struct mesh_material *out)
{
	/* Some versions of assimp make up a metallic factor of 0, so that one says nothing. */
	float metal = number_or(in, AI_MATKEY_METALLIC_FACTOR, 0);
	if (metal > 0) {
		out->flags |= MATERIAL_PBR;
		out->factors.metal = min_float(metal, 1);
		out->factors.roughness =
			clamp_float(number_or(in, AI_MATKEY_ROUGHNESS_FACTOR, out->factors.roughness), 0, 1);
	}
	/* Exporters disagree on which way opacity counts, and nobody means a thing to be invisible. */
	float opacity = number_or(in, AI_MATKEY_OPACITY, 1);
	if (opacity > 0 && opacity < 1) {
		out->flags |= MATERIAL_BLENDED;
		out->factors.alpha = opacity;
	}
}

/* A picture in the model is named by its number or by the file that it came from. */
static struct picture_origin origin_of(const struct model_input *input, const char *name)
{
	for (unsigned i = 0; *name && i < input->scene->mNumTextures; i++) {
		const struct aiTexture *texture = input->scene->mTextures[i];
		bool is_named = name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
		                               : strcmp(texture->mFilename.data, name) == 0;
		/* Without a height it is still encoded. */
		if (is_named && texture->mHeight == 0)
			return (struct picture_origin){name, {(uint8_t *)texture->pcData, texture->mWidth}};
	}
	return (struct picture_origin){name};
}

static void find_texture(const struct model_input *input, const struct aiMaterial *in,
                         struct texture_files *textures, struct imported_material *out)
{
	struct aiString name = text_of(in, AI_MATKEY_TEXTURE_DIFFUSE(0));
	struct aiString mask_name = text_of(in, AI_MATKEY_TEXTURE_OPACITY(0));
	if (name.length == 0)
		return;
	uint32_t texture = texture_files_add(textures, input, origin_of(input, name.data),
	                                     origin_of(input, mask_name.data));
	out->material.maps[MAP_COLOR].texture = texture;
	out->material.cutoff = 0.5f;
	out->uv_channel = (unsigned)clamp_float(number_or(in, AI_MATKEY_UVWSRC_DIFFUSE(0), 0), 0,
	                                        AI_MAX_NUMBER_OF_TEXTURECOORDS - 1);
	aiGetMaterialUVTransform(in, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), &out->uv_transform);

	/* Exporters leave any colour, black too, beside a texture that is meant to replace it. */
	out->material.color = texture == MESH_NO_TEXTURE ? CLAY : COLOR_WHITE;
}

struct imported_material material_import(const struct model_input *input,
                                         const struct aiMaterial *in,
                                         struct texture_files *textures)
{
	struct imported_material out = {mesh_material_plain, .uv_transform.mScaling = {1, 1}};
	struct aiColor4D color;
	out.is_made_up = input->format == FORMAT_STL || input->format == FORMAT_PLY ||
	                 strcmp(text_of(in, AI_MATKEY_NAME).data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
	                 aiGetMaterialColor(in, AI_MATKEY_COLOR_DIFFUSE, &color) != aiReturn_SUCCESS;
	out.material.color = out.is_made_up ? CLAY : color_from(color);
	if (!out.is_made_up) {
		find_sheen(in, &out.material);
		find_factors(in, &out.material);
	}
	find_texture(input, in, textures, &out);
	return out;
}
