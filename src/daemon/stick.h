#pragma once

#include "show/show.h"

/*
 * The show on the first stick that has one, among those mounted on subfolders of `folder`. It
 * cannot name files outside the stick, and takes the machine's settings from `host`. Without such
 * a stick the result is NULL, and `error` is empty unless one was refused. It may block.
 */
struct show *stick_load(const char *folder, struct show *host, struct error *error);
