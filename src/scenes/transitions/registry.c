#include "base/keys/words.h"
#include "base/random.h"
#include "scenes/transitions/transitions.h"

static const struct transition_class cut = {"cut", "change at once"};
static const struct transition_class any = {"random", "a different one each time"};

/* `random` picks from those between the first and the last. */
static const struct transition_class *const classes[] = {
	&cut,
	&transition_fade,
	&transition_morph,
	&transition_dip,
	&transition_wipe,
	&transition_iris,
	&transition_push,
	&transition_swirl,
	&transition_zoom,
	&transition_ripple,
	&any,
};

const char *transition_name_at(size_t index, const char **summary)
{
	if (index >= LENGTH_OF(classes))
		return NULL;
	if (summary)
		*summary = classes[index]->summary;
	return classes[index]->name;
}

static bool parse_class(const struct key *key UNUSED, const char *text,
                        struct key_context *context UNUSED, void *value, struct error *error)
{
	const char *names[LENGTH_OF(classes) + 1];
	for (size_t i = 0; i < LENGTH_OF(names); i++)
		names[i] = transition_name_at(i, NULL);
	int index = choice_find(text, names, error);
	if (index < 0)
		return false;
	*(const struct transition_class **)value = classes[index] == &cut ? NULL : classes[index];
	return true;
}

static const struct key_type key_transition = {.name = "transition", .parse = parse_class};

static const char *const directions[] = {
	[DIRECTION_LEFT] = "left",
	[DIRECTION_RIGHT] = "right",
	[DIRECTION_UP] = "up",
	[DIRECTION_DOWN] = "down",
	NULL,
};

#define AT(member) offsetof(struct transition_config, member)

const struct key transition_keys[] = {
	{"transition", &key_transition, AT(class), "fade", "how the slide comes in"},
	{"transition-direction", &key_choice, AT(direction), "left", "which way a wipe or a push goes",
     .choices = directions},
	{"transition-color", &key_color, AT(color), "black", "the colour that a dip passes through"},
	{0},
};

bool transition_moves_slides(const struct transition_config *config)
{
	const struct transition_class *class = config->class;
	return class && (class == &any || class->place || class->warp);
}

struct transition transition_at(const struct transition_config *config, struct size size,
                                float progress, uint32_t seed)
{
	struct transition transition = {config->class, config->direction,
	                                color_premultiply(config->color), size,
	                                clamp_float(progress, 0, 1)};
	if (config->class == &any) {
		struct random random = {seed};
		transition.class = classes[1 + random_below(&random, LENGTH_OF(classes) - 2)];
		transition.direction = random_below(&random, LENGTH_OF(directions) - 1);
	}
	return transition;
}
