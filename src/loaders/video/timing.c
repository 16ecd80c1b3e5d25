#include "loaders/video/timing.h"

#include "media/video.h"

#define USUAL_FPS 25
#define TAIL_NS (2 * NS_PER_S)
#define FAR_NS (2 * VIDEO_MAX_LENGTH_S * NS_PER_S)
/* A file is cut short if it lacks more than both of these of what it declares. */
#define SHORTFALL_NS (250 * NS_PER_MS)
#define SHORTFALL_SHARE 0.02

struct timing timing_of(const struct demuxer *demuxer)
{
	AVRational fps = av_guess_frame_rate(demuxer->format, demuxer->stream, NULL);
	if (fps.num <= 0 || fps.den <= 0)
		fps = (AVRational){USUAL_FPS, 1};
	return (struct timing){demuxer->stream->time_base, fps};
}

/* Rounding down keeps a frame from coming late after any number of clips and loops. */
static int64_t floor_ns(int64_t count, AVRational unit_s)
{
	return av_clip64(av_rescale_q_rnd(count, unit_s, NANOSECONDS, AV_ROUND_DOWN), -FAR_NS, FAR_NS);
}

/* Matroska counts milliseconds, so a time that is next to one of the usual rate is taken for it. */
int64_t timing_to_ns(const struct timing *timing, int64_t ticks)
{
	AVRational frame_s = av_inv_q(timing->fps);
	int64_t time_ns = floor_ns(av_sat_sub64(ticks, timing->origin_ticks), timing->tick_s);
	int64_t regular_ns = floor_ns(av_rescale_q(time_ns, NANOSECONDS, frame_s), frame_s);
	int64_t doubt_ns = 2 * min_int64(floor_ns(1, timing->tick_s), NS_PER_MS);
	return llabs(regular_ns - time_ns) < doubt_ns ? regular_ns : time_ns;
}

int64_t timing_to_ticks(const struct timing *timing, int64_t time_ns)
{
	return av_sat_add64(timing->origin_ticks, av_rescale_q(time_ns, NANOSECONDS, timing->tick_s));
}

int64_t timing_frame_ticks(const struct timing *timing)
{
	return max_int64(av_rescale_q(1, av_inv_q(timing->fps), timing->tick_s), 1);
}

int timing_frame_count(const struct timing *timing, const AVStream *stream)
{
	int64_t count = stream->nb_frames > 0
	                    ? stream->nb_frames
	                    : av_rescale_q(timing->length_ns, NANOSECONDS, av_inv_q(timing->fps));
	return av_clipl_int32(av_sat_add64(count, 1));
}

static bool is_indexed_beyond_end(const struct demuxer *demuxer)
{
	int count = avformat_index_get_entries_count(demuxer->stream);
	const AVIndexEntry *last = avformat_index_get_entry(demuxer->stream, count - 1);
	return last && last->pos > demuxer->size - last->size;
}

struct ends {
	int64_t video_ticks;
	int64_t any_ns;        /* of any stream, on the file's own clock */
	int64_t untimed_count; /* of video frames */
};

static struct ends read_to_end(const struct timing *timing, struct demuxer *demuxer,
                               AVPacket *packet)
{
	struct ends ends = {INT64_MIN, 0};
	bool by_decoding_time = false;
	for (; av_read_frame(demuxer->format, packet) >= 0; av_packet_unref(packet)) {
		const AVStream *stream = demuxer->format->streams[packet->stream_index];
		bool is_video = stream == demuxer->stream;
		int64_t ticks = packet->pts;
		/* A frame that has no time of its own may show after all those that follow it. */
		by_decoding_time |= is_video && ticks == AV_NOPTS_VALUE;
		if ((is_video ? by_decoding_time : ticks == AV_NOPTS_VALUE) &&
		    packet->dts != AV_NOPTS_VALUE)
			ticks = av_sat_add64(packet->dts, stream->codecpar->video_delay * packet->duration);
		ends.untimed_count += is_video && ticks == AV_NOPTS_VALUE;
		if (ticks == AV_NOPTS_VALUE)
			continue;
		ticks = av_sat_add64(ticks, packet->duration > 0 || !is_video ? packet->duration
		                                                              : timing_frame_ticks(timing));
		ends.any_ns = max_int64(ends.any_ns, floor_ns(ticks, stream->time_base));
		if (is_video && !(packet->flags & AV_PKT_FLAG_DISCARD))
			ends.video_ticks = max_int64(ends.video_ticks, ticks);
	}
	return ends;
}

/* Declared lengths are rounded, cover the sound too, or are missing; only packets tell. */
static bool find_ends(const struct timing *timing, struct demuxer *demuxer, int64_t declared_ns,
                      struct ends *ends, struct error *error)
{
	AVPacket *packet = av_packet_alloc();
	if (!packet)
		return error_no_memory(error);
	for (unsigned i = 0; i < demuxer->format->nb_streams; i++)
		demuxer->format->streams[i]->discard = AVDISCARD_DEFAULT;
	if (declared_ns > TAIL_NS) {
		demuxer_seek(demuxer, timing_to_ticks(timing, declared_ns - TAIL_NS));
		*ends = read_to_end(timing, demuxer, packet);
	}
	if (ends->video_ticks == INT64_MIN) {
		demuxer_rewind(demuxer);
		*ends = read_to_end(timing, demuxer, packet);
	}
	demuxer_choose(demuxer, demuxer->stream);
	av_packet_free(&packet);
	return true;
}

bool timing_measure(struct timing *timing, struct demuxer *demuxer, struct error *error)
{
	const AVFormatContext *format = demuxer->format;
	int64_t declared_ns = floor_ns(max_int64(format->duration, 0), AV_TIME_BASE_Q);
	if (is_indexed_beyond_end(demuxer))
		return error_set(error, "is incomplete: its end is missing");
	struct ends ends = {INT64_MIN};
	if (!find_ends(timing, demuxer, declared_ns, &ends, error))
		return false;

	if ((timing->is_counted = ends.video_ticks == INT64_MIN))
		ends.video_ticks = av_rescale_q(ends.untimed_count, av_inv_q(timing->fps), timing->tick_s);

	int64_t missing_ns = declared_ns - ends.any_ns;
	if (format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
	    missing_ns > SHORTFALL_NS && (double)missing_ns > SHORTFALL_SHARE * (double)declared_ns)
		return error_set(error, "is incomplete: it ends after %.1f of its %.1f s",
		                 (double)ends.any_ns / NS_PER_S, (double)declared_ns / NS_PER_S);
	timing->length_ns = timing_to_ns(timing, ends.video_ticks);
	if (timing->length_ns > VIDEO_MAX_LENGTH_S * NS_PER_S)
		return error_set(error, "is longer than the limit of %d hours", VIDEO_MAX_LENGTH_S / 3600);
	return timing->length_ns >= NS_PER_MS ||
	       error_set(error, "is damaged: its frames have no times");
}
