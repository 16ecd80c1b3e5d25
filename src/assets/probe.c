#include "assets/probe.h"

#include "assets/loader_pool.h"
#include "assets/video.h"
#include "media/path.h"
#include "media/picture.h"

static bool is_video(const struct collection_request *request, const char *path)
{
	return request->is_clip || path_names_video(path);
}

bool probe_has_work(const struct collection_request *request, const char *path)
{
	return is_video(request, path) ? request->needs_lengths : path_names_document(path);
}

bool probe_is_worth_repeating(const struct media_file *file)
{
	return file->pages == 0 && path_names_document(file->path);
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
