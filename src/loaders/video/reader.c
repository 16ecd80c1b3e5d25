#include "loaders/video/reader.h"

#include "loaders/video/codec.h"

#define ANSWER_WITHIN_NS (250 * NS_PER_MS)
/* An index has the times at which frames are decoded, and they show up to this much later. */
#define REORDERING_NS (250 * NS_PER_MS)
/* Without an index, a seek is taken to be quicker than decoding this much. */
#define SEEK_BEYOND_NS (3 * NS_PER_S)
/* A hardware decoder that is silent for this long has stalled. FFmpeg would wait for ever. */
#define STALL_S 2

static bool is_empty(const AVFrame *frame)
{
	return !frame->buf[0];
}

static bool read_packet(struct reader *reader)
{
	const AVPacket *packet = reader->packet;
	while (demuxer_read(&reader->demuxer, reader->packet)) {
		if (reader->wants_keyframe && !(packet->flags & AV_PKT_FLAG_KEY))
			continue;
		reader->wants_keyframe = false;
		reader->read_ticks = max_int64(reader->read_ticks, max_int64(packet->pts, packet->dts));
		bool skippable = packet->pts != AV_NOPTS_VALUE && packet->pts < reader->skip_before_ticks;
		reader->codec->skip_frame = skippable ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
		return true;
	}
	return false;
}

static int feed_codec(struct reader *reader)
{
	bool has_packet = reader->packet_waits || read_packet(reader);
	int code = avcodec_send_packet(reader->codec, has_packet ? reader->packet : NULL);
	reader->packet_waits = has_packet && code == AVERROR(EAGAIN);
	return code;
}

/* FFmpeg takes a hardware decoder's silence after the last packet for the end of the stream. */
static bool check_end(const struct reader *reader, struct error *error)
{
	const struct timing *timing = &reader->timing;
	if (!reader->hardware || reader->read_ticks == INT64_MIN ||
	    timing_to_ns(timing, reader->read_ticks) - timing_to_ns(timing, reader->next_ticks) <
	        REORDERING_NS + timing_to_ns(timing, timing->origin_ticks + timing_frame_ticks(timing)))
		return true;
	return error_set(error, "the hardware decoder stopped giving frames");
}

/* Decodes `next`, which stays empty at the end. Software goes on past damage. */
static bool decode_next(struct reader *reader, struct error *error)
{
	int64_t stalled_ns = reader->hardware ? monotonic_ns() + STALL_S * NS_PER_S : TIME_NEVER;
	reader->codec_is_new = false;
	int code;
	while ((code = avcodec_receive_frame(reader->codec, reader->next)) < 0) {
		if (code == AVERROR(EAGAIN))
			code = feed_codec(reader);
		if (reader->demuxer.read_error)
			return error_set_errno(error, reader->demuxer.read_error, "cannot be read");
		if (code == AVERROR_EOF)
			return check_end(reader, error);
		if (reader->hardware && monotonic_ns() > stalled_ns)
			return error_set(error, "the hardware decoder gave no frame for %d s", STALL_S);
		if (code >= 0 || code == AVERROR(EAGAIN))
			continue;
		if (reader->hardware)
			return error_set(error, "the hardware decoder failed: %s", av_err2str(code));
		if (code == AVERROR(ENOMEM))
			return error_from_av(error, code, "cannot be decoded");
		reader->damaged = true;
	}
	/* Only the Pi's own FFmpeg gives dmabufs, and only it can flush a V4L2 decoder. */
	reader->codec_can_flush |= reader->next->format == AV_PIX_FMT_DRM_PRIME;
	reader->damaged |= reader->next->decode_error_flags != 0;
	int64_t ticks = reader->next->best_effort_timestamp;
	reader->next_ticks =
		ticks != AV_NOPTS_VALUE
			? ticks
			: av_sat_add64(reader->next_ticks, timing_frame_ticks(&reader->timing));
	return true;
}

static int64_t next_start_ns(const struct reader *reader)
{
	int64_t length_ns = reader->timing.length_ns;
	return is_empty(reader->next)
	           ? length_ns
	           : av_clip64(timing_to_ns(&reader->timing, reader->next_ticks), 0, length_ns);
}

static bool step(struct reader *reader, struct error *error)
{
	av_frame_unref(reader->frame);
	av_frame_move_ref(reader->frame, reader->next);
	reader->from_ns = reader->until_ns;
	if (!decode_next(reader, error))
		return false;
	reader->until_ns = max_int64(next_start_ns(reader), reader->from_ns);
	return true;
}

void reader_set_codec(struct reader *reader, AVCodecContext *codec, bool hardware)
{
	av_frame_unref(reader->frame);
	av_frame_unref(reader->next);
	avcodec_free_context(&reader->codec);
	reader->codec = codec;
	reader->hardware = hardware;
	reader->codec_is_new = true;
	reader->codec_can_flush = !hardware;
}

static bool reset_codec(struct reader *reader, struct error *error)
{
	av_frame_unref(reader->frame);
	av_frame_unref(reader->next);
	reader->packet_waits = false;
	reader->read_ticks = INT64_MIN;
	if (reader->codec_is_new)
		return true;
	if (reader->codec_can_flush) {
		avcodec_flush_buffers(reader->codec);
		return true;
	}
	bool absent;
	avcodec_free_context(&reader->codec);
	return (reader->codec = codec_open_hardware(reader->demuxer.stream, &absent, error)) != NULL;
}

static bool decode_first(struct reader *reader, struct error *error)
{
	reader->wants_keyframe = false;
	reader->next_ticks =
		av_sat_sub64(reader->timing.origin_ticks, timing_frame_ticks(&reader->timing));
	if (!reset_codec(reader, error) || !decode_next(reader, error))
		return false;
	return !is_empty(reader->next) ||
	       error_set(error, reader->hardware ? "the hardware decoder gave no frame"
	                                         : "is damaged: no frame can be decoded");
}

static bool lacks_index(const struct reader *reader)
{
	return reader->demuxer.format->iformat->flags & AVFMT_TS_DISCONT;
}

/* In the middle of an MPEG stream, a time that the frame does not carry is only a guess. */
static bool next_is_dated(const struct reader *reader)
{
	const AVFrame *next = reader->next;
	return (lacks_index(reader) ? next->pts : next->best_effort_timestamp) != AV_NOPTS_VALUE;
}

/* To a frame no later than that time. A container may overshoot, so it aims ever earlier. */
static bool seek(struct reader *reader, int64_t time_ns, struct error *error)
{
	reader->sought_ns = time_ns;
	for (int64_t aim_ns = reader->timing.is_counted ? 0 : time_ns; aim_ns > 0;
	     aim_ns -= time_ns - aim_ns + REORDERING_NS) {
		demuxer_seek(&reader->demuxer, timing_to_ticks(&reader->timing, aim_ns));
		reader->wants_keyframe = true;
		reader->next_ticks = timing_to_ticks(&reader->timing, aim_ns);
		if (!reset_codec(reader, error) || !decode_next(reader, error))
			return false;
		reader->until_ns = next_start_ns(reader);
		if (reader->until_ns <= time_ns && next_is_dated(reader))
			return step(reader, error);
	}
	demuxer_rewind(&reader->demuxer);
	reader->until_ns = 0;
	return decode_first(reader, error) && step(reader, error);
}

static bool is_worth_seeking(const struct reader *reader, int64_t time_ns)
{
	if (is_empty(reader->frame) || time_ns < reader->from_ns)
		return true;
	/* The frame for that time may have been dropped. */
	if (timing_to_ticks(&reader->timing, time_ns) < reader->skip_before_ticks)
		return true;
	if (time_ns <= max_int64(reader->until_ns, reader->sought_ns) || reader->timing.is_counted)
		return false;
	if (lacks_index(reader))
		return time_ns - reader->until_ns > SEEK_BEYOND_NS;
	const AVIndexEntry *keyframe = avformat_index_get_entry_from_timestamp(
		reader->demuxer.stream, timing_to_ticks(&reader->timing, time_ns - REORDERING_NS),
		AVSEEK_FLAG_BACKWARD);
	return keyframe && keyframe->timestamp > reader->read_ticks;
}

bool reader_go_to(struct reader *reader, int64_t time_ns, bool late, struct error *error)
{
	int64_t deadline_ns = monotonic_ns() + ANSWER_WITHIN_NS;
	bool seeks = is_worth_seeking(reader, time_ns);
	/* The frame that is due began up to a frame's length ago, and is not one to drop. */
	const struct timing *timing = &reader->timing;
	reader->skip_before_ticks =
		late ? av_sat_sub64(timing_to_ticks(timing, time_ns), timing_frame_ticks(timing))
			 : INT64_MIN;
	if (seeks && !seek(reader, time_ns, error))
		return false;
	for (bool first = true; reader->until_ns <= time_ns; first = false) {
		if (!first && monotonic_ns() > deadline_ns)
			break;
		if (!step(reader, error))
			return false;
	}
	return true;
}

/* An AVIF file has a still picture beside its animation, and a song may have a cover. */
static bool choose_stream(struct demuxer *demuxer, struct error *error)
{
	AVStream *best = NULL;
	for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
		AVStream *stream = demuxer->format->streams[i];
		if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
		    !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
		    (!best || (best->nb_frames == 1 && stream->nb_frames > 1)))
			best = stream;
	}
	if (!best)
		return error_set(error, "holds no video");
	if (max_int(best->codecpar->width, best->codecpar->height) > VIDEO_MAX_SIDE)
		return error_set(error, "has %dx%d pixels; the limit is %d a side", best->codecpar->width,
		                 best->codecpar->height, VIDEO_MAX_SIDE);
	demuxer_choose(demuxer, best);
	return true;
}

bool reader_open(struct reader *reader, int fd, struct error *error)
{
	*reader = (struct reader){
		.frame = av_frame_alloc(),
		.next = av_frame_alloc(),
		.packet = av_packet_alloc(),
		.skip_before_ticks = INT64_MIN,
	};
	if (!reader->frame || !reader->next || !reader->packet)
		return error_no_memory(error);
	return demuxer_open_video(&reader->demuxer, fd, error) &&
	       choose_stream(&reader->demuxer, error);
}

uint64_t reader_probe_bytes(const struct reader *reader)
{
	return codec_software_bytes(reader->demuxer.stream, 0, 1);
}

bool reader_probe(struct reader *reader, struct error *error)
{
	reader->timing = timing_of(&reader->demuxer);
	reader_set_codec(reader, codec_open(reader->demuxer.stream, 1, error), false);
	/* Which frame is the first is the decoder's to say: a cut may leave some that it drops. */
	if (!reader->codec || !decode_first(reader, error))
		return false;
	reader->timing.origin_ticks = reader->next_ticks;
	reader->reference_count = codec_reference_count(reader->codec);
	av_frame_move_ref(reader->frame, reader->next);
	avcodec_free_context(&reader->codec);
	return timing_measure(&reader->timing, &reader->demuxer, error);
}

void reader_close(struct reader *reader)
{
	av_frame_free(&reader->frame);
	av_frame_free(&reader->next);
	av_packet_free(&reader->packet);
	avcodec_free_context(&reader->codec);
	demuxer_close(&reader->demuxer);
}
