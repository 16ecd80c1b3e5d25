#include "assets/probe.h"

#include <stdlib.h>
#include <string.h>

#include "assets/loader_pool.h"
#include "assets/video.h"
#include "media/file_names.h"
#include "media/path.h"
#include "media/picture.h"

/* Copies and edits of a photo may lie between it and its clip. */
#define LIVE_PHOTO_REACH 6

static bool is_video(const struct collection_request *request, const char *path)
{
	return request->is_clip || path_names_video(path);
}

/* Addresses such as "…/export?format=pdf" do not say what they hold. */
static bool may_have_pages(const char *path)
{
	return path_names_document(path) || (path_is_address(path) && !path_names_picture(path));
}

bool probe_has_work(const struct collection_request *request, const char *path)
{
	return is_video(request, path) ? request->needs_lengths : may_have_pages(path);
}

bool probe_is_worth_repeating(const struct media_file *file)
{
	return file->pages == 0 && !path_names_video(file->path) && may_have_pages(file->path);
}

/* A file that does not open plays for its slide's duration, and its load says what is wrong. */
void probe_file(struct media_index *index, struct media_file *file,
                const struct collection_request *request, const struct cancel *cancel)
{
	int32_t pages = 0;
	int64_t length_ns = 0;
	struct load load = {.loader = "picture", .kind = PICTURE_COUNT_PAGES};
	load.info = &pages;
	load.info_size = sizeof(pages);
	if (is_video(request, file->path)) {
		load = video_describe_load(VIDEO_MEASURE);
		load.info = &length_ns;
		load.info_size = sizeof(length_ns);
	}
	load.path = file->path;

	struct stamp stamp = file->history.stamp;
	struct reply_message reply;
	index_unlock(index);
	bool done = loader_pool_call(request->root, cancel, &load, &reply);
	if (!done && path_is_address(load.path)) {
		load.copy = COPY_GOOD;
		done = loader_pool_call(request->root, cancel, &load, &reply);
	}
	blob_finish(&load.blob);
	index_lock(index);
	if (cancel_is_requested(cancel) || !stamp_equal(&stamp, &file->history.stamp))
		return;
	file->probed = true;
	file->pages = done ? max_int(pages, 1) : reply.outcome == OUTCOME_REFUSED;
	file->length_ns = done ? max_int64(length_ns, 0) : 0;
	/* Without a wake-up: the collection that asked publishes many files at once. */
	file->changed_version = index->version + 1;
}

bool probe_may_be_live_clip(struct media_file *const *files, size_t index)
{
	const char *path = files[index]->path;
	for (size_t back = 1; back <= index && back <= LIVE_PHOTO_REACH; back++) {
		if (names_suit_live_photo(files[index - back]->path, path))
			return true;
	}
	return false;
}

bool probe_lacks_details(const struct collection_request *request, struct media_file *const *files,
                         size_t index)
{
	const struct media_file *file = files[index];
	return (!file->has_details || file->details_are_old) &&
	       ((request->needs_details && path_names_picture(file->path)) ||
	        probe_may_be_live_clip(files, index));
}

static bool ask_for_details(struct picture_probe *details, struct media_file *const *files,
                            size_t count, const char *root, const struct cancel *cancel)
{
	struct load load = {.loader = "picture", .kind = PICTURE_PROBE};
	for (size_t i = 0; i < count; i++)
		load.input_size += strlen(files[i]->path) + 1;
	char *paths = malloc(load.input_size + 1), *end = paths;
	for (size_t i = 0; paths && i < count; i++)
		end = stpcpy(end, files[i]->path) + 1;
	load.input = paths;
	struct reply_message reply;
	bool done = paths && loader_pool_call(root, cancel, &load, &reply) &&
	            load.blob.size == count * sizeof(*details);
	if (done)
		memcpy(details, load.blob.bytes, load.blob.size);
	blob_finish(&load.blob);
	free(paths);
	return done;
}

/* A file that stops the loader is found by halving, so that it costs no other file its details. */
static void find_details(struct picture_probe *details, struct media_file *const *files,
                         size_t count, const char *root, const struct cancel *cancel)
{
	if (cancel_is_requested(cancel) || ask_for_details(details, files, count, root, cancel))
		return;
	size_t half = count / 2;
	*details = (struct picture_probe){PICTURE_UNDATED};
	if (half > 0) {
		find_details(details, files, half, root, cancel);
		find_details(details + half, files + half, count - half, root, cancel);
	}
}

void probe_details(struct media_index *index, struct media_file *const *files, size_t count,
                   const struct collection_request *request, const struct cancel *cancel)
{
	struct picture_probe details[PROBE_BATCH];
	struct stamp stamps[PROBE_BATCH];
	for (size_t i = 0; i < count; i++)
		stamps[i] = files[i]->history.stamp;
	index_unlock(index);
	find_details(details, files, count, request->root, cancel);
	index_lock(index);
	for (size_t i = 0; i < count && !cancel_is_requested(cancel); i++) {
		files[i]->details = details[i];
		files[i]->has_details = true;
		files[i]->details_are_old = !stamp_equal(&stamps[i], &files[i]->history.stamp);
		files[i]->changed_version = index->version + 1;
	}
}
