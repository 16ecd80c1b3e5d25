#pragma once

#include <string.h>

#include "base/embedded.h"
#include "base/error.h"

/* The show that was compiled in, from etc/vitrine.ini. */
extern const struct embedded_file builtin_show[];

/* The package starts the owner off with a copy. */
static inline bool builtin_show_is(const char *text, size_t length)
{
	return length == builtin_show->length && memcmp(text, builtin_show->text, length) == 0;
}

/* What lies over that show to say how the owner can make their own. Both texts may be empty. */
struct invitation {
	char text[512];
	char address[256]; /* shown above the text, and as a QR code */
};

bool invitation_set(struct invitation *invitation, const char *text, const char *address,
                    struct error *error);

struct show *builtin_show_with(const struct invitation *invitation, struct error *error);
