#include "assets/video.h"

#include <stdlib.h>

#include "assets/shared.h"
#include "assets/video_decoder.h"

#define LATE_POLL_NS (4 * NS_PER_MS)
#define PIXELS_TIMEOUT_NS (100 * NS_PER_MS)
#define SOUND_LEASE_NS (5 * VIDEO_SOUND_INTERVAL_NS)
/* A loader that fails is started again, unless it had been so this recently. */
#define RESTART_INTERVAL_NS (60 * NS_PER_S)

struct slot {
	enum {
		SLOT_FREE,
		SLOT_QUEUED,
		SLOT_CURRENT
	} state;
	uint64_t serial; /* the queue is in this order */
	struct decoded_frame frame;
	bool orphaned; /* the loader that could give its pixels is gone */
};

struct video {
	struct video_decoder decoder;
	struct cancel cancel;
	bool threaded;
	pthread_t thread;
	int64_t may_restart_ns;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct slot slots[VIDEO_SLOTS], *current;
	uint64_t last_serial;
	int64_t cursor_ns, fetched_until_ns;
	uint64_t jumps; /* back in time, each of which empties the queue */
	bool live, wants_pixels, failed;
};

static bool holds(const struct slot *slot, int64_t time_ns)
{
	return slot && slot->frame.from_ns <= time_ns && time_ns < slot->frame.until_ns;
}

/* Everything from here to `run` is called with the lock held. */

/* The decoder gets a buffer back only when the display has let go of it too. */
static struct slot *vacant_slot(struct video *video)
{
	for (struct slot *slot = video->slots; slot < video->slots + VIDEO_SLOTS; slot++) {
		if (slot->state == SLOT_FREE &&
		    (!slot->frame.dmabuf || slot->frame.dmabuf->references == 1))
			return slot;
	}
	return NULL;
}

static struct slot *first_slot(struct video *video, bool (*test)(const struct slot *))
{
	struct slot *first = NULL;
	for (struct slot *slot = video->slots; slot < video->slots + VIDEO_SLOTS; slot++) {
		if (test(slot) && (!first || slot->serial < first->serial))
			first = slot;
	}
	return first;
}

static bool is_queued(const struct slot *slot)
{
	return slot->state == SLOT_QUEUED;
}

static bool awaits_pixels(const struct slot *slot)
{
	return slot->state != SLOT_FREE && !slot->frame.has_pixels && !slot->orphaned;
}

static void flush_queue(struct video *video)
{
	for (struct slot *slot; (slot = first_slot(video, is_queued));)
		slot->state = SLOT_FREE;
	video->fetched_until_ns = video->cursor_ns;
	video->jumps++;
}

/* Frames whose time has passed are never asked for, which is how a slow decoder keeps time. */
static bool fetch_frame(struct video *video, struct slot *slot, struct error *error)
{
	struct frame_parameters wanted = {
		.time_ns = max_int64(video->fetched_until_ns, video->cursor_ns),
		.slot = (int32_t)(slot - video->slots),
		.late = video->live && video->cursor_ns > video->fetched_until_ns,
		.pixels = video->wants_pixels,
	};
	uint64_t jumps = video->jumps;
	dmabuf_frame_unref(slot->frame.dmabuf);
	*slot = (struct slot){SLOT_FREE};

	pthread_mutex_unlock(&video->lock);
	struct decoded_frame frame;
	bool fetched = video_decoder_fetch(&video->decoder, &wanted, &frame, error);
	pthread_mutex_lock(&video->lock);
	if (!fetched)
		return false;
	*slot =
		(struct slot){jumps == video->jumps ? SLOT_QUEUED : SLOT_FREE, ++video->last_serial, frame};
	if (slot->state == SLOT_QUEUED)
		video->fetched_until_ns = max_int64(frame.until_ns, wanted.time_ns);
	return true;
}

static bool fetch_pixels(struct video *video, struct slot *slot, struct error *error)
{
	pthread_mutex_unlock(&video->lock);
	bool fetched = video_decoder_fetch_pixels(&video->decoder, (int)(slot - video->slots), error);
	pthread_mutex_lock(&video->lock);
	slot->frame.has_pixels = fetched;
	return fetched;
}

static void recover(struct video *video, const struct error *cause)
{
	if (first_slot(video, awaits_pixels))
		flush_queue(video);
	for (int i = 0; i < VIDEO_SLOTS; i++)
		video->slots[i].orphaned = true;
	pthread_mutex_unlock(&video->lock);

	struct video_decoder *decoder = &video->decoder;
	bool restarted = monotonic_ns() >= video->may_restart_ns && video_decoder_restart(decoder);
	video->may_restart_ns = monotonic_ns() + RESTART_INTERVAL_NS;
	if (restarted)
		asset_deps_warn(decoder->deps, "%s: %s; decoding starts again", decoder->path,
		                cause->message);
	else if (!cancel_is_requested(&video->cancel))
		video_decoder_give_up(decoder, cause->message);

	pthread_mutex_lock(&video->lock);
	video->failed = !restarted;
}

static void *run(void *context)
{
	struct video *video = context;
	pthread_mutex_lock(&video->lock);
	while (!video->failed && !cancel_is_requested(&video->cancel)) {
		struct error error;
		struct slot *slot;
		bool done = true;
		if (video->wants_pixels && (slot = first_slot(video, awaits_pixels)))
			done = fetch_pixels(video, slot, &error);
		else if ((slot = vacant_slot(video)))
			done = fetch_frame(video, slot, &error);
		else
			pthread_cond_wait(&video->changed, &video->lock);
		if (!done && !cancel_is_requested(&video->cancel))
			recover(video, &error);
		pthread_cond_broadcast(&video->changed);
	}
	video->failed = true;
	pthread_cond_broadcast(&video->changed);
	pthread_mutex_unlock(&video->lock);
	return NULL;
}

/* With the lock held: takes from the queue all that has come due. */
static void advance(struct video *video)
{
	struct slot *slot;
	while ((slot = first_slot(video, is_queued)) && slot->frame.from_ns <= video->cursor_ns &&
	       (slot->frame.has_pixels || !video->wants_pixels)) {
		if (video->current)
			video->current->state = SLOT_FREE;
		video->current = slot;
		slot->state = SLOT_CURRENT;
		pthread_cond_broadcast(&video->changed);
	}
}

static void await_frame(struct video *video)
{
	for (advance(video); !holds(video->current, video->cursor_ns) && !video->failed; advance(video))
		pthread_cond_wait(&video->changed, &video->lock);
}

static bool start(struct video *video, struct error *error)
{
	if (!(video->threaded = thread_start(&video->thread, run, video, error)))
		return false;
	pthread_mutex_lock(&video->lock);
	await_frame(video);
	bool failed = video->failed && !holds(video->current, video->cursor_ns);
	pthread_mutex_unlock(&video->lock);
	return !failed || error_set(error, "%s: cannot be decoded", video->decoder.path);
}

struct video *video_create(struct asset_deps *deps, const struct video_request *request,
                           struct error *error)
{
	struct video *video = allocate(1, sizeof(*video), error);
	if (!video)
		return NULL;
	video->cancel.parent = &deps->cancel;
	pthread_mutex_init(&video->lock, NULL);
	pthread_cond_init(&video->changed, NULL);
	video->cursor_ns = video->fetched_until_ns = max_int64(request->start_ns, 0);
	video->wants_pixels = true;
	if (video_decoder_init(&video->decoder, deps, request, &video->cancel, error) &&
	    start(video, error))
		return video;
	video_destroy(video);
	return NULL;
}

void video_destroy(struct video *video)
{
	if (!video)
		return;
	video_stop_sound(video);
	if (video->threaded) {
		pthread_mutex_lock(&video->lock);
		video->cancel.requested = true;
		pthread_cond_broadcast(&video->changed);
		pthread_mutex_unlock(&video->lock);
		pthread_join(video->thread, NULL);
	}
	video_decoder_finish(&video->decoder);
	for (int i = 0; i < VIDEO_SLOTS; i++)
		dmabuf_frame_unref(video->slots[i].frame.dmabuf);
	pthread_cond_destroy(&video->changed);
	pthread_mutex_destroy(&video->lock);
	free(video);
}

const struct video_info *video_info(const struct video *video)
{
	return &video->decoder.info;
}

const struct subtitles *video_subtitles(const struct video *video)
{
	return &video->decoder.subtitles;
}

static struct video_frame current_frame(const struct video *video)
{
	const struct slot *slot = video->current;
	const struct yuv_frame *pixels = &video->decoder.ring.slots[slot - video->slots];
	return (struct video_frame){slot->serial, slot->frame.has_pixels ? pixels : NULL,
	                            slot->frame.dmabuf};
}

struct video_frame video_seek(struct video *video, int64_t time_ns, bool wait, int64_t *still_ns)
{
	time_ns = max_int64(time_ns, 0);
	pthread_mutex_lock(&video->lock);
	bool goes_back = time_ns < video->cursor_ns && !holds(video->current, time_ns);
	video->cursor_ns = time_ns;
	video->live = !wait;
	if (goes_back)
		flush_queue(video);
	/* The thread may also be waiting for a dmabuf that the display has since let go. */
	if (vacant_slot(video))
		pthread_cond_broadcast(&video->changed);
	if (wait)
		await_frame(video);
	else
		advance(video);

	if (holds(video->current, time_ns))
		*still_ns = video->current->frame.until_ns - time_ns;
	else
		*still_ns = video->failed ? TIME_NEVER : LATE_POLL_NS;
	struct video_frame frame = current_frame(video);
	pthread_mutex_unlock(&video->lock);
	return frame;
}

struct video_frame video_want_pixels(struct video *video, bool wanted)
{
	pthread_mutex_lock(&video->lock);
	if (wanted && !video->wants_pixels) {
		video->wants_pixels = true;
		pthread_cond_broadcast(&video->changed);
		int64_t deadline_ns = monotonic_ns() + PIXELS_TIMEOUT_NS;
		while (awaits_pixels(video->current) && !video->failed && monotonic_ns() < deadline_ns)
			condition_wait_until(&video->changed, &video->lock, deadline_ns);
	}
	video->wants_pixels = wanted;
	struct video_frame frame = current_frame(video);
	pthread_mutex_unlock(&video->lock);
	return frame;
}

void video_play_sound(struct video *video, int64_t time_ns, int64_t seen_ns)
{
	struct video_clock *clock = video->decoder.ring.clock;
	clock->origin_ns = seen_ns - time_ns;
	clock->until_ns = seen_ns + SOUND_LEASE_NS;
}

void video_stop_sound(struct video *video)
{
	if (video->decoder.ring.clock)
		video->decoder.ring.clock->until_ns = 0;
}
