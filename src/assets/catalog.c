#include "assets/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "assets/listing.h"
#include "assets/skipped.h"
#include "media/path.h"
#include "media/picture.h"

/*
 * A thread looks at the last scan's landmarks, and scans again when one has changed, while files
 * are settling, and now and then in case a file system keeps no times for its folders. Each rest
 * grows with the work before it, so that a huge folder takes no larger share of the processor.
 */
#define LOOK_REST_NS (500 * NS_PER_MS)
#define LOOK_REST_FACTOR 400
#define SETTLING_REST_NS (250 * NS_PER_MS)
#define SETTLING_REST_FACTOR 10
#define RESCAN_REST_NS (30 * NS_PER_S)
#define RESCAN_REST_FACTOR 1000

struct catalog {
	struct assets *assets;
	const char *path, *root;
	struct cancel cancel;
	_Atomic int64_t progress_ns; /* when the disk last answered; TIME_NEVER if it is not asked */

	const struct listing *listing;
	bool closed, stall_reported;

	/* The thread's own. */
	struct scan scan;
	bool settling;
	int64_t scan_cost_ns;
};

static int64_t thread_time_ns(void)
{
	struct timespec time;
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

/* A document that does not open gets one page, whose load then says what is wrong. */
static void count_pages(struct catalog *catalog, struct scan_entry *file)
{
	int32_t pages = 1;
	file->counted = true;
	if (path_names_document(file->path)) {
		struct loader loader = {.root = catalog->root, .cancel = &catalog->cancel};
		struct load load = {.loader = "picture",
		                    .kind = PICTURE_COUNT_PAGES,
		                    .path = file->path,
		                    .info = &pages,
		                    .info_size = sizeof(pages)};
		struct reply_message reply;
		loader_call(&loader, &load, &reply);
		loader_stop(&loader);
		blob_finish(&load.blob);
		file->counted = reply.outcome == OUTCOME_DONE || reply.outcome == OUTCOME_REFUSED;
	}
	file->pages = max_int(pages, 1);
}

/* A file joins the listing once it has settled, and stays in it while it is being replaced. */
static void update_file(struct catalog *catalog, struct scan *scan, struct scan_entry *file)
{
	const struct scan_entry *before = scan_find(&catalog->scan, file->path);
	if (before && stamp_equal(&before->stamp, &file->stamp)) {
		file->steady_since_ns = before->steady_since_ns;
		file->counted = before->counted;
	} else {
		file->steady_since_ns = before ? monotonic_ns() : stamp_steady_since_ns(&file->stamp);
	}
	file->listed = before && before->listed;
	file->pages = before ? before->pages : 0;

	if (catalog->assets->options.follow && monotonic_ns() - file->steady_since_ns < SETTLE_NS) {
		catalog->settling = true;
		return;
	}
	file->listed = true;
	if (!file->counted)
		count_pages(catalog, file);
	if (file->pages > PICTURE_MAX_PAGES) {
		error_set(&scan->problem, "%s has %d pages; the limit is %d", basename(file->path),
		          file->pages, PICTURE_MAX_PAGES);
		file->listed = false;
	}
}

struct departure {
	const struct scan *before, *now;
};

static bool has_departed(const struct skipped *skipped, const void *context)
{
	const struct departure *departure = context;
	return scan_find(departure->before, skipped->path) && !scan_find(departure->now, skipped->path);
}

/* With the lock held. */
static void record_problem(struct catalog *catalog, const char *cause)
{
	if (cause)
		skipped_add(catalog->assets, catalog->path, PART_CATALOG, &(struct stamp){0},
		            OUTCOME_REFUSED, cause);
	else
		skipped_remove(catalog->assets, catalog->path, PART_CATALOG);
}

static const char *problem_of(const struct scan *scan)
{
	if (*scan->problem.message)
		return scan->problem.message;
	return scan->files.count == 0 ? "holds no pictures" : NULL;
}

/* NULL if there is nothing new to say. */
static const struct listing *make_listing(struct catalog *catalog, const struct scan *scan)
{
	struct error problem;
	const char *cause = problem_of(scan);
	error_set(&problem, "%s: %s", catalog->path, cause ? cause : "");
	const struct listing *listing = listing_create(scan, cause ? problem.message : NULL);
	catalog->settling |= !listing;

	/* If all files are about to settle, the old listing, or none, serves until they have. */
	if (listing && ((listing->count == 0 && !cause) ||
	                (catalog->listing && listing_equal(listing, catalog->listing)))) {
		listing_unref(listing);
		return NULL;
	}
	return listing;
}

static void rescan(struct catalog *catalog)
{
	int64_t start_ns = thread_time_ns();
	struct scan scan;
	scan_run(&scan, catalog->path, catalog->root, &catalog->progress_ns);
	catalog->progress_ns = TIME_NEVER;
	catalog->settling = false;
	for (size_t i = 0; i < scan.files.count && !cancel_is_requested(&catalog->cancel); i++)
		update_file(catalog, &scan, &scan.files.entries[i]);
	/* File times are coarse: a folder that has just changed can change again unseen. */
	for (size_t i = 0; i < scan.landmarks.count; i++)
		catalog->settling |= stamp_is_recent(&scan.landmarks.entries[i].stamp);
	const struct listing *listing = make_listing(catalog, &scan), *unused = listing;

	struct assets *assets = catalog->assets;
	pthread_mutex_lock(&assets->lock);
	if (!catalog->closed) {
		skipped_remove_if(assets, has_departed, &(struct departure){&catalog->scan, &scan});
		record_problem(catalog, problem_of(&scan));
		if (listing) {
			unused = catalog->listing;
			catalog->listing = listing;
			pthread_cond_broadcast(&assets->changed);
			assets_notify(assets);
		}
	}
	pthread_mutex_unlock(&assets->lock);
	listing_unref(unused);
	scan_finish(&catalog->scan);
	catalog->scan = scan;
	catalog->scan_cost_ns = thread_time_ns() - start_ns;
}

static bool landmarks_have_changed(struct catalog *catalog)
{
	bool changed = false;
	for (size_t i = 0; i < catalog->scan.landmarks.count && !changed; i++) {
		const struct scan_entry *landmark = &catalog->scan.landmarks.entries[i];
		catalog->progress_ns = monotonic_ns();
		struct stamp stamp = stamp_of(landmark->path);
		changed = !stamp_equal(&stamp, &landmark->stamp);
	}
	catalog->progress_ns = TIME_NEVER;
	return changed;
}

/* Returns false once the catalog is closed. */
static bool rest(struct catalog *catalog, int64_t rest_ns)
{
	struct assets *assets = catalog->assets;
	bool looks_again = assets->options.follow || !catalog->listing;
	int64_t deadline_ns = looks_again ? monotonic_ns() + rest_ns : TIME_NEVER;
	pthread_mutex_lock(&assets->lock);
	/* The problem is recorded again in case it has been forgotten, or hidden by a stall. */
	if (!catalog->closed && (catalog->stall_reported || problem_of(&catalog->scan)))
		record_problem(catalog, problem_of(&catalog->scan));
	catalog->stall_reported = false;
	while (!catalog->closed && monotonic_ns() < deadline_ns)
		condition_wait_until(&assets->changed, &assets->lock, deadline_ns);
	bool open = !catalog->closed;
	pthread_mutex_unlock(&assets->lock);
	return open;
}

/* Returns false once the catalog is closed. */
static bool await_rescan(struct catalog *catalog)
{
	int64_t due_ns =
		monotonic_ns() + max_int64(RESCAN_REST_NS, RESCAN_REST_FACTOR * catalog->scan_cost_ns);
	int64_t look_cost_ns = 0;
	while (!catalog->settling && monotonic_ns() < due_ns) {
		if (!rest(catalog, max_int64(LOOK_REST_NS, LOOK_REST_FACTOR * look_cost_ns)))
			return false;
		int64_t start_ns = thread_time_ns();
		catalog->settling = landmarks_have_changed(catalog);
		look_cost_ns = thread_time_ns() - start_ns;
	}
	/* This also lets a file that was removed to be replaced come back unnoticed. */
	return rest(catalog, max_int64(SETTLING_REST_NS, SETTLING_REST_FACTOR * catalog->scan_cost_ns));
}

static void *run_catalog(void *context)
{
	struct catalog *catalog = context;
	do
		rescan(catalog);
	while (await_rescan(catalog));

	struct assets *assets = catalog->assets;
	listing_unref(catalog->listing);
	scan_finish(&catalog->scan);
	free(catalog);
	pthread_mutex_lock(&assets->lock);
	assets_end_thread(assets);
	return NULL;
}

struct catalog *catalog_create(struct assets *assets, const char *path, const char *root,
                               struct error *error)
{
	size_t path_size = strlen(path) + 1, root_size = root ? strlen(root) + 1 : 0;
	struct catalog *catalog = allocate(1, sizeof(*catalog) + path_size + root_size, error);
	if (!catalog)
		return NULL;
	char *texts = (char *)(catalog + 1);
	catalog->assets = assets;
	catalog->path = memcpy(texts, path, path_size);
	catalog->root = root ? memcpy(texts + path_size, root, root_size) : NULL;
	catalog->cancel.parent = &assets->cancel;
	catalog->progress_ns = TIME_NEVER;

	pthread_mutex_lock(&assets->lock);
	bool started = assets_start_thread(assets, run_catalog, catalog, error);
	pthread_mutex_unlock(&assets->lock);
	if (started)
		return catalog;
	free(catalog);
	return NULL;
}

/* The thread frees it, since that may be stuck in a scan. */
void catalog_destroy(struct catalog *catalog)
{
	if (!catalog)
		return;
	struct assets *assets = catalog->assets;
	pthread_mutex_lock(&assets->lock);
	catalog->cancel.requested = true;
	catalog->closed = true;
	pthread_cond_broadcast(&assets->changed);
	pthread_mutex_unlock(&assets->lock);
}

static bool is_stalled(const struct catalog *catalog)
{
	return catalog->progress_ns < monotonic_ns() - STALL_NS;
}

const struct listing *catalog_listing(struct catalog *catalog, bool wait)
{
	struct assets *assets = catalog->assets;
	pthread_mutex_lock(&assets->lock);
	while (wait && !catalog->listing && !is_stalled(catalog) && !assets->cancel.requested)
		condition_wait_until(&assets->changed, &assets->lock, monotonic_ns() + CANCEL_POLL_NS);
	if (is_stalled(catalog) && !catalog->stall_reported) {
		record_problem(catalog, STALL_MESSAGE);
		catalog->stall_reported = true;
	}
	const struct listing *listing = catalog->listing ? listing_ref(catalog->listing) : NULL;
	pthread_mutex_unlock(&assets->lock);
	return listing;
}
