#include "loaders/video/playback.h"

#include <libavutil/hwcontext.h>
#include <pthread.h>
#include <stdio.h>

#include "loaders/video/codec.h"
#include "loaders/video/converter.h"
#include "loaders/video/sound_output.h"

/* A frame that starts at a refresh must not be chosen by the jitter in that refresh's time. */
#define EARLY_NS (NS_PER_MS / 2)

static struct {
	char path[PATH_MAX];
	struct reader reader;
	struct converter converter;
	struct sound_output *sound; /* NULL for silence */
	struct video_ring ring;
	AVFrame *dmabufs[VIDEO_SLOTS]; /* which the decoder must leave alone */
	bool damage_told;
} clip;

/* A reference to the frame's pixels in ordinary memory, or NULL. */
static AVFrame *readable(const AVFrame *frame)
{
	if (frame->format != AV_PIX_FMT_DRM_PRIME)
		return av_frame_clone(frame);
	AVFrame *copy = av_frame_alloc();
	if (copy &&
	    (av_hwframe_transfer_data(copy, frame, 0) < 0 || av_frame_copy_props(copy, frame) < 0 ||
	     av_frame_apply_cropping(copy, AV_FRAME_CROP_UNALIGNED) < 0))
		av_frame_free(&copy);
	return copy;
}

/* Hardware whose frames cannot be read is of no use: a transition may need them at any time. */
static AVFrame *current_pixels(struct error *error)
{
	AVFrame *pixels = readable(clip.reader.frame);
	if (!pixels && clip.reader.hardware)
		return reader_leave_hardware(&clip.reader, error) ? current_pixels(error) : NULL;
	if (!pixels)
		error_no_memory(error);
	return pixels;
}

bool playback_open(struct job *job, struct error *error)
{
	const struct video_parameters *wanted = job->parameters;
	snprintf(clip.path, sizeof(clip.path), "%s", job->path);
	int fd = job_open(job, job->path, error);
	if (fd < 0 || !reader_open(&clip.reader, fd, wanted->hardware, error))
		return false;
	AVFrame *first = current_pixels(error);
	bool ready = first && converter_init(&clip.converter, &clip.reader, first, wanted, error);
	av_frame_free(&first);
	if (!ready)
		return false;

	struct error trouble = {""};
	if (wanted->volume > 0)
		clip.sound = sound_output_create(fd, &clip.reader.timing, wanted->volume, &trouble);
	if (*trouble.message)
		job_warn(job, "plays without sound, which %s", trouble.message);
	struct video_info *info = job->info;
	*info = clip.converter.info;
	info->length_ns = clip.reader.timing.length_ns;
	info->has_sound = clip.sound != NULL;
	return true;
}

static _Noreturn void *play_sound(void *context UNUSED)
{
	for (;;) {
		struct timespec rest = timespec_from_ns(sound_output_work(clip.sound, clip.ring.clock));
		nanosleep(&rest, NULL);
	}
}

bool playback_attach(struct job *job, struct error *error)
{
	if (!video_ring_map(&clip.ring, job->input_fd, &clip.converter.info.format, error))
		return false;
	pthread_t thread;
	int code = clip.sound ? pthread_create(&thread, NULL, play_sound, NULL) : 0;
	return code == 0 || error_set_errno(error, code, "cannot start a thread");
}

/* Takes over the reference. */
static bool fill_slot(int slot, AVFrame *pixels, struct error *error)
{
	bool done = pixels && converter_convert(&clip.converter, pixels, &clip.ring.slots[slot], error);
	av_frame_free(&pixels);
	return done;
}

static int64_t shown_from_ns(int64_t start_ns)
{
	return start_ns == clip.reader.timing.length_ns ? start_ns : max_int64(start_ns - EARLY_NS, 0);
}

static bool lend_dmabuf(struct job *job, int slot)
{
	struct frame_info *info = job->info;
	struct descriptors descriptors;
	if (!clip.converter.shows_as_decoded ||
	    !codec_export_frame(clip.reader.frame, &info->layout, &descriptors) ||
	    !(clip.dmabufs[slot] = av_frame_clone(clip.reader.frame)))
		return false;
	job->given = descriptors;
	return true;
}

static void give_warnings(struct job *job)
{
	struct error trouble;
	if (clip.sound && sound_output_take_trouble(clip.sound, &trouble))
		job_warn(job, "videos play without sound: %s", trouble.message);
	if (clip.reader.damaged && !clip.damage_told)
		job_warn(job, "%s: is damaged in places", clip.path);
	clip.damage_told = clip.reader.damaged;
}

bool playback_frame(struct job *job, struct error *error)
{
	const struct frame_parameters *wanted = job->parameters;
	struct reader *reader = &clip.reader;
	int64_t length_ns = reader->timing.length_ns, time_ns = wanted->time_ns % length_ns;
	av_frame_free(&clip.dmabufs[wanted->slot]);
	if (!reader_go_to(reader, min_int64(time_ns + EARLY_NS, length_ns - 1), wanted->late, error))
		return false;
	bool lent = !wanted->pixels && lend_dmabuf(job, wanted->slot);
	if (!lent && !fill_slot(wanted->slot, current_pixels(error), error))
		return false;
	if (wanted->pixels)
		lend_dmabuf(job, wanted->slot);

	struct frame_info *info = job->info;
	info->from_ns = wanted->time_ns - time_ns + shown_from_ns(reader->from_ns);
	info->until_ns = wanted->time_ns - time_ns + shown_from_ns(reader->until_ns);
	give_warnings(job);
	return true;
}

bool playback_pixels(struct job *job, struct error *error)
{
	const struct frame_parameters *wanted = job->parameters;
	const AVFrame *dmabuf = clip.dmabufs[wanted->slot];
	AVFrame *pixels = dmabuf ? readable(dmabuf) : NULL;
	if (!pixels)
		return error_set(error, "the hardware decoder's frame cannot be read");
	return fill_slot(wanted->slot, pixels, error);
}
