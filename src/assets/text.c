#include "assets/text.h"

#include <stdlib.h>
#include <string.h>

#include "assets/label.h"
#include "assets/picture_reply.h"
#include "base/random.h"
#include "pixel/color.h"

#define LABEL_PLATE 0xc0000000u

char *text_load_file(struct asset_deps *deps, const char *path, const char *encoding,
                     struct error *error)
{
	struct load load = {.loader = "text",
	                    .kind = TEXT_READ_FILE,
	                    .path = path,
	                    .part = (int)(hash_text(encoding) >> 1),
	                    .brief = true,
	                    .spare = SPARE_KEEP,
	                    .parameters = encoding,
	                    .parameters_size = strlen(encoding) + 1};
	if (!asset_load(deps, &load, error))
		return NULL;
	char *text = NULL;
	if (load.blob.size == 0 || load.blob.size > TEXT_FILE_MAX_BYTES + 1)
		error_set(error, "%s: the loader's text is malformed", path);
	else if ((text = allocate(load.blob.size, 1, error)))
		memcpy(text, load.blob.bytes, load.blob.size - 1);
	blob_finish(&load.blob);
	return text;
}

static struct load describe_load(const struct text_request *request, struct text_info *info)
{
	return (struct load){.loader = "text",
	                     .kind = request->kind,
	                     .path = request->font_path,
	                     .parameters = &request->parameters,
	                     .parameters_size = sizeof(request->parameters),
	                     .input = request->text,
	                     .input_size = strlen(request->text),
	                     .info = info,
	                     .info_size = sizeof(*info)};
}

struct text_letters text_letters_of(const struct picture *picture)
{
	size_t pixel_bytes = sizeof(uint32_t) * picture->surface.width * picture->surface.height;
	size_t count = (picture->blob.size - pixel_bytes) / sizeof(struct text_letter);
	if (count == 0)
		return (struct text_letters){0};
	return (struct text_letters){(int)count,
	                             (const void *)((const char *)picture->blob.bytes + pixel_bytes)};
}

static bool letters_are_sound(struct text_letters letters, struct size box)
{
	for (const struct text_letter *each = letters.items; letters.count > 0;
	     each++, letters.count--) {
		struct rect area = each->area;
		if (area.x < 0 || area.y < 0 || area.width < 0 || area.height < 0 ||
		    area.width > box.width - area.x || area.height > box.height - area.y ||
		    each->word < 0 || each->word > each->number)
			return false;
	}
	return true;
}

/* `room` is what is left of the box. */
static bool adopt_with_letters(struct picture *picture, struct load *load, struct size room,
                               struct error *error)
{
	const struct text_info *info = load->info;
	uint64_t letter_bytes = (uint64_t)info->letter_count * sizeof(struct text_letter);
	struct picture adopted = {.blob = load->blob};
	struct size size = rect_size(info->area);
	if (size.width > 0 && size.width <= room.width && size.height > 0 &&
	    size.height <= room.height && info->letter_count <= load->input_size &&
	    load->blob.size == sizeof(uint32_t) * (uint64_t)size.width * size.height + letter_bytes) {
		adopted.surface =
			(struct surface){(uint32_t *)load->blob.bytes, size.width, size.height, size.width};
		if (letters_are_sound(text_letters_of(&adopted),
		                      ((const struct text_parameters *)load->parameters)->box)) {
			*picture = adopted;
			return true;
		}
	}
	blob_finish(&load->blob);
	return error_set(error, "a loader's letters are malformed");
}

static bool adopt(struct picture *picture, struct load *load, struct error *error)
{
	const struct text_parameters *asked = load->parameters;
	struct rect area = ((const struct text_info *)load->info)->area;
	bool is_strip = load->kind == TEXT_STRIP;
	struct size box = {is_strip ? asked->strip_width : asked->box.width, asked->box.height};
	if (area.x < 0 || area.y < 0 || (is_strip && !rect_empty(area) && area.width != box.width)) {
		blob_finish(&load->blob);
		return error_set(error, "a loader's text is misplaced");
	}
	struct size room = {box.width - area.x, box.height - area.y};
	if (((const struct text_info *)load->info)->letter_count > 0)
		return adopt_with_letters(picture, load, room, error);
	return picture_adopt(picture, load->blob, rect_size(area), room, error);
}

bool picture_stream_load_text(struct picture_stream *stream, const struct text_request *request,
                              struct timed_picture *item, struct error *error)
{
	struct text_info info;
	struct load load = describe_load(request, &info);
	if (!picture_stream_load(stream, &load, error) || !adopt(&item->picture, &load, error))
		return false;
	item->x = info.area.x;
	item->y = info.area.y;
	item->reversed = info.right_to_left;
	return true;
}

bool text_load_picture(struct picture *picture, struct asset_deps *deps,
                       const struct text_request *request, struct error *error)
{
	struct text_info info;
	struct load load = describe_load(request, &info);
	return asset_load(deps, &load, error) && adopt(picture, &load, error);
}

bool label_load(struct picture *picture, struct asset_deps *deps, const char *text, float size_px,
                struct size box, struct error *error)
{
	struct text_request request = {TEXT_BLOCK, text,
	                               .parameters = {.box = box,
	                                              .size_px = size_px,
	                                              .backing = BACKING_PANEL,
	                                              .color = COLOR_WHITE,
	                                              .backing_color = LABEL_PLATE,
	                                              .unwrapped = true}};
	return text_load_picture(picture, deps, &request, error);
}
