/* A layer's `tap`, and the slides that play only when one leads to them. */

#include "show/reader.h"

static bool parse_tap(UNUSED const struct key *key, const char *text, struct key_context *context,
                      void *value, struct error *error)
{
	struct reader *reader = reader_of(context);
	/* Menus lead to each other in circles, so this is no reference. */
	const struct section *section = references_find(reader, SECTION_SLIDE, text, error);
	struct tap *tap = value;
	*tap = (struct tap){section ? section->value : NULL, key_word_is(text, "back")};
	reader->show->has_buttons = true;
	if (tap->slide && tap->goes_back)
		return error_set(error, "'back' ends a slide, so the slide '%s' needs another name",
		                 section->name);
	return tap->slide || tap->goes_back;
}

const struct key_type key_tap = {"name", parse_tap};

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
void buttons_settle(struct reader *reader)
{
	const struct show *show = reader->show;
	if (!show->has_buttons || reader->problems.count > 0)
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
