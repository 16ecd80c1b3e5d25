#include "assets/data_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/deps_private.h"
#include "base/random.h"

/* After a failure that the file's next version need not cure, such as an upgrade. */
#define RETRY_NS (60 * NS_PER_S)

static struct data_options options_of(const struct data_config *config)
{
	struct data_options options = {config->format, config->units, config->days};
	snprintf(options.encoding, sizeof(options.encoding), "%s", config->encoding);
	local_time_zone_name(options.zone);
	return options;
}

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static bool read_alike(const struct data_file *a, const struct data_file *b)
{
	return strcmp(a->path, b->path) == 0 && strcmp(a->filter, b->filter) == 0 &&
	       strcmp(or_empty(a->deps->root), or_empty(b->deps->root)) == 0 &&
	       memcmp(&a->options, &b->options, sizeof(a->options)) == 0;
}

static struct data_file *create(struct asset_deps *asker, const struct data_config *config,
                                struct error *error)
{
	const char *filter = or_empty(config->filter);
	size_t path_size = strlen(config->source) + 1, filter_size = strlen(filter) + 1;
	struct data_file *file = allocate(1, sizeof(*file) + path_size + filter_size, error);
	if (!file || !(file->deps = asset_deps_create(asker->index, asker->root, error))) {
		free(file);
		return NULL;
	}
	file->references = 1;
	file->is_loading = true;
	file->options = options_of(config);
	file->path = memcpy(file + 1, config->source, path_size);
	file->filter = memcpy((char *)(file + 1) + path_size, filter, filter_size);
	return file;
}

static void destroy(struct data_file *file)
{
	data_file_unref(file->last_good);
	table_unref(file->table);
	table_unref(file->earlier);
	asset_deps_destroy(file->deps);
	free(file);
}

void data_file_unref(struct data_file *file)
{
	if (!file)
		return;
	struct media_index *index = file->deps->index;
	index_lock(index);
	bool is_last = --file->references == 0;
	if (is_last)
		LIST_REMOVE(file, link);
	index_unlock(index);
	if (is_last)
		destroy(file);
}

/* With the lock held, which it releases while another thread reads the same. */
static struct data_file *find_newest(const struct data_file *wanted, const struct cancel *cancel)
{
	struct media_index *index = wanted->deps->index;
	struct data_file *file = LIST_FIRST(&index->data_files);
	while (file && !cancel_is_requested(cancel)) {
		if (!read_alike(file, wanted)) {
			file = LIST_NEXT(file, link);
		} else if (file->is_loading) {
			index_wait(index);
			file = LIST_FIRST(&index->data_files);
		} else {
			return file;
		}
	}
	return NULL;
}

/* A file fails separately for each way of reading it. */
static int part_of(const struct data_file *file)
{
	const struct data_options *options = &file->options;
	uint32_t hash = hash_pair(hash_text(file->filter), hash_text(options->encoding));
	return (int)(hash_pair(hash_pair(hash, (uint32_t)options->format), (uint32_t)options->days) >>
	             1);
}

static bool load(struct data_file *file, int64_t wall_ns)
{
	struct data_info info;
	/* Its padding goes to the loader too. */
	struct data_parameters parameters;
	memset(&parameters, 0, sizeof(parameters));
	parameters.wall_ns = wall_ns;
	parameters.options = file->options;
	struct load load = {.loader = "data",
	                    .package = "vitrine-data",
	                    .kind = DATA_READ,
	                    .path = file->path,
	                    .part = part_of(file),
	                    .brief = true,
	                    .parameters = &parameters,
	                    .parameters_size = sizeof(parameters),
	                    .input = file->filter,
	                    .input_size = strlen(file->filter),
	                    .info = &info,
	                    .info_size = sizeof(info)};
	struct error error;
	if (!asset_load(file->deps, &load, &error))
		return error_set(&file->problem, "%s", error.message);
	if (wall_span_holds(info.fresh, wall_ns))
		file->table = table_unpack(info.shape, load.blob.bytes, load.blob.size, &error);
	else
		error_set(&error, "the loader's table is for another time");
	blob_finish(&load.blob);
	file->fresh = info.fresh;
	return file->table || error_set(&file->problem, "%s: %.500s", file->path, error.message);
}

/* With the lock held. A file that has been taken away is meant to be gone. */
static void fall_back(struct data_file *file, struct data_file *before, int64_t wall_ns)
{
	enum asset_fault fault = asset_deps_fault(file->deps);
	file->fresh = asset_deps_blames_file(file->deps)
	                  ? WALL_SPAN_ALWAYS
	                  : (struct wall_span){wall_ns - RETRY_NS, wall_ns + RETRY_NS};
	if (!before || !before->table || fault == FAULT_MISSING_FILE)
		return;
	file->last_good = before->last_good ? before->last_good : before;
	file->last_good->references++;
	file->table = table_ref(before->table);
	file->written_ns = before->written_ns;
}

static void keep_earlier(struct data_file *file, const struct data_file *before)
{
	bool is_used = before->earlier_is_used;
	file->earlier = table_ref(is_used ? before->earlier : before->table);
	file->earlier_written_ns = is_used ? before->earlier_written_ns : before->written_ns;
}

static int64_t written_ns(const struct data_file *file)
{
	for (const struct file_use *use = file->deps->uses; use; use = use->next) {
		if (strcmp(use->file->path, file->path) == 0)
			return use->stamp.modified_ns;
	}
	return 0;
}

/*
 * Others may come to wait for it, so it is not given up with its asker. If it were, a slow file
 * whose slide is passed over would never be read to its end.
 */
static void read_file(struct data_file *file, struct data_file *before, int64_t wall_ns)
{
	bool loaded = load(file, wall_ns);
	/* The index tells only of what is the file's own fault. */
	if (!loaded && !asset_deps_blames_file(file->deps) && !asset_deps_is_cancelled(file->deps))
		asset_deps_warn(file->deps, "%s", file->problem.message);
	struct media_index *index = file->deps->index;
	index_lock(index);
	if (loaded)
		file->written_ns = written_ns(file);
	else
		fall_back(file, before, wall_ns);
	if (before && file->table && file->table->kind == TABLE_CSV)
		keep_earlier(file, before);
	file->is_loading = false;
	pthread_cond_broadcast(&index->changed);
	index_unlock(index);
}

struct data_file *data_file_get(struct asset_deps *asker, const struct data_config *config,
                                int64_t wall_ns, struct error *error)
{
	struct data_file *file = create(asker, config, error);
	if (!file)
		return NULL;
	index_lock(asker->index);
	struct data_file *newest = find_newest(file, &asker->cancel);
	bool cancelled = !newest && cancel_is_requested(&asker->cancel);
	bool serves =
		newest && !asset_deps_is_stale(newest->deps) && wall_span_holds(newest->fresh, wall_ns);
	if (newest)
		newest->references++;
	if (!serves && !cancelled)
		LIST_INSERT_HEAD(&asker->index->data_files, file, link);
	index_unlock(asker->index);

	if (cancelled)
		error_set(error, "loading was cancelled");
	if (serves || cancelled) {
		destroy(file);
		return newest;
	}
	read_file(file, newest, wall_ns);
	data_file_unref(newest);
	return file;
}
