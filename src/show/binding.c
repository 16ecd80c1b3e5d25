/* Takes a section's entries to the structures that have their keys. */

#include <string.h>

#include "base/keys/words.h"
#include "scenes/registry.h"
#include "show/reader.h"

const struct scene_class *source_class_of(const char *key)
{
	const struct scene_class *class;
	for (size_t i = 0; (class = scene_class_at(i)); i++) {
		if (key_word_is(key, class->key))
			break;
	}
	return class;
}

static bool has_point_formulas(const struct key_group *groups)
{
	for (; groups->keys; groups++) {
		for (const struct key *key = groups->keys; key->name; key++) {
			if (key->type == &key_point_formula)
				return true;
		}
	}
	return false;
}

void bindings_add(struct reader *reader, struct bindings *bindings, const struct key_group *groups,
                  void *base, bool takes_defaults)
{
	struct error error;
	reader->line = reader->section->line;
	if (!keys_set_defaults(groups, base, &reader->context, &error))
		problems_add(&reader->problems, reader->line, "%s", error.message);
	bindings->items[bindings->count++] = (struct binding){groups, base, takes_defaults};
	if (has_point_formulas(groups) && reader->section->motion)
		reader->section->motion->formulas.variables |= FORMULA_USES_POINT;
}

static bool parse_entry(struct reader *reader, const struct key *key, const struct entry *entry,
                        void *value, struct error *error)
{
	reader->line = entry->line;
	if (reader->section->motion)
		reader->section->motion->column = entry->column;
	const char *text = key->type->whole_line ? entry->line_rest : entry->value;
	if (!*text && !key->type->whole_line)
		return error_set(error, "%s: the value is missing", key->name);
	return key->type->parse(key, text, &reader->context, value, error) ||
	       error_prefix(error, "%s", key->name);
}

static bool check_not_repeated(struct reader *reader, const struct entry *entries,
                               const struct entry *entry)
{
	const struct entry *first = entries_find(entries, entry->key);
	return first == entry || problems_add(&reader->problems, entry->line,
	                                      "'%s' is repeated: see line %d", entry->key, first->line);
}

/* Returns whether any binding has the key. */
static bool apply_entry(struct reader *reader, const struct bindings *bindings,
                        const struct entry *entries, const struct entry *entry)
{
	bool known = false;
	for (int i = 0; i < bindings->count; i++) {
		const struct binding *binding = &bindings->items[i];
		size_t offset;
		const struct key *key = keys_find(binding->groups, entry->key, &offset);
		if (!key || (reader->context.from_defaults && !binding->takes_defaults &&
		             !key->type->for_all_sections))
			continue;
		known = true;
		struct error error;
		if ((key->type->repeats || check_not_repeated(reader, entries, entry)) &&
		    !parse_entry(reader, key, entry, (char *)binding->base + offset, &error))
			problems_add(&reader->problems, entry->line, "%s", error.message);
	}
	return known;
}

static void suggest_from(struct suggestion *suggestion, const struct key_group *groups)
{
	for (; groups->keys; groups++) {
		for (const struct key *key = groups->keys; key->name; key++)
			suggestion_consider(suggestion, key->name);
	}
}

/* A table that some slide has, and the size of its structure. */
struct slide_table {
	const struct key_group *groups;
	size_t size;
};

/* Those that all slides have, and then each source's; no groups past the last. */
static struct slide_table slide_table_at(size_t index)
{
	const struct key_group *common[] = {section_classes[SECTION_SLIDE].keys, slide_timing_keys,
	                                    slide_look_keys};
	if (index < LENGTH_OF(common))
		return (struct slide_table){common[index], sizeof(struct slide)};
	if (index == LENGTH_OF(common))
		return (struct slide_table){motion_keys, sizeof(struct motion_section)};
	const struct scene_class *class = scene_class_at(index - LENGTH_OF(common) - 1);
	return class ? (struct slide_table){class->keys, class->config_size} : (struct slide_table){0};
}

static bool is_slide_key(const char *name)
{
	size_t offset;
	struct slide_table table;
	for (size_t i = 0; (table = slide_table_at(i)).groups; i++) {
		if (keys_find(table.groups, name, &offset))
			return true;
	}
	return source_class_of(name);
}

/* The first other kind of section that has the key; SECTION_KIND_COUNT if there is none. */
static enum section_kind home_of(const char *name)
{
	size_t offset;
	enum section_kind kind = 0;
	while (kind < SECTION_KIND_COUNT && !keys_find(section_classes[kind].keys, name, &offset) &&
	       !(kind == SECTION_SLIDE && is_slide_key(name)))
		kind++;
	return kind;
}

static void report_unknown(struct reader *reader, const struct entry *entry,
                           struct suggestion *suggestion)
{
	enum section_kind kind = reader->section->kind, home = home_of(entry->key);
	struct error error;
	if (home == SECTION_KIND_COUNT) {
		error_unknown(&error, "key", suggestion);
	} else if (home == SECTION_SLIDE && (kind == SECTION_SLIDE || kind == SECTION_LAYER)) {
		error_set(&error, "unknown key '%s' for this %s and its source; see 'vitrine list'",
		          entry->key, section_word(kind));
	} else {
		error_set(&error, "unknown key '%s' in [%s]; it belongs in [%s]", entry->key,
		          section_word(kind), section_word(home));
	}
	problems_add(&reader->problems, entry->line, "%s", error.message);
}

static void report_unbound(struct reader *reader, const struct bindings *bindings,
                           const struct entry *entry)
{
	if (bindings->selector && key_word_is(entry->key, bindings->selector)) {
		check_not_repeated(reader, reader->section->entries, entry);
		return;
	}
	if (bindings->source_unknown && is_slide_key(entry->key))
		return;

	struct suggestion suggestion = {.typed = entry->key};
	for (int i = 0; i < bindings->count; i++)
		suggest_from(&suggestion, bindings->items[i].groups);
	enum section_kind kind = reader->section->kind;
	for (size_t i = 0; (kind == SECTION_SLIDE || kind == SECTION_LAYER) && scene_class_at(i); i++)
		suggestion_consider(&suggestion, scene_class_at(i)->key);
	report_unknown(reader, entry, &suggestion);
}

/* These are taken first, so that a name may be used above the line that gives it. */
static bool gives_name(const struct entry *entry)
{
	return key_word_is(entry->key, "let");
}

static void apply_entries(struct reader *reader, const struct bindings *bindings, bool names)
{
	const struct entry *own = reader->section->entries;
	reader->context.from_defaults = true;
	for (const struct entry *entry = reader->defaults; entry && !problems_full(&reader->problems);
	     entry = entry->next) {
		if (gives_name(entry) == names && !entries_find(own, entry->key) &&
		    !source_class_of(entry->key))
			apply_entry(reader, bindings, reader->defaults, entry);
	}
	reader->context.from_defaults = false;

	for (const struct entry *entry = own; entry && !problems_full(&reader->problems);
	     entry = entry->next) {
		if (gives_name(entry) == names && !apply_entry(reader, bindings, own, entry))
			report_unbound(reader, bindings, entry);
	}
}

void bindings_apply(struct reader *reader, const struct bindings *bindings)
{
	apply_entries(reader, bindings, true);
	apply_entries(reader, bindings, false);
}

/* Sources may give one key different meanings; the value need only suit one of them. */
static void check_default(struct reader *reader, const struct entry *entry)
{
	struct suggestion suggestion = {.typed = entry->key};
	struct error error, first_error = {""};
	struct slide_table table;
	for (size_t i = 0; (table = slide_table_at(i)).groups; i++) {
		size_t offset;
		const struct key *key = keys_find(table.groups, entry->key, &offset);
		if (!key) {
			suggest_from(&suggestion, table.groups);
			continue;
		}
		char *trial = problems_allocate(&reader->problems, entry->line, 1, table.size);
		if (!trial ||
		    (!key->type->repeats && !check_not_repeated(reader, reader->defaults, entry)) ||
		    parse_entry(reader, key, entry, trial + offset, &error))
			return;
		if (!first_error.message[0])
			first_error = error;
	}
	if (first_error.message[0])
		problems_add(&reader->problems, entry->line, "%s", first_error.message);
	else
		report_unknown(reader, entry, &suggestion);
}

static void check_defaults(struct reader *reader, bool names)
{
	for (const struct entry *entry = reader->defaults; entry && !problems_full(&reader->problems);
	     entry = entry->next) {
		if (gives_name(entry) != names)
			continue;
		if (source_class_of(entry->key))
			problems_add(&reader->problems, entry->line,
			             "'%s' is a source, which [defaults] cannot have", entry->key);
		else
			check_default(reader, entry);
	}
}

void bindings_check_defaults(struct reader *reader)
{
	reader->context.from_defaults = true;
	check_defaults(reader, true);
	check_defaults(reader, false);
	reader->context.from_defaults = false;
}
