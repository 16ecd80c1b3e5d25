#include "assets/watch.h"

#include <stdlib.h>

#include "assets/place.h"

#define LOOK_REST_NS (400 * NS_PER_MS)
/* Files that have only failed share this many looks a second, however many they are. */
#define FAILED_LOOKS_PER_S 400

/* It ends itself, in its job, once nothing needs it. */
struct watch {
	struct job job;
	struct media_index *index;
	struct media_file *file;
	TAILQ_ENTRY(watch) link;
	LIST_HEAD(, file_use) uses;
	int64_t due_ns; /* of the next look, or of the one that is under way */
};

static void schedule(struct watch *watch, int64_t due_ns)
{
	watch->due_ns = min_int64(watch->due_ns, due_ns);
	job_submit_at(&watch->job, due_ns);
}

static bool is_needed(const struct watch *watch)
{
	/* A failure that is no fault matters only to a collection. */
	bool is_collected = watch->file->references > 1 + !!watch->file->spare;
	for (const struct failure *each = watch->file->failures; each; each = each->next) {
		if (!each->quiet || is_collected)
			return true;
	}
	return !LIST_EMPTY(&watch->uses);
}

static void forget_failures(struct watch *watch)
{
	while (watch->file->failures)
		media_file_remove_failure(watch->index, watch->file, watch->file->failures);
}

static void end(struct watch *watch)
{
	struct media_index *index = watch->index;
	forget_failures(watch);
	TAILQ_REMOVE(&index->watches, watch, link);
	index->watch_count--;
	watch->file->watch = NULL;
	media_file_unref(index, watch->file);
	job_release(&watch->job);
}

static void mark_stale_uses(struct watch *watch)
{
	const struct media_file *file = watch->file;
	for (struct file_use *use = LIST_FIRST(&watch->uses); use; use = LIST_NEXT(use, link)) {
		bool outdated =
			!stamp_equal(&use->stamp, &file->history.stamp) || monotonic_ns() >= use->retry_ns;
		if (use->armed && outdated && !*use->stale &&
		    media_file_has_settled(watch->index, file, use->brief)) {
			*use->stale = true;
			index_announce(watch->index);
		}
	}
}

static int64_t rest_ns(const struct watch *watch)
{
	if (LIST_EMPTY(&watch->uses))
		return max_int64(LOOK_REST_NS,
		                 (int64_t)watch->index->watch_count * NS_PER_S / FAILED_LOOKS_PER_S);
	bool is_fresh = monotonic_ns() - watch->file->history.steady_since_ns < SETTLE_NS;
	return is_fresh ? BRIEF_SETTLE_NS : LOOK_REST_NS;
}

static void look(struct watch *watch)
{
	struct media_index *index = watch->index;
	int64_t began_ns = monotonic_ns();
	index_unlock(index);
	struct stamp stamp = stamp_of(watch->file->path);
	index_lock(index);

	watch->due_ns = TIME_NEVER;
	media_file_observe(watch->file, &stamp, began_ns);
	pthread_cond_broadcast(&index->changed);
	if (!stamp.error)
		job_set_place(&watch->job,
		              (struct job_place){watch->job.place.folder, mount_of_device(stamp.device)});
	if (index->options.follow) {
		media_file_review_failures(index, watch->file);
		mark_stale_uses(watch);
		schedule(watch, index_next_look_ns(rest_ns(watch)));
	}
}

static void run(struct job *job)
{
	struct watch *watch = CONTAINER_OF(job, struct watch, job);
	index_lock(watch->index);
	if (is_needed(watch))
		look(watch);
	if (!is_needed(watch))
		end(watch);
	index_unlock(watch->index);
}

static void destroy(struct job *job)
{
	struct watch *watch = CONTAINER_OF(job, struct watch, job);
	struct media_index *index = watch->index;
	free(watch);
	index_unref(index);
}

static struct watch *get_watch(struct media_index *index, const char *path, struct error *error)
{
	struct media_file *file = media_file_find(index, path);
	if (file && file->watch)
		return file->watch;
	struct watch *watch = allocate(1, sizeof(*watch), error);
	if (!watch || !(file = media_file_get(index, path, error))) {
		free(watch);
		return NULL;
	}
	*watch = (struct watch){{JOB_LOOK, run, destroy}, index, file, .due_ns = TIME_NEVER};
	job_set_place(&watch->job, index_place_of(index, path));
	TAILQ_INSERT_TAIL(&index->watches, watch, link);
	index->watch_count++;
	index->references++;
	return file->watch = watch;
}

struct file_use *file_use_create(struct media_index *index, const char *path, bool brief,
                                 atomic_bool *stale, struct error *error)
{
	struct file_use *use = allocate(1, sizeof(*use), error);
	struct watch *watch = use ? get_watch(index, path, error) : NULL;
	if (!watch) {
		free(use);
		return NULL;
	}
	*use = (struct file_use){watch->file, .brief = brief, .stale = stale};
	LIST_INSERT_HEAD(&watch->uses, use, link);
	if (index->options.follow)
		schedule(watch, index_next_look_ns(LOOK_REST_NS));
	return use;
}

void file_use_destroy(struct file_use *use)
{
	struct watch *watch = use->file->watch;
	LIST_REMOVE(use, link);
	free(use);
	if (!is_needed(watch))
		job_submit(&watch->job);
}

void file_use_arm(struct file_use *use, const struct stamp *stamp, int64_t retry_ns)
{
	if (!use->armed)
		use->stamp = *stamp;
	use->retry_ns = use->armed ? min_int64(use->retry_ns, retry_ns) : retry_ns;
	use->armed = true;
}

bool file_use_look(struct file_use *use, const struct cancel *cancel)
{
	struct watch *watch = use->file->watch;
	for (int64_t asked_ns = monotonic_ns(); use->file->history.seen_ns < asked_ns;) {
		if (cancel_is_requested(cancel) || watch->due_ns < monotonic_ns() - STALL_NS)
			return false;
		schedule(watch, monotonic_ns());
		index_wait(watch->index);
	}
	return true;
}

static bool shows_an_earlier_version(const struct watch *watch, const struct failure *failure)
{
	if (watch->file->spare && failure->broken_page < 0 && failure->stamp.mode)
		return true;
	for (struct file_use *use = LIST_FIRST(&watch->uses); use; use = LIST_NEXT(use, link)) {
		if (use->loaded &&
		    (watch->file->history.is_address ? !failure->stamp.error
		                                     : !stamp_equal(&use->stamp, &failure->stamp)))
			return true;
	}
	return false;
}

void watches_visit_failures(struct media_index *index,
                            void (*visit)(void *context, const struct skipped_file *skipped),
                            void *context)
{
	for (struct watch *watch = TAILQ_FIRST(&index->watches); watch;
	     watch = TAILQ_NEXT(watch, link)) {
		for (const struct failure *each = watch->file->failures; each; each = each->next) {
			if (!each->quiet)
				visit(context, &(struct skipped_file){watch->file->path, each->cause,
				                                      shows_an_earlier_version(watch, each)});
		}
	}
}

void watches_forget_failures(struct media_index *index)
{
	for (struct watch *watch = TAILQ_FIRST(&index->watches); watch;
	     watch = TAILQ_NEXT(watch, link)) {
		forget_failures(watch);
		if (!is_needed(watch))
			job_submit(&watch->job);
	}
}
