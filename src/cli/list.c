#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "daemon/control.h"
#include "geometry/mesh/shapes.h"
#include "media/address.h"
#include "motion/moving.h"
#include "scenes/registry.h"
#include "scenes/scene_texture.h"
#include "scenes/transition.h"
#include "show/sections.h"

#define NAME_COLUMNS 22

struct list_options {
	bool json;
};

static json_t *entry(const char *name, const char *summary)
{
	return json_pack("{ss ss}", "name", name, "summary", summary);
}

static json_t *describe_key(const struct key *key)
{
	json_t *choices = key->choices ? json_array() : NULL;
	for (size_t i = 0; key->choices && key->choices[i]; i++)
		cli_append(&choices, json_string(key->choices[i]));
	return json_pack("{ss ss ss ss? so* sb sb}", "name", key->name, "summary", key->summary, "type",
	                 key->type->name, "default", key->fallback, "choices", choices, "repeats",
	                 key->type->repeats, "whole_line", key->type->whole_line);
}

/* Files the keys under where they may stand, such as `[display]` or `effect = tunnel`. */
static void add_keys(json_t *places, const char *place, const struct key_group *groups)
{
	if (!json_object_get(places, place))
		json_object_set_new(places, place, json_array());
	for (; groups->keys; groups++) {
		for (const struct key *key = groups->keys; key->name; key++)
			json_array_append_new(json_object_get(places, place), describe_key(key));
	}
}

static json_t *list_keys(void)
{
	json_t *places = json_object();
	char place[64];
	for (enum section_kind kind = 0; kind < SECTION_KIND_COUNT; kind++) {
		snprintf(place, sizeof(place), "[%s]", section_word(kind));
		if (kind != SECTION_DEFAULTS)
			add_keys(places, place, section_classes[kind].keys);
	}
	add_keys(places, "[slide]", slide_timing_keys);
	add_keys(places, "any source", slide_look_keys);
	add_keys(places, "any slide, layer or object", motion_keys);
	add_keys(places, "an address", fetch_key_groups);

	const struct scene_class *class;
	for (size_t i = 0; (class = scene_class_at(i)); i++) {
		snprintf(place, sizeof(place), "%s%s%s", class->key, class->choice ? " = " : "",
		         class->choice ? class->choice : "");
		add_keys(places, place, class->keys);
	}
	return places;
}

static json_t *list_all(void)
{
	json_t *sources = json_array(), *effects = json_array(), *transitions = json_array(),
		   *shapes = json_array(), *textures = json_array();
	const struct scene_class *class;
	for (size_t i = 0; (class = scene_class_at(i)); i++)
		cli_append(class->choice ? &effects : &sources,
		           entry(class->choice ? class->choice : class->key, class->summary));
	const char *name, *summary;
	for (size_t i = 0; (name = transition_name_at(i, &summary)); i++)
		cli_append(&transitions, entry(name, summary));
	for (size_t i = 0; shape_at(i); i++)
		cli_append(&shapes, entry(shape_at(i)->name, shape_at(i)->summary));
	for (size_t i = 0; (name = texture_name_at(i)); i++)
		cli_append(&textures, json_pack("{ss}", "name", name));
	return json_pack("{so so so so so so}", "sources", sources, "effects", effects, "transitions",
	                 transitions, "shapes", shapes, "textures", textures, "keys", list_keys());
}

static void print_entry(const json_t *item)
{
	const char *summary = member_text(item, "summary"), *fallback = member_text(item, "default");
	printf("  %-*s%s", summary ? NAME_COLUMNS : 0, member_text(item, "name"),
	       summary ? summary : "");
	const json_t *choices = json_object_get(item, "choices");
	for (size_t i = 0; i < json_array_size(choices); i++)
		printf("%s%s", i == 0 ? ": " : "|", json_string_value(json_array_get(choices, i)));
	if (fallback)
		printf(" (default: %s)", fallback);
	putchar('\n');
}

static void print_lists(json_t *lists, const char *prefix)
{
	const char *title;
	json_t *list;
	json_object_foreach(lists, title, list) {
		if (json_is_object(list)) {
			print_lists(list, "keys of ");
			continue;
		}
		printf("%s%s:\n", prefix, title);
		for (size_t i = 0; i < json_array_size(list); i++)
			print_entry(json_array_get(list, i));
		putchar('\n');
	}
}

static int list(const void *given, UNUSED char **operands)
{
	const struct list_options *options = given;
	json_t *lists = list_all();
	if (options->json || !lists)
		return cli_print_json(lists);
	print_lists(lists, "");
	json_decref(lists);
	return EXIT_SUCCESS;
}

const struct command command_list = {
	.name = "list",
	.operands = "",
	.summary = "list effects, transitions, shapes, textures and keys",
	.options = (const struct key[]){OPTION_JSON(struct list_options, json), {0}},
	.options_size = sizeof(struct list_options),
	.run = list,
};
