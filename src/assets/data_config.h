#pragma once

#include "assets/table_query.h"
#include "base/keys/values.h"
#include "media/address.h"
#include "media/data.h"

/* Where rows come from: a [data] section, or the keys of a table. */
struct data_config {
	const char *name; /* of the section; NULL for a table's own */
	int line;
	size_t index;  /* in the show's list of these */
	bool has_each; /* some slide plays once for each of its rows */

	/* One of the two. */
	const struct data_config *parent; /* of `table = data:NAME` */
	const char *source;               /* a path, or the name of an address */
	const char *forecast;             /* the address that `weather` stands for */

	int format, units; /* enum data_format, enum data_units */
	const char *encoding, *filter;
	int days;
	struct fetch_settings fetch;
	struct table_query query;
};

struct data_list {
	size_t count;
	const struct data_config **items;
};

/* Of a [data] section. */
extern const struct key_group data_section_keys[];
/* `table` and the keys that choose its rows, for a source's config that holds one of these. */
extern const struct key data_table_keys[];
