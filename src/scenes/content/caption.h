#pragma once

#include <locale.h>

#include "assets/deps.h"

/* Whether it has any field that speaks of a picture. */
bool caption_has_fields(const char *text);

/*
 * Fills in the fields that speak of a picture, such as {title}, and leaves those of the clock for
 * fields_expand. It blocks. Release the text with free().
 */
char *caption_fill(const char *text, const struct media_item *item, struct asset_deps *deps,
                   locale_t locale, struct error *error);
