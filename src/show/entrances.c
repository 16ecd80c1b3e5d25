/* Fits `enter` and `exit` to the sources that they stand beside. */

#include "show/reader.h"

/* NULL unless the source is text. */
static const struct length *scroll_of(const struct source *source)
{
	size_t offset;
	if (!source->class || !keys_find(source->class->keys, "scroll", &offset))
		return NULL;
	return (const void *)((const char *)source->config + offset);
}

static void complete_text(struct reader *reader, const struct movement_config *movement,
                          struct source *source)
{
	static const char *const keys[] = {"enter", "exit"};
	const int entrances[] = {movement->enter, movement->exit};
	bool has_letters = scroll_of(source) && !(scroll_of(source)->amount > 0);
	for (size_t i = 0; i < LENGTH_OF(keys); i++) {
		const struct entry *entry = entries_find(reader->section->entries, keys[i]);
		if (!entrance_needs_text(entrances[i]))
			continue;
		source->look.by_letter = has_letters;
		if (!has_letters && entry)
			problems_add(&reader->problems, entry->line,
			             "%s: '%s' is only for text that does not scroll; try 'wipe'", keys[i],
			             entry->value);
	}
}

void entrances_complete_layer(struct reader *reader, struct layer *layer)
{
	complete_text(reader, &layer->movement, &layer->content.source);
}

void entrances_complete_slide(struct reader *reader, struct slide *slide)
{
	const struct movement_config *movement = &slide->movement;
	if (!movement_has_entrance(movement))
		return;

	if (!slide->caption.class && scroll_of(&slide->source)) {
		struct source text = slide->source;
		sources_use_background(reader, slide);
		slide->only_background = false;
		slide->caption_is_source = true;
		slide->caption = text;
		slide->caption.look.ground = text.look.background;
		slide->caption.look.background = 0;
		slide->caption.look.gradient.count = 0;
		slide->caption.look.colors = LOOK_TRUE_COLOR;
	}
	if (slide->caption.class) {
		complete_text(reader, movement, &slide->caption);
		return;
	}
	static const char *const keys[] = {"enter", "exit", "delay"};
	for (size_t i = 0; i < LENGTH_OF(keys); i++) {
		const struct entry *entry = entries_find(reader->section->entries, keys[i]);
		if (entry)
			problems_add(
				&reader->problems, entry->line,
				"'%s' is for a layer, or a slide's text; a slide comes in by its 'transition'",
				keys[i]);
	}
}
