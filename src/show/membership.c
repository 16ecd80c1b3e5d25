/* Which slides play by themselves, which in a zone, and which only when a button leads to them. */

#include "show/reader.h"

/* Notes which playlists are zones', and which slides some playlist lists. */
static void mark_members(struct reader *reader)
{
	for (size_t i = 0; i < reader->section_count; i++) {
		const struct section *section = &reader->sections[i];
		for (const struct reference *each = section->references; each; each = each->next) {
			if (each->target->kind == SECTION_SLIDE)
				((struct slide *)each->target->value)->listed = true;
			else if (each->target->kind == SECTION_PLAYLIST && section->kind == SECTION_LAYER)
				((struct playlist *)each->target->value)->in_zone = true;
		}
	}
}

static void mark_slides_in_zones(const struct show *show)
{
	for (size_t i = 0; i < show->playlists.count; i++) {
		const struct playlist *playlist = show->playlists.items[i];
		for (size_t k = 0; playlist->in_zone && k < playlist->slides.count; k++)
			((struct slide *)playlist->slides.items[k])->in_zone = true;
	}
}

struct search {
	bool *is_target, *is_reached; /* by a slide's index */
	const struct slide **stack;
};

static void reach_from(const struct search *search, const struct slide *start)
{
	size_t count = 0;
	search->is_reached[start->index] = true;
	for (search->stack[count++] = start; count > 0;) {
		const struct layer_list *layers = &search->stack[--count]->layers;
		for (size_t i = 0; i < layers->count; i++) {
			const struct slide *target = layers->items[i]->tap.slide;
			if (target && !search->is_reached[target->index]) {
				search->is_reached[target->index] = true;
				search->stack[count++] = target;
				/* The show is still being made, though it is handed out as constant. */
				((struct slide *)target)->only_on_tap = true;
			}
		}
	}
}

/* A button in a zone, or on a slide with a key, must not take away the show's only menu. */
static void keep_one_to_play(const struct show *show)
{
	for (size_t i = 0; i < show->playlists.count; i++) {
		if (!show->playlists.items[i]->in_zone)
			return;
	}
	struct slide *first = NULL;
	for (size_t i = show->slides.count; i-- > 0;) {
		const struct slide *slide = show->slides.items[i];
		if (slide->listed || slide->key_code)
			continue;
		if (!slide->only_on_tap)
			return;
		first = (struct slide *)slide;
	}
	if (first)
		first->only_on_tap = false;
}

/*
 * A "home" button makes the first menu a target too. So of slides that lead only to each other, the
 * first plays by itself.
 */
static void mark_slides_behind_buttons(struct reader *reader)
{
	const struct show *show = reader->show;
	if (!show->has_buttons)
		return;
	size_t count = show->content_count;
	struct search search = {problems_allocate(&reader->problems, 1, count, sizeof(bool)),
	                        problems_allocate(&reader->problems, 1, count, sizeof(bool)),
	                        problems_allocate(&reader->problems, 1, count, sizeof(void *))};
	if (!search.is_target || !search.is_reached || !search.stack)
		return;
	for (size_t i = 0; i < show->layers.count; i++) {
		if (show->layers.items[i]->tap.slide)
			search.is_target[show->layers.items[i]->tap.slide->index] = true;
	}
	for (size_t i = 0; i < show->slides.count; i++) {
		const struct slide *slide = show->slides.items[i];
		if (slide->listed || slide->key_code || !search.is_target[slide->index])
			reach_from(&search, slide);
	}
	for (size_t i = 0; i < show->slides.count; i++) {
		if (!search.is_reached[show->slides.items[i]->index])
			reach_from(&search, show->slides.items[i]);
	}
	keep_one_to_play(show);
}

static bool is_scheduled_on_screen(const struct show *show, const struct slide *slide)
{
	return slide->listed ? !slide->in_zone && slide != show->system.standby
	                     : !slide->key_code && !slide->only_on_tap;
}

static void mark_lasting_layers(const struct show *show)
{
	const struct layer_list *first = NULL;
	size_t slide_count = 0, counts[SHOW_MAX_LAYERS] = {0};
	for (size_t i = 0; i < show->slides.count; i++) {
		const struct slide *slide = show->slides.items[i];
		if (!is_scheduled_on_screen(show, slide))
			continue;
		first = first ? first : &slide->layers;
		slide_count++;
		for (size_t k = 0; k < first->count; k++)
			counts[k] += layer_list_find(&slide->layers, first->items[k]) < slide->layers.count;
	}
	for (size_t k = 0; slide_count > 1 && k < first->count; k++)
		((struct layer *)first->items[k])->never_leaves = counts[k] == slide_count;
}

void membership_complete(struct reader *reader)
{
	struct show *show = reader->show;
	mark_members(reader);
	/* The lists of a show with problems may have holes. */
	if (reader->problems.count > 0)
		return;
	mark_slides_in_zones(show);
	mark_slides_behind_buttons(reader);
	mark_lasting_layers(show);
	show->unlisted.heading = (struct heading){"playlist", "", 1};
	for (size_t i = 0; i < show->slides.count; i++) {
		const struct slide *slide = show->slides.items[i];
		if (!slide->listed && is_scheduled_on_screen(show, slide))
			show->unlisted.slides.items[show->unlisted.slides.count++] = slide;
	}
}
