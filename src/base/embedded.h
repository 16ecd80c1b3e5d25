#pragma once

#include <stddef.h>

/* A file that embed.sh has compiled in. An array of them ends with one that has no name. */
struct embedded_file {
	const char *name;
	const char *text; /* with a NUL after it */
	size_t length;
};
