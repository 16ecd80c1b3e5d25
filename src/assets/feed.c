#include "assets/feed.h"

#include <stdlib.h>

#include "assets/picture_reply.h"
#include "assets/shared.h"

/* The current item and the latest, which stand in when the two that are wanted come late. */
#define SLOT_COUNT 4
#define FORESIGHT_NS (86400 * NS_PER_S)
#define LATE_POLL_NS (10 * NS_PER_MS)
#define FIRST_RETRY_NS (250 * NS_PER_MS)
#define LAST_RETRY_NS (30 * NS_PER_S)

struct slot {
	bool filled;
	struct feed_item item;
};

struct feed {
	struct asset_claim *claim;
	feed_fetch *fetch;
	void *context;
	struct cancel cancel;
	struct loader loader;
	bool threaded;
	pthread_t thread;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct slot slots[SLOT_COUNT], *current, *latest;
	struct moment cursor;
	int64_t cursor_set_ns; /* on the monotonic clock; TIME_NEVER when rendering offline */
	int64_t retry_rest_ns; /* 0 unless the last fetch failed */
};

static bool item_holds(const struct feed_item *item, struct moment at)
{
	return item->from.time_ns <= at.time_ns && at.time_ns < item->until.time_ns &&
	       item->from.wall_ns <= at.wall_ns && at.wall_ns < item->until.wall_ns;
}

static int64_t time_between(int64_t at_ns, int64_t until_ns)
{
	return until_ns == TIME_NEVER ? TIME_NEVER : until_ns - at_ns;
}

static int64_t item_remaining_ns(const struct feed_item *item, struct moment at)
{
	return min_int64(time_between(at.time_ns, item->until.time_ns),
	                 time_between(at.wall_ns, item->until.wall_ns));
}

static struct slot *find_slot(struct feed *feed, struct moment at)
{
	for (struct slot *slot = feed->slots; slot < feed->slots + SLOT_COUNT; slot++) {
		if (slot->filled && item_holds(&slot->item, at))
			return slot;
	}
	return NULL;
}

static bool fetch_item(struct feed *feed, struct moment at, struct feed_item *item,
                       struct error *error)
{
	*item = (struct feed_item){.from = {INT64_MIN, INT64_MIN}, .until = {TIME_NEVER, TIME_NEVER}};
	if (!feed->fetch(feed->context, feed, at, item, error))
		return false;
	if (item_holds(item, at))
		return true;
	picture_finish(&item->picture);
	return error_set(error, "a loader's picture is for another time");
}

/* With the lock held, which this releases meanwhile. */
static void fill_slot(struct feed *feed, struct slot *slot, struct moment at)
{
	pthread_mutex_unlock(&feed->lock);
	struct error error;
	bool fetched = fetch_item(feed, at, &slot->item, &error);
	/* A loader that was killed for its memory fails once, and is simply started again. */
	if (!fetched && feed->retry_rest_ns > 0 && !cancel_is_requested(&feed->cancel))
		asset_claim_warn(feed->claim, "%s", error.message);
	pthread_mutex_lock(&feed->lock);

	slot->filled = fetched;
	if (fetched)
		feed->latest = slot;
	feed->retry_rest_ns =
		fetched ? 0 : min_int64(2 * feed->retry_rest_ns + FIRST_RETRY_NS, LAST_RETRY_NS);
	pthread_cond_broadcast(&feed->changed);
	int64_t retry_ns = monotonic_ns() + feed->retry_rest_ns;
	while (monotonic_ns() < retry_ns && !feed->cancel.requested)
		condition_wait_until(&feed->changed, &feed->lock, retry_ns);
}

static void empty_slot(struct feed *feed, struct slot *slot)
{
	slot->filled = false;
	pthread_mutex_unlock(&feed->lock);
	picture_finish(&slot->item.picture);
	pthread_mutex_lock(&feed->lock);
}

/* With the lock held: frees or fetches one item, or waits until there may be cause to. */
static void work(struct feed *feed)
{
	/* A scene is made long before it shows, and its clock must be right when it does. */
	bool live = feed->cursor_set_ns != TIME_NEVER;
	struct moment at = feed->cursor;
	at.wall_ns += live ? monotonic_ns() - feed->cursor_set_ns : 0;

	struct slot *now = find_slot(feed, at);
	int64_t remaining_ns = now ? item_remaining_ns(&now->item, at) : 0;
	int64_t wall_remaining_ns = now ? time_between(at.wall_ns, now->item.until.wall_ns) : 0;
	if (now && remaining_ns <= FORESIGHT_NS)
		at = (struct moment){at.time_ns + remaining_ns, at.wall_ns + remaining_ns};
	struct slot *next = find_slot(feed, at), *vacant = NULL;

	for (struct slot *slot = feed->slots; slot < feed->slots + SLOT_COUNT; slot++) {
		if (!slot->filled) {
			vacant = slot;
		} else if (slot != now && slot != next && slot != feed->current && slot != feed->latest) {
			empty_slot(feed, slot);
			return;
		}
	}
	if (!next)
		fill_slot(feed, vacant, at);
	else if (live && wall_remaining_ns != TIME_NEVER)
		condition_wait_until(&feed->changed, &feed->lock, monotonic_ns() + wall_remaining_ns);
	else
		condition_wait_until(&feed->changed, &feed->lock, TIME_NEVER);
}

static void *run_feed(void *context)
{
	struct feed *feed = context;
	pthread_mutex_lock(&feed->lock);
	while (!feed->cancel.requested)
		work(feed);
	pthread_mutex_unlock(&feed->lock);
	return NULL;
}

static bool start(struct feed *feed, struct error *error)
{
	struct feed_item *first = &feed->current->item;
	if (!fetch_item(feed, feed->cursor, first, error))
		return false;
	feed->current->filled = true;
	if (item_holds(first, (struct moment){INT64_MIN, INT64_MIN}) &&
	    item_remaining_ns(first, feed->cursor) == TIME_NEVER) {
		loader_stop(&feed->loader);
		return true;
	}
	feed->threaded = true;
	if (thread_start(&feed->thread, run_feed, feed, error))
		return true;
	feed->threaded = false;
	return false;
}

struct feed *feed_create(struct asset_claim *claim, feed_fetch *fetch, void *context,
                         struct error *error)
{
	struct feed *feed = allocate(1, sizeof(*feed), error);
	if (!feed)
		return NULL;
	feed->claim = claim;
	feed->fetch = fetch;
	feed->context = context;
	feed->cancel.parent = &claim->cancel;
	feed->loader = (struct loader){.root = claim->root, .cancel = &feed->cancel};
	pthread_mutex_init(&feed->lock, NULL);
	pthread_cond_init(&feed->changed, NULL);
	feed->current = feed->latest = feed->slots;
	feed->cursor.wall_ns = realtime_ns();
	feed->cursor_set_ns = monotonic_ns();
	if (start(feed, error))
		return feed;
	feed_destroy(feed);
	return NULL;
}

void feed_destroy(struct feed *feed)
{
	if (!feed)
		return;
	if (feed->threaded) {
		pthread_mutex_lock(&feed->lock);
		feed->cancel.requested = true;
		pthread_cond_broadcast(&feed->changed);
		pthread_mutex_unlock(&feed->lock);
		pthread_join(feed->thread, NULL);
	}
	loader_stop(&feed->loader);
	for (int i = 0; i < SLOT_COUNT; i++)
		picture_finish(&feed->slots[i].item.picture);
	pthread_cond_destroy(&feed->changed);
	pthread_mutex_destroy(&feed->lock);
	free(feed);
}

bool feed_load(struct feed *feed, struct load *load, struct error *error)
{
	if (!feed->threaded)
		return claim_load(feed->claim, &feed->loader, load, error);
	/* The claim already has the file, and has the scene made anew if that changes. */
	struct reply_message reply;
	if (loader_call(&feed->loader, load, &reply))
		return true;
	*error = reply.error;
	return load->path && error_prefix(error, "%s", load->path);
}

bool feed_load_picture(struct feed *feed, const struct picture_request *request, int64_t time_ns,
                       struct feed_item *item, struct error *error)
{
	struct picture_parameters parameters;
	struct picture_facts facts;
	struct load load = picture_describe_load(request, &parameters, &facts);
	parameters.time_ns = time_ns;
	if (!feed_load(feed, &load, error) || !picture_from_load(&item->picture, &load, error))
		return false;
	if (facts.animated) {
		item->from.time_ns = facts.from_ns > 0 ? facts.from_ns : INT64_MIN;
		item->until.time_ns = min_int64(facts.until_ns, time_ns + FORESIGHT_NS);
	}
	return true;
}

const struct feed_item *feed_current(const struct feed *feed)
{
	return &feed->current->item;
}

bool feed_seek(struct feed *feed, struct moment at, bool wait, int64_t *still_ns)
{
	*still_ns = TIME_NEVER;
	if (!feed->threaded)
		return false;

	pthread_mutex_lock(&feed->lock);
	const struct slot *before = feed->current;
	feed->cursor = at;
	feed->cursor_set_ns = wait ? TIME_NEVER : monotonic_ns();
	if (!item_holds(&before->item, at))
		pthread_cond_broadcast(&feed->changed);
	struct slot *slot;
	while (!(slot = find_slot(feed, at)) && wait && feed->retry_rest_ns <= FIRST_RETRY_NS)
		pthread_cond_wait(&feed->changed, &feed->lock);

	feed->current = slot ? slot : feed->latest;
	*still_ns = slot ? item_remaining_ns(&slot->item, at)
	                 : max_int64(LATE_POLL_NS, feed->retry_rest_ns / 4);
	pthread_mutex_unlock(&feed->lock);
	return feed->current != before;
}
