#include "timeline/bookmark.h"

#include <stdlib.h>
#include <string.h>

#include "timeline/policy.h"

struct bookmark *bookmark_copy(const struct bookmark *bookmark)
{
	struct bookmark model = *bookmark;
	const char **texts[] = {&model.layer, &model.slide, &model.folder, &model.file};
	size_t size = sizeof(model);
	for (size_t i = 0; i < LENGTH_OF(texts); i++)
		size += strlen(*texts[i]) + 1;
	struct bookmark *copy = malloc(size);
	if (!copy)
		return NULL;
	char *end = (char *)(copy + 1);
	for (size_t i = 0; i < LENGTH_OF(texts); i++) {
		*texts[i] = strcpy(end, *texts[i]);
		end += strlen(end) + 1;
	}
	*copy = model;
	return copy;
}

static const char *name_of(const struct zone *zone)
{
	return zone->layer ? zone->layer->heading.name : "";
}

static const struct slide *marked_slide(const struct bookmark *bookmark,
                                        const struct playlist *playlist)
{
	for (size_t i = 0; i < playlist->slides.count; i++) {
		const struct slide *slide = playlist->slides.items[i];
		if (slide->items.path && strcmp(slide->items.path, bookmark->folder) == 0 &&
		    show_names_equal(slide->heading.name, bookmark->slide))
			return slide;
	}
	return NULL;
}

bool bookmark_plan(struct zone *zone, const struct sequence *sequence,
                   const struct playlist *playlist)
{
	for (struct bookmark *mark = zone->timeline->input.bookmarks; mark; mark = mark->next) {
		const struct slide *slide = !mark->used && show_names_equal(mark->layer, name_of(zone))
		                                ? marked_slide(mark, playlist)
		                                : NULL;
		if (!slide)
			continue;
		struct media_item item = {mark->file, mark->page};
		struct cursor cursor = {NULL, mark->round, mark->seed, mark->position, slide, mark->step};
		cursor.item = &item;
		sequence_adopt(&cursor, playlist);
		zone->plan.move = sequence_resume(sequence, &cursor);
		zone->plan.following =
			zone->plan.move == MOVE_DONE ? cursor : (struct cursor){.slide = cursor.slide};
		zone->plan.bookmark = mark;
		return true;
	}
	return false;
}

bool zone_bookmark(const struct zone *zone, struct bookmark *bookmark)
{
	const struct cursor *place = &zone->place;
	/* The rows of data have a listing too, but no folder. */
	if (!place->playlist || !place->slide->items.path || !place->listing ||
	    place->listing->count < 2)
		return false;
	*bookmark = (struct bookmark){
		.layer = name_of(zone),
		.slide = place->slide->heading.name,
		.folder = place->slide->items.path,
		.file = place->item->path,
		.page = place->item->page,
		.round = place->round,
		.seed = place->seed,
		.position = (uint32_t)place->position,
		.step = (uint32_t)place->step,
	};
	const struct slide_list *slides = &place->playlist->slides;
	for (size_t i = 0; i < slides->count; i++)
		bookmark->round_ns += min_int64(media_total_ns(zone->timeline->media, slides->items[i]),
		                                TIME_NEVER - bookmark->round_ns);
	return true;
}
