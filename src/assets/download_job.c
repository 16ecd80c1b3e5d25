#include "assets/download_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/copy_cache.h"
#include "assets/fetcher.h"
#include "base/log.h"
#include "base/random.h"

#define FILE_MAX_BYTES (INT64_C(64) << 20)
#define FILE_TIMEOUT_S 120
#define VIDEO_MAX_BYTES (INT64_C(1) << 30)
#define VIDEO_TIMEOUT_S 3600

/* One that nobody has open stays for a reload, or for the next round of a playlist. */
#define LINGER_NS (900 * NS_PER_S)
#define MAX_LINGERING 64
/* How long a first copy waits for a loader's verdict before it is saved without one. */
#define VERDICT_NS (10 * NS_PER_S)
/* A reply that no loader took is asked for again at least this often. */
#define REFUSED_REST_NS (300 * NS_PER_S)
#define LOG_REST_NS (3600 * NS_PER_S)
#define HTTP_DEPRECATED 203

/* However many pictures a feed names, they leave threads for the feed. */
#define PLACE_OF_LINKS ((struct job_place){.folder = 1})

struct download_list download_list = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                                      TAILQ_HEAD_INITIALIZER(download_list.all)};

/* All but `run` and `destroy` are called with the lock held, which some release for a while. */

static bool is_refused(const struct copy *copy)
{
	return copy && copy->refusal && !copy->has_loaded;
}

struct copy *download_best_copy(const struct download *download)
{
	return is_refused(download->latest) && download->good ? download->good : download->latest;
}

int64_t copy_age_ns(const struct copy *copy)
{
	const struct copy_info *info = &copy->info;
	return max_int64(info->is_from_earlier_boot ? realtime_ns() - info->confirmed_wall_ns
	                                            : monotonic_ns() - info->confirmed_ns,
	                 0);
}

/* Commands that run once keep only what a server's terms forbid them to ask for again. */
static bool uses_cache(const struct download *download)
{
	return download_list.saves_all || download->address.obeys_expiry;
}

static void warn(struct download *download, const char *text)
{
	uint32_t hash = hash_text(text);
	if (!download->is_followed ||
	    (hash == download->logged_hash && monotonic_ns() - download->logged_ns < LOG_REST_NS))
		return;
	download->logged_hash = hash;
	download->logged_ns = monotonic_ns();
	log_warning("%s: %s", download->address.name, text);
}

static void restore(struct download *download)
{
	const char *name = download->address.name;
	char host[ADDRESS_HOST_BYTES];
	snprintf(host, sizeof(host), "%.*s", (int)address_host_length(name), name);
	/* Only now, so that a host that has stalled keeps no saved copy off the screen. */
	job_set_place(&download->job, download->is_link
	                                  ? PLACE_OF_LINKS
	                                  : (struct job_place){.mount = hash_text(host) | 1});
	download->is_restored = true;
	if (!uses_cache(download))
		return;
	pthread_mutex_unlock(&download_list.lock);
	struct copy *copy = copy_cache_restore(download->address.key);
	pthread_mutex_lock(&download_list.lock);
	if (!copy)
		return;
	copy->is_saved = true;
	download->latest = copy;
	download->good = copy_ref(copy);
	download->saved_confirmed_ns = copy->info.confirmed_ns;
	if (download->is_link || download->address.obeys_expiry) {
		download->fetched_ns = monotonic_ns() - copy_age_ns(copy);
		download->history.wait_s = copy->info.wait_s;
	}
	if (download->is_link)
		save_history_add(&download->saves, download->fetched_ns);
}

static int64_t fetch_due_ns(const struct download *download)
{
	if (!download->is_followed && (!download->is_awaited || download->has_answered))
		return TIME_NEVER;
	if (download->fetched_ns == TIME_NEVER)
		return 0;
	int64_t refresh_ns = is_refused(download->latest)
	                         ? min_int64(download->refresh_ns, REFUSED_REST_NS)
	                         : download->refresh_ns;
	return download->fetched_ns +
	       fetch_rest_ns(&download->history, refresh_ns, download->address.obeys_expiry);
}

static void put_text(char *place, size_t size, const char *text)
{
	snprintf(place, size, "%s", text ? text : "");
}

static void describe_request(const struct download *download, struct fetch_request *request)
{
	const struct address *address = &download->address;
	*request = (struct fetch_request){PROTOCOL_VERSION, address->innermost,
	                                  address->is_video ? VIDEO_MAX_BYTES : FILE_MAX_BYTES,
	                                  address->is_video ? VIDEO_TIMEOUT_S : FILE_TIMEOUT_S};
	/* What was refused may have been spoilt on its way, under the right validators. */
	if (download->latest && !is_refused(download->latest))
		request->validators = download->latest->info.validators;
	put_text(request->url, sizeof(request->url), address->url);
	put_text(request->base, sizeof(request->base), address->base);
	put_text(request->header_file, sizeof(request->header_file), address->settings.header_file);
	put_text(request->contact, sizeof(request->contact), address->settings.contact);
}

/* Without the lock. A reference to what the server now has, or NULL and the reply's error. */
static struct copy *transfer(const struct fetch_request *request, struct copy *earlier,
                             const struct cancel *cancel, struct fetch_reply *reply)
{
	struct copy_draft draft = {earlier};
	struct copy *copy = NULL;
	fetcher_call(request, &draft, cancel, reply);
	if (reply->outcome == FETCH_UNCHANGED)
		copy = copy_ref(earlier);
	else if (reply->outcome == FETCH_BODY)
		copy = copy_draft_complete(&draft, reply->content_type, &reply->error);
	copy_draft_finish(&draft);
	if (!copy || copy == earlier)
		return copy;
	copy->info.network = reply->network;
	if (!copy_is_web_page(copy))
		return copy;
	copy_unref(copy);
	reply->wait_s = 0;
	error_set(&reply->error, "a web page came in place of the file: the network may want a login, "
	                         "or the address may be that of a viewer");
	return NULL;
}

static void take_copy(struct download *download, struct copy *copy, const struct fetch_reply *reply)
{
	struct copy_info *info = &copy->info;
	info->confirmed_ns = monotonic_ns();
	info->confirmed_wall_ns = realtime_ns();
	info->is_from_earlier_boot = false;
	info->wait_s = reply->wait_s;
	if (reply->outcome == FETCH_BODY)
		info->validators = reply->validators;
	if (copy != download->latest)
		copy->arrived_ns = info->confirmed_ns;
	copy_unref(download->latest);
	download->latest = copy;
	download->error.message[0] = '\0';
	if (reply->status == HTTP_DEPRECATED && download->address.obeys_expiry)
		warn(download, "this version of the service is to be withdrawn; upgrade Vitrine");
}

static void take_failure(struct download *download, const struct fetch_reply *reply)
{
	download->error_count += strcmp(download->error.message, reply->error.message) != 0;
	download->error = reply->error;
	/* Without a copy, it is the load that fails and says why. */
	struct error text;
	error_set(&text, "%s; the last good copy stays", reply->error.message);
	if (download->latest)
		warn(download, text.message);
}

static void fetch(struct download *download)
{
	struct fetch_request request;
	struct fetch_reply reply;
	describe_request(download, &request);
	int64_t began_ns = monotonic_ns();
	struct copy *earlier = download->latest; /* which only this job replaces */
	pthread_mutex_unlock(&download_list.lock);
	struct copy *copy = transfer(&request, earlier, &download->cancel, &reply);
	pthread_mutex_lock(&download_list.lock);
	if (!copy && cancel_is_requested(&download->cancel))
		return;

	/* The pace is kept from start to start, unless that would leave a slow server no rest. */
	int64_t now_ns = monotonic_ns();
	download->fetched_ns = copy && !download->address.obeys_expiry
	                           ? max_int64(began_ns, now_ns - download->refresh_ns / 2)
	                           : now_ns;
	download->history =
		(struct fetch_history){copy ? 0 : download->history.failures + 1,
	                           reply.outcome == FETCH_UNREACHABLE, reply.wait_s, (uint32_t)now_ns};
	download->has_answered = true;
	if (copy)
		take_copy(download, copy, &reply);
	else
		take_failure(download, &reply);
}

/* NULL unless the disk lacks something. */
static struct copy *copy_to_save(const struct download *download)
{
	struct copy *copy = download->good ? download->good : download->latest;
	bool has_news = copy && !is_refused(copy) &&
	                (!copy->is_saved || copy->info.confirmed_ns != download->saved_confirmed_ns);
	return has_news && uses_cache(download) ? copy : NULL;
}

static int64_t next_save_ns(const struct download *download)
{
	const struct copy *copy = copy_to_save(download);
	/* That a copy is still the same is worth a write only where its age counts. */
	if (!copy || (copy->is_saved && !download->has_max_age && !download->address.obeys_expiry))
		return TIME_NEVER;
	bool is_lasting =
		!copy->is_saved && (copy->info.confirmed_ns > copy->arrived_ns || copy->is_on_disk);
	int64_t due_ns = save_due_ns(&download->saves, is_lasting);
	if (download->is_link)
		due_ns = max_int64(due_ns, link_save_due_ns(&download_list.link_saves));
	return max_int64(due_ns, copy == download->good ? 0 : copy->arrived_ns + VERDICT_NS);
}

static void save(struct download *download)
{
	struct copy *copy = copy_ref(copy_to_save(download));
	if (!copy)
		return;
	struct copy_info info = copy->info;
	bool with_body = !copy->is_saved;
	struct error error;
	if (download->is_link)
		link_save_history_add(&download_list.link_saves, monotonic_ns());
	pthread_mutex_unlock(&download_list.lock);
	bool saved = copy_cache_save(download->address.key, copy, &info, with_body, &error);
	pthread_mutex_lock(&download_list.lock);
	save_history_add(&download->saves, monotonic_ns());
	if (saved) {
		copy->is_saved = true;
		download->saved_confirmed_ns = info.confirmed_ns;
	} else {
		error_prefix(&error, "the copy will not outlast a restart");
		warn(download, error.message);
	}
	copy_unref(copy);
}

static int64_t end_ns(const struct download *download)
{
	if (download->users > 0)
		return TIME_NEVER;
	int later_count = 0;
	for (const struct download *each = TAILQ_FIRST(&download_list.all); each;
	     each = TAILQ_NEXT(each, link))
		later_count += each->users == 0 && each->used_ns > download->used_ns;
	return later_count >= MAX_LINGERING || download->is_flushed ? 0 : download->used_ns + LINGER_NS;
}

static void work(struct download *download)
{
	download->cancel.requested = false;
	if (download_list.is_finishing) {
		if (!download->is_flushed)
			save(download);
		download->is_flushed = true;
	} else if (!download->is_restored) {
		restore(download);
	} else if (monotonic_ns() >= next_save_ns(download)) {
		save(download);
	} else if (monotonic_ns() >= fetch_due_ns(download)) {
		fetch(download);
	} else {
		download->has_answered |= download->latest && download->is_awaited;
		return;
	}
	if (!download->is_flushed)
		job_submit(&download->job);
}

static void run(struct job *job)
{
	struct download *download = CONTAINER_OF(job, struct download, job);
	pthread_mutex_lock(&download_list.lock);
	work(download);
	int64_t due_ns = end_ns(download);
	if (monotonic_ns() >= due_ns) {
		TAILQ_REMOVE(&download_list.all, download, link);
		job_release(job);
	} else if (!download->is_flushed) {
		due_ns = min_int64(due_ns, min_int64(fetch_due_ns(download), next_save_ns(download)));
		if (due_ns != TIME_NEVER)
			job_submit_at(job, max_int64(due_ns, monotonic_ns()));
	}
	pthread_cond_broadcast(&download_list.changed);
	pthread_mutex_unlock(&download_list.lock);
}

static void destroy(struct job *job)
{
	struct download *download = CONTAINER_OF(job, struct download, job);
	copy_unref(download->latest);
	copy_unref(download->good);
	free(download);
}

static struct download *create(const struct address *address, struct error *error)
{
	struct address own = *address;
	const char **texts[] = {&own.url, &own.base, &own.settings.header_file, &own.settings.contact};
	size_t size = sizeof(struct download);
	for (size_t i = 0; i < LENGTH_OF(texts); i++)
		size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
	struct download *download = allocate(1, size, error);
	if (!download)
		return NULL;
	char *place = (char *)(download + 1);
	for (size_t i = 0; i < LENGTH_OF(texts); i++) {
		if (*texts[i]) {
			size_t text_size = strlen(*texts[i]) + 1;
			*texts[i] = memcpy(place, *texts[i], text_size);
			place += text_size;
		}
	}
	own.next = NULL;
	*download = (struct download){{JOB_FETCH, run, destroy},
	                              .address = own,
	                              .created_ns = monotonic_ns(),
	                              .fetched_ns = TIME_NEVER};
	download->history.chance = (uint32_t)download->created_ns;
	return download;
}

struct download *download_get(const struct address *address, bool is_link, struct error *error)
{
	struct download *download = TAILQ_FIRST(&download_list.all);
	while (download && download->address.key != address->key)
		download = TAILQ_NEXT(download, link);
	if (!download && (download = create(address, error))) {
		download->is_link = is_link;
		TAILQ_INSERT_TAIL(&download_list.all, download, link);
	}
	return download;
}

void download_update(struct download *download)
{
	download->used_ns = monotonic_ns();
	/* A feed's picture is let arrive, since its slide will come round again. */
	download->cancel.requested =
		download_list.is_finishing || (download->users == 0 && !download->is_link);
	job_submit(&download->job);

	/* This may have made another one too many. */
	struct download *oldest = NULL;
	int count = 0;
	for (struct download *each = TAILQ_FIRST(&download_list.all); each;
	     each = TAILQ_NEXT(each, link)) {
		count += each->users == 0;
		if (each->users == 0 && (!oldest || each->used_ns < oldest->used_ns))
			oldest = each;
	}
	if (oldest && count > MAX_LINGERING) {
		oldest->cancel.requested = true;
		job_submit(&oldest->job);
	}
}
