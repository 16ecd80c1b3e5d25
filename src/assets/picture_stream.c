#include "assets/picture_stream.h"

#include <stdlib.h>

#include "assets/deps_private.h"
#include "assets/loader_pool.h"
#include "assets/picture_reply.h"
#include "base/jobs.h"

/* The current item and the latest, which stand in when the two that are wanted come late. */
#define SLOT_COUNT 4
#define FORESIGHT_NS (86400 * NS_PER_S)
#define LATE_POLL_NS (10 * NS_PER_MS)
#define FIRST_RETRY_NS (250 * NS_PER_MS)
#define LAST_RETRY_NS (30 * NS_PER_S)

struct slot {
	bool filled;
	struct timed_picture item;
};

struct picture_stream {
	struct asset_deps *deps;
	picture_stream_fetch *fetch;
	void *context;
	struct cancel cancel;
	bool moves; /* it has more than its first item, and the job fetches those */
	struct job job;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct slot slots[SLOT_COUNT], *current, *latest;
	struct moment cursor;
	int64_t cursor_set_ns; /* on the monotonic clock; TIME_NEVER when rendering offline */
	int64_t retry_rest_ns; /* 0 unless the last fetch failed */
	int64_t retry_ns;
};

static bool item_holds(const struct timed_picture *item, struct moment at)
{
	return item->from.time_ns <= at.time_ns && at.time_ns < item->until.time_ns &&
	       item->from.wall_ns <= at.wall_ns && at.wall_ns < item->until.wall_ns;
}

static int64_t time_between(int64_t at_ns, int64_t until_ns)
{
	return until_ns == TIME_NEVER ? TIME_NEVER : until_ns - at_ns;
}

static int64_t item_remaining_ns(const struct timed_picture *item, struct moment at)
{
	return min_int64(time_between(at.time_ns, item->until.time_ns),
	                 time_between(at.wall_ns, item->until.wall_ns));
}

static struct slot *find_slot(struct picture_stream *stream, struct moment at)
{
	for (struct slot *slot = stream->slots; slot < stream->slots + SLOT_COUNT; slot++) {
		if (slot->filled && item_holds(&slot->item, at))
			return slot;
	}
	return NULL;
}

static bool fetch_item(struct picture_stream *stream, struct moment at, struct timed_picture *item,
                       struct error *error)
{
	*item =
		(struct timed_picture){.from = {INT64_MIN, INT64_MIN}, .until = {TIME_NEVER, TIME_NEVER}};
	if (!stream->fetch(stream->context, stream, at, item, error))
		return false;
	if (item_holds(item, at))
		return true;
	picture_finish(&item->picture);
	return error_set(error, "a loader's picture is for another time");
}

/* With the lock held, which this releases meanwhile. */
static void fill_slot(struct picture_stream *stream, struct slot *slot, struct moment at)
{
	pthread_mutex_unlock(&stream->lock);
	struct error error;
	bool fetched = fetch_item(stream, at, &slot->item, &error);
	/* A loader that was killed for its memory fails once, and is simply started again. */
	if (!fetched && stream->retry_rest_ns > 0 && !cancel_is_requested(&stream->cancel))
		asset_deps_warn(stream->deps, "%s", error.message);
	pthread_mutex_lock(&stream->lock);

	slot->filled = fetched;
	if (fetched)
		stream->latest = slot;
	stream->retry_rest_ns =
		fetched ? 0 : min_int64(2 * stream->retry_rest_ns + FIRST_RETRY_NS, LAST_RETRY_NS);
	pthread_cond_broadcast(&stream->changed);
	stream->retry_ns = monotonic_ns() + stream->retry_rest_ns;
}

static void empty_slot(struct picture_stream *stream, struct slot *slot)
{
	slot->filled = false;
	pthread_mutex_unlock(&stream->lock);
	picture_finish(&slot->item.picture);
	pthread_mutex_lock(&stream->lock);
}

/* With the lock held: frees or fetches one item. Returns when there may be cause to do so again. */
static int64_t work(struct picture_stream *stream)
{
	if (monotonic_ns() < stream->retry_ns)
		return stream->retry_ns;
	/* A scene is made long before it shows, and its clock must be right when it does. */
	bool live = stream->cursor_set_ns != TIME_NEVER;
	struct moment at = stream->cursor;
	at.wall_ns += live ? monotonic_ns() - stream->cursor_set_ns : 0;

	struct slot *now = find_slot(stream, at);
	int64_t remaining_ns = now ? item_remaining_ns(&now->item, at) : 0;
	int64_t wall_remaining_ns = now ? time_between(at.wall_ns, now->item.until.wall_ns) : 0;
	if (now && remaining_ns <= FORESIGHT_NS)
		at = (struct moment){at.time_ns + remaining_ns, at.wall_ns + remaining_ns};
	struct slot *next = find_slot(stream, at), *vacant = NULL;

	for (struct slot *slot = stream->slots; slot < stream->slots + SLOT_COUNT; slot++) {
		if (!slot->filled) {
			vacant = slot;
		} else if (slot != now && slot != next && slot != stream->current &&
		           slot != stream->latest) {
			empty_slot(stream, slot);
			return monotonic_ns();
		}
	}
	if (next)
		return live && wall_remaining_ns != TIME_NEVER ? monotonic_ns() + wall_remaining_ns
		                                               : TIME_NEVER;
	fill_slot(stream, vacant, at);
	return stream->retry_ns;
}

static void run(struct job *job)
{
	struct picture_stream *stream = CONTAINER_OF(job, struct picture_stream, job);
	pthread_mutex_lock(&stream->lock);
	int64_t due_ns = work(stream);
	pthread_mutex_unlock(&stream->lock);
	if (due_ns != TIME_NEVER)
		job_submit_at(job, due_ns);
}

static bool start(struct picture_stream *stream, struct error *error)
{
	struct timed_picture *first = &stream->current->item;
	if (!fetch_item(stream, stream->cursor, first, error))
		return false;
	stream->current->filled = true;
	stream->moves = !item_holds(first, (struct moment){INT64_MIN, INT64_MIN}) ||
	                item_remaining_ns(first, stream->cursor) != TIME_NEVER;
	if (stream->moves)
		job_submit(&stream->job);
	return true;
}

struct picture_stream *picture_stream_create(struct asset_deps *deps, picture_stream_fetch *fetch,
                                             void *context, struct error *error)
{
	struct picture_stream *stream = allocate(1, sizeof(*stream), error);
	if (!stream)
		return NULL;
	stream->deps = deps;
	stream->fetch = fetch;
	stream->context = context;
	stream->cancel.parent = &deps->cancel;
	stream->job = (struct job){JOB_STREAM, run};
	pthread_mutex_init(&stream->lock, NULL);
	pthread_cond_init(&stream->changed, NULL);
	stream->current = stream->latest = stream->slots;
	stream->cursor.wall_ns = realtime_ns();
	stream->cursor_set_ns = monotonic_ns();
	if (start(stream, error))
		return stream;
	picture_stream_destroy(stream);
	return NULL;
}

void picture_stream_destroy(struct picture_stream *stream)
{
	if (!stream)
		return;
	stream->cancel.requested = true;
	job_stop(&stream->job);
	for (int i = 0; i < SLOT_COUNT; i++)
		picture_finish(&stream->slots[i].item.picture);
	pthread_cond_destroy(&stream->changed);
	pthread_mutex_destroy(&stream->lock);
	free(stream);
}

bool picture_stream_load(struct picture_stream *stream, struct load *load, struct error *error)
{
	if (!stream->moves)
		return asset_load(stream->deps, load, error);
	/* The file is watched already, and the scene is made anew if it changes. */
	struct reply_message reply;
	if (loader_pool_call(stream->deps->root, &stream->cancel, load, &reply))
		return true;
	*error = reply.error;
	return load->path && error_prefix(error, "%s", load->path);
}

bool picture_stream_load_file(struct picture_stream *stream, const struct picture_request *request,
                              int64_t time_ns, struct timed_picture *item, struct error *error)
{
	struct picture_parameters parameters;
	struct picture_info info;
	struct load load = picture_describe_load(request, &parameters, &info);
	parameters.time_ns = time_ns;
	if (!picture_stream_load(stream, &load, error) ||
	    !picture_from_load(&item->picture, &load, error))
		return false;
	if (info.animated) {
		item->from.time_ns = info.from_ns > 0 ? info.from_ns : INT64_MIN;
		item->until.time_ns = min_int64(info.until_ns, time_ns + FORESIGHT_NS);
	}
	return true;
}

const struct timed_picture *picture_stream_current(const struct picture_stream *stream)
{
	return &stream->current->item;
}

bool picture_stream_seek(struct picture_stream *stream, struct moment at, bool wait,
                         int64_t *still_ns)
{
	*still_ns = TIME_NEVER;
	if (!stream->moves)
		return false;

	pthread_mutex_lock(&stream->lock);
	const struct slot *before = stream->current;
	stream->cursor = at;
	stream->cursor_set_ns = wait ? TIME_NEVER : monotonic_ns();
	if (!item_holds(&before->item, at))
		job_submit(&stream->job);
	struct slot *slot;
	while (!(slot = find_slot(stream, at)) && wait && stream->retry_rest_ns <= FIRST_RETRY_NS) {
		job_submit(&stream->job);
		condition_wait_until(&stream->changed, &stream->lock, monotonic_ns() + CANCEL_POLL_NS);
	}

	stream->current = slot ? slot : stream->latest;
	*still_ns = slot ? item_remaining_ns(&slot->item, at)
	                 : max_int64(LATE_POLL_NS, stream->retry_rest_ns / 4);
	pthread_mutex_unlock(&stream->lock);
	return stream->current != before;
}
