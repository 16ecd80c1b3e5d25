/* The types of key whose values name other sections. */

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "show/reader.h"

/* A list of the structures of the sections named; `items` points to an array of pointers. */
static bool parse_sections(enum section_kind kind, const char *text, struct key_context *context,
                           size_t *count, const void ***items, struct error *error)
{
	struct reader *reader = reader_of(context);
	struct name_list names;
	if (!key_names.parse(NULL, text, context, &names, error) ||
	    !(*items = arena_allocate(context->arena, names.count, sizeof(void *), error)))
		return false;

	*count = 0;
	for (size_t i = 0; i < names.count && !problems_full(&reader->problems); i++) {
		const struct section *section = references_follow(reader, kind, names.names[i], error);
		if (section)
			(*items)[(*count)++] = section->value;
		else
			problems_add(&reader->problems, reader->line, "%s", error->message);
	}
	return true;
}

static bool parse_slides(UNUSED const struct key *key, const char *text,
                         struct key_context *context, void *value, struct error *error)
{
	struct slide_list *list = value;
	const void **items = NULL;
	bool parsed = parse_sections(SECTION_SLIDE, text, context, &list->count, &items, error);
	list->items = (const struct slide **)items;
	return parsed;
}

static bool parse_slide(UNUSED const struct key *key, const char *text, struct key_context *context,
                        void *value, struct error *error)
{
	const struct section *section =
		references_follow(reader_of(context), SECTION_SLIDE, text, error);
	if (section)
		*(const struct slide **)value = section->value;
	return section;
}

static int compare_lines(const void *a, const void *b)
{
	return (*(const struct playlist *const *)a)->heading.line -
	       (*(const struct playlist *const *)b)->heading.line;
}

static bool parse_playlists(UNUSED const struct key *key, const char *text,
                            struct key_context *context, void *value, struct error *error)
{
	struct playlist_list *list = value;
	const void **items;
	if (!parse_sections(SECTION_PLAYLIST, text, context, &list->count, &items, error))
		return false;
	list->items = (const struct playlist **)items;
	qsort(list->items, list->count, sizeof(void *), compare_lines);
	return true;
}

static bool parse_own_layers(const char *text, struct key_context *context, struct layer_list *list,
                             struct error *error)
{
	const void **items = NULL;
	list->count = 0;
	bool parsed = key_word_is(text, "none") || parse_sections(SECTION_LAYER, text + (*text == '+'),
	                                                          context, &list->count, &items, error);
	list->items = (const struct layer **)items;
	return parsed;
}

static bool put_default_layers_first(struct key_context *context, struct layer_list *list,
                                     struct error *error)
{
	struct reader *reader = reader_of(context);
	const struct entry *entry = entries_find(reader->defaults, "layers");
	if (!entry)
		return true;
	struct layer_list own = *list, defaults = {0};
	int line = reader->line;
	reader->line = entry->line;
	context->from_defaults = true;
	bool parsed = parse_own_layers(entry->value, context, &defaults, error);
	context->from_defaults = false;
	reader->line = line;
	list->count = defaults.count + own.count;
	if (!parsed ||
	    !(list->items = arena_allocate(context->arena, list->count + 1, sizeof(void *), error)))
		return false;
	for (size_t i = 0; i < list->count; i++)
		list->items[i] = i < defaults.count ? defaults.items[i] : own.items[i - defaults.count];
	return true;
}

static bool parse_layers(UNUSED const struct key *key, const char *text,
                         struct key_context *context, void *value, struct error *error)
{
	struct layer_list *list = value;
	if (!parse_own_layers(text, context, list, error))
		return false;
	if (!context->from_defaults) {
		CONTAINER_OF(list, struct slide, layers)->zone_layers = *list;
		if (*text == '+' && !put_default_layers_first(context, list, error))
			return false;
	}
	if (list->count > SHOW_MAX_LAYERS)
		return error_set(error, "more than %d layers", SHOW_MAX_LAYERS);
	for (size_t i = 0; i < list->count; i++) {
		if (layer_list_find(list, list->items[i]) < i)
			return error_set(error, "'%s' is listed twice", list->items[i]->heading.name);
	}
	return true;
}

static const struct data_config *follow_data(struct key_context *context, const char *name,
                                             struct error *error)
{
	if (strncasecmp(name, "data:", strlen("data:")) == 0)
		name += strlen("data:");
	const struct section *section =
		references_follow(reader_of(context), SECTION_DATA, name + strspn(name, " "), error);
	return section ? section->value : NULL;
}

static bool parse_each(const struct key *key UNUSED, const char *text, struct key_context *context,
                       void *value, struct error *error)
{
	if (context->from_defaults)
		return error_set(error, "it belongs to one slide, not in [defaults]");
	return (*(const struct data_config **)value = follow_data(context, text, error));
}

static bool parse_requirements(const struct key *key, const char *text, struct key_context *context,
                               void *value, struct error *error)
{
	struct name_list names;
	struct data_list *list = value;
	if (!key_names.parse(key, text, context, &names, error) ||
	    !(list->items = arena_allocate(context->arena, names.count, sizeof(void *), error)))
		return false;
	for (list->count = 0; list->count < names.count; list->count++) {
		if (!(list->items[list->count] = follow_data(context, names.names[list->count], error)))
			return false;
	}
	return true;
}

static bool parse_tap(UNUSED const struct key *key, const char *text, struct key_context *context,
                      void *value, struct error *error)
{
	struct reader *reader = reader_of(context);
	/* Menus lead to each other in circles, so this is no reference. */
	const struct section *section = references_find(reader, SECTION_SLIDE, text, error);
	struct tap *tap = value;
	*tap = (struct tap){section ? section->value : NULL, key_word_is(text, "back")};
	reader->show->has_buttons = true;
	if (tap->slide && tap->goes_back)
		return error_set(error, "'back' ends a slide, so the slide '%s' needs another name",
		                 section->name);
	return tap->slide || tap->goes_back;
}

const struct key_type key_slide = {"name", parse_slide};
const struct key_type key_slides = {"names", parse_slides};
const struct key_type key_layers = {"names", parse_layers};
const struct key_type key_playlists = {"names", parse_playlists};
const struct key_type key_each = {"name", parse_each};
const struct key_type key_requirements = {"names", parse_requirements};
const struct key_type key_tap = {"name", parse_tap};
