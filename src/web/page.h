#pragma once

#include <stddef.h>

/* The files of page/, which are compiled in; see embed.sh. The list ends with no name. */
struct page_file {
	const char *name;
	const unsigned char *bytes;
	size_t size;
};

extern const struct page_file page_files[];
