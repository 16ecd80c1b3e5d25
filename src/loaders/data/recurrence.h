#pragma once

#include "loaders/data/zones.h"

/* The starts of a series, as its zone's clocks show them, from and before these. */
struct recurrence {
	struct calendar_time first;
	int64_t from_s, until_s;
	int64_t *effort; /* what is left for the whole calendar */
};

/*
 * Appends those that the rule gives to `starts`, an array of int64_t. Returns false once the effort
 * is spent.
 */
bool recurrence_expand(const struct recurrence *recurrence, struct icalrecurrencetype rule,
                       GArray *starts);
