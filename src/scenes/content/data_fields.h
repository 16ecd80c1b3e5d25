#pragma once

#include <limits.h>

#include "assets/data_config.h"
#include "scenes/scene.h"

/*
 * Fields that any text may have: `{NAME.column}` and `{NAME.*.column}` of a [data] section, and
 * under `each` the row's `{Column}`. A line whose fields are all empty is left out. These block,
 * and their results are released with free().
 */

/* Plain text. Other fields stay as they were typed, and so does a text that has none of these. */
char *data_fields_expand(const char *text, const struct scene_setup *setup, struct error *error);
/* A text for fields_expand, in which no value can be taken for a field. */
char *data_fields_fill(const char *text, const struct scene_setup *setup, struct error *error);

/*
 * The file that such a text names; empty if its fields are. Values lead from the folder that is
 * typed before them, or else from that of the data's own file, and never out of it.
 */
bool data_fields_find_file(char path[PATH_MAX], const char *text, const char *base_folder,
                           const struct scene_setup *setup, struct error *error);

/* These do not block: whether it has a field that names a section, and one that names none. */
bool data_fields_name_section(const char *text, const struct data_list *all);
bool data_fields_may_name_column(const char *text, const struct data_list *all);
