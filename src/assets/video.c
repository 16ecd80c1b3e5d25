#include "assets/video.h"

#include <stdio.h>
#include <stdlib.h>

#include "assets/deps_private.h"
#include "assets/frame_cache.h"
#include "assets/frame_queue.h"
#include "base/jobs.h"

#define LATE_POLL_NS (4 * NS_PER_MS)
#define PIXELS_TIMEOUT_NS (100 * NS_PER_MS)
#define SOUND_LEASE_NS (5 * VIDEO_SOUND_INTERVAL_NS)
/* A loader that fails is started again, unless it had been so this recently. */
#define RESTART_INTERVAL_NS (60 * NS_PER_S)
#define ROOM_POLL_NS (50 * NS_PER_MS)
#define ROOM_TIMEOUT_S 10
/* A loader that only plays sound is asked this often how that goes. */
#define SOUND_POLL_NS NS_PER_S
/* Frames at hand, the current one included: to start smoothly, and to ride out a slow one. */
#define DEPTH_AHEAD 2
#define DEPTH_PLAYING 4
#define MAX_CACHED_NS (60 * NS_PER_S)

struct video {
	struct job job; /* only it uses the decoder, and changes the cache */
	struct video_decoder decoder;
	struct cancel cancel;
	bool may_use_plane;
	int64_t may_restart_ns;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	int64_t cursor_ns;
	enum frame_urgency urgency;
	bool once, wants_pixels, ready, idle, failed;
	int64_t resume_ns;        /* the job has nothing to do until then */
	int64_t room_deadline_ns; /* 0 unless the decoder lacks room */

	struct frame_queue queue;
	int64_t fetched_until_ns;
	uint64_t jumps; /* back in time, each of which empties the queue */

	bool caching; /* and nothing more is queued */
	struct frame_cache cache;
	struct cached_frame cached; /* what shows if there is no current slot */
	int64_t gap_ns; /* where the cache is to be filled next; TIME_NEVER once it is full */
};

/* Everything that is static is called with the lock held, and lets go of it to block. */

static void flush_queue(struct video *video)
{
	frame_queue_flush(&video->queue);
	video->fetched_until_ns = video->cursor_ns;
	video->jumps++;
}

/* The cache takes over when the queue has nothing for the time. */
static int64_t advance_in_cache(struct video *video)
{
	int64_t within_ns = video->cursor_ns % video->cache.length_ns;
	const struct cached_frame *found = frame_cache_find(&video->cache, within_ns);
	bool is_due = found && within_ns < found->until_ns;
	if (is_due && video->queue.current) {
		flush_queue(video);
		frame_queue_drop_current(&video->queue);
	}
	if (found)
		video->cached = *found;
	return is_due ? video->cursor_ns - within_ns + found->until_ns : 0;
}

/* Shows the latest frame that has come due. Returns when it ends, or 0 if it has ended. */
static int64_t advance(struct video *video)
{
	frame_queue_advance(&video->queue, video->cursor_ns, video->wants_pixels);
	if (frame_queue_current_holds(&video->queue, video->cursor_ns))
		return video->queue.current->frame.until_ns;
	return video->caching ? advance_in_cache(video) : 0;
}

static bool wait_for_room(struct video *video, struct error *error)
{
	if (!video->ready && !video->queue.current)
		return error_set(error, "the loader gave no first frame");
	video->ready = true;
	if (video->urgency == FRAME_PRELOAD)
		return true;
	int64_t now_ns = monotonic_ns();
	video->resume_ns = now_ns + ROOM_POLL_NS;
	if (!video->room_deadline_ns || video->urgency == FRAME_AHEAD)
		video->room_deadline_ns = now_ns + ROOM_TIMEOUT_S * NS_PER_S;
	if (now_ns <= video->room_deadline_ns)
		return true;
	video->may_restart_ns = TIME_NEVER;
	return error_set(error, "other media left no memory to decode it for %d s", ROOM_TIMEOUT_S);
}

static bool fetch(struct video *video, struct frame_parameters wanted, struct decoded_frame *frame,
                  struct error *error)
{
	wanted.urgency = video->urgency;
	video->idle = false;
	pthread_mutex_unlock(&video->lock);
	bool fetched = video_decoder_fetch(&video->decoder, wanted, frame, error);
	pthread_mutex_lock(&video->lock);
	if (fetched && frame->no_room)
		return wait_for_room(video, error);
	video->room_deadline_ns = 0;
	return fetched;
}

/* `frame` is in that slot, and was fetched for that time. */
static void add_to_cache(struct video *video, int slot, struct decoded_frame frame, int64_t time_ns)
{
	dmabuf_frame_unref(frame.dmabuf);
	int64_t within_ns = time_ns % video->cache.length_ns, round_ns = time_ns - within_ns;
	if (time_ns < frame.until_ns) {
		pthread_mutex_unlock(&video->lock);
		frame_cache_copy(&video->cache, &video->decoder.ring.slots[slot]);
		pthread_mutex_lock(&video->lock);
		frame_cache_add(&video->cache, within_ns, frame.from_ns - round_ns,
		                frame.until_ns - round_ns);
	}
	video->gap_ns = frame_cache_next_gap(&video->cache, video->gap_ns);
	/* The file had more frames than it said. */
	if (video->gap_ns != TIME_NEVER && video->cache.count == video->cache.capacity)
		video->caching = false;
}

/* It is tried at the start of each round, unless a plane can show the clip at no cost. */
static bool start_caching(struct video *video, const struct frame_parameters *wanted,
                          const struct decoded_frame *frame)
{
	const struct video_info *info = &video->decoder.info;
	if (video->once || info->length_ns > MAX_CACHED_NS || video->cache.memory ||
	    (video->ready && frame->from_ns % info->length_ns != 0) || wanted->late ||
	    wanted->time_ns >= frame->until_ns || !frame->has_pixels ||
	    (frame->dmabuf && video->may_use_plane))
		return false;
	video->gap_ns = wanted->time_ns % info->length_ns;
	return video->caching =
	           frame_cache_init(&video->cache, &info->format, info->length_ns, info->frame_count);
}

/* Each of these is one step of the job's. */

static bool fill_cache(struct video *video, struct error *error)
{
	struct frame_parameters wanted = {video->gap_ns, frame_queue_take_vacant(&video->queue),
	                                  .pixels = true};
	struct decoded_frame frame;
	if (!fetch(video, wanted, &frame, error))
		return false;
	add_to_cache(video, wanted.slot, frame, wanted.time_ns);
	return true;
}

/* Frames whose time has passed are never asked for, which is how a slow decoder keeps time. */
static bool fill_queue(struct video *video, struct error *error)
{
	struct frame_parameters wanted = {
		.time_ns = max_int64(video->fetched_until_ns, video->cursor_ns),
		.slot = frame_queue_take_vacant(&video->queue),
		.late = video->urgency == FRAME_DUE && video->cursor_ns > video->fetched_until_ns,
		.pixels = video->wants_pixels,
	};
	uint64_t jumps = video->jumps;
	struct decoded_frame frame;
	if (!fetch(video, wanted, &frame, error))
		return false;
	if (start_caching(video, &wanted, &frame)) {
		add_to_cache(video, wanted.slot, frame, wanted.time_ns);
	} else if (frame.no_room || jumps != video->jumps) {
		dmabuf_frame_unref(frame.dmabuf);
	} else {
		frame_queue_push(&video->queue, wanted.slot, frame);
		video->fetched_until_ns = max_int64(frame.until_ns, wanted.time_ns);
	}
	if (!video->ready)
		video->ready = advance(video) != 0;
	return true;
}

static bool fetch_pixels(struct video *video, struct error *error)
{
	int slot = frame_queue_find_awaiting_pixels(&video->queue);
	pthread_mutex_unlock(&video->lock);
	bool fetched = video_decoder_fetch_pixels(&video->decoder, slot, error);
	pthread_mutex_lock(&video->lock);
	video->queue.slots[slot].frame.has_pixels = fetched;
	return fetched;
}

static bool free_decoder(struct video *video, struct error *error)
{
	bool for_good = video->caching;
	pthread_mutex_unlock(&video->lock);
	bool done = for_good ? video_decoder_unload(&video->decoder, error)
	                     : video_decoder_idle(&video->decoder, error);
	pthread_mutex_lock(&video->lock);
	video->idle = true;
	if (for_good)
		video->resume_ns =
			video->decoder.info.has_sound ? monotonic_ns() + SOUND_POLL_NS : TIME_NEVER;
	return done;
}

static bool free_slot(struct video *video, struct error *error UNUSED)
{
	int slot = frame_queue_find_spent(&video->queue);
	video->queue.slots[slot].state = SLOT_EMPTY;
	pthread_mutex_unlock(&video->lock);
	video_ring_discard(&video->decoder.ring, slot);
	pthread_mutex_lock(&video->lock);
	return true;
}

typedef bool step(struct video *video, struct error *error);

static step *next_step(const struct video *video)
{
	const struct frame_queue *queue = &video->queue;
	if (video->failed || video->resume_ns == TIME_NEVER ||
	    (video->urgency == FRAME_PRELOAD && video->ready))
		return NULL;
	if (video->wants_pixels && frame_queue_find_awaiting_pixels(queue) >= 0)
		return fetch_pixels;
	if (video->caching && video->gap_ns == TIME_NEVER)
		return queue->current ? NULL : free_decoder;
	if (video->once && video->fetched_until_ns >= video->decoder.info.length_ns) {
		if (!video->idle)
			return free_decoder;
		return frame_queue_find_spent(queue) >= 0 ? free_slot : NULL;
	}
	if (frame_queue_find_vacant(queue) < 0)
		return NULL;
	if (video->caching)
		return fill_cache;
	int depth = video->urgency == FRAME_AHEAD ? DEPTH_AHEAD : DEPTH_PLAYING;
	return frame_queue_length(queue) < depth ? fill_queue : NULL;
}

static bool schedule(struct video *video)
{
	return !next_step(video) || job_submit_at(&video->job, video->resume_ns);
}

static void recover(struct video *video, const struct error *cause)
{
	if (frame_queue_find_awaiting_pixels(&video->queue) >= 0)
		flush_queue(video);
	for (int i = 0; i < VIDEO_SLOTS; i++)
		video->queue.slots[i].orphaned = true;
	int64_t time_ns = video->cursor_ns;
	pthread_mutex_unlock(&video->lock);

	struct video_decoder *decoder = &video->decoder;
	bool restarted = monotonic_ns() >= video->may_restart_ns &&
	                 video_decoder_restart(decoder, time_ns, cause->message);
	video->may_restart_ns = monotonic_ns() + RESTART_INTERVAL_NS;
	if (restarted)
		asset_deps_warn(decoder->deps, "%s: %s; decoding starts again", decoder->path,
		                cause->message);
	else if (!cancel_is_requested(&video->cancel))
		video_decoder_give_up(decoder, cause->message);

	pthread_mutex_lock(&video->lock);
	video->failed = !restarted;
}

static void run(struct job *job)
{
	struct video *video = CONTAINER_OF(job, struct video, job);
	pthread_mutex_lock(&video->lock);
	step *next = next_step(video);
	struct error error;
	if (next && !next(video, &error) && !cancel_is_requested(&video->cancel))
		recover(video, &error);
	video->failed |= cancel_is_requested(&video->cancel);
	schedule(video);
	pthread_cond_broadcast(&video->changed);
	pthread_mutex_unlock(&video->lock);
}

/* Waits for the job's next step. */
static void await_step(struct video *video)
{
	if (schedule(video))
		pthread_cond_wait(&video->changed, &video->lock);
	else
		condition_wait_until(&video->changed, &video->lock, monotonic_ns() + ROOM_POLL_NS);
}

static struct video_frame current_frame(const struct video *video)
{
	const struct ring_slot *slot = video->queue.current;
	if (!slot)
		return (struct video_frame){UINT64_MAX - (uint64_t)video->cached.number,
		                            &video->cached.pixels};
	const struct yuv_frame *pixels = &video->decoder.ring.slots[slot - video->queue.slots];
	return (struct video_frame){slot->serial, slot->frame.has_pixels ? pixels : NULL,
	                            slot->frame.dmabuf};
}

static bool await_first_frame(struct video *video, struct error *error)
{
	video->once &= video->cursor_ns < video->decoder.info.length_ns;
	while (!video->ready && !video->failed)
		await_step(video);
	return video->ready || error_set(error, "%s: cannot be decoded", video->decoder.path);
}

struct video *video_create(struct asset_deps *deps, const struct video_request *request,
                           struct error *error)
{
	struct video *video = allocate(1, sizeof(*video), error);
	if (!video)
		return NULL;
	video->job = (struct job){JOB_STREAM, run};
	video->cancel.parent = &deps->cancel;
	pthread_mutex_init(&video->lock, NULL);
	pthread_cond_init(&video->changed, NULL);
	video->cursor_ns = video->fetched_until_ns = max_int64(request->start_ns, 0);
	video->once = request->once;
	video->urgency = request->is_preload ? FRAME_PRELOAD : FRAME_AHEAD;
	video->may_use_plane = request->may_use_plane;
	video->wants_pixels = true;
	bool ready = video_decoder_init(&video->decoder, deps, request, &video->cancel, error);
	pthread_mutex_lock(&video->lock);
	ready = ready && await_first_frame(video, error);
	pthread_mutex_unlock(&video->lock);
	if (ready)
		return video;
	video_destroy(video);
	return NULL;
}

void video_destroy(struct video *video)
{
	if (!video)
		return;
	video_stop_sound(video);
	video->cancel.requested = true;
	job_stop(&video->job);
	video_decoder_finish(&video->decoder);
	frame_cache_finish(&video->cache);
	frame_queue_finish(&video->queue);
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

bool video_load_subtitles(const struct video *video, int64_t time_ns, struct subtitles *subtitles,
                          struct error *error)
{
	const struct video_decoder *decoder = &video->decoder;
	struct subtitle_parameters wanted = decoder->subtitle_parameters;
	wanted.time_ns = time_ns;
	return subtitles_load(subtitles, decoder->deps, NULL, decoder->path, &wanted, error);
}

struct video_frame video_seek(struct video *video, int64_t time_ns, bool wait, int64_t *still_ns)
{
	time_ns = max_int64(time_ns, 0);
	pthread_mutex_lock(&video->lock);
	bool goes_back =
		time_ns < video->cursor_ns && !frame_queue_current_holds(&video->queue, time_ns);
	video->cursor_ns = time_ns;
	video->urgency = wait ? FRAME_AWAITED : FRAME_DUE;
	video->once &= time_ns < video->decoder.info.length_ns;
	if (goes_back)
		flush_queue(video);
	int64_t until_ns;
	while (!(until_ns = advance(video)) && wait && !video->failed) {
		if (video->caching)
			video->gap_ns = time_ns % video->cache.length_ns;
		await_step(video);
	}
	/* The job may also be waiting for a dmabuf that the display has since let go. */
	schedule(video);

	*still_ns = until_ns ? until_ns - time_ns : video->failed ? TIME_NEVER : LATE_POLL_NS;
	struct video_frame frame = current_frame(video);
	pthread_mutex_unlock(&video->lock);
	return frame;
}

struct video_frame video_want_pixels(struct video *video, bool wanted)
{
	pthread_mutex_lock(&video->lock);
	if (wanted && !video->wants_pixels) {
		video->wants_pixels = true;
		schedule(video);
		int64_t deadline_ns = monotonic_ns() + PIXELS_TIMEOUT_NS;
		while (ring_slot_awaits_pixels(video->queue.current) && !video->failed &&
		       monotonic_ns() < deadline_ns)
			condition_wait_until(&video->changed, &video->lock, deadline_ns);
	}
	video->wants_pixels = wanted;
	struct video_frame frame = current_frame(video);
	pthread_mutex_unlock(&video->lock);
	return frame;
}

void video_play_sound(struct video *video, int64_t time_ns, int64_t seen_ns, const char *connector)
{
	struct video_clock clock = {seen_ns - time_ns, seen_ns + SOUND_LEASE_NS};
	snprintf(clock.connector, sizeof(clock.connector), "%s", connector ? connector : "");
	video_ring_set_clock(&video->decoder.ring, clock);
}

void video_stop_sound(struct video *video)
{
	if (video->decoder.ring.clock)
		video_ring_set_clock(&video->decoder.ring, (struct video_clock){0});
}
