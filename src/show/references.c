/* Sections that name other sections. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/keys/words.h"
#include "base/unicode.h"
#include "show/reader.h"

static int compare_names(const void *left, const void *right)
{
	const struct section *a = *(struct section *const *)left, *b = *(struct section *const *)right;
	return a->kind != b->kind ? (int)a->kind - (int)b->kind : names_compare(a->name, b->name);
}

static int compare_names_then_lines(const void *left, const void *right)
{
	int order = compare_names(left, right);
	return order ? order
	             : (*(struct section *const *)left)->line - (*(struct section *const *)right)->line;
}

bool references_index(struct reader *reader)
{
	size_t count = reader->section_count;
	reader->by_name = problems_allocate(&reader->problems, 1, count, sizeof(void *));
	if (!reader->by_name)
		return false;
	for (size_t i = 0; i < count; i++)
		reader->by_name[i] = &reader->sections[i];
	qsort(reader->by_name, count, sizeof(void *), compare_names_then_lines);

	for (size_t i = 1; i < count; i++) {
		const struct section *section = reader->by_name[i];
		if (compare_names(&reader->by_name[i - 1], &reader->by_name[i]) == 0)
			problems_add(&reader->problems, section->line, "[%s%s%s] is repeated: see line %d",
			             section_word(section->kind), *section->name ? " " : "", section->name,
			             reader->by_name[i - 1]->line);
	}
	return true;
}

static void explain_unknown(const struct reader *reader, enum section_kind kind, const char *name,
                            struct error *error)
{
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < reader->section_count; i++) {
		if (reader->sections[i].kind == kind)
			suggestion_consider(&suggestion, reader->sections[i].name);
	}
	error_unknown(error, section_word(kind), &suggestion);
	if (strchr(name, ' ')) {
		struct error cause = *error;
		error_set(error, "%s (commas separate names)", cause.message);
	}
}

struct section *references_find(const struct reader *reader, enum section_kind kind,
                                const char *name, struct error *error)
{
	const struct section *wanted = &(struct section){.kind = kind, .name = name};
	struct section **found =
		bsearch(&wanted, reader->by_name, reader->section_count, sizeof(void *), compare_names);
	if (!found)
		explain_unknown(reader, kind, name, error);
	return found ? *found : NULL;
}

static struct section *follow(struct reader *reader, enum section_kind kind, const char *name,
                              bool as_texture, struct error *error)
{
	struct section *found = references_find(reader, kind, name, error);
	/* The default layers stay out of zones, so they can close no cycle. */
	if (!found || (reader->context.from_defaults && !as_texture))
		return found;

	struct reference *reference =
		arena_allocate(reader->problems.arena, 1, sizeof(*reference), error);
	if (!reference)
		return NULL;
	*reference = (struct reference){found, reader->line, as_texture, reader->section->references};
	reader->section->references = reference;
	return found;
}

struct section *references_follow(struct reader *reader, enum section_kind kind, const char *name,
                                  struct error *error)
{
	return follow(reader, kind, name, false, error);
}

bool references_link(struct key_context *context, const char *word, const char *name,
                     const void **target, struct error *error)
{
	if (strcmp(word, "motion") == 0) {
		*target = reader_of(context)->section->motion;
		return *target || error_no_memory(error);
	}
	if (strcmp(word, section_word(SECTION_DATA)) == 0) {
		const struct section *data = follow(reader_of(context), SECTION_DATA, name, false, error);
		return (*target = data ? data->value : NULL);
	}
	bool is_layer = strcmp(word, section_word(SECTION_LAYER)) == 0;
	const struct section *section = follow(
		reader_of(context), is_layer ? SECTION_LAYER : SECTION_OBJECT, name, is_layer, error);
	if (section)
		*target = is_layer ? &((struct layer *)section->value)->content.source : section->value;
	return section;
}

/* The sections on the way to the one being visited. A zone adds a layer, playlist and slide. */
struct chain {
	int length, nesting;
	const struct section *sections[3 * (SHOW_MAX_NESTING + 1)];
};

static int own_nesting(const struct section *section)
{
	return section->kind == SECTION_LAYER || section->kind == SECTION_OBJECT;
}

static void report_cycle(struct reader *reader, const struct chain *chain,
                         const struct reference *closing)
{
	int first = 0;
	while (chain->sections[first] != closing->target)
		first++;

	char text[900] = "";
	for (int i = first; i <= chain->length; i++) {
		const struct section *section = i < chain->length ? chain->sections[i] : closing->target;
		size_t used = strlen(text);
		snprintf(text + used, sizeof(text) - used, "%s%s %s", i > first ? " -> " : "",
		         section_word(section->kind), section->name);
	}
	problems_add(&reader->problems, closing->line, "a cycle of references: %s", text);
}

static void visit(struct reader *reader, struct section *section, struct chain *chain)
{
	section->visit = VISITING;
	section->nesting = own_nesting(section);
	chain->sections[chain->length++] = section;
	chain->nesting += own_nesting(section);
	for (const struct reference *each = section->references; each; each = each->next) {
		struct section *target = each->target;
		if (each->as_texture && ((const struct layer *)target->value)->is_zone)
			problems_add(&reader->problems, each->line,
			             "layer '%s' is a zone, which cannot be a texture", target->name);
		if (target->visit == VISITING) {
			report_cycle(reader, chain, each);
		} else if (chain->nesting + max_int(target->nesting, own_nesting(target)) >
		           SHOW_MAX_NESTING) {
			problems_add(&reader->problems, each->line,
			             "layers or objects lie inside one another more than %d deep",
			             SHOW_MAX_NESTING);
		} else {
			if (target->visit == UNVISITED)
				visit(reader, target, chain);
			section->nesting = max_int(section->nesting, target->nesting + own_nesting(section));
		}
	}
	chain->length--;
	chain->nesting -= own_nesting(section);
	section->visit = VISITED;
}

void references_check(struct reader *reader)
{
	struct chain chain = {0};
	for (size_t i = 0; i < reader->section_count; i++) {
		if (reader->sections[i].visit == UNVISITED)
			visit(reader, &reader->sections[i], &chain);
	}
}
