#include "loaders/video/music.h"

#include <libswresample/swresample.h>
#include <pthread.h>
#include <unistd.h>

#include "loaders/video/codec.h"
#include "loaders/video/mixer.h"

/* An AAC encoder fills up its last frames with silence. */
#define MOST_PADDING 4096

struct track {
	int fd;
	struct demuxer demuxer;
	AVCodecContext *codec; /* NULL while there is no track */
	AVPacket *packet;
	AVFrame *decoded; /* the next to be converted */
	int64_t left;     /* samples until its padding; negative past that, or if it is not known */
};

static struct {
	struct mixer *mixer;
	struct track track;
	/* It goes on from one track to the next, so that no sample is lost or bent at the join. */
	SwrContext *resampler;
	AVFrame *chunk;
	int chunk_used;
} music = {.track.fd = -1};

static void close_track(struct track *track)
{
	av_frame_free(&track->decoded);
	av_packet_free(&track->packet);
	avcodec_free_context(&track->codec);
	demuxer_close(&track->demuxer);
	if (track->fd >= 0)
		close(track->fd);
	track->fd = -1;
}

/* libav takes the padding off MP3 and Ogg by itself, but not off MP4. */
static int64_t stated_length(const struct track *track)
{
	const AVStream *stream = track->demuxer.stream;
	if (!demuxer_is_mp4(&track->demuxer) || stream->duration <= 0 ||
	    track->decoded->sample_rate <= 0)
		return -MOST_PADDING;
	/* Apple's: nothing, the priming, the padding and the length, in hexadecimal. */
	const AVDictionaryEntry *tag =
		av_dict_get(track->demuxer.format->metadata, "iTunSMPB", NULL, 0);
	char *field = tag ? tag->value : NULL;
	int64_t length = 0;
	for (int i = 0; field && i < 4; i++)
		length = strtoll(field, &field, 16);
	return length > 0 ? length
	                  : av_rescale_q(stream->duration, stream->time_base,
	                                 (AVRational){1, track->decoded->sample_rate});
}

/* A stated length that is far too short is wrong, so the track then plays on. */
static void trim_padding(struct track *track)
{
	int count = track->decoded->nb_samples;
	if (track->left > -MOST_PADDING)
		track->decoded->nb_samples = (int)min_int64(max_int64(track->left, 0), count);
	track->left = max_int64(track->left, -MOST_PADDING) - count;
}

static bool decode(struct track *track)
{
	return codec_decode_sound(track->codec, &track->demuxer, track->packet, track->decoded);
}

static bool open_track(struct track *track, const char *path, struct error *error)
{
	if (!demuxer_open_music(&track->demuxer, track->fd, basename(path), error))
		return false;
	AVFormatContext *format = track->demuxer.format;
	int index = av_find_best_stream(format, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
	if (index < 0)
		return error_set(error, "has no sound");
	demuxer_choose(&track->demuxer, format->streams[index]);
	if (!(track->packet = av_packet_alloc()) || !(track->decoded = av_frame_alloc()))
		return error_no_memory(error);
	if (!(track->codec = codec_open(track->demuxer.stream, 1, error)))
		return false;
	if (!decode(track))
		return error_set(error, "is damaged or incomplete");
	track->left = stated_length(track);
	trim_padding(track);
	return true;
}

bool music_open(struct task *task, struct error *error)
{
	struct track *track = &music.track;
	close_track(track);
	if ((track->fd = task_open(task, task->path, error)) >= 0 &&
	    open_track(track, task->path, error))
		return true;
	close_track(track);
	return false;
}

static _Noreturn void *mix(void *context UNUSED)
{
	for (;;) {
		struct timespec rest = timespec_from_ns(mixer_work(music.mixer));
		nanosleep(&rest, NULL);
	}
}

/* Without a frame, it gives what the resampler has held back. */
static bool convert(AVFrame *decoded)
{
	AVFrame *chunk = music.chunk;
	av_frame_unref(chunk);
	music.chunk_used = 0;
	if (sound_resample(music.resampler, chunk, decoded))
		return true;
	av_frame_unref(chunk);
	return false;
}

static void take_chunk(struct track *track)
{
	bool was_running = swr_is_initialized(music.resampler);
	if (track->decoded->nb_samples > 0 && !convert(track->decoded) && was_running) {
		/* The format has changed, so the frame is for a resampler that starts anew. */
		convert(NULL);
		swr_close(music.resampler);
	} else if (decode(track)) {
		trim_padding(track);
	} else {
		close_track(track);
	}
}

static void fill_queue(void)
{
	for (;;) {
		int left = music.chunk->nb_samples - music.chunk_used;
		if (left > 0) {
			const struct sample *samples = (const void *)music.chunk->data[0];
			music.chunk_used += mixer_queue(music.mixer, samples + music.chunk_used, left);
		}
		if (music.chunk_used < music.chunk->nb_samples || !music.track.codec)
			return;
		take_chunk(&music.track);
	}
}

bool music_attach(struct task *task, struct error *error)
{
	struct sound_bus *bus = sound_bus_map(task->input_fd, error);
	if (!bus || !(music.mixer = mixer_create(bus, error)))
		return false;
	if (!(music.resampler = swr_alloc()) || !(music.chunk = av_frame_alloc()))
		return error_no_memory(error);
	mixer_configure(music.mixer, task->parameters);
	pthread_t thread;
	int code = pthread_create(&thread, NULL, mix, NULL);
	return code == 0 || error_set_errno(error, code, "cannot start a thread");
}

bool music_feed(struct task *task, struct error *error)
{
	const struct music_parameters *wanted = task->parameters;
	struct music_info *info = task->info;
	if (!music.chunk)
		return error_set(error, "the music has not started");
	mixer_configure(music.mixer, wanted);
	if (!wanted->plays) {
		close_track(&music.track);
		av_frame_unref(music.chunk);
		music.chunk_used = 0;
		swr_close(music.resampler);
	}
	fill_queue();
	mixer_describe(music.mixer, info);
	info->wants_track = !music.track.codec && music.chunk_used == music.chunk->nb_samples;
	return true;
}
