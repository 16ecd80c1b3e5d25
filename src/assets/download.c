#include "assets/download.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/copy_cache.h"
#include "assets/download_job.h"
#include "assets/fetcher.h"
#include "base/keys/values.h"
#include "media/path.h"

/* A show that is playing waits this long for a first copy, and then goes on without it. */
#define FIRST_COPY_PATIENCE_NS (3 * NS_PER_S)
#define FINISH_PATIENCE_NS (5 * NS_PER_S)
#define LINK_REFRESH_NS (900 * NS_PER_S)
/* What a machine without a clock must assume of the time for which it was off. */
#define UNKNOWN_AGE_NS (86400 * NS_PER_S)

/* One address that is open. Those that differ only in their times share a download. */
struct mention {
	LIST_ENTRY(mention) link;
	struct download *download;
	int64_t refresh_ns, max_age_ns;
	bool follow;
	char name[ADDRESS_NAME_BYTES];
};

struct downloads {
	size_t count;
	struct mention mentions[];
};

static LIST_HEAD(, mention) mentions;

static void lock(void)
{
	pthread_mutex_lock(&download_list.lock);
}

static void unlock(void)
{
	pthread_mutex_unlock(&download_list.lock);
}

/* The rest of what is static is called with the lock held. */

static struct mention *find(const char *name)
{
	struct mention *mention = LIST_FIRST(&mentions);
	while (mention && strcmp(mention->name, name) != 0)
		mention = LIST_NEXT(mention, link);
	return mention;
}

static void gather_mentions(struct download *download)
{
	download->users = 0;
	download->is_followed = download->has_max_age = false;
	for (struct mention *each = LIST_FIRST(&mentions); each; each = LIST_NEXT(each, link)) {
		if (each->download != download)
			continue;
		bool has_max_age = each->max_age_ns != KEY_UNSET;
		/* Otherwise it would vanish before each fetch. */
		int64_t refresh_ns = has_max_age && each->max_age_ns <= each->refresh_ns
		                         ? each->max_age_ns / 2
		                         : each->refresh_ns;
		download->refresh_ns =
			download->users++ == 0 ? refresh_ns : min_int64(download->refresh_ns, refresh_ns);
		download->is_followed |= each->follow;
		download->has_max_age |= has_max_age;
	}
	download->is_awaited &= download->users > 0;
	download_update(download);
}

static bool add_mention(struct downloads *downloads, const struct address *address, bool is_link,
                        bool follow, struct error *error)
{
	struct download *download = download_get(address, is_link, error);
	if (!download)
		return false;
	struct mention *mention = &downloads->mentions[downloads->count++];
	*mention = (struct mention){.download = download,
	                            .refresh_ns = address->settings.refresh_ns,
	                            .max_age_ns = address->settings.max_age_ns,
	                            .follow = follow};
	memcpy(mention->name, address->name, sizeof(mention->name));
	LIST_INSERT_HEAD(&mentions, mention, link);
	/* Whoever reloads the show may have mended what was wrong. */
	if (!is_link)
		download->history.failures = min_int(download->history.failures, 1);
	gather_mentions(download);
	return true;
}

static struct downloads *open_list(const struct address *first, bool is_link, bool follow,
                                   struct error *error)
{
	size_t count = 0;
	for (const struct address *each = first; each; each = each->next)
		count++;
	struct downloads *downloads =
		allocate(1, sizeof(*downloads) + count * sizeof(struct mention), error);
	if (!downloads)
		return NULL;
	lock();
	const struct address *next = first;
	while (next && add_mention(downloads, next, is_link, follow, error))
		next = next->next;
	unlock();
	if (!next)
		return downloads;
	downloads_close(downloads);
	return NULL;
}

struct downloads *downloads_open(const struct address *first, bool follow, struct error *error)
{
	return open_list(first, false, follow, error);
}

/* Of the copies whose rows may be on screen; the internet if that is not known. */
static enum network outermost_network(const struct download *download)
{
	if (!download || !download->latest)
		return NETWORK_PUBLIC;
	const struct copy *good = download->good ? download->good : download->latest;
	return (enum network)min_int((int)download->latest->info.network, (int)good->info.network);
}

struct downloads *downloads_open_link(const char *source, const char *link, bool follow,
                                      struct error *error)
{
	struct address address = {link, .settings = {LINK_REFRESH_NS, KEY_UNSET}, NETWORK_LOCAL};
	char base[ADDRESS_URL_BYTES];
	if (path_is_address(source)) {
		lock();
		const struct mention *parent = find(source);
		address.innermost = outermost_network(parent ? parent->download : NULL);
		if (parent && !path_is_address(link))
			address.base = strcpy(base, parent->download->address.url);
		unlock();
	}
	if (!address_check(&address, error))
		return NULL;
	address_settle(&address);
	return open_list(&address, true, follow, error);
}

const char *downloads_name(const struct downloads *downloads)
{
	return downloads->mentions[0].name;
}

void downloads_close(struct downloads *downloads)
{
	if (!downloads)
		return;
	lock();
	for (size_t i = 0; i < downloads->count; i++) {
		LIST_REMOVE(&downloads->mentions[i], link);
		gather_mentions(downloads->mentions[i].download);
	}
	unlock();
	free(downloads);
}

void downloads_keep_in(const char *state_folder)
{
	copy_cache_set_folder(state_folder, "cache");
	download_list.saves_all = true;
}

void downloads_trust_clock(bool trusted)
{
	lock();
	download_list.doubts_clock = !trusted;
	unlock();
}

static bool are_all_flushed(void)
{
	const struct download *download = TAILQ_FIRST(&download_list.all);
	while (download && download->is_flushed)
		download = TAILQ_NEXT(download, link);
	return !download;
}

void downloads_finish(void)
{
	int64_t deadline_ns = monotonic_ns() + FINISH_PATIENCE_NS;
	lock();
	download_list.is_finishing = true;
	for (struct download *each = TAILQ_FIRST(&download_list.all); each;
	     each = TAILQ_NEXT(each, link))
		download_update(each);
	while (!are_all_flushed() && monotonic_ns() < deadline_ns)
		condition_wait_until(&download_list.changed, &download_list.lock, deadline_ns);
	download_list.is_finishing = !TAILQ_EMPTY(&download_list.all);
	unlock();
	fetcher_stop();
}

static bool is_too_old(const struct mention *mention, const struct copy *copy)
{
	if (mention->max_age_ns == KEY_UNSET)
		return false;
	bool age_is_unknown = copy->info.is_from_earlier_boot && download_list.doubts_clock;
	return copy_age_ns(copy) > mention->max_age_ns ||
	       (age_is_unknown && mention->max_age_ns < UNKNOWN_AGE_NS);
}

static bool has_copy(const struct mention *mention)
{
	const struct copy *copy = download_best_copy(mention->download);
	return copy && !is_too_old(mention, copy);
}

static void describe(const struct mention *mention, struct download_status *status)
{
	const struct download *download = mention->download;
	const struct copy *best = download_best_copy(download), *latest = download->latest;
	*status = (struct download_status){best ? copy_age_ns(best) : -1, download->error};
	struct error *error = &status->error;
	if (!*error->message && latest && latest->refusal && !latest->has_loaded)
		error_set(error, "%s", latest->refusal);
	if (best && is_too_old(mention, best) && *error->message)
		error_prefix(error, "the copy is past its max-age");
	else if (best && is_too_old(mention, best))
		error_set(error, "the copy is past its max-age");
	else if (!best && !*error->message)
		error_set(error, "has not arrived yet");
}

bool download_get_status(const char *path, struct download_status *status)
{
	lock();
	const struct mention *mention = find(path);
	if (mention)
		describe(mention, status);
	unlock();
	return mention;
}

void downloads_visit(void (*visit)(void *context, const char *name,
                                   const struct download_status *status),
                     void *context)
{
	lock();
	for (struct mention *each = LIST_FIRST(&mentions); each; each = LIST_NEXT(each, link)) {
		if (each->download->is_link || find(each->name) != each)
			continue;
		struct download_status status;
		describe(each, &status);
		visit(context, each->name, &status);
	}
	unlock();
}

struct stamp download_stamp(const char *name)
{
	struct stamp stamp = {ENOENT};
	lock();
	const struct mention *mention = find(name);
	if (mention && has_copy(mention)) {
		const struct copy *latest = mention->download->latest;
		stamp = (struct stamp){.mode = S_IFREG, .inode = latest->serial, .size = latest->info.size};
	} else if (mention) {
		/* So that whoever failed for one cause comes back to hear of the next. */
		stamp.inode = 1 + (uint64_t)mention->download->error_count;
	}
	unlock();
	return stamp;
}

static bool is_worth_awaiting(const struct mention *mention)
{
	const struct download *download = mention->download;
	return !download->has_answered && !download_list.is_finishing &&
	       (!mention->follow ||
	        (!has_copy(mention) && monotonic_ns() - download->created_ns < FIRST_COPY_PATIENCE_NS));
}

void download_await(const char *name, const struct cancel *cancel)
{
	lock();
	for (const struct mention *mention;
	     (mention = find(name)) && is_worth_awaiting(mention) && !cancel_is_requested(cancel);) {
		if (!mention->download->is_awaited) {
			mention->download->is_awaited = true;
			download_update(mention->download);
		}
		condition_wait_until(&download_list.changed, &download_list.lock,
		                     monotonic_ns() + CANCEL_POLL_NS);
	}
	unlock();
}

static struct copy *choose_copy(const struct mention *mention, enum copy_choice choice,
                                struct error *error)
{
	if (!mention) {
		error_set(error, "is not being fetched");
		return NULL;
	}
	const struct download *download = mention->download;
	struct copy *copy = choice == COPY_BEST                  ? download_best_copy(download)
	                    : choice == COPY_LATEST              ? download->latest
	                    : download->good != download->latest ? download->good
	                                                         : NULL;
	if (copy && has_copy(mention) && !is_too_old(mention, copy))
		return copy;
	struct download_status status;
	describe(mention, &status);
	*error = status.error;
	return NULL;
}

bool download_open_copy(const char *name, enum copy_choice choice, struct opened_copy *opened,
                        struct error *error)
{
	lock();
	opened->copy = copy_ref(choose_copy(find(name), choice, error));
	unlock();
	if (!opened->copy)
		return false;
	memcpy(opened->content_type, opened->copy->info.content_type, PROTOCOL_TYPE_BYTES);
	if ((opened->fd = copy_open(opened->copy, error)) < 0)
		copy_unref(opened->copy);
	return opened->fd >= 0;
}

void download_judge(const char *name, const struct opened_copy *opened, const char *refusal)
{
	struct copy *copy = opened->copy;
	lock();
	const struct mention *mention = find(name);
	if (mention && !copy->has_loaded) {
		struct download *download = mention->download;
		free(copy->refusal);
		copy->refusal = refusal ? strdup(refusal) : NULL;
		copy->has_loaded = !refusal;
		if (!refusal && (!download->good || download->good->serial < copy->serial)) {
			copy_unref(download->good);
			download->good = copy_ref(copy);
		}
		download_update(download);
	}
	unlock();
}

void download_close_copy(struct opened_copy *opened)
{
	close(opened->fd);
	copy_unref(opened->copy);
}
