#pragma once

#include "base/error.h"
#include "web/site.h"

/* The show's file. Failures leave their cause in errno too. */

/* Its text, for the caller to free. Without a file it is the default show, which then plays. */
char *show_file_read(const struct site *site, size_t *length, struct error *error);

/* Replaces it at one stroke, and has whoever loads it keep it inside the media folder. */
bool show_file_write(const struct site *site, const char *old_text, const char *text,
                     struct error *error);
