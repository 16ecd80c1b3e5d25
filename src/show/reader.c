/* Gives a document's sections their meaning, and checks them against each other. */

#include "show/reader.h"

#include <linux/input-event-codes.h>
#include <string.h>

#include "base/digest.h"
#include "base/keys/words.h"
#include "pixel/color.h"

static bool find_kind(const struct document_section *raw, enum section_kind *kind,
                      struct error *error)
{
	struct suggestion suggestion = {.typed = raw->word};
	for (*kind = 0; *kind < SECTION_KIND_COUNT; ++*kind) {
		if (key_word_is(raw->word, section_word(*kind)))
			return true;
		suggestion_consider(&suggestion, section_word(*kind));
	}
	if (suggestion.nearest[0])
		return error_unknown(error, "section", &suggestion);
	return error_set(error, "unknown section '%.100s'; a slide is written [slide NAME]", raw->word);
}

static bool check_name(enum section_kind kind, const char *name, struct error *error)
{
	const struct section_class *class = &section_classes[kind];
	const char *word = section_word(kind);
	if (class->naming == NAME_NONE && *name)
		return error_set(error, "[%s] takes no name", word);
	if (class->naming == NAME_REQUIRED && !*name)
		return error_set(error, "the %s needs a name: [%s NAME]", word, word);
	if (strlen(name) > SHOW_MAX_NAME_BYTES)
		return error_set(error, "the name is longer than %d bytes", SHOW_MAX_NAME_BYTES);
	if (strchr(name, ','))
		return error_set(error, "a name cannot hold a comma, which separates names in lists");
	if (kind == SECTION_LAYER && key_word_is(name, "none"))
		return error_set(error, "a layer cannot be named 'none', which means no layers");
	return true;
}

/* Every section gets its structure first, so that any key can point to any of them. */
static bool declare_section(struct reader *reader, const struct document_section *raw)
{
	enum section_kind kind;
	struct error error;
	reader->line = raw->line;
	if (!find_kind(raw, &kind, &error) || !check_name(kind, raw->name, &error)) {
		problems_add(&reader->problems, raw->line, "%s", error.message);
		return true;
	}

	char *name = reader_allocate(reader, strlen(raw->name) + 1, 1);
	void *value = kind == SECTION_SYSTEM ? &reader->show->system
	                                     : reader_allocate(reader, 1, section_classes[kind].size);
	if (!name || !value)
		return false;
	strcpy(name, raw->name);
	reader->sections[reader->section_count++] =
		(struct section){kind, name, raw->line, raw->entries, value};

	struct show *show = reader->show;
	struct heading heading = {section_word(kind), name, raw->line};
	if (kind == SECTION_DISPLAY)
		show->all_displays[show->all_display_count++] = value;
	else if (kind == SECTION_SLIDE)
		show->slides.items[show->slides.count++] = value;
	else if (kind == SECTION_LAYER)
		show->layers.items[show->layers.count++] = value;
	else if (kind == SECTION_PLAYLIST)
		show->playlists.items[show->playlists.count++] = value;
	else if (kind == SECTION_MUSIC)
		show->music.items[show->music.count++] = value;
	else if (kind == SECTION_DEFAULTS && !reader->defaults)
		reader->defaults = raw->entries;
	if (kind == SECTION_DATA)
		data_declare(reader, value, name, raw->line);
	else if (kind != SECTION_SYSTEM && kind != SECTION_DEFAULTS && kind != SECTION_OBJECT)
		*(struct heading *)value = heading;
	return true;
}

/* A section that the file leaves out is there all the same, with its defaults. */
static bool declare_if_absent(struct reader *reader, enum section_kind kind)
{
	for (size_t i = 0; i < reader->section_count; i++) {
		if (reader->sections[i].kind == kind)
			return true;
	}
	return declare_section(reader, &(struct document_section){section_word(kind), "", 1});
}

static bool declare_sections(struct reader *reader, const struct document *document)
{
	struct show *show = reader->show;
	size_t most = document->section_count + SECTION_KIND_COUNT;
	reader->sections = problems_allocate(&reader->problems, 1, most, sizeof(struct section));
	show->all_displays = reader_allocate(reader, most, sizeof(void *));
	show->displays = reader_allocate(reader, most, sizeof(void *));
	show->slides.items = reader_allocate(reader, most, sizeof(void *));
	show->layers.items = reader_allocate(reader, most, sizeof(void *));
	show->playlists.items = reader_allocate(reader, most, sizeof(void *));
	show->music.items = reader_allocate(reader, most, sizeof(void *));
	show->data.items = reader_allocate(reader, most, sizeof(void *));
	show->unlisted.slides.items = reader_allocate(reader, most, sizeof(void *));
	if (!reader->sections || !show->all_displays || !show->displays || !show->slides.items ||
	    !show->layers.items || !show->playlists.items || !show->music.items || !show->data.items ||
	    !show->unlisted.slides.items)
		return false;

	for (const struct document_section *raw = document->sections; raw; raw = raw->next) {
		if (!declare_section(reader, raw))
			return false;
	}
	return declare_if_absent(reader, SECTION_DISPLAY) &&
	       declare_if_absent(reader, SECTION_SYSTEM) &&
	       declare_if_absent(reader, SECTION_DEFAULTS) && references_index(reader);
}

/* What slides and the contents of layers have in common, once their keys are in. */
static void complete_content(struct reader *reader, struct slide *slide, int problems_before)
{
	const struct section *section = reader->section;
	if (reader->problems.count == problems_before)
		sources_validate(reader, slide);
	slide->caption.look.box = slide->source.look.box;
	if (!slide->source.class)
		sources_use_background(reader, slide);

	slide->source.background_is_default = !entries_find(section->entries, "background") &&
	                                      !entries_find(reader->defaults, "background");
	const struct scene_class *class = slide->source.class;
	if (class && class->items)
		slide->items = class->items(slide->source.config);
	data_complete_content(reader, slide);
	const struct path_mention *mention = reader->show->files;
	slide->path = mention && mention->section_line == section->line ? mention->path : NULL;
	slide->has_own_duration = entries_find(section->entries, "duration");
	if (slide->transition_ns > slide->duration_ns && !slide->items.is_clip &&
	    entries_find(section->entries, "transition-time"))
		problems_add(&reader->warnings, section_line_of(section, "transition-time"),
		             "transition-time is longer than the duration, and is cut to it");
	if (!slide->transition.class)
		slide->transition_ns = 0;
	slide->index = reader->show->content_count++;
}

static void read_slide(struct reader *reader, struct bindings *bindings, struct slide *slide)
{
	const struct section *section = reader->section;
	int problems_before = reader->problems.count;
	movement_config_init(&slide->movement);
	bindings_add(reader, bindings, slide_timing_keys, slide, true);
	bindings_add(reader, bindings, slide_look_keys, slide, true);
	sources_bind(reader, bindings, slide);
	bindings_apply(reader, bindings);

	if (!slide->source.class && slide->layers.count == 0 && !bindings->source_unknown &&
	    reader->problems.count == problems_before)
		problems_add(&reader->problems, section->line,
		             "the slide has nothing to show: give it a source, such as 'image', or layers");
	complete_content(reader, slide, problems_before);
	if (reader->problems.count == problems_before)
		entrances_complete_slide(reader, slide);
}

/* A layer with a source plays a playlist of its own, so that every layer plays like a zone. */
static void give_own_playlist(struct reader *reader, struct layer *layer)
{
	struct own {
		struct playlist playlist;
		const struct playlist *playlists[1];
		const struct slide *slides[1];
	} *own = reader_allocate(reader, 1, sizeof(*own));
	if (!own)
		return;
	*own = (struct own){{layer->heading, {1, own->slides}}, {&own->playlist}, {&layer->content}};
	layer->playlists = (struct playlist_list){1, own->playlists};
}

static void read_layer(struct reader *reader, struct bindings *bindings, struct layer *layer)
{
	const struct section *section = reader->section;
	struct slide *content = &layer->content;
	int problems_before = reader->problems.count;
	content->heading = layer->heading;
	content->duration_ns = SHOW_MAX_DURATION_S * NS_PER_S;
	bindings_add(reader, bindings, slide_look_keys, content, false);
	sources_bind(reader, bindings, content);
	const struct source *source = &content->source;
	if (source->class && source->class->items && !source->class->items(source->config).is_clip)
		bindings_add(reader, bindings, slide_timing_keys, content, true);
	bindings_apply(reader, bindings);

	layer->is_zone = entries_find(section->entries, "playlist");
	bool has_source = content->source.class || bindings->source_unknown;
	const struct look *look = &content->source.look;
	bool is_panel = color_alpha(look->background) > 0 || look->box.border.width.amount > 0;
	if (layer->is_zone && has_source)
		problems_add(&reader->problems, section_line_of(section, "playlist"),
		             "a layer has either a source or a playlist, not both");
	else if (!layer->is_zone && !has_source && !is_panel && !layer_is_button(layer) &&
	         reader->problems.count == problems_before)
		problems_add(
			&reader->problems, section->line,
			"the layer has nothing to show: give it a source, such as 'text', or a playlist");
	layer->has_backdrop = layer->is_zone && color_alpha(look->background) > 0;
	complete_content(reader, content, problems_before);
	if (reader->problems.count == problems_before)
		entrances_complete_layer(reader, layer);
	if (!layer->is_zone)
		give_own_playlist(reader, layer);
}

/* The blank slide takes its background and its way of coming in from [defaults]. */
static void read_defaults(struct reader *reader)
{
	/* An address there is fetched for the slides that take it, with their settings. */
	const struct address *addresses = reader->show->addresses;
	bindings_check_defaults(reader);
	reader->show->addresses = addresses;

	struct slide *blank = &reader->show->blank;
	struct section *defaults = reader->section;
	reader->section = &(struct section){.kind = SECTION_SLIDE, .line = defaults->line};
	struct bindings bindings = {0};
	bindings_add(reader, &bindings, section_classes[SECTION_SLIDE].keys, blank, true);
	bindings_add(reader, &bindings, slide_timing_keys, blank, true);
	bindings_add(reader, &bindings, slide_look_keys, blank, true);
	bindings_apply(reader, &bindings);
	blank->heading = (struct heading){"slide", "", defaults->line};
	blank->layers = (struct layer_list){0};
	blank->when = (struct rule){0};
	blank->requirements = (struct data_list){0};
	complete_content(reader, blank, reader->problems.count);
	reader->section = defaults;
}

static void bind_motion(struct reader *reader, struct bindings *bindings)
{
	struct section *section = reader->section;
	if (!(section->motion = reader_allocate(reader, 1, sizeof(*section->motion))))
		return;
	section->motion->formulas.variables =
		FORMULA_USES_TIMES | (section->kind == SECTION_OBJECT     ? FORMULA_USES_COPY
	                          : section->kind == SECTION_DEFAULTS ? FORMULA_USES_POINT
	                                                              : 0);
	bindings_add(reader, bindings, motion_keys, section->motion, section->kind == SECTION_SLIDE);
}

static void read_section(struct reader *reader, struct section *section)
{
	reader->section = section;
	struct bindings bindings = {0};
	bindings_add(reader, &bindings, section_classes[section->kind].keys, section->value,
	             section->kind == SECTION_SLIDE);
	if (section->kind == SECTION_SLIDE || section->kind == SECTION_LAYER ||
	    section->kind == SECTION_OBJECT || section->kind == SECTION_DEFAULTS)
		bind_motion(reader, &bindings);
	const struct address *earlier = reader->show->addresses;
	struct fetch_settings fetching = {0};
	bool has_media = section->motion && section->kind != SECTION_DEFAULTS;
	if (has_media)
		bindings_add(reader, &bindings, fetch_key_groups, &fetching, false);
	if (section->kind == SECTION_SLIDE)
		read_slide(reader, &bindings, section->value);
	else if (section->kind == SECTION_LAYER)
		read_layer(reader, &bindings, section->value);
	else if (section->kind == SECTION_DEFAULTS)
		read_defaults(reader);
	else
		bindings_apply(reader, &bindings);

	if (has_media)
		addresses_complete(reader, earlier, &fetching, true);
	if (section->kind == SECTION_DATA)
		data_complete_section(reader, section->value, earlier);
	if (section->kind == SECTION_PLAYLIST && !entries_find(section->entries, "slides"))
		problems_add(&reader->problems, section->line, "the playlist has no 'slides'");
	if (section->kind == SECTION_MUSIC && !entries_find(section->entries, "source"))
		problems_add(&reader->problems, section->line, "the music has no 'source'");
}

/* It is read as any slide is, but owes nothing to [defaults]. */
static void read_standby(struct reader *reader)
{
	static const char *const keys[][2] = {
		{"text", "{time}"}, {"size", "14%"}, {"text-color", "#7d8594"}, {"background", "#0a0c10"}};
	struct entry entries[LENGTH_OF(keys)];
	for (size_t i = 0; i < LENGTH_OF(keys); i++)
		entries[i] = (struct entry){keys[i][0], keys[i][1],
		                            keys[i][1], 1,
		                            1,          i + 1 < LENGTH_OF(keys) ? &entries[i + 1] : NULL};
	struct slide *standby = &reader->show->standby;
	standby->heading = (struct heading){"slide", "", 1};
	struct section section = {SECTION_SLIDE, "", 1, entries, standby};
	const struct entry *defaults = reader->defaults;
	reader->defaults = NULL;
	read_section(reader, &section);
	reader->defaults = defaults;
	reader->section = NULL;
}

static void check_key_codes(struct reader *reader)
{
	const struct section *owners[KEY_CNT] = {0};
	for (size_t i = 0; i < reader->section_count; i++) {
		const struct section *section = &reader->sections[i];
		int code = section->kind == SECTION_SLIDE ? ((struct slide *)section->value)->key_code : 0;
		if (code && owners[code])
			problems_add(&reader->problems, section_line_of(section, "key"),
			             "key: slide '%s' has that key already", owners[code]->name);
		owners[code] = section;
	}
}

/* Without what tells one screen from another, in case each machine has a file of its own. */
static uint64_t digest_of(const struct reader *reader)
{
	uint64_t digest = DIGEST_START;
	for (size_t i = 0; i < reader->section_count; i++) {
		const struct section *section = &reader->sections[i];
		bool is_display = section->kind == SECTION_DISPLAY;
		digest = digest_text(digest_number(digest, section->kind), is_display ? "" : section->name);
		for (const struct entry *entry = section->entries; entry; entry = entry->next) {
			const char *key = entry->key;
			if (!is_display || !(key_word_is(key, "tile") || key_word_is(key, "host") ||
			                     key_word_is(key, "connector")))
				digest = digest_text(digest_text(digest, key),
				                     key_word_is(key, "text") ? entry->line_rest : entry->value);
		}
	}
	return digest;
}

void reader_read(struct reader *reader, const struct document *document)
{
	if (!declare_sections(reader, document))
		return;
	for (size_t i = 0; i < reader->section_count && !problems_full(&reader->problems); i++)
		read_section(reader, &reader->sections[i]);
	if (reader->problems.count == 0)
		read_standby(reader);
	references_check(reader);
	check_key_codes(reader);
	membership_complete(reader);
	displays_complete(reader);
	reader->show->digest = digest_of(reader);
	if (reader->show->slides.count == 0 && reader->problems.count == 0)
		problems_add(&reader->problems, 1, "there are no slides: add a [slide NAME] section");
}
