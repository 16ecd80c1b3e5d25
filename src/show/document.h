#pragma once

#include "show/problems.h"

/* An INI file's lines, before any meaning is given to them. */

struct entry {
	const char *key;
	const char *line_rest; /* all that follows the `=`, trimmed */
	const char *value;     /* the same without its comment and quotes */
	int line, column;      /* where `value` starts */
	struct entry *next;
};

struct document_section {
	const char *word, *name; /* [WORD NAME]; the name may be empty */
	int line;
	struct entry *entries;
	struct document_section *next;
};

struct document {
	struct document_section *sections;
	size_t section_count;
};

/*
 * Leaves out the lines that it reports. Returns false if the file as a whole is unfit. The document
 * lives in the problems' arena.
 */
bool document_parse(struct document *document, const char *text, size_t length,
                    struct problems *problems);

/* The first entry with that key, or NULL. */
const struct entry *entries_find(const struct entry *entries, const char *key);
