#pragma once

#include "loaders/picture/convert.h"

/* Makes the task's output a picture of that size. It has no pixels if that fails. */
struct surface output_surface(struct task *task, struct size size, struct error *error);

/* Decodes a page into the task's output, as cheaply as its format allows. Unreferences `header`. */
bool convert_still(struct surface *out, struct task *task, struct document *document,
                   VipsImage *header, int page, struct sizing sizing, struct error *error);
