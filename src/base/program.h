#pragma once

#include <limits.h>

/* The exit status for a command line that makes no sense. */
#define EXIT_USAGE 2

/*
 * The path of one of Vitrine's helper programs, which is built in `src/folder`. A program that
 * runs from a build tree uses that tree's helpers, if they have the same owner.
 */
void program_find(const char *folder, const char *name, char path[PATH_MAX]);
