#include "base/keys/words.h"
#include "scenes/effects/grid_scene.h"
#include "scenes/registry.h"

#define MAX_STAGES 8
#define MAX_EFFECTS 64
#define SECONDS_EACH 6

struct stages {
	int count;
	struct grid_pose poses[MAX_STAGES];
};

struct config {
	struct effect_config effect;
	struct stages stages;
};

/* Each stage is an effect with its defaults, apart from what the morph itself decides. */
static bool parse_stage(struct grid_pose *pose, const char *name, struct key_context *context,
                        struct error *error)
{
	const struct scene_class *classes[MAX_EFFECTS];
	const char *names[MAX_EFFECTS + 1] = {0};
	int count = 0;
	for (int i = 0; effect_classes[i] && count < MAX_EFFECTS; i++) {
		if (effect_classes[i]->grid && strcmp(effect_classes[i]->choice, "morph") != 0 &&
		    strcmp(effect_classes[i]->choice, "formula") != 0) {
			classes[count] = effect_classes[i];
			names[count++] = effect_classes[i]->choice;
		}
	}
	int index = choice_find(name, names, error);
	if (index < 0 || index >= count)
		return false;
	void *config = arena_allocate(context->arena, 1, classes[index]->config_size, error);
	*pose = (struct grid_pose){classes[index]->grid, config};
	return config && keys_set_defaults(classes[index]->keys, config, context, error);
}

static bool parse_stages(const struct key *key, const char *text, struct key_context *context,
                         void *value, struct error *error)
{
	struct stages *stages = value;
	struct name_list list = {0};
	if (!key_names.parse(key, text, context, &list, error))
		return false;
	if (list.count < 2 || list.count > MAX_STAGES)
		return error_set(error, "name 2 to %d effects, such as 'wave, planes'", MAX_STAGES);
	stages->count = (int)list.count;
	for (int i = 0; i < stages->count; i++) {
		if (!parse_stage(&stages->poses[i], list.names[i], context, error))
			return false;
	}
	return true;
}

static const struct key_type key_stages = {.name = "effects", .parse = parse_stages};

static const struct key keys[] = {
	TEXTURE_KEYS("marble"),
	{"between", &key_stages, offsetof(struct config, stages), "wave, tunnel, rotozoom, planes",
     "the effects to go through"},
	{0},
};

static void formula(const void *context, const struct motion *motion, const struct warp_row *row)
{
	const struct stages *stages = &((const struct config *)context)->stages;
	float place = (float)stages->count *
	              turns_at(motion->time_ns, motion->speed / (double)(SECONDS_EACH * stages->count));
	int stage = min_int((int)place, stages->count - 1);
	struct grid_pose from = stages->poses[stage], to = stages->poses[(stage + 1) % stages->count];
	from.motion = *motion;
	from.motion.strength = 1;
	to.motion = from.motion;
	from.u_periods = to.u_periods = row->u_periods;
	from.v_periods = to.v_periods = row->v_periods;
	grid_pose_blend(&from, &to, smoothstep(0.35f, 1, place - (float)stage), row);
}

const struct scene_class effect_morph = {
	EFFECT_CLASS("morph", struct config, keys),
	.summary = "one grid effect bends into the next",
	GRID_SCENE_METHODS,
	.grid =
		&(const struct grid_effect){
			.formula = formula,
			.darkest = -1,
			.brightest = 0.5f,
			.drift_u = 0.05f,
			.drift_v = -0.2f,
			.use = TEXTURE_USE_TILED,
			.has_cuts = true,
			.has_horizon = always_has_horizon,
		},
};
