#include "assets/collection.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "assets/download.h"
#include "assets/media_file.h"
#include "assets/place.h"
#include "assets/probe.h"
#include "assets/scan.h"
#include "media/file_names.h"
#include "media/picture.h"

/*
 * A job looks at the last scan's landmarks, and scans again when one has changed, while files are
 * settling, and now and then in case a file system keeps no times for its folders. Each rest grows
 * with the work before it, so that a huge folder takes no larger share of the processor.
 */
#define LOOK_REST_NS (500 * NS_PER_MS)
#define LOOK_REST_FACTOR 400
#define SETTLING_REST_NS (250 * NS_PER_MS)
#define SETTLING_REST_FACTOR 10
#define RESCAN_REST_NS (30 * NS_PER_S)
#define RESCAN_REST_FACTOR 1000
/* Probing publishes what it has found, and lets other collections go first, this often. */
#define PROBE_SLICE_NS (200 * NS_PER_MS)

/* It ends itself, in its job, once it has no users. */
struct collection {
	struct collection_request request;
	struct job job;
	struct media_index *index;
	_Atomic int64_t progress_ns; /* when the disk last answered, or is next to be asked */

	int users;
	struct cancel cancel;
	struct media_file **files; /* with references, in natural order */
	size_t file_count;
	char *scan_problem, *problem; /* NULL for none; the second is as published */
	const struct listing *listing;
	unsigned listed_version; /* the index's */
	bool stall_logged;
	bool has_details;                      /* at some time, all its files had */
	char *unplayable[SCAN_MAX_UNPLAYABLE]; /* paths, up to a NULL */

	/* The job's own. */
	struct scan scan; /* for its landmarks */
	int64_t scan_cost_ns, rescan_ns;
};

static int64_t thread_time_ns(void)
{
	struct timespec time;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static int compare_collections(const void *first, const void *second)
{
	const struct collection_request *a = first, *b = second;
	int order = strcmp(a->path, b->path);
	if (order == 0)
		order = strcmp(a->root ? a->root : "", b->root ? b->root : "");
	if (order == 0)
		order = a->is_music - b->is_music;
	return order ? order : a->is_clip - b->is_clip;
}

/* Everything from here to `run` is called with the lock held. */

static bool awaits_probe(const struct collection *collection, const struct media_file *file)
{
	return !file->probed && probe_has_work(&collection->request, file->path) &&
	       media_file_has_settled(collection->index, file, false);
}

static bool awaits_details(const struct collection *collection, size_t index)
{
	return probe_lacks_details(&collection->request, collection->files, index) &&
	       media_file_has_settled(collection->index, collection->files[index], false);
}

/* The first from `start` on, or the count of files. */
static size_t next_unprobed(const struct collection *collection, size_t start)
{
	while (start < collection->file_count && !awaits_probe(collection, collection->files[start]) &&
	       !awaits_details(collection, start))
		start++;
	return start;
}

static size_t next_without_details(const struct collection *collection, size_t start)
{
	while (start < collection->file_count && !awaits_details(collection, start))
		start++;
	return start;
}

static bool lists_any(const struct collection *collection)
{
	for (size_t i = 0; i < collection->file_count; i++) {
		if (collection->files[i]->listed)
			return true;
	}
	return false;
}

static bool find_problem(const struct collection *collection, struct error *cause)
{
	if (collection->scan_problem)
		return !error_set(cause, "%s", collection->scan_problem);
	for (size_t i = 0; i < collection->file_count; i++) {
		const struct media_file *file = collection->files[i];
		if (file->pages > PICTURE_MAX_PAGES)
			return !error_set(cause, "%s has %d pages; the limit is %d", basename(file->path),
			                  file->pages, PICTURE_MAX_PAGES);
	}
	return collection->file_count == 0 &&
	       !error_set(cause, "holds no %s", collection->request.is_music ? "music" : "pictures");
}

static void warn_of(struct collection *collection, const char *cause)
{
	struct error warning;
	error_set(&warning, "skipping %s: %s", collection->request.path, cause);
	index_warn(collection->index, warning.message, collection->index->version);
}

static void set_problem(struct collection *collection, const char *cause)
{
	if (cause && collection->problem && strcmp(cause, collection->problem) == 0)
		return;
	if (cause)
		warn_of(collection, cause);
	free(collection->problem);
	collection->problem = cause ? strdup(cause) : NULL;
}

/* Returns false if memory ran out. */
static bool publish(struct collection *collection)
{
	struct error problem;
	bool has_problem = find_problem(collection, &problem);
	set_problem(collection, has_problem ? problem.message : NULL);
	if (has_problem)
		error_prefix(&problem, "%s", collection->request.path);
	bool needs_details = collection->request.needs_details;
	collection->has_details |= needs_details && lists_any(collection) &&
	                           next_without_details(collection, 0) == collection->file_count;
	const struct listing *listing =
		listing_create(collection->files, collection->file_count,
	                   next_unprobed(collection, 0) == collection->file_count,
	                   collection->has_details ? DETAILS_KNOWN
	                   : needs_details         ? DETAILS_AWAITED
	                                           : DETAILS_UNWANTED,
	                   has_problem ? problem.message : NULL);
	if (!listing)
		return false;

	/* If all files are about to settle, the old listing, or none, serves until they have. */
	if ((listing->count == 0 && !has_problem) ||
	    (collection->listing && listing_equal(listing, collection->listing))) {
		listing_unref(listing);
	} else {
		listing_unref(collection->listing);
		collection->listing = listing;
		index_announce(collection->index);
	}
	collection->listed_version = collection->index->version;
	return true;
}

/* Lets others have the lock in between, since there may be many. */
static void release_files(struct media_index *index, struct media_file **files, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		media_file_unref(index, files[i]);
		index_unlock(index);
		index_lock(index);
	}
	free(files);
}

/* NULL if memory ran out. */
static struct media_file *record(struct collection *collection, const struct scan_entry *entry,
                                 int64_t seen_ns, bool *settling)
{
	struct error error;
	struct media_file *file = media_file_get(collection->index, entry->path, &error);
	if (!file)
		return NULL;
	media_file_observe(file, &entry->stamp, seen_ns);
	bool settled = media_file_has_settled(collection->index, file, false);
	file->listed |= settled;
	file->probed &= !probe_is_worth_repeating(file);
	*settling |= !settled;
	return file;
}

static void set_unplayable(struct collection *collection, const struct scan_list *files)
{
	for (size_t i = 0; i < SCAN_MAX_UNPLAYABLE; i++) {
		free(collection->unplayable[i]);
		collection->unplayable[i] = i < files->count ? strdup(files->entries[i].path) : NULL;
	}
}

/* Returns whether it should scan again soon. */
static bool take_scan(struct collection *collection, const struct scan *scan, int64_t seen_ns)
{
	struct media_index *index = collection->index;
	struct media_file **files = calloc(scan->files.count + 1, sizeof(struct media_file *));
	bool settling = false;
	size_t count = 0;
	while (files && count < scan->files.count &&
	       (files[count] = record(collection, &scan->files.entries[count], seen_ns, &settling))) {
		count++;
		index_unlock(index);
		index_lock(index);
	}
	if (!files || count < scan->files.count) {
		release_files(index, files, count);
		return true;
	}
	struct media_file **old_files = collection->files;
	size_t old_count = collection->file_count;
	collection->files = files;
	collection->file_count = count;
	free(collection->scan_problem);
	collection->scan_problem = *scan->problem.message ? strdup(scan->problem.message) : NULL;
	set_unplayable(collection, &scan->unplayable);
	release_files(index, old_files, old_count);

	/* File times are coarse: a folder that has just changed can change again unseen. */
	for (size_t i = 0; i < scan->landmarks.count; i++)
		settling |= index->options.follow && stamp_is_recent(&scan->landmarks.entries[i].stamp);
	return settling;
}

static void rescan_soon(struct collection *collection)
{
	int64_t rest_ns = max_int64(SETTLING_REST_NS, SETTLING_REST_FACTOR * collection->scan_cost_ns);
	collection->rescan_ns = min_int64(collection->rescan_ns, index_next_look_ns(rest_ns));
}

static void rescan(struct collection *collection)
{
	const struct collection_request *request = &collection->request;
	struct scan *scan = &collection->scan;
	int64_t start_ns = thread_time_ns(), seen_ns = monotonic_ns();
	index_unlock(collection->index);
	scan_finish(scan);
	bool is_address = path_is_address(request->path);
	/* Its pages and length must be known before a picture is made offline. */
	if (is_address && !collection->index->options.follow)
		download_await(request->path, &collection->cancel);
	if (request->is_clip || is_address)
		scan_run_on_file(scan, request->path, &collection->progress_ns);
	else
		scan_run(scan, request->path, request->root, request->is_music, &collection->progress_ns);
	collection->progress_ns = TIME_NEVER;
	index_lock(collection->index);

	bool settling = take_scan(collection, scan, seen_ns);
	free(scan->files.entries);
	scan->files = (struct scan_list){0};
	if (scan->landmarks.count > 0 && !scan->landmarks.entries->stamp.error)
		job_set_place(&collection->job,
		              (struct job_place){collection->job.place.folder,
		                                 mount_of_device(scan->landmarks.entries->stamp.device)});
	collection->scan_cost_ns = thread_time_ns() - start_ns;
	int64_t rest_ns = max_int64(RESCAN_REST_NS, RESCAN_REST_FACTOR * collection->scan_cost_ns);
	collection->rescan_ns =
		collection->index->options.follow ? monotonic_ns() + rest_ns : TIME_NEVER;
	if (settling)
		rescan_soon(collection);
}

/* Returns how long to rest before the next look. */
static int64_t look_at_landmarks(struct collection *collection)
{
	int64_t start_ns = thread_time_ns();
	bool changed = false;
	index_unlock(collection->index);
	for (size_t i = 0; i < collection->scan.landmarks.count && !changed; i++) {
		const struct scan_entry *landmark = &collection->scan.landmarks.entries[i];
		collection->progress_ns = monotonic_ns();
		struct stamp stamp = stamp_of(landmark->path);
		changed = !stamp_equal(&stamp, &landmark->stamp);
	}
	collection->progress_ns = TIME_NEVER;
	index_lock(collection->index);
	/* Not at once, so that a file which was removed to be replaced comes back unnoticed. */
	if (changed)
		rescan_soon(collection);
	return max_int64(LOOK_REST_NS, LOOK_REST_FACTOR * (thread_time_ns() - start_ns));
}

/* Returns whether any files are left. */
static bool probe_some(struct collection *collection)
{
	int64_t until_ns = monotonic_ns() + PROBE_SLICE_NS;
	const struct collection_request *request = &collection->request;
	size_t count = collection->file_count, next = next_without_details(collection, 0);
	while (next < count && monotonic_ns() < until_ns && collection->users > 0) {
		struct media_file *batch[PROBE_BATCH];
		size_t size = 0;
		for (; next < count && size < PROBE_BATCH;
		     next = next_without_details(collection, next + 1))
			batch[size++] = collection->files[next];
		probe_details(collection->index, batch, size, request, &collection->cancel);
	}
	for (next = next_unprobed(collection, 0);
	     next < count && monotonic_ns() < until_ns && collection->users > 0;
	     next = next_unprobed(collection, next + 1)) {
		if (awaits_probe(collection, collection->files[next]))
			probe_file(collection->index, collection->files[next], request, &collection->cancel);
	}
	return next_unprobed(collection, 0) < count;
}

static void update(struct collection *collection)
{
	struct media_index *index = collection->index;
	int64_t rest_ns = LOOK_REST_NS;
	bool scans = monotonic_ns() >= collection->rescan_ns;
	collection->progress_ns = TIME_NEVER;
	if (scans)
		rescan(collection);
	else if (index->options.follow)
		rest_ns = look_at_landmarks(collection);
	collection->stall_logged = false;

	/* Only a collection that has nothing to offer yet does so before it has probed. */
	if (collection->files && !collection->listing)
		publish(collection);
	bool probes =
		(scans || (collection->listing && !collection->listing->is_probed)) && collection->files;
	bool has_more = probes && probe_some(collection);
	if (probes && !publish(collection))
		rescan_soon(collection);

	int64_t due_ns = index->options.follow ? index_next_look_ns(rest_ns) : TIME_NEVER;
	due_ns = has_more ? monotonic_ns() : min_int64(due_ns, collection->rescan_ns);
	collection->progress_ns = due_ns;
	if (due_ns != TIME_NEVER)
		job_submit_at(&collection->job, due_ns);
}

static void run(struct job *job)
{
	struct collection *collection = CONTAINER_OF(job, struct collection, job);
	struct media_index *index = collection->index;
	index_lock(index);
	collection->cancel.requested = false;
	if (collection->users > 0)
		update(collection);
	if (collection->users == 0) {
		tdelete(collection, &index->collections, compare_collections);
		release_files(index, collection->files, collection->file_count);
		job_release(job);
	}
	index_unlock(index);
}

static void destroy(struct job *job)
{
	struct collection *collection = CONTAINER_OF(job, struct collection, job);
	struct media_index *index = collection->index;
	listing_unref(collection->listing);
	scan_finish(&collection->scan);
	set_unplayable(collection, &(struct scan_list){0});
	free(collection->scan_problem);
	free(collection->problem);
	free(collection);
	index_unref(index);
}

static struct collection *create(struct media_index *index,
                                 const struct collection_request *request, struct error *error)
{
	size_t path_size = strlen(request->path) + 1;
	size_t root_size = request->root ? strlen(request->root) + 1 : 0;
	struct collection *collection = allocate(1, sizeof(*collection) + path_size + root_size, error);
	if (!collection)
		return NULL;
	char *texts = (char *)(collection + 1);
	collection->request = *request;
	collection->request.path = memcpy(texts, request->path, path_size);
	if (request->root)
		collection->request.root = memcpy(texts + path_size, request->root, root_size);
	if (!tsearch(collection, &index->collections, compare_collections)) {
		free(collection);
		error_no_memory(error);
		return NULL;
	}
	collection->job = (struct job){JOB_SCAN, run, destroy};
	collection->index = index;
	collection->cancel.parent = &index->cancel;
	collection->progress_ns = monotonic_ns();
	index->references++;
	job_set_place(&collection->job, index_place_of(index, request->path));
	return collection;
}

struct collection *collection_open(struct media_index *index,
                                   const struct collection_request *request, struct error *error)
{
	index_lock(index);
	struct collection **found = tfind(request, &index->collections, compare_collections);
	struct collection *collection = found ? *found : create(index, request, error);
	if (collection) {
		collection->users++;
		struct collection_request *own = &collection->request;
		bool needs_more = (request->needs_lengths && !own->needs_lengths) ||
		                  (request->needs_details && !own->needs_details);
		own->needs_lengths |= request->needs_lengths;
		own->needs_details |= request->needs_details;
		if (needs_more && collection->listing)
			publish(collection);
		job_submit(&collection->job);
	}
	index_unlock(index);
	return collection;
}

void collection_close(struct collection *collection)
{
	if (!collection)
		return;
	struct media_index *index = collection->index;
	index_lock(index);
	if (--collection->users == 0) {
		collection->cancel.requested = true;
		job_submit(&collection->job);
	}
	index_unlock(index);
}

static bool has_news(const struct collection *collection)
{
	for (size_t i = 0; i < collection->file_count; i++) {
		if (collection->files[i]->changed_version > collection->listed_version)
			return true;
	}
	return false;
}

const struct listing *collection_listing(struct collection *collection)
{
	struct media_index *index = collection->index;
	index_lock(index);
	if (collection->listing && collection->listed_version != index->version &&
	    (!has_news(collection) || publish(collection)))
		collection->listed_version = index->version;
	const struct listing *listing = listing_ref(collection->listing);
	index_unlock(index);
	return listing;
}

int64_t collection_silence_ns(const struct collection *collection)
{
	return max_int64(monotonic_ns() - collection->progress_ns, 0);
}

static bool is_stalled(const struct collection *collection)
{
	return collection_silence_ns(collection) > STALL_NS;
}

bool collection_check_stall(struct collection *collection)
{
	if (!is_stalled(collection))
		return false;
	index_lock(collection->index);
	if (!collection->stall_logged)
		warn_of(collection, STALL_MESSAGE);
	collection->stall_logged = true;
	index_unlock(collection->index);
	return true;
}

void collection_wait(struct collection *collection)
{
	struct media_index *index = collection->index;
	index_lock(index);
	while (!(collection->listing && collection->listing->is_probed) && !is_stalled(collection) &&
	       !index->cancel.requested) {
		/* In case no thread could be started for it. */
		job_submit_at(&collection->job, monotonic_ns() + CANCEL_POLL_NS);
		index_wait(index);
	}
	index_unlock(index);
}

struct visitor {
	void (*visit)(void *context, const struct skipped_file *skipped);
	void *context;
};

static void visit_unplayable(const struct collection *collection, const struct visitor *visitor)
{
	for (size_t i = 0; i < SCAN_MAX_UNPLAYABLE && collection->unplayable[i]; i++) {
		const char *path = collection->unplayable[i];
		visitor->visit(visitor->context,
		               &(struct skipped_file){path, name_remedy(path), .unplayable = true});
	}
}

void collection_visit_unplayable(struct collection *collection,
                                 void (*visit)(void *context, const struct skipped_file *skipped),
                                 void *context)
{
	index_lock(collection->index);
	visit_unplayable(collection, &(struct visitor){visit, context});
	index_unlock(collection->index);
}

static void visit_problem(const void *node, VISIT order, void *context)
{
	const struct collection *collection = *(struct collection *const *)node;
	const struct visitor *visitor = context;
	const char *cause = is_stalled(collection) ? STALL_MESSAGE : collection->problem;
	if ((order != postorder && order != leaf) || collection->users == 0)
		return;
	if (cause)
		visitor->visit(visitor->context, &(struct skipped_file){collection->request.path, cause});
	visit_unplayable(collection, visitor);
}

void collections_visit_problems(struct media_index *index,
                                void (*visit)(void *context, const struct skipped_file *skipped),
                                void *context)
{
	twalk_r(index->collections, visit_problem, &(struct visitor){visit, context});
}
