/* Loads a settled version of a file, and keeps the media index informed of how that went. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "assets/deps_private.h"
#include "assets/loader_pool.h"
#include "assets/spare_copy.h"
#include "base/random.h"

/* Of the other files that one load names, so many are watched. */
#define MAX_NOTED_FILES 16
/* For a file that is rewritten while it is being read. */
#define MAX_TRIES 4
/* Such a file loads well each time, so the usual back-off would never begin. */
#define GIVEN_UP_NS (60 * NS_PER_S)

static const struct stamp no_version;

/* Everything that is static is called with the index's lock held, which it may release. */

struct attempt {
	struct asset_deps *deps;
	struct loader *loader; /* NULL for any */
	struct load *load;
	struct file_use *use;
	struct error *error; /* lacks the path */
};

/* Returns whether the loader named other files. */
static bool take_notes(struct asset_deps *deps, const char *path, const char *notes)
{
	int file_count = 0;
	for (const char *note = notes; *note; note += strlen(note) + 1) {
		struct error error;
		if (*note == NOTE_WARNING) {
			error_set(&error, "%s%s%s", path ? path : "", path ? ": " : "", note + 1);
			deps_add_warning(deps, error.message);
		} else if (*note == NOTE_FILE && file_count++ < MAX_NOTED_FILES) {
			struct file_use *use = deps_use(deps, note + 1, false, &error);
			bool known = use && file_use_look(use, &deps->cancel) &&
			             media_file_has_settled(deps->index, use->file, false);
			if (use)
				file_use_arm(use, known ? &use->file->history.stamp : &no_version, TIME_NEVER);
		}
	}
	return file_count > 0;
}

static enum outcome call(const struct attempt *attempt)
{
	struct asset_deps *deps = attempt->deps;
	struct reply_message reply;
	index_unlock(deps->index);
	bool done = attempt->loader
	                ? loader_call(attempt->loader, attempt->load, &reply)
	                : loader_pool_call(deps->root, &deps->cancel, attempt->load, &reply);
	index_lock(deps->index);

	bool used_others = take_notes(deps, attempt->load->path, reply.notes);
	*attempt->error = reply.error;
	if (reply.outcome == OUTCOME_UPGRADED)
		deps->fault = FAULT_LOADER;
	/* The fault may lie in another file, and then this one need not change to be cured. */
	return !done && used_others ? OUTCOME_TROUBLE : reply.outcome;
}

static uint32_t part_of(const struct load *load)
{
	return hash_pair(hash_pair(hash_text(load->loader), load->kind), (uint32_t)load->part) | 1;
}

static bool blame(const struct attempt *attempt, const struct stamp *stamp, int64_t retry_ns)
{
	struct asset_deps *deps = attempt->deps;
	file_use_arm(attempt->use, stamp, retry_ns);
	deps->fault = stamp->error == ENOENT ? FAULT_MISSING_FILE : FAULT_UNREADABLE_FILE;
	deps->culprit = attempt->use->file;
	deps->culprit_part = part_of(attempt->load);
	return false;
}

static bool is_item(const struct attempt *attempt)
{
	const struct media_item *item = attempt->deps->item;
	while (item && strcmp(item->path, attempt->load->path) != 0)
		item = item->partner;
	return item;
}

static bool fail(const struct attempt *attempt, const struct stamp *stamp, bool trouble, bool quiet)
{
	struct asset_deps *deps = attempt->deps;
	if (cancel_is_requested(&deps->cancel))
		return error_set(attempt->error, "loading was cancelled");
	/* An item that has been deleted is no fault; its listing is about to lose it. */
	quiet |= stamp->error == ENOENT && is_item(attempt) && !path_is_address(attempt->load->path);
	struct failure model = {NULL, part_of(attempt->load), *stamp, attempt->load->brief, quiet};
	const struct failure *failure = media_file_add_failure(deps->index, attempt->use->file, &model,
	                                                       trouble, attempt->error->message);
	return blame(attempt, stamp, failure ? failure->retry_ns : TIME_NEVER);
}

static bool fail_stalled(const struct attempt *attempt)
{
	error_set(attempt->error, STALL_MESSAGE);
	return fail(attempt, &no_version, false, false);
}

static bool fail_unsettled(const struct attempt *attempt)
{
	error_set(attempt->error, "is still being written");
	return fail(attempt, &no_version, false, true);
}

static bool await_settled(const struct attempt *attempt)
{
	struct asset_deps *deps = attempt->deps;
	const struct media_file *file = attempt->use->file;
	/* A second to settle, and a look to see that it has. */
	int64_t deadline_ns = monotonic_ns() + SETTLE_NS + 2 * BRIEF_SETTLE_NS;
	while (file_use_look(attempt->use, &deps->cancel)) {
		if (media_file_has_settled(deps->index, file, attempt->load->brief))
			return true;
		if (monotonic_ns() > deadline_ns)
			return fail_unsettled(attempt);
		int64_t until_ns = min_int64(history_settles_ns(&file->history, attempt->load->brief),
		                             monotonic_ns() + BRIEF_SETTLE_NS);
		while (monotonic_ns() < until_ns && !cancel_is_requested(&deps->cancel))
			index_wait(deps->index);
	}
	return fail_stalled(attempt);
}

static bool succeed(const struct attempt *attempt, const struct stamp *stamp)
{
	struct media_file *file = attempt->use->file;
	media_file_remove_failure(attempt->deps->index, file,
	                          media_file_find_failure(file, part_of(attempt->load)));
	file_use_arm(attempt->use, stamp, TIME_NEVER);
	attempt->use->loaded = true;
	return true;
}

static bool load_file(const struct attempt *attempt)
{
	const struct media_file *file = attempt->use->file;
	for (int tries = attempt->loader ? 1 : MAX_TRIES; tries > 0; tries--) {
		if (!await_settled(attempt))
			return false;
		struct stamp stamp = file->history.stamp;
		const struct failure *known = media_file_find_failure(file, part_of(attempt->load));
		if (known && stamp_equal(&known->stamp, &stamp) && monotonic_ns() < known->retry_ns) {
			error_set(attempt->error, "%s", known->cause);
			return blame(attempt, &stamp, known->retry_ns);
		}

		enum outcome outcome = call(attempt);
		if (outcome == OUTCOME_UPGRADED)
			return false;
		bool answers = file_use_look(attempt->use, &attempt->deps->cancel);
		bool same = answers && stamp_equal(&stamp, &file->history.stamp);
		/* What a rename has replaced meanwhile was whole all the same. */
		if (outcome == OUTCOME_DONE &&
		    (same || (answers && stamp.inode != file->history.stamp.inode)))
			return succeed(attempt, &stamp);
		if (same)
			return fail(attempt, &stamp, outcome == OUTCOME_TROUBLE, false);
		blob_finish(&attempt->load->blob);
		if (!answers)
			return fail_stalled(attempt);
	}
	return fail_unsettled(attempt);
}

/* Another stick may have the same paths. */
static bool may_have_spare(const struct attempt *attempt)
{
	const struct asset_deps *deps = attempt->deps;
	return attempt->load->spare != SPARE_NONE && deps->index->options.follow && !deps->root &&
	       !(deps->is_in_folder && is_item(attempt));
}

static void keep_spare(const struct attempt *attempt)
{
	struct media_index *index = attempt->deps->index;
	struct media_file *file = attempt->use->file;
	struct stamp stamp = attempt->use->stamp;
	if (!stamp_equal(&stamp, &file->history.stamp) || !spare_copy_is_wanted(index, file, &stamp))
		return;
	struct error error;
	struct load load = {attempt->load->loader, .kind = REQUEST_COPY_FILE, .path = file->path};
	if (call(&(struct attempt){attempt->deps, .load = &load, .error = &error}) == OUTCOME_DONE &&
	    file_use_look(attempt->use, &attempt->deps->cancel) &&
	    stamp_equal(&stamp, &file->history.stamp) && load.blob.size == (uint64_t)stamp.size)
		spare_copy_keep(index, file, &stamp, load.blob.bytes, load.blob.size);
	blob_finish(&load.blob);
}

/* The file's failure stays on record, and its error stands if the copy fails too. */
static bool load_spare(const struct attempt *attempt)
{
	struct asset_deps *deps = attempt->deps;
	struct media_file *file = attempt->use->file;
	if (deps->fault == FAULT_MISSING_FILE)
		spare_copy_drop(deps->index, file);
	/* Another load may replace the copy while the lock is released. */
	void *bytes =
		file->spare && deps->fault == FAULT_UNREADABLE_FILE ? malloc(file->spare->size) : NULL;
	if (!bytes)
		return false;
	file->spare->used_ns = monotonic_ns();
	struct error error;
	struct load load = *attempt->load;
	load.is_spare = true;
	load.input = memcpy(bytes, file->spare->bytes, file->spare->size);
	load.input_size = file->spare->size;
	attempt->use->loaded =
		call(&(struct attempt){deps, .load = &load, .error = &error}) == OUTCOME_DONE;
	free(bytes);
	attempt->load->blob = load.blob;
	if (attempt->use->loaded)
		deps->fault = FAULT_NONE;
	return attempt->use->loaded;
}

/* As with a spare copy, the latest one's failure stays on record. */
static bool load_address(const struct attempt *attempt)
{
	struct asset_deps *deps = attempt->deps;
	struct load *load = attempt->load;
	index_unlock(deps->index);
	download_await(load->path, &deps->cancel);
	index_lock(deps->index);
	load->copy = load->spare == SPARE_READ ? COPY_BEST : COPY_LATEST;
	if (load_file(attempt))
		return true;
	if (deps->fault != FAULT_UNREADABLE_FILE)
		return false;
	struct error error;
	load->copy = COPY_GOOD;
	if (call(&(struct attempt){deps, attempt->loader, load, .error = &error}) != OUTCOME_DONE)
		return false;
	deps->fault = FAULT_NONE;
	return attempt->use->loaded = true;
}

static bool load_file_or_spare(const struct attempt *attempt)
{
	if (path_is_address(attempt->load->path))
		return load_address(attempt);
	bool loaded = load_file(attempt);
	if (!may_have_spare(attempt))
		return loaded;
	if (loaded && attempt->load->spare == SPARE_KEEP)
		keep_spare(attempt);
	return loaded || load_spare(attempt);
}

bool asset_load_with(struct asset_deps *deps, struct loader *loader, struct load *load,
                     struct error *error)
{
	struct attempt attempt = {deps, loader, load, .error = error};
	index_lock(deps->index);
	if (load->path)
		attempt.use = deps_use(deps, load->path, load->brief, error);
	bool done =
		load->path ? attempt.use && load_file_or_spare(&attempt) : call(&attempt) == OUTCOME_DONE;
	index_unlock(deps->index);
	return done || (load->path && error_prefix(error, "%s", load->path));
}

bool asset_load(struct asset_deps *deps, struct load *load, struct error *error)
{
	/* An optional package's libraries are large, and keep what they have read. */
	if (!load->package)
		return asset_load_with(deps, NULL, load, error);
	struct loader loader = {.root = deps->root, .cancel = &deps->cancel};
	bool done = asset_load_with(deps, &loader, load, error);
	loader_stop(&loader);
	return done;
}

void asset_give_up(struct asset_deps *deps, const struct load *load, const char *cause)
{
	struct error error;
	index_lock(deps->index);
	const struct file_use *use = deps_use(deps, load->path, false, &error);
	if (use && !deps->stale) {
		struct failure model = {.part = part_of(load), .stamp = use->stamp};
		struct failure *failure =
			media_file_add_failure(deps->index, use->file, &model, true, cause);
		if (failure)
			failure->retry_ns = max_int64(failure->retry_ns, monotonic_ns() + GIVEN_UP_NS);
	}
	deps->fault = FAULT_FILE_IN_USE;
	deps->stale = true;
	index_announce(deps->index);
	index_unlock(deps->index);
}
