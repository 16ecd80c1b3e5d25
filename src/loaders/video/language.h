#pragma once

#include <stdbool.h>

/* A language is a code of ISO 639 or a name in English. Whatever follows its letters is ignored. */

/* Whether a word in a file's name is likely to be one. */
bool language_is_plausible(const char *word);
bool language_equal(const char *a, const char *b);
