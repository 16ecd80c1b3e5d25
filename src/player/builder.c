#include "player/builder.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"
#include "base/thread.h"

/* More than one, so that a slow file holds up only its own slide. */
#define THREAD_COUNT 3
#define THREAD_NICENESS 5
/* For a failure that no file explains, such as a lack of memory. */
#define RETRY_AFTER_NS (60 * NS_PER_S)

struct build {
	struct builder *builder;
	struct build_order order;
	struct asset_deps *deps;

	atomic_bool ended;
	int64_t ended_ns;
	struct scene *scene;
	struct error error;

	/* Under the builder's lock. */
	bool released;
	struct build *next;
};

struct builder {
	struct assets *assets;
	void (*wake)(void *context);
	void *context;

	pthread_mutex_t lock;
	pthread_cond_t has_work;
	struct build *waiting, **waiting_end;
	struct build *discarded;
	bool stopping;

	int thread_count;
	pthread_t threads[THREAD_COUNT];
};

struct build_order build_order_for_caption(const struct build_order *order,
                                           const struct source *caption)
{
	const struct scene_class *under = order->source->class;
	return (struct build_order){
		.show = order->show,
		.source = caption->class ? caption : NULL,
		.size = order->size,
		.stage = order->stage,
		.role = SCENE_ROLE_CAPTION,
		.duration_ns = order->duration_ns,
		.most_height = under->caption_room && order->role == SCENE_ROLE_SLIDE
	                       ? under->caption_room(order->size)
	                       : 0,
	};
}

static void make_scene(struct build *build)
{
	const struct build_order *order = &build->order;
	struct scene_setup setup = {
		.size = order->size,
		.stage = order->stage,
		.role = order->role,
		.duration_ns = order->duration_ns,
		.start_ns = order->start_ns,
		.most_height = order->most_height,
		.locale = order->show->system.locale,
		.deps = build->deps,
		.item = order->item,
	};
	build->scene = scene_create(order->source, &setup, &build->error);
	build->ended_ns = monotonic_ns();
}

static void destroy_build(struct build *build)
{
	if (build->scene)
		scene_destroy(build->scene);
	asset_deps_destroy(build->deps);
	listing_unref(build->order.listing);
	show_unref(build->order.show);
	free(build);
}

static void discard(struct builder *builder, struct build *build)
{
	build->next = builder->discarded;
	builder->discarded = build;
}

/* These two are called with the lock, and work without it. */
static void destroy_next(struct builder *builder)
{
	struct build *build = builder->discarded;
	builder->discarded = build->next;
	pthread_mutex_unlock(&builder->lock);
	destroy_build(build);
	pthread_mutex_lock(&builder->lock);
}

static void make_next(struct builder *builder)
{
	struct build *build = builder->waiting;
	builder->waiting = build->next;
	if (!builder->waiting)
		builder->waiting_end = &builder->waiting;
	if (!build->released) {
		pthread_mutex_unlock(&builder->lock);
		make_scene(build);
		pthread_mutex_lock(&builder->lock);
	}
	atomic_store(&build->ended, true);
	if (build->released) {
		discard(builder, build);
	} else if (builder->wake) {
		pthread_mutex_unlock(&builder->lock);
		builder->wake(builder->context);
		pthread_mutex_lock(&builder->lock);
	}
}

static void *work(void *context)
{
	struct builder *builder = context;
	pthread_setname_np(pthread_self(), "builder");
	/* On Linux this lowers one thread, so frames come first. */
	setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + THREAD_NICENESS);

	pthread_mutex_lock(&builder->lock);
	while (builder->discarded || builder->waiting || !builder->stopping) {
		/* Old scenes go first, which keeps the peak of memory low. */
		if (builder->discarded)
			destroy_next(builder);
		else if (builder->waiting)
			make_next(builder);
		else
			pthread_cond_wait(&builder->has_work, &builder->lock);
	}
	pthread_mutex_unlock(&builder->lock);
	return NULL;
}

static bool start_threads(struct builder *builder, struct error *error)
{
	for (; builder->thread_count < THREAD_COUNT; builder->thread_count++) {
		if (!thread_start(&builder->threads[builder->thread_count], work, builder, error))
			return false;
	}
	return true;
}

struct builder *builder_create(struct assets *assets, bool wait, void (*wake)(void *context),
                               void *context, struct error *error)
{
	struct builder *builder = allocate(1, sizeof(*builder), error);
	if (!builder)
		return NULL;
	*builder = (struct builder){
		.assets = assets,
		.wake = wake,
		.context = context,
		.lock = PTHREAD_MUTEX_INITIALIZER,
		.has_work = PTHREAD_COND_INITIALIZER,
		.waiting_end = &builder->waiting,
	};
	if (wait || start_threads(builder, error))
		return builder;
	builder_destroy(builder);
	return NULL;
}

void builder_destroy(struct builder *builder)
{
	pthread_mutex_lock(&builder->lock);
	builder->stopping = true;
	pthread_cond_broadcast(&builder->has_work);
	pthread_mutex_unlock(&builder->lock);
	for (int i = 0; i < builder->thread_count; i++)
		pthread_join(builder->threads[i], NULL);
	free(builder);
}

struct build *build_start(struct builder *builder, const struct build_order *order)
{
	struct build *build = calloc(1, sizeof(*build));
	if (build)
		build->deps = asset_deps_create(builder->assets, show_root(order->show), &build->error);
	if (!build || !build->deps) {
		log_no_memory();
		free(build);
		return NULL;
	}
	build->builder = builder;
	build->order = *order;
	show_ref(order->show);
	if (order->listing)
		listing_ref(order->listing);

	if (builder->thread_count == 0) {
		make_scene(build);
		atomic_store(&build->ended, true);
		return build;
	}
	pthread_mutex_lock(&builder->lock);
	*builder->waiting_end = build;
	builder->waiting_end = &build->next;
	pthread_cond_signal(&builder->has_work);
	pthread_mutex_unlock(&builder->lock);
	return build;
}

void build_release(struct build *build)
{
	if (!build)
		return;
	struct builder *builder = build->builder;
	if (builder->thread_count == 0) {
		destroy_build(build);
		return;
	}
	if (!build_has_ended(build))
		asset_deps_cancel(build->deps);
	pthread_mutex_lock(&builder->lock);
	build->released = true;
	if (build_has_ended(build)) {
		discard(builder, build);
		pthread_cond_signal(&builder->has_work);
	}
	pthread_mutex_unlock(&builder->lock);
}

bool build_has_ended(const struct build *build)
{
	return atomic_load(&build->ended);
}

struct scene *build_scene(const struct build *build)
{
	return build->scene;
}

const char *build_cause(const struct build *build)
{
	return build->error.message;
}

const struct asset_deps *build_deps(const struct build *build)
{
	return build->deps;
}

bool build_is_stale(const struct build *build)
{
	/* Offline, the pictures must not depend on how long it takes to draw them. */
	if (build->builder->thread_count == 0)
		return false;
	return asset_deps_is_stale(build->deps) ||
	       (!build->scene && !asset_deps_has_skipped(build->deps) &&
	        monotonic_ns() - build->ended_ns > RETRY_AFTER_NS);
}
