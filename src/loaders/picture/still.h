#pragma once

#include "loaders/picture/convert.h"

/* Makes the job's output a picture of that size. It has no pixels if that fails. */
struct surface output_surface(struct job *job, struct size size, struct error *error);

/* Decodes a page into the job's output, as cheaply as its format allows. Unreferences `header`. */
bool convert_still(struct surface *out, struct job *job, struct document *document,
                   VipsImage *header, int page, struct sizing sizing, struct error *error);
