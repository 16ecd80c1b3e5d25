#include "cli/sheet.h"

#include <math.h>

#include "assets/deps.h"

#define PICTURE_MAX_SIDE 464
#define LABEL_HEIGHT 36
#define GAP 12
#define PAPER_COLOR 0xff16181du

/* How to make a label is said as any text is, so the sheet needs no way of its own to draw it. */
#define LABEL_SLIDE "[slide label]\nbackground = #16181d\ntext-color = #e6e8ee\nsize = 19px\n"

bool sheet_init(struct sheet *sheet, struct size picture, int count, struct error *error)
{
	if (count > SHEET_MAX_PICTURES)
		return error_set(error, "a sheet holds at most %d pictures, not %d", SHEET_MAX_PICTURES,
		                 count);
	int side = max_int(max_int(picture.width, picture.height), PICTURE_MAX_SIDE);
	*sheet = (struct sheet){
		.picture = {max_int(picture.width * PICTURE_MAX_SIDE / side, 1),
	                max_int(picture.height * PICTURE_MAX_SIDE / side, 1)},
		.columns = (int)ceil(sqrt(count)),
	};
	if (picture.height > picture.width)
		sheet->columns = min_int(2 * sheet->columns, count);
	struct size size = {
		GAP + sheet->columns * (sheet->picture.width + GAP),
		GAP + divide_up(count, sheet->columns) * (sheet->picture.height + LABEL_HEIGHT + GAP),
	};
	if (!surface_init(&sheet->surface, size, error))
		return false;
	surface_fill(&sheet->surface, PAPER_COLOR);
	return true;
}

void sheet_finish(struct sheet *sheet)
{
	surface_finish(&sheet->surface);
}

static bool draw_label(const struct surface *surface, const char *label,
                       const struct offline_render *render, struct error *error)
{
	struct size size = surface_size(surface);
	struct show *show = show_of_text(LABEL_SLIDE, label, error);
	struct asset_deps *deps = show ? asset_deps_create(render->index, NULL, error) : NULL;
	struct scene_setup setup = {size, size, SCENE_ROLE_LAYER, .deps = deps};
	struct scene *scene = deps ? scene_create(&show->slides.items[0]->source, &setup, error) : NULL;
	bool drawn = scene;
	if (scene) {
		scene_prepare(scene, &(struct scene_frame){.wait = true,
		                                           .viewport = rect_of_size(size),
		                                           .pool = render->pool});
		scene_render(scene, rect_of_size(size), surface, render->pool);
		scene_destroy(scene);
	}
	asset_deps_destroy(deps);
	show_unref(show);
	return drawn;
}

bool sheet_add(struct sheet *sheet, const struct offline_render *render, const char *label,
               struct error *error)
{
	struct size size = sheet->picture;
	struct rect place = {GAP + sheet->count % sheet->columns * (size.width + GAP),
	                     GAP + sheet->count / sheet->columns * (size.height + LABEL_HEIGHT + GAP),
	                     size.width, size.height};
	sheet->count++;
	struct surface picture = surface_part(&sheet->surface, place);
	struct surface caption = surface_part(
		&sheet->surface, (struct rect){place.x, rect_bottom(place), place.width, LABEL_HEIGHT});
	return surface_resize(&picture, &render->picture, error) &&
	       draw_label(&caption, label, render, error);
}
