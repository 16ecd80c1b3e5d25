#include "player/page_counts.h"

#include <stdlib.h>

#include "player/scene_slot.h"

struct page_counts {
	struct show *show;
	bool *visited; /* by the index of a slide */
	size_t count;
	struct scene_slot slots[];
};

static bool visit(struct page_counts *counts, const struct slide *slide, struct size size,
                  struct size stage, enum scene_role role)
{
	if (counts->visited[slide->index])
		return false;
	counts->visited[slide->index] = true;
	if (slide->source.class->has_pages)
		counts->slots[counts->count++].order =
			(struct build_order){counts->show,
		                         slide,
		                         &slide->source,
		                         size,
		                         stage,
		                         role,
		                         role == SCENE_ROLE_SLIDE ? slide->duration_ns : 0};
	return true;
}

/* A slide that plays in areas of several sizes goes by the first. */
static void visit_slide(struct page_counts *counts, const struct slide *slide, struct size size,
                        bool in_zone)
{
	if (!visit(counts, slide, size, size, SCENE_ROLE_SLIDE))
		return;
	const struct layer_list *layers = in_zone ? &slide->zone_layers : &slide->layers;
	for (size_t i = 0; i < layers->count; i++) {
		const struct layer *layer = layers->items[i];
		struct size inner = rect_size(layer_content_rect(layer, size));
		if (!layer->is_zone)
			visit(counts, &layer->content, inner, size, SCENE_ROLE_LAYER);
		for (size_t k = 0; layer->is_zone && k < layer->playlists.count; k++) {
			const struct slide_list *slides = &layer->playlists.items[k]->slides;
			for (size_t n = 0; n < slides->count; n++)
				visit_slide(counts, slides->items[n], inner, true);
		}
	}
}

struct page_counts *page_counts_create(struct show *show, struct size canvas, struct error *error)
{
	struct page_counts *counts =
		allocate(1, sizeof(*counts) + show->content_count * sizeof(struct scene_slot), error);
	bool *visited = counts ? allocate(show->content_count, sizeof(*visited), error) : NULL;
	if (!visited) {
		free(counts);
		return NULL;
	}
	counts->show = show;
	counts->visited = visited;
	for (size_t i = 0; i < show->slides.count; i++) {
		if (!show->slides.items[i]->in_zone)
			visit_slide(counts, show->slides.items[i], canvas, false);
	}
	return counts;
}

void page_counts_destroy(struct page_counts *counts)
{
	if (!counts)
		return;
	for (size_t i = 0; i < counts->count; i++)
		scene_slot_finish(&counts->slots[i]);
	free(counts->visited);
	free(counts);
}

bool page_counts_update(struct page_counts *counts, struct builder *builder,
                        struct show_media *media, struct data_clock clock)
{
	bool all_tried = true;
	for (struct scene_slot *slot = counts->slots; slot < counts->slots + counts->count; slot++) {
		slot->order.clock = clock;
		scene_slot_update(slot, builder);
		if (slot->shown)
			show_media_report_pages(media, slot->order.slide, scene_slot_scene(slot));
		all_tried &= slot->shown || slot->failed;
	}
	return all_tried;
}
