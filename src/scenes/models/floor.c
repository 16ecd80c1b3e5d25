#include "scenes/models/floor.h"

#include <string.h>

#include "scenes/models/object_motion.h"

/* In radii of the objects' footprint. */
#define SHADOW_RADIUS 1.55f
/* A dark background would hide both the shadow and a model's dark parts, so it is lit. */
#define HALO_LEVELS 78
#define HALO_BELOW_LEVEL 96

/* Whether a lone model spins about an upright axis. Its rotation about Z tilts that axis. */
static bool is_on_turntable(const struct object_list *list)
{
	const float *spin = list->lone.spin;
	if (!list->is_lone || list->moves || spin[0] != 0 || spin[1] == 0 || spin[2] != 0)
		return false;
	struct instant start;
	instant_init(&start, formula_inputs_at(0, list->duration_ns));
	return fmodf(moving_angles(&list->lone.rotation, &start).z, 180) == 0;
}

enum floor_kind floor_kind_for(const struct object_list *list)
{
	if (list->config->floor != KEY_UNSET)
		return list->config->floor;
	const struct model_source *source = &list->items->resource->source;
	bool is_model_file = source->path && !source_is_extruded(source);
	return is_model_file && is_on_turntable(list) && style_is_filled(list->instances->style) &&
	               list->resources.look.colors != LOOK_256_COLORS
	           ? FLOOR_SHADOW
	           : FLOOR_NONE;
}

static void paint_shadow(struct floor *floor)
{
	for (int y = 0; y < SHADOW_SIDE; y++) {
		for (int x = 0; x < SHADOW_SIDE; x++) {
			float out =
				glms_vec2_norm((vec2s){{2 * x + 1 - SHADOW_SIDE, 2 * y + 1 - SHADOW_SIDE}}) /
				SHADOW_SIDE;
			float dark = floor->shadow->darkness[y][x] * (1 - glm_smoothstep(0.7f, 0.97f, out));
			surface_row(floor->texture.levels, y)[x] = color_pack((int)(255 * dark), 0, 0, 0);
		}
	}
	texture_update(&floor->texture);
}

static void cast_shadow(struct floor *floor, const struct object_list *list)
{
	shadow_cast(floor->shadow, list->instances, list->count, floor->patch);
	paint_shadow(floor);
}

/* What stands still, or is alone on a turntable, casts its shadow once and takes it along. */
static bool shadow_keeps_its_shape(const struct object_list *list)
{
	bool keeps = (!list->moves && !list->turns) || is_on_turntable(list);
	for (size_t i = 0; i < list->count; i++)
		keeps &= !list->instances[i].deforms;
	return keeps;
}

static struct floor_shadow update_shadow(struct floor *floor, const struct object_list *list)
{
	mat4s turn = glms_mat4_identity();
	if (!shadow_keeps_its_shape(list))
		cast_shadow(floor, list);
	else if (list->turns)
		turn = glms_mat4_mul(list->instances->placement, glms_mat4_inv(floor->first_placement));
	return (struct floor_shadow){
		&floor->texture,
		glms_scale_uni(glms_translate(turn, floor->patch.middle), floor->patch.radius)};
}

bool floor_init(struct floor *floor, enum floor_kind kind, struct object_list *list,
                const struct framing *framing, struct error *error)
{
	*floor = (struct floor){
		kind,
		{framing->footprint.middle, SHADOW_RADIUS * framing->footprint.radius},
		footprint_mirror_depth(&framing->footprint),
		list->instances,
		list->count,
	};
	if (kind == FLOOR_NONE)
		return true;
	if (kind == FLOOR_MIRROR) {
		floor->count *= 2;
		if (!(floor->instances = allocate(floor->count, sizeof(*floor->instances), error)))
			return false;
		for (size_t i = 0; i < floor->count; i++)
			floor->instances[i] = list->instances[i % list->count];
		return true;
	}
	if (!(floor->shadow = allocate(1, sizeof(*floor->shadow), error)) ||
	    !texture_init(&floor->texture, (struct size){SHADOW_SIDE, SHADOW_SIDE}, TEXTURE_REPEAT,
	                  false, error))
		return false;
	object_list_place(list, 0);
	floor->first_placement = list->instances->placement;
	cast_shadow(floor, list);
	return true;
}

void floor_finish(struct floor *floor)
{
	if (floor->kind == FLOOR_MIRROR)
		free(floor->instances);
	free(floor->shadow);
	texture_finish(&floor->texture);
}

void floor_update(struct floor *floor, const struct object_list *list, struct render_params *params)
{
	if (floor->kind == FLOOR_SHADOW)
		params->shadow = update_shadow(floor, list);
	if (floor->kind != FLOOR_MIRROR)
		return;
	memcpy(floor->instances, list->instances, list->count * sizeof(*list->instances));
	float height = floor->patch.middle.y;
	params->mirror = (struct mirror_floor){height, floor->mirror_depth};
	mat4s mirror =
		glms_scale(glms_translate_make((vec3s){{0, 2 * height, 0}}), (vec3s){{1, -1, 1}});
	for (size_t i = 0; i < list->count; i++) {
		struct instance *reflection = &floor->instances[list->count + i];
		*reflection = list->instances[i];
		reflection->placement = glms_mat4_mul(mirror, reflection->placement);
		reflection->is_reflection = true;
		reflection->hidden |=
			params->camera.placement.col[3].y <= height || !style_is_filled(reflection->style);
	}
}

struct halo floor_halo(struct framing_room room, uint32_t background)
{
	int brightest =
		max_int(max_int(color_red(background), color_green(background)), color_blue(background));
	if (room.floor != FLOOR_SHADOW || color_alpha(background) != 255 ||
	    brightest >= HALO_BELOW_LEVEL)
		return (struct halo){0};
	/*
	 * It lies low, where the shadow needs it, and is nearly gone at a caption and at the corners.
	 */
	float height = 1 - room.above - room.below;
	return (struct halo){0.5f, room.above + 0.6f * height, 0.64f, 0.85f * height,
	                     HALO_LEVELS * (1 - (float)brightest / HALO_BELOW_LEVEL)};
}
