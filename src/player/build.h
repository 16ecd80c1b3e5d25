#pragma once

#include "assets/data.h"
#include "assets/deps.h"
#include "show/show.h"

/* Makes and destroys scenes, which may block, away from the thread that makes frames. */
struct builder;

/* With `wait` there are no jobs: every call does its work before it returns. */
struct builder *builder_create(struct media_index *index, bool wait, void (*wake)(void *context),
                               void *context, struct error *error);
/* After all its builds are released. It waits until their scenes are gone. Takes NULL too. */
void builder_destroy(struct builder *builder);

struct build_order {
	struct show *show;
	const struct slide *slide;
	const struct source *source; /* the slide's own or its caption's; NULL for none */
	struct size size, stage;
	enum scene_role role;
	int64_t duration_ns;
	const struct listing *listing; /* with the item; both NULL unless the source has items */
	const struct media_item *item;
	int64_t start_ns; /* about the scene's own time when it first shows */
	bool once, is_preload;
	int most_height;
	struct rect viewport; /* as in a scene_setup */
	struct data_clock clock;
	struct data_row row;
	/* In place of a slide and a source: no scene is made, and only these rows are read. */
	const struct data_config *data;
};

/* For the caption of a source that has this order. */
struct build_order build_order_for_caption(const struct build_order *order);

/* One attempt at a scene. It keeps its show and its listing alive. */
struct build;

/* NULL if memory ran out. `wake` is called when it has ended. */
struct build *build_start(struct builder *builder, const struct build_order *order);
/* At any time; takes NULL too. */
void build_release(struct build *build);

bool build_has_ended(const struct build *build);
/* Whether both read their files from one folder. */
bool builds_share_folder(const struct build *a, const struct build *b);

/* These are for a build that has ended. There is a cause if it lacks its scene or its picture. */
struct scene *build_scene(const struct build *build);
const char *build_cause(const struct build *build);
struct asset_deps *build_deps(const struct build *build);
/* Whether another attempt may end differently. */
bool build_is_stale(const struct build *build);
/* Whether its data has other rows by now. */
bool build_is_outdated(const struct build *build, struct data_clock clock);

/* Of an order for data; NULL without memory. The second only if it has a slide for each row. */
const struct data_report *build_data_report(const struct build *build);
const struct listing *build_data_listing(const struct build *build);
