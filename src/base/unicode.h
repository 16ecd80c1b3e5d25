#pragma once

#include "base/util.h"

bool is_utf8(const char *text);

/* Orders names, whatever their case, in any alphabet. */
int names_compare(const char *a, const char *b);
/* Whether `part` is in the text, whatever their case. */
bool text_contains(const char *text, const char *part);

/* For sorting: in lower case, and without the accents of Latin letters. It never grows twofold. */
void text_fold(char *out, const char *text);

/* How much of a text fits in so many bytes, without splitting a character. */
size_t text_length_within(const char *text, size_t most_bytes);
