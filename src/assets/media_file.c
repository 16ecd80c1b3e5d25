#include "assets/media_file.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "media/picture.h"

#define FIRST_RETRY_NS (5 * NS_PER_S)
#define MAX_RETRY_DOUBLINGS 8

static int compare_files(const void *a, const void *b)
{
	return strcmp(((const struct media_file *)a)->path, ((const struct media_file *)b)->path);
}

struct media_file *media_file_find(const struct media_index *index, const char *path)
{
	struct media_file **found = tfind(&(struct media_file){path}, &index->files, compare_files);
	return found ? *found : NULL;
}

struct media_file *media_file_get(struct media_index *index, const char *path, struct error *error)
{
	struct media_file *file = media_file_find(index, path);
	if (!file) {
		size_t path_size = strlen(path) + 1;
		if (!(file = allocate(1, sizeof(*file) + path_size, error)))
			return NULL;
		file->path = memcpy(file + 1, path, path_size);
		if (!tsearch(file, &index->files, compare_files)) {
			free(file);
			error_no_memory(error);
			return NULL;
		}
	}
	file->references++;
	return file;
}

void media_file_unref(struct media_index *index, struct media_file *file)
{
	if (--file->references > 0)
		return;
	tdelete(file, &index->files, compare_files);
	free(file);
}

void media_file_observe(struct media_file *file, const struct stamp *stamp, int64_t seen_ns)
{
	if (history_add(&file->history, file->path, stamp, seen_ns)) {
		file->probed = false;
		file->details_are_old = true;
	}
}

bool media_file_has_settled(const struct media_index *index, const struct media_file *file,
                            bool brief)
{
	return file->history.seen_ns != 0 &&
	       (!index->options.follow || monotonic_ns() >= history_settles_ns(&file->history, brief));
}

void media_file_announce(struct media_index *index, struct media_file *file)
{
	index_announce(index);
	file->changed_version = index->version;
}

/* A document that has not been counted, or does not open, has one page. */
int media_file_listed_pages(const struct media_file *file)
{
	return file->listed && file->pages <= PICTURE_MAX_PAGES ? max_int(file->pages, 1) : 0;
}

bool media_file_is_broken(const struct media_file *file, int page)
{
	const struct failure *failure = file->failures;
	while (failure && failure->broken_page != page)
		failure = failure->next;
	return failure;
}

struct failure *media_file_find_failure(const struct media_file *file, uint32_t part)
{
	struct failure *failure = file->failures;
	while (failure && failure->part != part)
		failure = failure->next;
	return failure;
}

void media_file_remove_failure(struct media_index *index, struct media_file *file,
                               struct failure *failure)
{
	if (!failure)
		return;
	struct failure **link = &file->failures;
	while (*link != failure)
		link = &(*link)->next;
	*link = failure->next;
	if (failure->broken_page >= 0)
		media_file_announce(index, file);
	free(failure);
}

struct failure *media_file_add_failure(struct media_index *index, struct media_file *file,
                                       const struct failure *model, bool trouble, const char *cause)
{
	struct failure *before = media_file_find_failure(file, model->part);
	bool recurs = before && stamp_equal(&before->stamp, &model->stamp);
	if (!model->quiet && !(recurs && strcmp(before->cause, cause) == 0)) {
		struct error warning;
		error_set(&warning, "skipping %s: %s", file->path, cause);
		/* A file that is replaced every second by another bad one is told of once. */
		index_warn(index, warning.message, (uint32_t)(file->history.restless_since_ns / NS_PER_MS));
	}
	size_t cause_size = strlen(cause) + 1;
	struct failure *failure = malloc(sizeof(*failure) + cause_size);
	if (!failure)
		return NULL;
	*failure = *model;
	failure->broken_page = -1;
	failure->attempts = recurs ? min_int(before->attempts + 1, MAX_RETRY_DOUBLINGS) : 0;
	failure->retry_ns =
		trouble ? monotonic_ns() + (FIRST_RETRY_NS << failure->attempts) : TIME_NEVER;
	memcpy(failure->cause, cause, cause_size);
	media_file_remove_failure(index, file, before);
	failure->next = file->failures;
	return file->failures = failure;
}

void media_file_review_failures(struct media_index *index, struct media_file *file)
{
	for (struct failure *failure = file->failures, *next; failure; failure = next) {
		next = failure->next;
		if (!stamp_equal(&failure->stamp, &file->history.stamp) &&
		    media_file_has_settled(index, file, failure->brief)) {
			media_file_remove_failure(index, file, failure);
		} else if (failure->broken_page >= 0 && monotonic_ns() >= failure->retry_ns) {
			failure->broken_page = -1;
			media_file_announce(index, file);
		}
	}
}
