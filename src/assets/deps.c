#include "assets/deps.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/deps_private.h"

struct followed_link {
	struct downloads *downloads;
	struct followed_link *next;
};

struct asset_deps *asset_deps_create(struct media_index *index, const char *root,
                                     struct error *error)
{
	size_t root_size = root ? strlen(root) + 1 : 0;
	struct asset_deps *deps = allocate(1, sizeof(*deps) + root_size, error);
	if (!deps)
		return NULL;
	deps->index = index;
	deps->root = root ? memcpy(deps + 1, root, root_size) : NULL;
	deps->allows_links = !root;
	deps->cancel.parent = &index->cancel;
	deps->data_scope.clock = (struct data_clock){realtime_ns(), true};
	return deps;
}

void asset_deps_destroy(struct asset_deps *deps)
{
	if (!deps)
		return;
	if (deps->data_ops)
		deps->data_ops->destroy(deps);
	index_lock(deps->index);
	for (struct file_use *use = deps->uses, *next; use; use = next) {
		next = use->next;
		file_use_destroy(use);
	}
	index_unlock(deps->index);
	for (struct followed_link *link = deps->links, *next; link; link = next) {
		next = link->next;
		downloads_close(link->downloads);
		free(link);
	}
	for (size_t i = 0; i < deps->warning_count; i++)
		free(deps->warnings[i]);
	free(deps);
}

void asset_deps_cancel(struct asset_deps *deps)
{
	deps->cancel.requested = true;
}

void asset_deps_allow_links(struct asset_deps *deps)
{
	deps->allows_links = true;
}

const char *asset_deps_follow_link(struct asset_deps *deps, const char *source, const char *link,
                                   struct error *error)
{
	if (!deps->allows_links) {
		error_set(error, "this show may only name files inside its own folder, and no addresses");
		return NULL;
	}
	struct followed_link *followed = allocate(1, sizeof(*followed), error);
	if (!followed || !(followed->downloads =
	                       downloads_open_link(source, link, deps->index->options.follow, error))) {
		free(followed);
		return NULL;
	}
	index_lock(deps->index);
	followed->next = deps->links;
	deps->links = followed;
	index_unlock(deps->index);
	return downloads_name(followed->downloads);
}

bool asset_deps_is_stale(const struct asset_deps *deps)
{
	return deps->stale || (deps->data_ops && deps->data_ops->are_stale(deps));
}

bool asset_deps_is_cancelled(const struct asset_deps *deps)
{
	return cancel_is_requested(&deps->cancel);
}

enum asset_fault asset_deps_fault(const struct asset_deps *deps)
{
	return deps->fault;
}

struct file_use *deps_use(struct asset_deps *deps, const char *path, bool brief,
                          struct error *error)
{
	struct file_use *use = deps->uses;
	while (use && strcmp(use->file->path, path) != 0)
		use = use->next;
	if (!use && (use = file_use_create(deps->index, path, brief, &deps->stale, error))) {
		use->next = deps->uses;
		deps->uses = use;
	}
	return use;
}

void asset_deps_set_item(struct asset_deps *deps, const struct media_item *item,
                         const char *collection_path)
{
	deps->is_in_folder = item && strcmp(item->path, collection_path) != 0;
	deps->item = item;
}

/* For a failure that no load explains. The parts of loads are odd. */
static uint32_t part_of_item(const struct media_item *item)
{
	return 2 * (uint32_t)item->page;
}

void asset_deps_report_success(struct asset_deps *deps, int64_t length_ns)
{
	index_lock(deps->index);
	struct media_file *file = deps->item ? media_file_find(deps->index, deps->item->path) : NULL;
	if (file)
		media_file_remove_failure(deps->index, file,
		                          media_file_find_failure(file, part_of_item(deps->item)));
	if (file && length_ns > 0 && file->length_ns != length_ns) {
		file->length_ns = length_ns;
		media_file_announce(deps->index, file);
	}
	index_unlock(deps->index);
}

/* With the lock held. Where no load has failed, the item is blamed for a while all the same. */
static struct failure *failure_of_item(struct asset_deps *deps, struct media_file *file,
                                       const char *cause)
{
	if (deps->fault != FAULT_NONE)
		return file == deps->culprit ? media_file_find_failure(file, deps->culprit_part) : NULL;
	size_t length = strlen(file->path);
	if (strncmp(cause, file->path, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
		cause += length + 2;
	struct failure model = {.part = part_of_item(deps->item), .stamp = file->history.stamp};
	return media_file_add_failure(deps->index, file, &model, true, cause);
}

bool asset_deps_report_failure(struct asset_deps *deps, const char *cause)
{
	if (!deps->item || deps->fault == FAULT_LOADER)
		return false;
	struct error error;
	index_lock(deps->index);
	const struct media_item *partner = deps->item->partner;
	bool is_partners =
		partner && deps->fault != FAULT_NONE && strcmp(deps->culprit->path, partner->path) == 0;
	struct file_use *use =
		deps_use(deps, (is_partners ? partner : deps->item)->path, false, &error);
	struct failure *failure = use ? failure_of_item(deps, use->file, cause) : NULL;
	if (failure) {
		failure->broken_page = deps->item->page;
		media_file_announce(deps->index, use->file);
	}
	index_unlock(deps->index);
	return failure;
}

void deps_add_warning(struct asset_deps *deps, const char *warning)
{
	for (size_t i = 0; i < deps->warning_count; i++) {
		if (strcmp(deps->warnings[i], warning) == 0)
			return;
	}
	index_warn(deps->index, warning, 0);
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

	index_lock(deps->index);
	deps_add_warning(deps, warning.message);
	index_unlock(deps->index);
}

const char *asset_deps_warning(const struct asset_deps *deps, size_t index)
{
	index_lock(deps->index);
	const char *warning = index < deps->warning_count ? deps->warnings[index] : NULL;
	index_unlock(deps->index);
	return warning;
}
