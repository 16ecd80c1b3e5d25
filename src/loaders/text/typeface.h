#pragma once

#include <pango/pangocairo.h>

#include "loaders/job.h"
#include "media/text.h"

/* Chooses the font that the job asks for. A process keeps to the first. */
bool typeface_choose(struct job *job, struct error *error);

/* `length` is in bytes, or -1. Sizes are exact, unhinted: a small preview wraps as the wall does.
 */
PangoLayout *typeface_layout(const char *text, int length);
void typeface_resize(PangoLayout *layout, double size_px);

/* Warns if no font has some of the layout's characters. */
void typeface_check(struct job *job, PangoLayout *layout);

/* In pixels. */
struct extent {
	double x, y, width, height;
};

struct extent layout_extent(PangoLayout *layout);
struct extent layout_ink(PangoLayout *layout);
bool layout_is_right_to_left(PangoLayout *layout);
