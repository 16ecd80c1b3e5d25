#include "base/keys/words.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#define WORD_MAX_BYTES 63

static char fold(char c)
{
	if (c == '_')
		return '-';
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* The letter at `*index` in its standard spelling. Steps past it, and past the u of "colour". */
static char next_letter(const char *word, size_t *index)
{
	if (*index >= 4 && strncasecmp(word + *index - 4, "colour", 6) == 0)
		++*index;
	return fold(word[(*index)++]);
}

bool key_word_is(const char *typed, const char *name)
{
	for (size_t i = 0, j = 0;;) {
		char letter = next_letter(typed, &i);
		if (letter != next_letter(name, &j))
			return false;
		if (!letter)
			return true;
	}
}

/* How many letters must be added, dropped, changed or swapped with their neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
	uint8_t cost[WORD_MAX_BYTES + 1][WORD_MAX_BYTES + 1] = {0};
	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			int best = i + j;
			if (i > 0 && j > 0) {
				best = min_int(cost[i - 1][j], cost[i][j - 1]) + 1;
				best = min_int(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
			}
			if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
			    fold(a[i - 2]) == fold(b[j - 1]))
				best = min_int(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = (uint8_t)best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
	const char *typed = suggestion->typed;
	int typed_length = (int)strnlen(typed, WORD_MAX_BYTES);
	int name_length = (int)strnlen(name, WORD_MAX_BYTES);
	int limit = (max_int(typed_length, name_length) + 2) / 3;
	int distance = edit_distance(typed, typed_length, name, name_length);

	/* A word inside the other, as "Berlin" is in "Europe/Berlin", is a match of last resort. */
	if (distance > limit && (min_int(typed_length, name_length) < 3 ||
	                         (!strcasestr(name, typed) && !strcasestr(typed, name))))
		return;
	if (!suggestion->nearest[0] || distance < suggestion->distance) {
		snprintf(suggestion->nearest, sizeof(suggestion->nearest), "%s", name);
		suggestion->distance = distance;
	}
}

bool error_unknown(struct error *error, const char *kind, const struct suggestion *suggestion)
{
	if (!suggestion->nearest[0])
		return error_set(error, "unknown %s '%.100s'", kind, suggestion->typed);
	return error_set(error, "unknown %s '%.100s'; did you mean '%s'?", kind, suggestion->typed,
	                 suggestion->nearest);
}

int choice_find(const char *typed, const char *const *choices, struct error *error)
{
	for (int i = 0; choices[i]; i++) {
		if (key_word_is(typed, choices[i]))
			return i;
	}

	struct suggestion suggestion = {.typed = typed};
	for (int i = 0; choices[i]; i++)
		suggestion_consider(&suggestion, choices[i]);
	error_unknown(error, "choice", &suggestion);
	for (int i = 0; choices[i]; i++) {
		size_t used = strlen(error->message);
		snprintf(error->message + used, sizeof(error->message) - used, "%s%s%s",
		         i == 0 ? " (one of: " : ", ", choices[i], choices[i + 1] ? "" : ")");
	}
	return -1;
}
