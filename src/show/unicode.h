#pragma once

#include "base/util.h"

bool is_utf8(const char *text);

/* Orders the names of sections, whatever their case, in any alphabet. */
int names_compare(const char *a, const char *b);
