#include "player/build.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/place.h"
#include "base/log.h"
#include "scenes/content/data_fields.h"

/* For a failure that no file explains, such as a lack of memory. */
#define RETRY_AFTER_NS (60 * NS_PER_S)
/* Scenes that name no file share one place, which keeps them from all being made at once. */
#define PLACE_WITHOUT_FILES ((struct job_place){2})

struct builder {
	struct media_index *index;
	bool wait;
	void (*wake)(void *context);
	void *context;

	pthread_mutex_t lock;
	pthread_cond_t emptied;
	int build_count;
};

struct build {
	struct job job;
	struct builder *builder;
	struct build_order order;
	struct job_place place;
	struct asset_deps *deps;
	atomic_bool ended;

	int64_t ended_ns;
	struct scene *scene;
	struct error error;
	struct media_item *image; /* that data has named */

	const struct data_report *report;
	const struct listing *rows;
};

struct builder *builder_create(struct media_index *index, bool wait, void (*wake)(void *context),
                               void *context, struct error *error)
{
	struct builder *builder = allocate(1, sizeof(*builder), error);
	if (builder)
		*builder = (struct builder){
			index, wait, wake, context, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
	return builder;
}

void builder_destroy(struct builder *builder)
{
	if (!builder)
		return;
	pthread_mutex_lock(&builder->lock);
	while (builder->build_count > 0)
		pthread_cond_wait(&builder->emptied, &builder->lock);
	pthread_mutex_unlock(&builder->lock);
	free(builder);
}

static void count_builds(struct builder *builder, int change)
{
	pthread_mutex_lock(&builder->lock);
	builder->build_count += change;
	pthread_cond_signal(&builder->emptied);
	pthread_mutex_unlock(&builder->lock);
}

struct build_order build_order_for_caption(const struct build_order *order)
{
	const struct scene_class *under = order->source->class;
	return (struct build_order){
		.show = order->show,
		.slide = order->slide,
		.source = order->slide->caption.class ? &order->slide->caption : NULL,
		.size = order->size,
		.stage = order->stage,
		.role = order->slide->caption_is_source ? order->role : SCENE_ROLE_CAPTION,
		.duration_ns = order->duration_ns,
		.listing = order->listing,
		.item = order->item,
		.clock = order->clock,
		.row = order->row,
		.most_height = under->caption_room && order->role == SCENE_ROLE_SLIDE
	                       ? under->caption_room(order->size)
	                       : 0,
	};
}

static bool find_image(struct build *build, const struct scene_setup *setup)
{
	const struct build_order *order = &build->order;
	char path[PATH_MAX];
	if (!data_fields_find_file(path, order->slide->image_text, order->show->base_folder, setup,
	                           &build->error) ||
	    !*path ||
	    !(build->image = allocate(1, sizeof(*build->image) + strlen(path) + 1, &build->error)))
		return false;
	return (build->image->path = strcpy((char *)(build->image + 1), path));
}

/* A headline whose picture is missing still plays. */
static struct scene *create_scene(struct build *build, struct scene_setup setup)
{
	const struct slide *slide = build->order.slide;
	bool is_named_by_data = slide->image_text && build->order.source == &slide->source;
	struct scene *scene = NULL;
	if (!is_named_by_data || find_image(build, &setup)) {
		setup.item = is_named_by_data ? build->image : setup.item;
		scene = scene_create(build->order.source, &setup, &build->error);
	}
	if (scene)
		*build->error.message = '\0';
	if (scene || !is_named_by_data)
		return scene;
	if (*build->error.message && !asset_deps_blames_file(build->deps) &&
	    !asset_deps_is_cancelled(build->deps))
		asset_deps_warn(build->deps, "%s", build->error.message);
	setup.item = NULL;
	return scene_create(&slide->without_image, &setup, &build->error);
}

static void read_data(struct build *build)
{
	const struct data_config *data = build->order.data;
	build->report = data_inspect(build->deps, data, &build->error);
	if (!build->report || !data->has_each)
		return;
	char name[SHOW_MAX_NAME_BYTES + 8];
	snprintf(name, sizeof(name), "data:%s", data->name);
	if (!(build->rows = listing_of_rows(name, build->report->rows->row_count)))
		build->report = NULL;
}

static const char *size_group_of(const struct source *source)
{
	return source->class->size_group ? source->class->size_group(source->config) : NULL;
}

static size_t find_peers(const struct build_order *order, struct scene_peer peers[SHOW_MAX_LAYERS])
{
	const char *name = size_group_of(order->source);
	const struct layer_list *layers = &order->show->layers;
	size_t count = 0;
	for (size_t i = 0; name && i < layers->count && count < SHOW_MAX_LAYERS; i++) {
		const struct source *other = &layers->items[i]->content.source;
		if (other != order->source && other->class == order->source->class &&
		    size_group_of(other) && show_names_equal(size_group_of(other), name))
			peers[count++] = (struct scene_peer){
				other, rect_size(layer_content_rect(layers->items[i], order->stage))};
	}
	return count;
}

static void make_scene(struct build *build)
{
	const struct build_order *order = &build->order;
	struct scene_peer peers[SHOW_MAX_LAYERS];
	struct scene_setup setup = {
		.size = order->size,
		.stage = order->stage,
		.role = order->role,
		.duration_ns = duration_or_zero(order->duration_ns),
		.start_ns = order->start_ns,
		.once = order->once,
		.is_preload = order->is_preload,
		.most_height = order->most_height,
		.locale = order->show->system.locale,
		.audio = order->show->system.audio,
		.deps = build->deps,
		.item = order->slide->each ? NULL : order->item,
		.viewport = order->viewport,
		.peers = peers,
		.peer_count = find_peers(order, peers),
	};
	build->scene = create_scene(build, setup);
	if (build->scene)
		asset_deps_report_success(build->deps, scene_core(build->scene)->length_ns);
}

static void make(struct build *build)
{
	if (build->order.data)
		read_data(build);
	else
		make_scene(build);
	build->ended_ns = monotonic_ns();
	build->ended = true;
}

static void run(struct job *job)
{
	struct build *build = CONTAINER_OF(job, struct build, job);
	make(build);
	if (build->builder->wake)
		build->builder->wake(build->builder->context);
}

static void destroy(struct job *job)
{
	struct build *build = CONTAINER_OF(job, struct build, job);
	struct builder *builder = build->builder;
	scene_destroy(build->scene);
	asset_deps_destroy(build->deps);
	listing_unref(build->order.listing);
	listing_unref(build->rows);
	free(build->image);
	show_unref(build->order.show);
	free(build);
	count_builds(builder, -1);
}

/* Of the file that it will mainly read, or NULL. */
static const char *path_of(const struct build_order *order)
{
	const struct data_config *data = order->data ? order->data : order->row.data;
	if (data)
		return (data->parent ? data->parent : data)->source;
	return order->item ? order->item->path : order->slide->path;
}

struct build *build_start(struct builder *builder, const struct build_order *order)
{
	struct build *build = calloc(1, sizeof(*build));
	if (build)
		build->deps = asset_deps_create(builder->index, order->show->root, &build->error);
	if (!build || !build->deps) {
		log_no_memory();
		free(build);
		return NULL;
	}
	if (!order->show->confined)
		asset_deps_allow_links(build->deps);
	build->job = (struct job){JOB_BUILD, run, destroy};
	build->builder = builder;
	build->order = *order;
	show_ref(order->show);
	listing_ref(order->listing);
	data_set_scope(build->deps, &(struct data_scope){order->show->data, order->row, order->clock});
	if (order->item && !order->slide->each && order->role != SCENE_ROLE_CAPTION)
		asset_deps_set_item(build->deps, order->item, order->slide->items.path);
	count_builds(builder, 1);
	if (builder->wait) {
		make(build);
		return build;
	}
	const char *path = path_of(order);
	build->place = path ? media_index_place_of(builder->index, path) : PLACE_WITHOUT_FILES;
	job_set_place(&build->job, build->place);
	job_submit(&build->job);
	return build;
}

void build_release(struct build *build)
{
	if (!build)
		return;
	if (!build->ended)
		asset_deps_cancel(build->deps);
	if (build->builder->wait)
		job_release(&build->job);
	else
		job_release_in_pool(&build->job);
}

bool build_has_ended(const struct build *build)
{
	return build->ended;
}

bool builds_share_folder(const struct build *a, const struct build *b)
{
	return a->place.mount && a->place.folder == b->place.folder;
}

struct scene *build_scene(const struct build *build)
{
	return build->scene;
}

const char *build_cause(const struct build *build)
{
	return build->error.message;
}

struct asset_deps *build_deps(const struct build *build)
{
	return build->deps;
}

const struct data_report *build_data_report(const struct build *build)
{
	return build->report;
}

const struct listing *build_data_listing(const struct build *build)
{
	return build->rows;
}

bool build_is_outdated(const struct build *build, struct data_clock clock)
{
	return data_is_outdated(build->deps, clock);
}

bool build_is_stale(const struct build *build)
{
	/* Offline, the pictures must not depend on how long it takes to draw them. */
	if (build->builder->wait)
		return false;
	return asset_deps_is_stale(build->deps) ||
	       (!build->scene && !build->report && !asset_deps_blames_file(build->deps) &&
	        monotonic_ns() - build->ended_ns > RETRY_AFTER_NS);
}
