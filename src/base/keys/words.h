#pragma once

#include "base/keys/key.h"

/* Finds, among the names that it is shown, the one that a user most likely meant. */
struct suggestion {
	const char *typed;
	char nearest[128]; /* empty while none is near enough */
	int distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);

/* Says "unknown KIND 'typed'; did you mean 'nearest'?", and returns false. */
bool error_unknown(struct error *error, const char *kind, const struct suggestion *suggestion);

/* The index of a word in a NULL-terminated list; or -1, and an error that lists the choices. */
int choice_find(const char *typed, const char *const *choices, struct error *error);
