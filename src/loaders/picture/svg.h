#pragma once

#include "loaders/task.h"

/* libvips looks only at the first kilobyte, which a comment may fill. */
bool svg_is_in(int fd);

/*
 * Warns of what librsvg would leave out without a word. Returns whether the text is so long that
 * it may pass the XML parser's usual limits, as one with a photo in it does.
 */
bool svg_inspect(struct task *task, int fd);
