#include "assets/text.h"

#include <stdlib.h>
#include <string.h>

#include "assets/label.h"
#include "assets/picture_reply.h"
#include "pixel/color.h"

#define LABEL_PLATE 0xc0000000u

char *text_load_file(struct asset_claim *claim, const char *path, struct error *error)
{
	struct load load = {.loader = "text", .kind = TEXT_READ_FILE, .path = path, .brief = true};
	if (!asset_load(claim, &load, error))
		return NULL;
	char *text = NULL;
	if (load.blob.size == 0 || load.blob.size > TEXT_FILE_MAX_BYTES + 1)
		error_set(error, "%s: the loader's text is malformed", path);
	else if ((text = allocate(load.blob.size, 1, error)))
		memcpy(text, load.blob.bytes, load.blob.size - 1);
	blob_finish(&load.blob);
	return text;
}

static struct load describe_load(const struct text_request *request, struct text_facts *facts)
{
	return (struct load){.loader = "text",
	                     .kind = request->kind,
	                     .path = request->font_path,
	                     .parameters = &request->parameters,
	                     .parameters_size = sizeof(request->parameters),
	                     .input = request->text,
	                     .input_size = strlen(request->text),
	                     .facts = facts,
	                     .facts_size = sizeof(*facts)};
}

static bool adopt(struct picture *picture, struct load *load, struct error *error)
{
	const struct text_parameters *asked = load->parameters;
	struct rect area = ((const struct text_facts *)load->facts)->area;
	bool is_strip = load->kind == TEXT_STRIP;
	struct size box = {is_strip ? asked->strip_width : asked->box.width, asked->box.height};
	if (area.x < 0 || area.y < 0 || (is_strip && !rect_empty(area) && area.width != box.width)) {
		blob_finish(&load->blob);
		return error_set(error, "a loader's text is misplaced");
	}
	struct size room = {box.width - area.x, box.height - area.y};
	return picture_adopt(picture, load->blob, rect_size(area), room, error);
}

bool feed_load_text(struct feed *feed, const struct text_request *request, struct feed_item *item,
                    struct error *error)
{
	struct text_facts facts;
	struct load load = describe_load(request, &facts);
	if (!feed_load(feed, &load, error) || !adopt(&item->picture, &load, error))
		return false;
	item->x = facts.area.x;
	item->y = facts.area.y;
	item->reversed = facts.right_to_left;
	return true;
}

bool label_load(struct picture *picture, struct asset_claim *claim, const char *text, float size_px,
                struct size box, struct error *error)
{
	struct text_request request = {TEXT_BLOCK, text,
	                               .parameters = {.box = box,
	                                              .size_px = size_px,
	                                              .backing = BACKING_PANEL,
	                                              .color = COLOR_WHITE,
	                                              .backing_color = LABEL_PLATE,
	                                              .unwrapped = true}};
	struct text_facts facts;
	struct load load = describe_load(&request, &facts);
	return asset_load(claim, &load, error) && adopt(picture, &load, error);
}
