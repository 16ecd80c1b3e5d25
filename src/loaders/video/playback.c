#include "loaders/video/playback.h"

#include <pthread.h>
#include <stdio.h>

#include "loaders/video/codec.h"
#include "loaders/video/converter.h"
#include "loaders/video/decoding.h"
#include "loaders/video/sound_output.h"

/* A frame that starts at a refresh must not be chosen by the jitter in that refresh's time. */
#define EARLY_NS (NS_PER_MS / 2)

static struct {
	char path[PATH_MAX];
	struct reader reader;
	struct decoding decoding;
	struct converter converter;
	struct sound_output *sound; /* NULL for silence */
	struct video_ring ring;
	AVFrame *dmabufs[VIDEO_SLOTS]; /* which the decoder must leave alone */
	bool damage_told;
} clip;

bool playback_open(struct task *task, struct error *error)
{
	const struct video_parameters *wanted = task->parameters;
	struct reader *reader = &clip.reader;
	snprintf(clip.path, sizeof(clip.path), "%s", task->path);
	int fd = task_open(task, task->path, error);
	if (fd < 0 || !reader_open(reader, fd, error) ||
	    !task_reserve(task, reader_probe_bytes(reader), error) || !reader_probe(reader, error) ||
	    !converter_init(&clip.converter, reader, wanted, error) ||
	    !decoding_init(&clip.decoding, reader, &clip.converter.info.format, error))
		return false;

	struct error trouble = {""};
	if (wanted->volume > 0)
		clip.sound = sound_output_create(fd, &clip.reader.timing, wanted, &trouble);
	if (*trouble.message)
		task_warn(task, "plays without sound, which %s", trouble.message);
	struct video_info *info = task->info;
	*info = clip.converter.info;
	info->length_ns = clip.reader.timing.length_ns;
	info->frame_count = timing_frame_count(&reader->timing, reader->demuxer.stream);
	info->origin_ns = av_rescale_q(reader->timing.origin_ticks, reader->timing.tick_s, NANOSECONDS);
	info->has_subtitles = demuxer_has_subtitles(&reader->demuxer);
	info->has_sound = clip.sound != NULL;
	return true;
}

bool playback_use_bus(struct task *task, struct error *error)
{
	const struct sound_bus_parameters *wanted = task->parameters;
	struct sound_bus *bus = sound_bus_map(task->input_fd, error);
	if (bus && clip.sound)
		sound_output_use_bus(clip.sound, bus, wanted->once);
	return bus;
}

static _Noreturn void *play_sound(void *context UNUSED)
{
	for (struct video_clock clock = {0};;) {
		video_ring_get_clock(&clip.ring, &clock);
		struct timespec rest = timespec_from_ns(sound_output_work(clip.sound, &clock));
		nanosleep(&rest, NULL);
	}
}

bool playback_attach(struct task *task, struct error *error)
{
	if (!video_ring_map(&clip.ring, task->input_fd, &clip.converter.info.format, error))
		return false;
	pthread_t thread;
	int code = clip.sound ? pthread_create(&thread, NULL, play_sound, NULL) : 0;
	return code == 0 || error_set_errno(error, code, "cannot start a thread");
}

static bool fill_slot(int slot, const AVFrame *frame, const AVFrame *next, struct error *error)
{
	AVFrame *pixels = codec_read_frame(frame);
	bool done =
		pixels ? converter_convert(&clip.converter, pixels, next, &clip.ring.slots[slot], error)
			   : error_set(error, "the decoder's frame cannot be read");
	av_frame_free(&pixels);
	return done;
}

static int64_t shown_from_ns(int64_t start_ns)
{
	return start_ns == clip.reader.timing.length_ns ? start_ns : max_int64(start_ns - EARLY_NS, 0);
}

static bool lend_dmabuf(struct task *task, int slot)
{
	struct frame_info *info = task->info;
	struct descriptors descriptors;
	if (!converter_can_pass(&clip.converter, clip.reader.frame) ||
	    !codec_export_frame(clip.reader.frame, &info->layout, &descriptors) ||
	    !(clip.dmabufs[slot] = av_frame_clone(clip.reader.frame)))
		return false;
	task->given = descriptors;
	return true;
}

static void give_warnings(struct task *task)
{
	struct error trouble;
	if (clip.sound && sound_output_take_trouble(clip.sound, &trouble))
		task_warn(task, "videos play without sound: %s", trouble.message);
	if (clip.reader.damaged && !clip.damage_told)
		task_warn(task, "%s: is damaged in places", clip.path);
	clip.damage_told = clip.reader.damaged;
}

static bool give_frame(struct task *task, int64_t time_ns, struct error *error)
{
	const struct frame_parameters *wanted = task->parameters;
	struct reader *reader = &clip.reader;
	if (!reader_go_to(reader, time_ns, wanted->late, error))
		return false;
	if (!wanted->pixels && lend_dmabuf(task, wanted->slot))
		return true;
	if (!fill_slot(wanted->slot, reader->frame, reader->next, error))
		return false;
	lend_dmabuf(task, wanted->slot);
	return true;
}

/* Until there is room for a decoder, the frame that was probed stands in, as one of no length. */
static bool give_first_frame(struct task *task, struct error *error)
{
	const struct frame_parameters *wanted = task->parameters;
	struct frame_info *info = task->info;
	info->no_room = !clip.reader.frame->buf[0];
	bool done = info->no_room || fill_slot(wanted->slot, clip.reader.frame, NULL, error);
	av_frame_unref(clip.reader.frame);
	return done;
}

bool playback_frame(struct task *task, struct error *error)
{
	const struct frame_parameters *wanted = task->parameters;
	struct frame_info *info = task->info;
	struct reader *reader = &clip.reader;
	int64_t length_ns = reader->timing.length_ns;
	int64_t round_ns = wanted->time_ns - wanted->time_ns % length_ns;
	int64_t time_ns = min_int64(wanted->time_ns - round_ns + EARLY_NS, length_ns - 1);
	av_frame_free(&clip.dmabufs[wanted->slot]);
	clip.decoding.fallback.kind = FALLBACK_NONE;
	if (!decoding_start(&clip.decoding, wanted, time_ns, error))
		return false;
	info->fallback = clip.decoding.fallback;
	if (!reader->codec)
		return give_first_frame(task, error);
	if (!give_frame(task, time_ns, error) &&
	    !(reader->hardware && decoding_fall_back(&clip.decoding, error) &&
	      give_frame(task, time_ns, error)))
		return false;

	info->from_ns = round_ns + shown_from_ns(reader->from_ns);
	info->until_ns = round_ns + shown_from_ns(reader->until_ns);
	info->hardware = reader->hardware;
	info->fallback = clip.decoding.fallback;
	give_warnings(task);
	return true;
}

bool playback_pixels(struct task *task, struct error *error)
{
	const struct frame_parameters *wanted = task->parameters;
	const AVFrame *dmabuf = clip.dmabufs[wanted->slot];
	return dmabuf ? fill_slot(wanted->slot, dmabuf, NULL, error)
	              : error_set(error, "no frame was lent");
}

bool playback_idle(struct task *task, struct error *error UNUSED)
{
	decoding_stop(&clip.decoding);
	give_warnings(task);
	return true;
}
