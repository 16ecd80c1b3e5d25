#pragma once

#include <glib.h>

#include "media/table.h"

/* A table being made. Once past a limit it takes nothing more, and `problem` says why. */
struct draft {
	enum table_kind kind;
	const char *title, *credit;
	struct wall_span fresh; /* as in a data_info */
	struct error problem, warning;

	GStringChunk *texts;
	GPtrArray *names;
	GHashTable *columns; /* by name, in folded case: 1 more than the index */
	GArray *rows;
	GPtrArray *cells; /* of each row in turn, up to its last that is set; NULL is empty */
	size_t text_bytes;
};

void draft_init(struct draft *draft);
void draft_finish(struct draft *draft);

static inline bool draft_is_sound(const struct draft *draft)
{
	return !*draft->problem.message;
}

/* A copy that is fit for a cell: valid, trimmed, without control characters, and cut to length. */
const char *draft_text(struct draft *draft, const char *text);

/* Adds a column, with a number after its name if that is taken. */
int draft_add_column(struct draft *draft, const char *name);
/* The same, unless it has one of that name. */
int draft_column(struct draft *draft, const char *name);
/* Up to a NULL. */
void draft_add_columns(struct draft *draft, const char *const *names);

void draft_add_row(struct draft *draft, struct wall_span span);
/* In the last row. `text` may be NULL. */
void draft_set(struct draft *draft, int column, const char *text);
/* Local, as 2027-03-01T09:00:00 or 2027-03-01. */
void draft_set_date(struct draft *draft, int column, int64_t wall_ns, bool with_time);

/* As table_unpack takes it. */
GString *draft_pack(const struct draft *draft, struct table_shape *shape);
