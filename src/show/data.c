/* [data] sections, and the slides, layers and playlists that depend on their rows. */

#include <string.h>

#include "scenes/content/data_fields.h"
#include "show/reader.h"

void data_declare(struct reader *reader, struct data_config *data, const char *name, int line)
{
	struct data_list *all = &reader->show->data;
	data->name = name;
	data->line = line;
	data->index = all->count;
	all->items[all->count++] = data;
}

void data_complete_section(struct reader *reader, struct data_config *data,
                           const struct address *earlier)
{
	addresses_complete(reader, earlier, &data->fetch, false);
	const struct section *section = reader->section;
	bool has_source = entries_find(section->entries, "source");
	bool has_place = entries_find(section->entries, "weather");
	if (has_source == has_place)
		problems_add(&reader->problems, section_line_of(section, "weather"),
		             has_source ? "data has either a 'source' or 'weather', not both"
		                        : "the data needs a 'source', or 'weather' and a place");
	if (strpbrk(data->name, "{}"))
		problems_add(&reader->problems, section->line, "the name of data cannot hold a brace");
	if (has_place) {
		data->source = data->forecast;
		data->format = DATA_WEATHER;
	}
}

static void add_requirement(struct reader *reader, struct data_list *list,
                            const struct data_config *data)
{
	const struct data_config **items = reader_allocate(reader, list->count + 1, sizeof(void *));
	if (!items)
		return;
	for (size_t i = 0; i < list->count; i++)
		items[i] = list->items[i];
	items[list->count] = data;
	*list = (struct data_list){list->count + 1, items};
}

/* The show is still being made here, though its parts are already handed out as constant. */
void data_complete_content(struct reader *reader, struct slide *slide)
{
	const struct section *section = reader->section;
	const struct scene_class *class = slide->source.class;
	struct scene_rows rows =
		class && class->rows ? class->rows(slide->source.config) : (struct scene_rows){0};
	if (rows.data)
		data_declare(reader, (struct data_config *)rows.data, NULL, section->line);
	if (rows.data && rows.data->parent && entries_find(section->entries, "rows"))
		problems_add(&reader->problems, section_line_of(section, "rows"),
		             "rows: the filter belongs in [data %s]", rows.data->parent->name);
	if (rows.needed)
		add_requirement(reader, &slide->requirements, rows.data);
	if (slide->each) {
		((struct data_config *)slide->each)->has_each = true;
		add_requirement(reader, &slide->requirements, slide->each);
		slide->items = (struct items){0};
	}
}

/* Its picture is not a collection's, but whichever the data names at the time. */
static void take_image_from_data(struct reader *reader, const struct section *section,
                                 struct slide *slide, bool has_row)
{
	const struct entry *image = entries_find(section->entries, "image");
	const struct data_list *all = &reader->show->data;
	if (!image || !(data_fields_name_section(image->value, all) ||
	                (has_row && data_fields_may_name_column(image->value, all))))
		return;
	addresses_forget(reader, image->line);
	struct slide bare = *slide;
	sources_use_background(reader, &bare);
	char *text = reader_allocate(reader, strlen(image->value) + 1, 1);
	slide->image_text = text ? strcpy(text, image->value) : NULL;
	slide->without_image = bare.source;
	slide->items = (struct items){0};
	slide->path = NULL;
}

static bool names_columns(const struct reader *reader, const struct section *section)
{
	static const char *const keys[] = {"text", "qr", "image", "solid-text"};
	for (const struct entry *entry = section->entries; entry; entry = entry->next) {
		for (size_t i = 0; i < LENGTH_OF(keys); i++) {
			if (key_word_is(entry->key, keys[i]) &&
			    data_fields_may_name_column(entry->line_rest, &reader->show->data))
				return true;
		}
	}
	return false;
}

void data_complete_fields(struct reader *reader)
{
	const struct slide_list *slides = &reader->show->slides;
	for (size_t i = 0; i < slides->count; i++) {
		const struct layer_list *own = &slides->items[i]->zone_layers;
		for (size_t k = 0; slides->items[i]->each && k < own->count; k++)
			((struct layer *)own->items[k])->takes_row = true;
	}
	for (size_t i = 0; i < reader->section_count; i++) {
		const struct section *section = &reader->sections[i];
		if (section->kind == SECTION_SLIDE) {
			struct slide *slide = section->value;
			take_image_from_data(reader, section, slide, slide->each);
		} else if (section->kind == SECTION_LAYER) {
			struct layer *layer = section->value;
			layer->takes_row &= names_columns(reader, section);
			take_image_from_data(reader, section, &layer->content, layer->takes_row);
		}
	}
}
