#pragma once

#include <limits.h>

#include "base/error.h"

/*
 * A file that takes the place of another only once it is whole. Until then it has no name, so
 * nothing is left of it however the program ends.
 */
struct output_file {
	int fd; /* open for reading too, unless the path is a device or a pipe */
	bool is_direct;
	const char *name; /* as it was given */
	char path[PATH_MAX];
};

bool output_file_open(struct output_file *file, const char *name, struct error *error);
/* Puts it in place if it `is_whole`, and returns whether it has. Else `error` is left alone. */
bool output_file_close(struct output_file *file, bool is_whole, struct error *error);
