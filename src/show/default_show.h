#pragma once

#include <string.h>

#include "base/embedded.h"
#include "base/error.h"

/* The show that was compiled in, from etc/vitrine.ini. */
extern const struct embedded_file default_show_file[];

/* The package starts the owner off with a copy. */
static inline bool is_default_show(const char *text, size_t length)
{
	return length == default_show_file->length &&
	       memcmp(text, default_show_file->text, length) == 0;
}

/* What lies over that show to say how the owner can make their own. Both texts may be empty. */
struct invitation {
	char text[512];
	char address[256]; /* shown above the text, and as a QR code */
};

bool invitation_set(struct invitation *invitation, const char *text, const char *address,
                    struct error *error);

struct show *default_show_with(const struct invitation *invitation, struct error *error);
