#include "scenes/content/image_layout.h"

#include <math.h>

#define PAN_ZOOM 1.14
/* With `focus = auto`, a picture is shown whole rather than lose more than this. */
#define MOST_CROPPED 0.5
/* A pan smooths as it draws, so it gains little from a picture that was enlarged beyond this. */
#define PAN_MOST_ENLARGED_SIDE 2560
#define MOST_SCALED_SIDE 1e7
/* How far beyond a window its projection reads. */
#define FILTER_REACH 3

static struct size times(struct size size, double factor)
{
	return (struct size){(int)fmax(fmin(round(size.width * factor), MOST_SCALED_SIDE), 1),
	                     (int)fmax(fmin(round(size.height * factor), MOST_SCALED_SIDE), 1)};
}

static double scale_to_cover(struct size picture, struct size box)
{
	return fmax((double)box.width / picture.width, (double)box.height / picture.height);
}

static bool loses_most(struct size picture, struct size canvas)
{
	return scale_to_cover(picture, canvas) * scale_to_cover(canvas, picture) * (1 - MOST_CROPPED) >
	       1 + 1e-9;
}

/* Where a stretch of `length` starts, if its middle is to be as near `point` as it can. */
static double start_near(double point, double length, double whole)
{
	return fmax(fmin(point - length / 2, whole - length), 0);
}

static double pan_toward(double point, double length)
{
	return start_near(point, length / PAN_ZOOM, length) / (length - length / PAN_ZOOM);
}

struct image_layout image_layout_of(const struct picture_config *config,
                                    const struct overview_info *overview, struct size canvas,
                                    uint32_t seed)
{
	struct size picture = overview->size;
	struct image_layout layout = {rect_of_size(canvas), config->fill == FILL_BLUR,
	                              .pans = config->motion == MOTION_PAN};
	enum fit fit = config->fit;
	if (fit == FIT_COVER && config->focus.kind == FOCUS_AUTO && loses_most(picture, canvas)) {
		fit = FIT_CONTAIN;
		layout.blurs = true;
	}
	struct size shown = times(canvas, layout.pans ? PAN_ZOOM : 1);
	if (fit == FIT_CONTAIN) {
		struct size size = size_contained(picture.width, picture.height, canvas);
		layout.area = (struct rect){(canvas.width - size.width) / 2,
		                            (canvas.height - size.height) / 2, size.width, size.height};
		shown = size_contained(picture.width, picture.height, shown);
	}
	layout.blurs &= !size_equal(rect_size(layout.area), canvas);
	double needed = fmax(1 / scale_to_cover(picture, shown),
	                     (double)PAN_MOST_ENLARGED_SIDE / max_int(shown.width, shown.height));
	if (layout.pans && !overview->is_drawing && needed < 1)
		shown = times(shown, needed);

	layout.scaled = fit == FIT_COVER ? times(picture, scale_to_cover(picture, shown)) : shown;
	struct picture_point focus =
		config->focus.kind == FOCUS_AUTO ? overview->subject : config->focus.point;
	double x = (double)focus.x * layout.scaled.width, y = (double)focus.y * layout.scaled.height;
	layout.crop = (struct rect){(int)start_near(x, shown.width, layout.scaled.width),
	                            (int)start_near(y, shown.height, layout.scaled.height), shown.width,
	                            shown.height};
	if (config->focus.kind == FOCUS_CENTER) {
		/* Heads are usually in the upper half, so less is taken from the top. */
		layout.pan_x = seed & 2 ? 0.1 : 0.9;
		layout.pan_y = seed & 4 ? 0.15 : 0.6;
	} else {
		layout.pan_x = pan_toward(x - layout.crop.x, shown.width);
		layout.pan_y = pan_toward(y - layout.crop.y, shown.height);
	}
	return layout;
}

struct window image_layout_window(const struct image_layout *layout, double closeness)
{
	struct rect crop = layout->crop;
	double spare = layout->pans ? (1 - 1 / PAN_ZOOM) * closeness : 0;
	return (struct window){crop.x + crop.width * spare * layout->pan_x,
	                       crop.y + crop.height * spare * layout->pan_y, crop.width * (1 - spare),
	                       crop.height * (1 - spare)};
}

struct rect image_layout_source(const struct image_layout *layout, struct rect viewport)
{
	struct rect area = layout->area, seen = rect_intersection(viewport, area), source = {0};
	if (rect_empty(seen))
		return seen;
	seen = rect_moved(seen, -area.x, -area.y);
	if (!layout->pans)
		return rect_moved(seen, layout->crop.x, layout->crop.y);
	for (int closeness = 0; closeness <= 1; closeness++) {
		struct window window = image_layout_window(layout, closeness);
		double across = window.width / area.width, down = window.height / area.height;
		source =
			rect_union(source, (struct rect){(int)(window.x + seen.x * across) - FILTER_REACH,
		                                     (int)(window.y + seen.y * down) - FILTER_REACH,
		                                     (int)(seen.width * across) + 2 * FILTER_REACH + 1,
		                                     (int)(seen.height * down) + 2 * FILTER_REACH + 1});
	}
	return rect_intersection(source, layout->crop);
}
