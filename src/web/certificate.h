#pragma once

#include "base/error.h"

/* Both are PEM text, and may be the same text. */
struct certificate {
	char *chain, *key;
};

/* `key_path` is NULL if the one file holds both. Finish it even if these fail. */
bool certificate_load(struct certificate *certificate, const char *chain_path, const char *key_path,
                      struct error *error);
/* The self-signed one in the state folder, which is made if there is none. */
bool certificate_load_own(struct certificate *certificate, int state, struct error *error);
void certificate_finish(struct certificate *certificate);
