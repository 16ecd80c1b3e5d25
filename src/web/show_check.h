#pragma once

#include <jansson.h>

#include "show/show.h"
#include "web/site.h"

/*
 * Reads a text as the daemon would if it were saved, but kept inside the media folder. Returns NULL
 * if it must not be saved. Either way `problems`, an array, gets what `vitrine check --json` would
 * list, short of loading media.
 */
struct show *show_check(const struct site *site, const char *text, size_t length, json_t *problems);

/* The text's sections and their entries, with the lines that they are on. */
json_t *show_outline(const char *text, size_t length);
