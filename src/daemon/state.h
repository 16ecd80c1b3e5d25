#pragma once

#include "show/show.h"

/* What the daemon remembers between runs. All of this may block. */

/* Makes the folder and those above it. */
bool state_make_folder(const char *folder, struct error *error);

/* Atomic and synced; writes nothing if the same is there already. */
bool state_save_show(const char *folder, const struct show *show, struct error *error);
struct show *state_load_show(const char *folder, struct error *error);

/* NULL if it cannot be read. Release the text with free(). */
char *state_read_file(const char *folder, const char *name, struct error *error);
/* Atomic and synced. */
bool state_write_file(const char *folder, const char *name, const char *text, struct error *error);
void state_remove_file(const char *folder, const char *name);

/* A note is a file with a number that holds until the machine restarts. */
bool state_read_note(const char *folder, const char *name, int64_t *value);
bool state_write_note(const char *folder, const char *name, int64_t value, struct error *error);
