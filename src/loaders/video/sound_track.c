#include "loaders/video/sound_track.h"

#include <stdlib.h>

#include "loaders/video/codec.h"

/* Decoders need a preroll after a seek. */
#define PREROLL_NS (200 * NS_PER_MS)
/* Times in a file are rounded, so chunks are joined unless they are this far apart. */
#define JOIN_SAMPLES (SOUND_RATE / 100)
#define SEEK_BEYOND_SAMPLES (2 * SOUND_RATE)

struct sound_track {
	struct demuxer demuxer;
	int64_t origin_ns, length_ns; /* the picture's; the origin is on the file's own clock */
	AVCodecContext *codec;
	SwrContext *resampler;
	AVPacket *packet;
	AVFrame *decoded;

	/* Positions within one loop. */
	AVFrame *chunk;
	int64_t chunk_start, chunk_end;
	int64_t read_end;
	bool follows_on, ended;
};

static bool open_stream(struct sound_track *track, int fd, struct error *error)
{
	if (!demuxer_open_video(&track->demuxer, fd, error))
		return false;
	AVFormatContext *format = track->demuxer.format;
	int index = av_find_best_stream(format, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
	if (index < 0)
		return false;
	demuxer_choose(&track->demuxer, format->streams[index]);
	return (track->codec = codec_open(track->demuxer.stream, 1, error)) != NULL;
}

struct sound_track *sound_track_open(int fd, const struct timing *video, struct error *error)
{
	struct sound_track *track = allocate(1, sizeof(*track), error);
	if (!track)
		return NULL;
	*track = (struct sound_track){
		.origin_ns = av_rescale_q(video->origin_ticks, video->tick_s, NANOSECONDS),
		.length_ns = video->length_ns,
		.resampler = swr_alloc(),
		.packet = av_packet_alloc(),
		.decoded = av_frame_alloc(),
		.chunk = av_frame_alloc(),
	};
	if (!track->resampler || !track->packet || !track->decoded || !track->chunk)
		error_no_memory(error);
	else if (open_stream(track, fd, error))
		return track;
	sound_track_close(track);
	return NULL;
}

void sound_track_close(struct sound_track *track)
{
	av_frame_free(&track->chunk);
	av_frame_free(&track->decoded);
	av_packet_free(&track->packet);
	swr_free(&track->resampler);
	avcodec_free_context(&track->codec);
	demuxer_close(&track->demuxer);
	free(track);
}

bool sound_resample(SwrContext *resampler, AVFrame *chunk, AVFrame *decoded)
{
	chunk->format = AV_SAMPLE_FMT_S16;
	chunk->sample_rate = SOUND_RATE;
	av_channel_layout_default(&chunk->ch_layout, 2);
	if (decoded && decoded->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
		av_channel_layout_default(&decoded->ch_layout, decoded->ch_layout.nb_channels);
	return swr_convert_frame(resampler, chunk, decoded) >= 0;
}

static int resample(struct sound_track *track)
{
	av_frame_unref(track->chunk);
	if (sound_resample(track->resampler, track->chunk, track->decoded))
		return track->chunk->nb_samples;
	/* The format has changed; the next frame sets it anew. */
	swr_close(track->resampler);
	return 0;
}

static void take_chunk(struct sound_track *track)
{
	track->ended =
		!codec_decode_sound(track->codec, &track->demuxer, track->packet, track->decoded);
	if (track->ended)
		return;
	int64_t start = track->chunk_end, ticks = track->decoded->best_effort_timestamp;
	if (ticks != AV_NOPTS_VALUE) {
		int64_t time_ns = av_rescale_q(ticks, track->demuxer.stream->time_base, NANOSECONDS);
		int64_t stated = samples_in(av_sat_sub64(time_ns, track->origin_ns));
		if (!track->follows_on || llabs(stated - start) > JOIN_SAMPLES)
			start = stated;
	}
	track->chunk_start = start;
	track->chunk_end = start + resample(track);
	track->follows_on = true;
}

static void seek(struct sound_track *track, int64_t position)
{
	int64_t time_ns = av_rescale(position, NS_PER_S, SOUND_RATE) - PREROLL_NS;
	if (time_ns > 0)
		demuxer_seek(&track->demuxer, av_rescale_q(av_sat_add64(time_ns, track->origin_ns),
		                                           NANOSECONDS, track->demuxer.stream->time_base));
	else
		demuxer_rewind(&track->demuxer);
	avcodec_flush_buffers(track->codec);
	swr_close(track->resampler);
	track->chunk_start = track->chunk_end = 0;
	track->follows_on = track->ended = false;
}

/* Within one loop. Returns how many samples it gave. */
static int read_some(struct sound_track *track, int64_t position, struct sample *out, int count)
{
	if (position < track->read_end || position > track->read_end + SEEK_BEYOND_SAMPLES)
		seek(track, position);
	while (!track->ended && track->chunk_end <= position)
		take_chunk(track);

	if (track->ended || position < track->chunk_start) {
		if (!track->ended)
			count = (int)min_int64(count, track->chunk_start - position);
		memset(out, 0, (size_t)count * sizeof(*out));
	} else {
		const struct sample *samples = (const void *)track->chunk->data[0];
		count = (int)min_int64(count, track->chunk_end - position);
		memcpy(out, samples + (position - track->chunk_start), (size_t)count * sizeof(*out));
	}
	track->read_end = position + count;
	return count;
}

void sound_track_read(struct sound_track *track, int64_t position, struct sample *out, int count)
{
	while (count > 0) {
		/* A loop need not be a whole number of samples, and the fractions must not add up. */
		int64_t loop = av_rescale(position, NS_PER_S, SOUND_RATE) / track->length_ns;
		while (samples_in((loop + 1) * track->length_ns) <= position)
			loop++;
		int64_t start = samples_in(loop * track->length_ns);
		int64_t end = samples_in((loop + 1) * track->length_ns);
		int given = read_some(track, position - start, out, (int)min_int64(count, end - position));
		position += given;
		out += given;
		count -= given;
	}
}
