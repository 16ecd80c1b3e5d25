#include "show/show.h"

#include <stdlib.h>
#include <string.h>

#include "base/keys/words.h"
#include "base/unicode.h"

struct show *show_ref(struct show *show)
{
	atomic_fetch_add(&show->references, 1);
	return show;
}

void show_unref(struct show *show)
{
	if (show && atomic_fetch_sub(&show->references, 1) == 1) {
		show_unref(show->host);
		arena_finish(&show->arena);
		free(show);
	}
}

bool show_names_equal(const char *a, const char *b)
{
	return names_compare(a, b) == 0;
}

/* `sections` is an array of pointers to structures that start with a heading. */
static const void *find_named(const void *sections, size_t count, const char *word,
                              const char *name, struct error *error)
{
	const void *const *items = sections;
	for (size_t i = 0; i < count; i++) {
		if (show_names_equal(((const struct heading *)items[i])->name, name))
			return items[i];
	}
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < count; i++)
		suggestion_consider(&suggestion, ((const struct heading *)items[i])->name);
	error_unknown(error, word, &suggestion);
	return NULL;
}

const struct slide *show_find_slide(const struct show *show, const char *name, struct error *error)
{
	return find_named(show->slides.items, show->slides.count, "slide", name, error);
}

const struct data_config *show_find_data(const struct show *show, const char *name,
                                         struct error *error)
{
	struct suggestion suggestion = {.typed = name};
	for (size_t i = 0; i < show->data.count && show->data.items[i]->name; i++) {
		if (show_names_equal(show->data.items[i]->name, name))
			return show->data.items[i];
		suggestion_consider(&suggestion, show->data.items[i]->name);
	}
	error_unknown(error, "data", &suggestion);
	return NULL;
}

const struct display_config *show_find_display(const struct show *show, const char *name,
                                               struct error *error)
{
	if (!name)
		return show->displays[0];
	return find_named(show->all_displays, show->all_display_count, "display", name, error);
}

bool show_names_file(const struct show *show, const char *path)
{
	const struct path_mention *use = show->files;
	while (use && strcmp(use->path, path) != 0)
		use = use->next;
	return use != NULL;
}

size_t layer_list_find(const struct layer_list *list, const struct layer *layer)
{
	size_t index = 0;
	while (index < list->count && list->items[index] != layer)
		index++;
	return index;
}

bool playlist_lists(const struct playlist *playlist, const struct slide *slide)
{
	for (size_t i = 0; playlist && i < playlist->slides.count; i++) {
		if (playlist->slides.items[i] == slide)
			return true;
	}
	return false;
}

const struct layer *show_layer_playing(const struct show *show, const struct slide *slide)
{
	for (size_t i = 0; i < show->layers.count; i++) {
		const struct layer *layer = show->layers.items[i];
		for (size_t k = 0; k < layer->playlists.count; k++) {
			if (playlist_lists(layer->playlists.items[k], slide))
				return layer;
		}
	}
	return NULL;
}
