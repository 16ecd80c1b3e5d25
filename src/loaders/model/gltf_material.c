#include "loaders/model/gltf_material.h"

#include <math.h>

#include "pixel/srgb.h"

/* OpenGL's numbers. */
#define FILTER_NEAREST 9728
#define CLAMP_TO_EDGE 33071
#define MIRRORED_REPEAT 33648

static float share_in(const json_t *object, const char *key, float fallback)
{
	return clamp_float((float)number_in(object, key, fallback), 0, 1);
}

static float within_limit(double number)
{
	return clamp_float((float)number, -MATERIAL_MAX_NUMBER, MATERIAL_MAX_NUMBER);
}

static const json_t *image_of(const json_t *texture)
{
	const json_t *index = json_object_get(texture, "source");
	if (!index)
		index = json_object_get(extension_in(texture, "EXT_texture_webp"), "source");
	return index ? index : json_object_get(extension_in(texture, "EXT_texture_avif"), "source");
}

static uint32_t add_image(struct gltf *gltf, const json_t *index, struct texture_files *textures)
{
	const json_t *image = gltf_item(gltf, "images", index);
	if (!image)
		return MESH_NO_TEXTURE;
	const char *uri = text_in(image, "uri");
	struct picture_origin origin = {uri};
	struct owned_bytes decoded = {0};
	char name[100];
	if (!*uri || uri_holds_data(uri)) {
		struct error error;
		snprintf(name, sizeof(name), "%u%s%s", index_of(index), *text_in(image, "name") ? ", " : "",
		         text_in(image, "name"));
		if (*uri ? !gltf_decode_uri(uri, &decoded, &error)
		         : !gltf_read_view(gltf, json_object_get(image, "bufferView"), &origin.embedded,
		                           &error)) {
			task_warn(gltf->input->task, "texture %s: %s", name, error.message);
			return MESH_NO_TEXTURE;
		}
		origin = (struct picture_origin){name, *uri ? decoded : origin.embedded};
	}
	uint32_t texture =
		texture_files_add(textures, gltf->input, origin, (struct picture_origin){""});
	free(decoded.data);
	return texture;
}

static enum map_wrap wrap_in(const json_t *sampler, const char *key)
{
	uint32_t mode = size_in(sampler, key);
	return mode == CLAMP_TO_EDGE ? WRAP_CLAMP : mode == MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static struct map_sampler sampler_of(const json_t *sampler, const json_t *transform)
{
	float offset[] = {0, 0}, scale[] = {1, 1};
	numbers_in(transform, "offset", offset, 2);
	numbers_in(transform, "scale", scale, 2);
	double angle = number_in(transform, "rotation", 0), c = cos(angle), s = sin(angle);
	return (struct map_sampler){
		.wrap = {wrap_in(sampler, "wrapS"), wrap_in(sampler, "wrapT")},
		.nearest = size_in(sampler, "magFilter") == FILTER_NEAREST,
		.transform = {{within_limit(c * scale[0]), within_limit(s * scale[1]),
	                   within_limit(offset[0])},
	                  {within_limit(-s * scale[0]), within_limit(c * scale[1]),
	                   within_limit(offset[1])}},
	};
}

/* Makes a transform start from coordinates that `done` has been applied to already. */
static void undo_first(float transform[2][3], float done[2][3])
{
	double determinant = (double)done[0][0] * done[1][1] - (double)done[0][1] * done[1][0];
	for (int row = 0; row < 2; row++) {
		double a = transform[row][0], b = transform[row][1];
		double of_u = (a * done[1][1] - b * done[1][0]) / determinant;
		double of_v = (b * done[0][0] - a * done[0][1]) / determinant;
		transform[row][0] = determinant != 0 ? within_limit(of_u) : row == 0;
		transform[row][1] = determinant != 0 ? within_limit(of_v) : row == 1;
		transform[row][2] = within_limit(transform[row][2] - transform[row][0] * done[0][2] -
		                                 transform[row][1] * done[1][2]);
	}
}

static void add_map(struct gltf_material *out, enum map_kind kind, struct gltf *gltf,
                    const json_t *use, struct texture_files *textures)
{
	const json_t *texture = gltf_item(gltf, "textures", json_object_get(use, "index"));
	const json_t *transform = extension_in(use, "KHR_texture_transform");
	uint32_t set = size_in(json_object_get(transform, "texCoord") ? transform : use, "texCoord");
	struct mesh_map map = {
		add_image(gltf, image_of(texture), textures),
		sampler_of(gltf_item(gltf, "samplers", json_object_get(texture, "sampler")), transform),
	};
	if (map.texture == MESH_NO_TEXTURE)
		return;
	if (out->uv_sets[0] == NO_INDEX) {
		out->uv_sets[0] = set;
		memcpy(out->uv_transform, map.sampler.transform, sizeof(out->uv_transform));
	}
	if (set == out->uv_sets[0]) {
		undo_first(map.sampler.transform, out->uv_transform);
	} else if (out->uv_sets[1] == NO_INDEX || set == out->uv_sets[1]) {
		out->uv_sets[1] = set;
		map.sampler.second_uv = true;
	} else {
		task_warn(gltf->input->task, "a material's third set of texture coordinates is not drawn");
		return;
	}
	out->material.maps[kind] = map;
}

static void read_dielectric(struct pbr_factors *factors, const json_t *description)
{
	const json_t *specular = extension_in(description, "KHR_materials_specular");
	float tint[] = {1, 1, 1};
	numbers_in(specular, "specularColorFactor", tint, 3);
	float index = (float)number_in(extension_in(description, "KHR_materials_ior"), "ior", 1.5);
	float head_on = (index - 1) / (index + 1);
	factors->grazing_reflectance = share_in(specular, "specularFactor", 1);
	factors->reflectance =
		clamp_float(head_on * head_on * (tint[0] + tint[1] + tint[2]) / 3, 0, 1) *
		factors->grazing_reflectance;

	const json_t *volume = extension_in(description, "KHR_materials_volume");
	double lengths = number_in(volume, "thicknessFactor", 0) /
	                 number_in(volume, "attenuationDistance", INFINITY);
	numbers_in(volume, "attenuationColor", factors->attenuation, 3);
	for (int i = 0; i < 3; i++)
		factors->attenuation[i] = clamp_float(powf(factors->attenuation[i], (float)lengths), 0, 1);
	factors->transmission =
		share_in(extension_in(description, "KHR_materials_transmission"), "transmissionFactor", 0);

	const json_t *coat = extension_in(description, "KHR_materials_clearcoat");
	factors->clearcoat = share_in(coat, "clearcoatFactor", 0);
	factors->clearcoat_roughness = share_in(coat, "clearcoatRoughnessFactor", 0);
}

static void read_factors(struct mesh_material *material, const json_t *description,
                         const json_t *metallic, const json_t *glossy)
{
	struct pbr_factors *factors = &material->factors;
	float color[] = {1, 1, 1, 1};
	numbers_in(glossy ? glossy : metallic, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
	numbers_in(description, "emissiveFactor", factors->emissive, 3);
	double strength = number_in(extension_in(description, "KHR_materials_emissive_strength"),
	                            "emissiveStrength", 1);
	for (int i = 0; i < 3; i++)
		factors->emissive[i] = max_float(within_limit(factors->emissive[i] * strength), 0);
	material->color = color_from_linear(color, 1);
	factors->alpha = clamp_float(color[3], 0, 1);
	factors->metal = glossy ? 0 : share_in(metallic, "metallicFactor", 1);
	factors->roughness = glossy ? 1 - share_in(glossy, "glossinessFactor", 1)
	                            : share_in(metallic, "roughnessFactor", 1);
	factors->normal_scale =
		within_limit(number_in(json_object_get(description, "normalTexture"), "scale", 1));
	factors->occlusion_strength =
		share_in(json_object_get(description, "occlusionTexture"), "strength", 1);
	read_dielectric(factors, description);
}

static void find_classic_look(struct mesh_material *material)
{
	/* The classic styles read no map of roughness, which is about a half on the whole. */
	bool mapped = material->maps[MAP_METAL_ROUGHNESS].texture != MESH_NO_TEXTURE;
	float gloss = 1 - material->factors.roughness / (mapped ? 2 : 1);
	material->gloss = max_float(gloss, LEAST_GLOSS);
	material->shininess = 12 + 160 * gloss * gloss;
}

static void warn_of_maps(const struct gltf *gltf, const json_t *description)
{
	static const char *const undrawn[][2] = {
		{"KHR_materials_clearcoat", "clearcoatTexture"},
		{"KHR_materials_clearcoat", "clearcoatRoughnessTexture"},
		{"KHR_materials_clearcoat", "clearcoatNormalTexture"},
		{"KHR_materials_pbrSpecularGlossiness", "specularGlossinessTexture"},
		{"KHR_materials_specular", "specularTexture"},
		{"KHR_materials_specular", "specularColorTexture"},
		{"KHR_materials_volume", "thicknessTexture"},
	};
	for (size_t i = 0; i < LENGTH_OF(undrawn); i++)
		if (json_object_get(extension_in(description, undrawn[i][0]), undrawn[i][1]))
			task_warn(gltf->input->task, "it is drawn without its %s", undrawn[i][1]);
}

struct gltf_material gltf_read_material(struct gltf *gltf, const json_t *description,
                                        struct texture_files *textures)
{
	struct gltf_material out = {mesh_material_plain, {NO_INDEX, NO_INDEX}, {{1, 0, 0}, {0, 1, 0}}};
	struct mesh_material *material = &out.material;
	const json_t *metallic = json_object_get(description, "pbrMetallicRoughness");
	const json_t *glossy =
		metallic ? NULL : extension_in(description, "KHR_materials_pbrSpecularGlossiness");
	read_factors(material, description, metallic, glossy);

	bool unlit = extension_in(description, "KHR_materials_unlit");
	const json_t *uses[MAP_COUNT] = {
		[MAP_COLOR] = glossy ? json_object_get(glossy, "diffuseTexture")
	                         : json_object_get(metallic, "baseColorTexture"),
		[MAP_NORMAL] = json_object_get(description, "normalTexture"),
		[MAP_METAL_ROUGHNESS] = json_object_get(metallic, "metallicRoughnessTexture"),
		[MAP_OCCLUSION] = json_object_get(description, "occlusionTexture"),
		[MAP_EMISSIVE] = json_object_get(description, "emissiveTexture"),
		[MAP_TRANSMISSION] = json_object_get(
			extension_in(description, "KHR_materials_transmission"), "transmissionTexture"),
	};
	for (int kind = 0; kind < (unlit ? MAP_COLOR + 1 : MAP_COUNT); kind++)
		add_map(&out, kind, gltf, uses[kind], textures);
	if (out.uv_sets[0] == NO_INDEX)
		out.uv_sets[0] = 0;
	warn_of_maps(gltf, description);

	const char *alpha_mode = text_in(description, "alphaMode");
	material->flags = MATERIAL_PBR | (unlit ? MATERIAL_UNLIT : 0);
	if (!json_is_true(json_object_get(description, "doubleSided")))
		material->flags |= MATERIAL_ONE_SIDED;
	if (strcmp(alpha_mode, "BLEND") == 0)
		material->flags |= MATERIAL_BLENDED;
	if (strcmp(alpha_mode, "MASK") == 0)
		material->cutoff = share_in(description, "alphaCutoff", 0.5f);
	find_classic_look(material);
	return out;
}
