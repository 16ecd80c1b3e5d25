#include "scenes/models/object_motion.h"

/* How much of an endless scene's time its colours are sampled over. */
#define SAMPLED_NS (60 * NS_PER_S)

#define PLACING_KEYS(object)                                                         \
	{                                                                                \
		&(object)->position, &(object)->rotation, &(object)->scale, &(object)->shear \
	}

int object_copies(const struct object_config *object)
{
	while (object->copies == 0 && object->parent)
		object = object->parent;
	return max_int(object->copies, 1);
}

static vec3s spin_of(const struct object_config *object)
{
	return isnan(object->spin[0]) ? glms_vec3_zero() : vector_of(object->spin);
}

bool object_turns(const struct object_config *object)
{
	return object && (!glms_vec3_eq(spin_of(object), 0) || object_turns(object->parent));
}

bool object_moves(const struct object_config *object)
{
	if (!object)
		return false;
	const struct moving *keys[] = PLACING_KEYS(object);
	bool moves = moving_moves(&object->opacity) || object_moves(object->parent);
	for (size_t i = 0; i < LENGTH_OF(keys); i++)
		moves |= moving_moves(keys[i]);
	return moves;
}

/* Copies take turns to ride on those of a parent that has fewer. */
static void start_instant(struct instant *instant, const struct object_list *list,
                          const struct object_config *object, int copy, int64_t time_ns)
{
	struct formula_inputs inputs = formula_inputs_at(time_ns, list->duration_ns);
	inputs.n = object_copies(object);
	inputs.i = copy % inputs.n;
	instant_init(instant, inputs);
}

vec3s moving_vector(const struct moving *moving, struct instant *instant)
{
	if (!moving_is_set(moving))
		return glms_vec3_zero();
	struct moving_value value = moving_at(moving, instant);
	return (vec3s){{(float)value.numbers[0], (float)value.numbers[1], (float)value.numbers[2]}};
}

vec3s moving_angles(const struct moving *moving, struct instant *instant)
{
	vec3s degrees = glms_vec3_zero();
	struct moving_value value = moving_at(moving, instant);
	for (int axis = 0; axis < 3 && moving_is_set(moving); axis++)
		degrees.raw[axis] = (float)fmod(value.numbers[axis], 360);
	return degrees;
}

static mat4s own_placement(const struct object_config *object, struct instant *instant,
                           int64_t spin_ns)
{
	vec3s degrees = moving_angles(&object->rotation, instant), spin = spin_of(object);
	for (int axis = 0; axis < 3; axis++)
		degrees.raw[axis] += 360 * turns_at(spin_ns, spin.raw[axis] / 360.0);
	mat4s placement = placement_matrix(&(struct placement){
		moving_vector(&object->position, instant), degrees, moving_vector(&object->shear, instant),
		moving_vector(&object->scale, instant)});
	if (isnan(object->matrix[0]))
		return placement;
	mat4s typed = glms_mat4_identity();
	for (int i = 0; i < 12; i++)
		typed.raw[i % 4][i / 4] = object->matrix[i];
	return glms_mat4_mul(placement, typed);
}

static void place(const struct object_list *list, const struct object *item,
                  struct instance *instance, int64_t time_ns, int64_t spin_ns)
{
	struct instant instant;
	instance->opacity = 1;
	for (const struct object_config *object = item->config; object; object = object->parent) {
		start_instant(&instant, list, object, item->copy, time_ns);
		mat4s own = own_placement(object, &instant, spin_ns);
		instance->placement =
			object == item->config ? own : glms_mat4_mul(own, instance->placement);
		instance->opacity *= moving_number(&object->opacity, &instant);
		if (object != item->config || !item->surface.moving_color.keyframes)
			continue;
		uint32_t color = moving_color(&item->surface.moving_color, &instant) | COLOR_BLACK;
		for (int part = 0; part < max_int(instance->mesh->header.part_count, 1); part++)
			item->materials[part].color = color;
	}
	instance->hidden = instance->opacity == 0;
}

mat4s object_placement_at_start(const struct object_list *list, const struct object_config *object)
{
	struct instance instance;
	place(list, &(struct object){object}, &instance, 0, 0);
	return instance.placement;
}

void object_list_place_turned(struct object_list *list, int64_t time_ns, int64_t spin_ns)
{
	for (size_t i = 0; i < list->count; i++) {
		struct instance *instance = &list->instances[i];
		place(list, &list->items[i], instance, time_ns, spin_ns);
		if (list->is_lone)
			instance->placement =
				glms_translate(instance->placement, glms_vec3_negate(mesh_middle(instance->mesh)));
	}
}

void object_list_place(struct object_list *list, int64_t time_ns)
{
	object_list_place_turned(list, time_ns, time_ns);
}

int64_t object_list_still_ns(const struct object_list *list, int64_t time_ns)
{
	int64_t still_ns = list->turns ? 0 : TIME_NEVER;
	for (size_t i = 0; i < list->count && list->moves && still_ns > 0; i++) {
		const struct object *item = &list->items[i];
		struct instant instant;
		start_instant(&instant, list, item->config, item->copy, time_ns);
		still_ns = min_int64(still_ns, moving_still_ns(&item->surface.moving_color, &instant));
		for (const struct object_config *object = item->config; object; object = object->parent) {
			start_instant(&instant, list, object, item->copy, time_ns);
			const struct moving *keys[] = PLACING_KEYS(object);
			for (size_t k = 0; k < LENGTH_OF(keys); k++)
				still_ns = min_int64(still_ns, moving_still_ns(keys[k], &instant));
			still_ns = min_int64(still_ns, moving_still_ns(&object->opacity, &instant));
		}
	}
	return still_ns;
}

double object_list_end_seconds(const struct object_list *list)
{
	double seconds = 0;
	for (size_t i = 0; i < list->count && list->moves; i++) {
		const struct object *item = &list->items[i];
		for (const struct object_config *object = item->config; object; object = object->parent) {
			struct instant instant;
			start_instant(&instant, list, object, item->copy, 0);
			const struct moving *keys[] = PLACING_KEYS(object);
			for (size_t k = 0; k < LENGTH_OF(keys); k++)
				seconds = fmax(seconds, moving_end_seconds(keys[k], &instant));
		}
	}
	return seconds;
}

bool object_sample_colors(const struct object_list *list, const struct object *object,
                          uint32_t colors[OBJECT_COLOR_SAMPLES])
{
	const struct moving *color = &object->surface.moving_color;
	if (!color->keyframes && !object->depth_colors)
		return false;
	int64_t length_ns =
		list->duration_ns > 0 ? min_int64(list->duration_ns, SAMPLED_NS) : SAMPLED_NS;
	for (int i = 0; i < OBJECT_COLOR_SAMPLES; i++) {
		struct instant instant;
		start_instant(&instant, list, object->config, object->copy,
		              length_ns * i / (OBJECT_COLOR_SAMPLES - 1));
		colors[i] = moving_color(color, &instant) | COLOR_BLACK;
		if (object->depth_colors)
			colors[i] = color_product(
				colors[i], ramp_at(object->depth_colors, (float)i / (OBJECT_COLOR_SAMPLES - 1)));
	}
	return true;
}
