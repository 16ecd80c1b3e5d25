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

/* reader.c: fills the show, or finds problems. */
void reader_read(struct reader *reader, const struct document *document);
/* Zeroed memory that lasts as long as the show; failure is a problem of the current line. */
void *reader_allocate(struct reader *reader, size_t count, size_t size);
/* The line of that key; the section's own if it has none. */
int section_line_of(const struct section *section, const char *key);

/* Notes that the current line names it. */
bool reader_mention_path(struct reader *reader, const char *path, struct error *error);

/* addresses.c: the context's `use_address`. */
const char *addresses_use(struct key_context *context, const struct key *key, const char *url,
                          struct error *error);
/* After a section's keys. `earlier` was the show's first address before them. */
void addresses_settle(struct reader *reader, const struct address *earlier,
                      const struct fetch_settings *settings, bool only_for_addresses);

/* buttons.c: once it is known which slides are listed. */
void buttons_settle(struct reader *reader);

/* For an address with fields, which is not fetched as it stands on that line. */
void addresses_forget(struct reader *reader, int line);

/* displays.c: once all sections are read. */
void displays_settle(struct reader *reader);

/* palettes.c: once all is read and found right. Tells each slide which layers use its palette. */
void palettes_share(struct reader *reader);

/* entrances.c: once a section's source is known and sound. */
void entrances_settle_slide(struct reader *reader, struct slide *slide);
void entrances_settle_layer(struct reader *reader, struct layer *layer);

/* data.c: sections settle once their keys are in, and fields once all is read and found right. */
void data_declare(struct reader *reader, struct data_config *data, const char *name, int line);
void data_settle_section(struct reader *reader, struct data_config *data,
                         const struct address *earlier);
void data_settle_content(struct reader *reader, struct slide *slide);
void data_settle_fields(struct reader *reader);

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

/* Adds the structure, and gives its keys their built-in defaults. */
void bindings_add(struct reader *reader, struct bindings *bindings, const struct key_group *groups,
                  void *base, bool takes_defaults);
void bindings_apply(struct reader *reader, const struct bindings *bindings);
/* Tries the values in [defaults], since there may be no slide that takes them. */
void bindings_check_defaults(struct reader *reader);

/* sources.c: finds the current section's source and caption, and binds their keys. */
void sources_bind(struct reader *reader, struct bindings *bindings, struct slide *slide);
void sources_validate(struct reader *reader, const struct slide *slide);
bool is_source_key(const char *key);
/* Makes the slide's background its source. */
void sources_use_background(struct reader *reader, struct slide *slide);
