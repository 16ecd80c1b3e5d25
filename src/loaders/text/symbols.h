#pragma once

#include <pango/pangocairo.h>

/* The weather symbols of media/weather_symbol.h, drawn among a text's letters. */

/* Gives those in the text their shapes, for type of that size. */
void symbols_mark(PangoAttrList *attributes, const char *text, double size_px);

/* The shape renderer that draws them. */
void symbols_draw(cairo_t *cairo, PangoAttrShape *shape, gboolean only_path, void *unused);
