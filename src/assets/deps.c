#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/skipped.h"
#include "assets/watch.h"
#include "base/random.h"

/* Of the other files that one load names, so many are watched. */
#define MAX_NOTED_FILES 16
/* Such a file loads well each time, so the usual back-off would never begin. */
#define GIVEN_UP_NS (60 * NS_PER_S)

struct asset_deps *asset_deps_create(struct assets *assets, const char *root, struct error *error)
{
	size_t root_size = root ? strlen(root) + 1 : 0;
	struct asset_deps *deps = allocate(1, sizeof(*deps) + root_size, error);
	if (!deps)
		return NULL;
	deps->assets = assets;
	deps->root = root ? memcpy(deps + 1, root, root_size) : NULL;
	deps->cancel.parent = &assets->cancel;
	return deps;
}

void asset_deps_destroy(struct asset_deps *deps)
{
	if (!deps)
		return;
	pthread_mutex_lock(&deps->assets->lock);
	file_uses_release(deps);
	pthread_mutex_unlock(&deps->assets->lock);
	for (size_t i = 0; i < deps->warning_count; i++)
		free(deps->warnings[i]);
	free(deps);
}

void asset_deps_cancel(struct asset_deps *deps)
{
	deps->cancel.requested = true;
}

bool asset_deps_is_stale(const struct asset_deps *deps)
{
	return deps->stale;
}

bool asset_deps_has_skipped(const struct asset_deps *deps)
{
	return deps->has_skipped;
}

static void add_warning(struct asset_deps *deps, const char *warning)
{
	for (size_t i = 0; i < deps->warning_count; i++) {
		if (strcmp(deps->warnings[i], warning) == 0)
			return;
	}
	assets_log_warning(deps->assets, warning);
	char *copy = deps->warning_count < DEPS_MAX_WARNINGS ? strdup(warning) : NULL;
	if (copy)
		deps->warnings[deps->warning_count++] = copy;
}

void asset_deps_warn(struct asset_deps *deps, const char *format, ...)
{
	struct error warning;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(warning.message, sizeof(warning.message), format, arguments);
	va_end(arguments);

	pthread_mutex_lock(&deps->assets->lock);
	add_warning(deps, warning.message);
	pthread_mutex_unlock(&deps->assets->lock);
}

const char *asset_deps_warning(const struct asset_deps *deps, size_t index)
{
	pthread_mutex_lock(&deps->assets->lock);
	const char *warning = index < deps->warning_count ? deps->warnings[index] : NULL;
	pthread_mutex_unlock(&deps->assets->lock);
	return warning;
}

/* With the lock held. Returns whether the loader named other files. */
static bool take_notes(struct asset_deps *deps, const char *path, const char *notes)
{
	int file_count = 0;
	for (const char *note = notes; *note; note += strlen(note) + 1) {
		struct error error;
		if (*note == NOTE_WARNING) {
			error_set(&error, "%s%s%s", path ? path : "", path ? ": " : "", note + 1);
			add_warning(deps, error.message);
		} else if (*note == NOTE_FILE && file_count++ < MAX_NOTED_FILES) {
			struct file_use *use = file_use_get(deps, note + 1, SETTLE_NS, &error);
			struct stamp stamp;
			if (use) {
				file_use_look(use, false, &stamp);
				file_use_arm(use, &stamp, TIME_NEVER);
			}
		}
	}
	return file_count > 0;
}

/* With the lock held, which it releases while the loader works. */
static bool call(struct asset_deps *deps, struct loader *loader, struct load *load,
                 enum outcome *outcome, struct error *error)
{
	struct reply_message reply;
	pthread_mutex_unlock(&deps->assets->lock);
	bool done = loader_call(loader, load, &reply);
	pthread_mutex_lock(&deps->assets->lock);

	/* The fault may lie in another file, and then this one need not change to be cured. */
	bool used_others = take_notes(deps, load->path, reply.notes);
	*outcome = !done && used_others ? OUTCOME_TROUBLE : reply.outcome;
	*error = reply.error;
	return done;
}

/* A photo is no palette and no model, yet it remains a good picture. */
static uint32_t part_of(const struct load *load)
{
	return hash_pair(hash_pair(hash_text(load->loader), load->kind), (uint32_t)load->part) | 1;
}

/* Each of these arms the use, and fails with a cause that lacks the path. */

static bool fail_unsettled(struct file_use *use, const struct load *load, enum sight sight,
                           struct error *error)
{
	const struct stamp unknown = {0};
	file_use_arm(use, &unknown, TIME_NEVER);
	if (cancel_is_requested(&use->deps->cancel))
		return error_set(error, "loading was cancelled");
	if (sight != SIGHT_STALLED)
		return error_set(error, "is still being written");
	skipped_add(use->deps->assets, load->path, part_of(load), &unknown, OUTCOME_TROUBLE,
	            STALL_MESSAGE);
	return error_set(error, STALL_MESSAGE);
}

static bool load_version(struct file_use *use, const struct stamp *stamp, struct loader *loader,
                         struct load *load, bool *blameless, struct error *error)
{
	struct asset_deps *deps = use->deps;
	enum outcome outcome;
	bool done = call(deps, loader, load, &outcome, error);
	if (outcome == OUTCOME_UPGRADED) {
		*blameless = true;
		return false;
	}

	struct stamp after;
	enum sight sight = file_use_look(use, false, &after);
	if (!stamp_equal(stamp, &after) || cancel_is_requested(&deps->cancel)) {
		blob_finish(&load->blob);
		return fail_unsettled(use, load, sight, error);
	}
	int64_t retry_ns = TIME_NEVER;
	if (done)
		skipped_remove(deps->assets, load->path, part_of(load));
	else
		retry_ns =
			skipped_add(deps->assets, load->path, part_of(load), stamp, outcome, error->message);
	file_use_arm(use, stamp, retry_ns);
	return done;
}

static bool load_file(struct file_use *use, struct loader *loader, struct load *load,
                      bool *blameless, struct error *error)
{
	struct stamp stamp;
	enum sight sight = file_use_look(use, true, &stamp);
	if (sight != SIGHT_SETTLED)
		return fail_unsettled(use, load, sight, error);

	const struct skipped *skipped =
		skipped_find(use->deps->assets, load->path, part_of(load), &stamp);
	if (!skipped || monotonic_ns() >= skipped->retry_ns)
		return load_version(use, &stamp, loader, load, blameless, error);
	file_use_arm(use, &stamp, skipped->retry_ns);
	return error_set(error, "%s", skipped->cause);
}

bool asset_load_with(struct asset_deps *deps, struct loader *loader, struct load *load,
                     struct error *error)
{
	bool done;
	pthread_mutex_lock(&deps->assets->lock);
	if (load->path) {
		int64_t settle_ns = load->brief ? BRIEF_SETTLE_NS : SETTLE_NS;
		struct file_use *use = file_use_get(deps, load->path, settle_ns, error);
		bool blameless = !use;
		done = use && load_file(use, loader, load, &blameless, error);
		if (!done && !blameless)
			deps->has_skipped = true;
	} else {
		enum outcome outcome;
		done = call(deps, loader, load, &outcome, error);
	}
	pthread_mutex_unlock(&deps->assets->lock);
	return done || (load->path && error_prefix(error, "%s", load->path));
}

void asset_give_up(struct asset_deps *deps, const struct load *load, const char *cause)
{
	struct assets *assets = deps->assets;
	struct error error;
	pthread_mutex_lock(&assets->lock);
	const struct file_use *use = file_use_get(deps, load->path, SETTLE_NS, &error);
	if (use && !deps->stale) {
		skipped_add(assets, load->path, part_of(load), &use->stamp, OUTCOME_TROUBLE, cause);
		skipped_postpone(assets, load->path, part_of(load), monotonic_ns() + GIVEN_UP_NS);
	}
	deps->stale = true;
	assets_notify(assets);
	pthread_mutex_unlock(&assets->lock);
}

bool asset_load(struct asset_deps *deps, struct load *load, struct error *error)
{
	struct loader loader = {.root = deps->root, .cancel = &deps->cancel};
	bool done = asset_load_with(deps, &loader, load, error);
	loader_stop(&loader);
	return done;
}
