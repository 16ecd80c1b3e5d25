#pragma once

#include "player/scene_slot.h"
#include "player/show_media.h"
#include "timeline/timeline.h"

/* The scenes of one instance of a slide, or of a zone's backdrop. */
struct slide_scenes {
	struct scene_slot source, caption;
	int64_t ordered_ns;
	bool in_tree;
	bool late;        /* the timeline passes over it until it has loaded */
	bool passed_over; /* so it is kept, out of the tree, for the slide's next instance */
	struct slide_scenes *next;
};

/* All that one timeline has been given. Zero, but for the first three, is none. */
struct scene_set {
	struct show *show;
	struct builder *builder;
	struct show_media *media;
	struct rect viewport; /* for the screen's own slides, as in a scene_setup */
	struct slide_scenes *first;
};

void scene_set_finish(struct scene_set *set);

/* Destroys the scenes that the timeline no longer names. */
void scene_set_sweep(struct scene_set *set, const struct timeline *timeline);

/*
 * These start and collect builds, and report how they went. They return whether the timeline has
 * something new to consider.
 */
bool scene_set_load(struct scene_set *set, const struct zone *zone,
                    struct slide_instance *instance);
bool scene_set_load_backdrop(struct scene_set *set, struct zone *zone);
