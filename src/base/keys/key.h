#pragma once

#include "base/arena.h"

/*
 * One table of keys drives parsing, error messages, `vitrine list` and the test that keeps the
 * manual in step. A table ends with a key that has no name.
 */
struct key {
	const char *name; /* lower case, with hyphens */
	const struct key_type *type;
	size_t offset;              /* of the value in the table's structure */
	const char *fallback;       /* the default, as a user would type it; NULL leaves it unset */
	const char *summary;        /* a few words for `vitrine list` */
	double min, max;            /* inclusive, in the value's own unit; no limit if both are 0 */
	const char *const *choices; /* NULL-terminated */
};

/* A table whose structure lies at `offset` in a larger one. A list of them ends with no keys. */
struct key_group {
	const struct key *keys;
	size_t offset;
};

/* What a value may need from the file around it. */
struct key_context {
	struct arena *arena;     /* owns whatever the value points to */
	const char *base_folder; /* absolute; relative paths start here */
	bool from_defaults;      /* the line stands in [defaults] */

	/*
	 * Asks for `*target` to be set once the whole file is read: to the `struct source` of
	 * [layer NAME], or to the `struct object_config` of [object NAME]. The reader reports unknown
	 * names and cycles.
	 */
	bool (*link)(struct key_context *context, const char *section, const char *name,
	             const void **target, struct error *error);
	/* Optional: hears of every path that `key_path` makes, and may refuse it. */
	bool (*use_path)(struct key_context *context, const char *path, struct error *error);
	/* Optional: takes a URL from `key_location`, and gives the name that stands for it; or NULL. */
	const char *(*use_address)(struct key_context *context, const struct key *key, const char *url,
	                           struct error *error);
};

struct key_type {
	const char *name; /* as `vitrine list` shows it */
	/*
	 * `text` is trimmed, and free of quotes and comments. The error gives only the cause: the
	 * reader adds file, line and key. A key that repeats gets the same `value` again.
	 */
	bool (*parse)(const struct key *key, const char *text, struct key_context *context, void *value,
	              struct error *error);
	/* Marks a value as not given. Without this, zero bytes mean so. */
	void (*unset)(void *value);
	bool repeats;
	bool whole_line;       /* quotes and comment marks belong to the text */
	bool for_all_sections; /* its line in [defaults] applies to layers too */
};

/* Gives every key of the groups its default, in zeroed memory. */
bool keys_set_defaults(const struct key_group *groups, void *config, struct key_context *context,
                       struct error *error);

/* The first key of that name, and where its value lies; or NULL. */
const struct key *keys_find(const struct key_group *groups, const char *typed, size_t *offset);

/* Whether a word that a user typed is `name`, whatever its case, `_` for `-`, or `colour`. */
bool key_word_is(const char *typed, const char *name);
