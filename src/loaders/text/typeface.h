#pragma once

#include <pango/pangocairo.h>

#include "loaders/task.h"
#include "media/text.h"

/* Chooses the font that the task asks for, in which the rest of these then work. */
bool typeface_choose(struct task *task, struct error *error);
/* Frees the fonts that were kept for later tasks. */
void typeface_drop_all(void);

/* Text that is the same for two choices only if their layouts are. Release it with g_free(). */
char *typeface_key(void);

/* `length` is in bytes, or -1. Type is unhinted, so a small preview wraps as the screen does. */
PangoLayout *typeface_layout(const char *text, int length);
void typeface_resize(PangoLayout *layout, double size_px);
void typeface_set_weight(PangoLayout *layout, PangoWeight weight);

/* Warns if no font has some of the layout's characters. */
void typeface_check(struct task *task, PangoLayout *layout);

/* In pixels. */
struct extent {
	double x, y, width, height;
};

struct extent layout_extent(PangoLayout *layout);
struct extent layout_ink(PangoLayout *layout);
bool layout_is_right_to_left(PangoLayout *layout);
