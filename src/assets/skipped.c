#include "assets/skipped.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"

#define FIRST_RETRY_NS (5 * NS_PER_S)
#define MAX_RETRY_DOUBLINGS 8

/* The link to the entry, or else the one that ends the list. */
static struct skipped **find_link(struct assets *assets, const char *path, uint32_t part)
{
	struct skipped **link = &assets->skipped;
	while (*link && ((*link)->part != part || strcmp((*link)->path, path) != 0))
		link = &(*link)->next;
	return link;
}

const struct skipped *skipped_find(struct assets *assets, const char *path, uint32_t part,
                                   const struct stamp *stamp)
{
	const struct skipped *entry = *find_link(assets, path, part);
	return entry && stamp_equal(&entry->stamp, stamp) ? entry : NULL;
}

static void remove_at(struct skipped **link)
{
	struct skipped *entry = *link;
	*link = entry->next;
	free(entry);
}

int64_t skipped_add(struct assets *assets, const char *path, uint32_t part,
                    const struct stamp *stamp, enum outcome outcome, const char *cause)
{
	struct skipped **link = find_link(assets, path, part);
	bool same_file = *link && stamp_equal(&(*link)->stamp, stamp);
	int attempts = same_file ? min_int((*link)->attempts + 1, MAX_RETRY_DOUBLINGS) : 0;
	int64_t retry_ns =
		outcome == OUTCOME_TROUBLE ? monotonic_ns() + (FIRST_RETRY_NS << attempts) : TIME_NEVER;
	if (assets->options.log && !(same_file && strcmp((*link)->cause, cause) == 0))
		log_warning("skipping %s: %s", path, cause);
	if (*link)
		remove_at(link);

	/* Without memory for an entry, the file is merely tried again. */
	size_t path_size = strlen(path) + 1, cause_size = strlen(cause) + 1;
	struct skipped *entry = malloc(sizeof(*entry) + path_size + cause_size);
	if (entry) {
		*entry = (struct skipped){*link, part, *stamp, attempts, retry_ns, entry->path + path_size};
		memcpy(entry->path, path, path_size);
		memcpy(entry->cause, cause, cause_size);
		*link = entry;
	}
	return retry_ns;
}

void skipped_postpone(struct assets *assets, const char *path, uint32_t part, int64_t retry_ns)
{
	struct skipped *entry = *find_link(assets, path, part);
	if (entry)
		entry->retry_ns = max_int64(entry->retry_ns, retry_ns);
}

void skipped_remove(struct assets *assets, const char *path, uint32_t part)
{
	struct skipped **link = find_link(assets, path, part);
	if (*link)
		remove_at(link);
}

void skipped_remove_if(struct assets *assets, bool (*test)(const struct skipped *, const void *),
                       const void *context)
{
	for (struct skipped **link = &assets->skipped; *link;) {
		if (test(*link, context))
			remove_at(link);
		else
			link = &(*link)->next;
	}
}

void skipped_clear(struct assets *assets)
{
	while (assets->skipped)
		remove_at(&assets->skipped);
}

void assets_visit_skipped(struct assets *assets, skipped_visitor *visit, void *context)
{
	pthread_mutex_lock(&assets->lock);
	for (const struct skipped *entry = assets->skipped; entry; entry = entry->next)
		visit(context, entry->path, entry->cause);
	pthread_mutex_unlock(&assets->lock);
}

void assets_forget_skipped(struct assets *assets)
{
	pthread_mutex_lock(&assets->lock);
	skipped_clear(assets);
	assets->logged_count = 0;
	pthread_mutex_unlock(&assets->lock);
}
