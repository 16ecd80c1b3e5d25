#pragma once

/* What the files that turn a document into a show have in common. */

#include "motion/moving.h"
#include "show/document.h"
#include "show/sections.h"
#include "show/show.h"

struct section {
	enum section_kind kind;
	const char *name;
	int line;
	const struct entry *entries;
	void *value;                   /* the structure of its kind, in the show */
	struct motion_section *motion; /* NULL if nothing in it can move */

	struct reference *references;
	enum {
		UNVISITED,
		VISITING,
		VISITED
	} visit;
	int nesting; /* how many layers and objects lie inside one another in it, itself included */
};

/* A mention of another section. */
struct reference {
	struct section *target;
	int line;
	bool as_texture;
	struct reference *next;
};

struct reader {
	struct key_context context;
	struct show *show;
	struct problems problems, warnings;

	size_t section_count;
	struct section *sections; /* in the file's order */
	struct section **by_name;
	const struct entry *defaults;
	int address_count;

	/* What is being parsed. */
	struct section *section;
	int line;
};

static inline struct reader *reader_of(struct key_context *context)
{
	return CONTAINER_OF(context, struct reader, context);
}

/* Zeroed memory that lasts as long as the show; failure is a problem of the current line. */
static inline void *reader_allocate(struct reader *reader, size_t count, size_t size)
{
	struct error error;
	void *memory = arena_allocate(&reader->show->arena, count, size, &error);
	if (!memory)
		problems_add(&reader->problems, reader->line, "%s", error.message);
	return memory;
}

/* Notes that the current line names it. */
static inline bool reader_mention_path(struct reader *reader, const char *path, struct error *error)
{
	struct show *show = reader->show;
	struct path_mention *mention = arena_allocate(&show->arena, 1, sizeof(*mention), error);
	if (!mention)
		return false;
	*mention = (struct path_mention){path, reader->line, reader->section->line, show->files};
	return (show->files = mention);
}

/* The line of that key; the section's own if it has none. */
static inline int section_line_of(const struct section *section, const char *key)
{
	const struct entry *entry = entries_find(section->entries, key);
	return entry ? entry->line : section->line;
}

/* reader.c: fills the show, or finds problems. */
void reader_read(struct reader *reader, const struct document *document);

/* addresses.c: the context's `use_address`. */
const char *addresses_use(struct key_context *context, const struct key *key, const char *url,
                          struct error *error);
/* After a section's keys. `earlier` was the show's first address before them. */
void addresses_complete(struct reader *reader, const struct address *earlier,
                        const struct fetch_settings *settings, bool only_for_addresses);
/* For an address with fields, which is not fetched as it stands on that line. */
void addresses_forget(struct reader *reader, int line);

/* membership.c: once all sections are read. Works out where each slide plays, if at all. */
void membership_complete(struct reader *reader);

/* displays.c: once all sections are read. */
void displays_complete(struct reader *reader);

/* palettes.c: once all is read and found right. Tells each slide which layers use its palette. */
void palettes_share(struct reader *reader);

/* entrances.c: once a section's source is known and sound. */
void entrances_complete_slide(struct reader *reader, struct slide *slide);
void entrances_complete_layer(struct reader *reader, struct layer *layer);

/*
 * data.c: sections are completed once their keys are in, and fields once all is read and found
 * right.
 */
void data_declare(struct reader *reader, struct data_config *data, const char *name, int line);
void data_complete_section(struct reader *reader, struct data_config *data,
                           const struct address *earlier);
void data_complete_content(struct reader *reader, struct slide *slide);
void data_complete_fields(struct reader *reader);

/* references.c */
bool references_index(struct reader *reader);
struct section *references_find(const struct reader *reader, enum section_kind kind,
                                const char *name, struct error *error);
/* Finds a section that the current line names, and notes that it does. */
struct section *references_follow(struct reader *reader, enum section_kind kind, const char *name,
                                  struct error *error);
bool references_link(struct key_context *context, const char *word, const char *name,
                     const void **target, struct error *error);
void references_check(struct reader *reader);

/* binding.c: a section's entries go to whichever of these structures has their key. */
struct binding {
	const struct key_group *groups;
	void *base;
	bool takes_defaults;
};

#define BINDINGS_MAX 10

struct bindings {
	int count;
	struct binding items[BINDINGS_MAX];
	const char *selector; /* a key that has done its work by choosing the source */
	bool source_unknown;  /* so any source's key may be meant */
};

/* The first source that the key selects; NULL if it is an ordinary key. */
const struct scene_class *source_class_of(const char *key);

/* Adds the structure, and gives its keys their built-in defaults. */
void bindings_add(struct reader *reader, struct bindings *bindings, const struct key_group *groups,
                  void *base, bool takes_defaults);
void bindings_apply(struct reader *reader, const struct bindings *bindings);
/* Tries the values in [defaults], since there may be no slide that takes them. */
void bindings_check_defaults(struct reader *reader);

/* sources.c: finds the current section's source and caption, and binds their keys. */
void sources_bind(struct reader *reader, struct bindings *bindings, struct slide *slide);
void sources_validate(struct reader *reader, const struct slide *slide);
/* Makes the slide's background its source. */
void sources_use_background(struct reader *reader, struct slide *slide);
