#include "assets/watch.h"

#include <stdlib.h>
#include <string.h>

#define LOOK_INTERVAL_NS (400 * NS_PER_MS)

struct watch {
	struct assets *assets;
	struct watch *next;
	struct file_use *uses; /* the thread ends when there are none */

	uint64_t asked, answered; /* count requests for a fresh look */
	int64_t looking_since_ns; /* TIME_NEVER between looks */
	struct stamp stamp;
	int64_t steady_since_ns;
	char path[];
};

/* `fetch-prices >file` empties the file at once, and fills it when the answer comes. */
static int64_t settled_ns(const struct file_use *use)
{
	const struct watch *watch = use->watch;
	return watch->steady_since_ns + (watch->stamp.size == 0 ? SETTLE_NS : use->settle_ns);
}

static bool has_settled(const struct file_use *use)
{
	return !use->deps->assets->options.follow || monotonic_ns() >= settled_ns(use);
}

static void look(struct watch *watch)
{
	struct assets *assets = watch->assets;
	uint64_t asked = watch->asked;
	watch->looking_since_ns = monotonic_ns();
	pthread_mutex_unlock(&assets->lock);
	struct stamp stamp = stamp_of(watch->path);
	pthread_mutex_lock(&assets->lock);
	watch->looking_since_ns = TIME_NEVER;

	if (stamp_equal(&watch->stamp, &(struct stamp){0}))
		watch->steady_since_ns = stamp_steady_since_ns(&stamp);
	else if (!stamp_equal(&watch->stamp, &stamp))
		watch->steady_since_ns = monotonic_ns();
	watch->stamp = stamp;
	if (watch->answered != asked) {
		watch->answered = asked;
		pthread_cond_broadcast(&assets->changed);
	}
}

static void mark_stale_claims(struct watch *watch)
{
	for (struct file_use *use = watch->uses; use; use = use->next_of_watch) {
		bool outdated = !stamp_equal(&use->stamp, &watch->stamp) || monotonic_ns() >= use->retry_ns;
		if (use->armed && outdated && has_settled(use) && !use->deps->stale) {
			use->deps->stale = true;
			assets_notify(watch->assets);
		}
	}
}

static int64_t next_look_ns(const struct watch *watch)
{
	if (!watch->assets->options.follow)
		return TIME_NEVER;
	int64_t now_ns = monotonic_ns();
	bool fresh = now_ns - watch->steady_since_ns < SETTLE_NS;
	return now_ns + (fresh ? BRIEF_SETTLE_NS : LOOK_INTERVAL_NS);
}

static void *run_watch(void *context)
{
	struct watch *watch = context;
	struct assets *assets = watch->assets;
	pthread_mutex_lock(&assets->lock);
	while (watch->uses) {
		look(watch);
		if (assets->options.follow)
			mark_stale_claims(watch);
		int64_t due_ns = next_look_ns(watch);
		while (watch->uses && watch->asked == watch->answered && monotonic_ns() < due_ns)
			condition_wait_until(&assets->changed, &assets->lock, due_ns);
	}
	struct watch **link = &assets->watches;
	while (*link != watch)
		link = &(*link)->next;
	*link = watch->next;
	free(watch);
	assets_end_thread(assets);
	return NULL;
}

static bool is_stalled(const struct watch *watch)
{
	return watch->looking_since_ns < monotonic_ns() - STALL_NS;
}

static bool share_folder(const char *a, const char *b)
{
	const char *name_a = basename(a), *name_b = basename(b);
	return name_a - a == name_b - b && strncmp(a, b, (size_t)(name_a - a)) == 0;
}

/* A stalled file stands in for its neighbours, or each would cost a wait and a thread. */
static struct watch *find_watch(struct assets *assets, const char *path)
{
	struct watch *stalled = NULL;
	for (struct watch *watch = assets->watches; watch; watch = watch->next) {
		if (strcmp(watch->path, path) == 0)
			return watch;
		if (is_stalled(watch) && share_folder(watch->path, path))
			stalled = watch;
	}
	return stalled;
}

static struct watch *start_watch(struct assets *assets, const char *path, struct error *error)
{
	size_t path_size = strlen(path) + 1;
	struct watch *watch = allocate(1, sizeof(*watch) + path_size, error);
	if (!watch)
		return NULL;
	*watch = (struct watch){assets, assets->watches, .looking_since_ns = TIME_NEVER};
	memcpy(watch->path, path, path_size);
	if (!assets_start_thread(assets, run_watch, watch, error)) {
		free(watch);
		return NULL;
	}
	assets->watches = watch;
	return watch;
}

struct file_use *file_use_get(struct asset_deps *deps, const char *path, int64_t settle_ns,
                              struct error *error)
{
	struct watch *watch = find_watch(deps->assets, path);
	if (!watch && !(watch = start_watch(deps->assets, path, error)))
		return NULL;
	for (struct file_use *use = deps->uses; use; use = use->next_of_claim) {
		if (use->watch == watch)
			return use;
	}
	struct file_use *use = allocate(1, sizeof(*use), error);
	if (!use)
		return NULL;
	*use = (struct file_use){deps, watch, deps->uses, watch->uses, settle_ns};
	deps->uses = watch->uses = use;
	return use;
}

void file_uses_release(struct asset_deps *deps)
{
	if (deps->uses)
		pthread_cond_broadcast(&deps->assets->changed);
	while (deps->uses) {
		struct file_use *use = deps->uses;
		struct file_use **link = &use->watch->uses;
		while (*link != use)
			link = &(*link)->next_of_watch;
		*link = use->next_of_watch;
		deps->uses = use->next_of_claim;
		free(use);
	}
}

/* Returns false once the deps is cancelled. */
static bool wait_a_moment(const struct asset_deps *deps)
{
	condition_wait_until(&deps->assets->changed, &deps->assets->lock,
	                     monotonic_ns() + CANCEL_POLL_NS);
	return !cancel_is_requested(&deps->cancel);
}

static bool await_look(struct file_use *use)
{
	struct watch *watch = use->watch;
	uint64_t ticket = ++watch->asked;
	pthread_cond_broadcast(&watch->assets->changed);
	while (watch->answered < ticket) {
		if (is_stalled(watch) || !wait_a_moment(use->deps))
			return false;
	}
	return true;
}

enum sight file_use_look(struct file_use *use, bool patient, struct stamp *stamp)
{
	*stamp = (struct stamp){0};
	if (!await_look(use))
		return SIGHT_STALLED;
	if (patient && !has_settled(use)) {
		int64_t until_ns = settled_ns(use);
		while (monotonic_ns() < until_ns && wait_a_moment(use->deps))
			continue;
		if (!await_look(use))
			return SIGHT_STALLED;
	}
	if (!has_settled(use))
		return SIGHT_CHANGING;
	*stamp = use->watch->stamp;
	return SIGHT_SETTLED;
}

void file_use_arm(struct file_use *use, const struct stamp *stamp, int64_t retry_ns)
{
	if (!use->armed)
		use->stamp = *stamp;
	use->retry_ns = use->armed ? min_int64(use->retry_ns, retry_ns) : retry_ns;
	use->armed = true;
}
