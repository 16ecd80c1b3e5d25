#include <math.h>

#include "show/reader.h"

static bool is_half_clear(const struct layer *layer)
{
	return fabsf(layer->movement.opacity.constant[0] - 0.5f) < 0.004f;
}

/* What a zone will show is not known yet. */
static bool uses_palette_under(const struct layer *layer)
{
	const struct source *source = &layer->content.source;
	if (layer->is_zone || !source->class)
		return false;
	return is_half_clear(layer) || source->look.colors == LOOK_256_COLORS;
}

void palettes_share(struct reader *reader)
{
	for (size_t i = 0; i < reader->section_count; i++) {
		if (reader->sections[i].kind != SECTION_SLIDE)
			continue;
		struct slide *slide = reader->sections[i].value;
		struct look *look = &slide->source.look;
		if (look->colors != LOOK_256_COLORS || slide->layers.count == 0)
			continue;
		struct error error;
		struct palette_user *users =
			arena_allocate(&reader->show->arena, slide->layers.count, sizeof(*users), &error);
		if (!users) {
			problems_add(&reader->problems, slide->heading.line, "%s", error.message);
			return;
		}
		look->palette_users = users;
		for (size_t k = 0; k < slide->layers.count; k++) {
			const struct layer *layer = slide->layers.items[k];
			if (uses_palette_under(layer))
				users[look->palette_user_count++] =
					(struct palette_user){&layer->content.source, is_half_clear(layer)};
		}
	}
}
