/* Chooses 256 colours for a scene's materials. */

#include <stdlib.h>

#include "base/random.h"
#include "scenes/models/object_motion.h"

#define PALETTE_SAMPLES 32768

/* Some of the colours that a material shows before it is lit. `changing` may be NULL. */
static void sample_material(const struct surface *out, const struct material *material,
                            const struct mesh *mesh, const uint32_t *changing)
{
	const struct texture *texture = material->texture ? material->texture : material->sphere_map;
	for (int i = 0; i < out->width; i++) {
		uint32_t bits = hash32(i),
				 color = changing ? changing[i % OBJECT_COLOR_SAMPLES] : material->color;
		if (texture) {
			uint32_t texel;
			texture_sample(texture, FILTER_NEAREST, &texel, &bits, NULL, 1);
			color = material_textured(material, texel, color);
		}
		if (material->solid) {
			uint32_t carved;
			float point[] = {unit_from_bits(bits), unit_from_bits(hash32(bits)), 0};
			solid_sample(material->solid, &carved, point, point + 1, point + 2, 1);
			color = color_product(color, carved);
		}
		if (material->vertex_colors)
			color = color_product(color, mesh->vertices[bits % mesh->header.vertex_count].color);
		out->pixels[i] = color;
	}
}

struct palette *object_list_create_palette(struct object_list *list, bool lit, struct error *error)
{
	if (!resources_sample_textures(&list->resources, error))
		return NULL;
	size_t count = 0;
	for (size_t i = 0; i < list->count; i++)
		count += max_int(list->instances[i].mesh->header.part_count, 1);
	int length = max_int((int)(PALETTE_SAMPLES / (count + 1)), 1);
	struct swatch *swatches = allocate(count + 1, sizeof(*swatches), error);
	uint32_t *colors = allocate(count + 1, length * sizeof(*colors), error);
	struct palette *palette = NULL;
	if (swatches && colors) {
		size_t used = 0;
		for (size_t i = 0; i < list->count; i++) {
			const struct instance *instance = &list->instances[i];
			uint32_t changing[OBJECT_COLOR_SAMPLES];
			bool changes = object_sample_colors(list, &list->items[i], changing);
			bool shaded =
				lit && style_is_filled(instance->style) && instance->style != STYLE_CHROME;
			for (int part = 0; part < max_int(instance->mesh->header.part_count, 1);
			     part++, used++) {
				swatches[used] = (struct swatch){{colors + used * length, length, 1, length},
				                                 1.0f / count,
				                                 !shaded && instance->depth_cue == 0};
				sample_material(&swatches[used].surface, &instance->materials[part], instance->mesh,
				                changes ? changing : NULL);
			}
		}
		palette =
			scene_create_palette(&list->resources.setup, swatches, count, studio_lighting, error);
	}
	free(colors);
	free(swatches);
	return palette;
}
