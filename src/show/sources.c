/* Works out which of a section's keys is its source, and which its caption. */

#include <string.h>

#include "base/keys/words.h"
#include "scenes/registry.h"
#include "show/reader.h"

#define CHOICES_MAX 128
#define CANDIDATES_MAX 16

struct candidate {
	const struct entry *entry;
	const struct scene_class *class; /* NULL if the value selects none */
};

static const struct scene_class *select_class(struct reader *reader, const struct entry *entry)
{
	const struct scene_class *first = source_class_of(entry->key), *class;
	if (!first->choice)
		return first;

	const struct scene_class *classes[CHOICES_MAX];
	const char *choices[CHOICES_MAX + 1] = {0};
	for (size_t i = 0, count = 0; count < CHOICES_MAX && (class = scene_class_at(i)); i++) {
		if (strcmp(class->key, first->key) == 0) {
			classes[count] = class;
			choices[count++] = class->choice;
		}
	}
	struct error error;
	int index = choice_find(entry->value, choices, &error);
	if (index >= 0)
		return classes[index];
	problems_add(&reader->problems, entry->line, "%s: %s", first->key, error.message);
	return NULL;
}

/* Whether another candidate has this one's key as an ordinary key, as `model` has `color`. */
static bool is_ordinary(const struct candidate *candidates, int count, int index)
{
	for (int i = 0; i < count; i++) {
		size_t offset;
		if (i != index && candidates[i].class &&
		    keys_find(candidates[i].class->keys, candidates[index].entry->key, &offset))
			return true;
	}
	return false;
}

/* Of two sources, the one with the higher rank becomes the caption. */
static int caption_rank(const struct candidate *candidate)
{
	const char *key = candidate->entry->key;
	return key_word_is(key, "text") ? 2 : key_word_is(key, "text-file");
}

/* Returns how many sources there are, with any caption last. */
static int find_sources(struct reader *reader, struct candidate *sources)
{
	struct candidate candidates[CANDIDATES_MAX];
	int count = 0;
	const struct entry *entries = reader->section->entries;
	for (const struct entry *entry = entries; entry && count < CANDIDATES_MAX;
	     entry = entry->next) {
		if (source_class_of(entry->key) && entries_find(entries, entry->key) == entry)
			candidates[count++] = (struct candidate){entry, select_class(reader, entry)};
	}

	int kept = 0;
	for (int rank = 0; rank <= 2; rank++) {
		for (int i = 0; i < count; i++) {
			if (caption_rank(&candidates[i]) == rank &&
			    (rank > 0 || !is_ordinary(candidates, count, i)))
				sources[kept++] = candidates[i];
		}
	}
	return kept;
}

static void bind_source(struct reader *reader, struct bindings *bindings,
                        const struct scene_class *class, struct source *source)
{
	void *config = reader_allocate(reader, 1, class->config_size);
	if (!config)
		return;
	source->class = class;
	source->config = config;
	bindings_add(reader, bindings, class->keys, config, reader->section->kind == SECTION_SLIDE);
	if (class->choice)
		bindings->selector = class->key;
}

void sources_bind(struct reader *reader, struct bindings *bindings, struct slide *slide)
{
	struct candidate sources[CANDIDATES_MAX];
	int count = find_sources(reader, sources);
	if (count > 1 && caption_rank(&sources[count - 1]) > 0)
		bind_source(reader, bindings, sources[--count].class, &slide->caption);

	for (int i = 1; i < count; i++)
		problems_add(&reader->problems, sources[i].entry->line,
		             "'%s' is a second source beside '%s'; put one of them in a [layer]",
		             sources[i].entry->key, sources[0].entry->key);
	if (count == 1 && sources[0].class)
		bind_source(reader, bindings, sources[0].class, &slide->source);
	else
		bindings->source_unknown = count > 0;
}

static void validate(struct reader *reader, const struct source *source)
{
	const char *key = NULL;
	struct error error;
	if (!source->class || !source->class->validate ||
	    source->class->validate(source->config, &key, &error))
		return;

	const struct entry *entry = key ? entries_find(reader->section->entries, key) : NULL;
	if (key && !entry)
		entry = entries_find(reader->defaults, key);
	problems_add(&reader->problems, entry ? entry->line : reader->section->line, "%s",
	             error.message);
}

void sources_validate(struct reader *reader, const struct slide *slide)
{
	validate(reader, &slide->source);
	validate(reader, &slide->caption);
}

void sources_use_background(struct reader *reader, struct slide *slide)
{
	const struct scene_class *class = source_class_of("color");
	void *config = reader_allocate(reader, 1, class->config_size);
	if (!config)
		return;

	/* The colour itself stays clear. */
	const struct look *look = &slide->source.look;
	slide->source = (struct source){class, config, {look->background, look->gradient, look->box}};
	slide->only_background = true;
}
