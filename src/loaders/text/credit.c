#include "loaders/text/credit.h"

#include <math.h>

#define LINE_HEIGHT 1.4
#define MOST_OF_BOX 0.25

double credit_height_px(const struct text_parameters *wanted)
{
	if (!*wanted->credit)
		return 0;
	return fmin(LINE_HEIGHT * wanted->credit_size_px, MOST_OF_BOX * wanted->box.height);
}

PangoLayout *credit_layout(const struct text_parameters *wanted, double width_px)
{
	PangoLayout *layout = typeface_layout(wanted->credit, -1);
	double size_px = fmax(credit_height_px(wanted) / LINE_HEIGHT, 1);
	typeface_set_weight(layout, PANGO_WEIGHT_NORMAL);
	typeface_resize(layout, size_px);
	double width = layout_extent(layout).width;
	if (width > width_px)
		typeface_resize(layout, fmax(size_px * width_px / width, 1));
	return layout;
}
