#include "loaders/video/decoding.h"

#include <malloc.h>
#include <stdio.h>

#include "base/cpu.h"
#include "loaders/video/codec.h"

/* Each thread holds a frame, and delays the first after a seek. */
#define MAX_THREADS 6
/* The process itself, its demuxers and its scaler. */
#define LOADER_BYTES (8 * MIB)

static uint64_t software_bytes(const struct decoding *decoding, int threads)
{
	const struct reader *reader = decoding->reader;
	return LOADER_BYTES + decoding->ring_bytes +
	       codec_software_bytes(reader->demuxer.stream, reader->reference_count, threads);
}

static uint64_t hardware_bytes(const struct decoding *decoding)
{
	const struct reader *reader = decoding->reader;
	return LOADER_BYTES + decoding->ring_bytes +
	       codec_hardware_bytes(reader->demuxer.stream, reader->reference_count);
}

/* A clip must leave room for the next to be opened, or the show would wait on it. */
static bool could_fit(uint64_t bytes, struct error *error)
{
	uint64_t most = budget_limit(BUDGET_MEDIA) / 3 * 2;
	return bytes <= most || error_set(error,
	                                  "is too large for this machine's memory: it needs %.0f MiB, "
	                                  "and a video may take %.0f; scale it down",
	                                  (double)bytes / MIB, (double)most / MIB);
}

bool decoding_init(struct decoding *decoding, struct reader *reader,
                   const struct yuv_format *ring_format, struct error *error)
{
	uint64_t frame_bytes = yuv_frame_bytes(ring_format);
	*decoding = (struct decoding){reader, VIDEO_SLOTS * frame_bytes};
	malloc_trim(0);
	/* The first frame, as decoded and in the ring. */
	budget_charge(&decoding->memory, BUDGET_MEDIA,
	              LOADER_BYTES + codec_frame_bytes(reader->demuxer.stream) + frame_bytes);
	return (codec_has_hardware(reader->demuxer.stream) &&
	        could_fit(hardware_bytes(decoding), error)) ||
	       could_fit(software_bytes(decoding, 1), error);
}

static void note_fallback(struct decoding *decoding, enum fallback_kind kind, const char *cause)
{
	decoding->fallback.kind = kind;
	snprintf(decoding->fallback.cause, sizeof(decoding->fallback.cause), "%.*s",
	         (int)sizeof(decoding->fallback.cause) - 1, cause);
}

/* Returns false if there is no room. A decoder that was there stays unless this one opens. */
static bool try_hardware(struct decoding *decoding)
{
	uint64_t before = decoding->memory.amount, bytes = hardware_bytes(decoding);
	if (!budget_reserve(&decoding->hardware, BUDGET_DECODERS, 1))
		return false;
	if (!budget_reserve(&decoding->memory, BUDGET_MEDIA, FFMAX(bytes, before))) {
		budget_release(&decoding->hardware);
		return false;
	}
	struct error cause;
	bool absent;
	AVCodecContext *codec = codec_open_hardware(decoding->reader->demuxer.stream, &absent, &cause);
	if (codec) {
		reader_set_codec(decoding->reader, codec, true);
		malloc_trim(0);
	} else {
		note_fallback(decoding, absent ? FALLBACK_ABSENT : FALLBACK_FAILED, cause.message);
		budget_release(&decoding->hardware);
	}
	budget_charge(&decoding->memory, BUDGET_MEDIA, codec ? bytes : before);
	return true;
}

static bool start_software(struct decoding *decoding, bool must, struct error *error)
{
	if (!could_fit(software_bytes(decoding, 1), error))
		return false;
	int threads = min_int(cpu_count(), MAX_THREADS);
	while (threads > 0 &&
	       !(could_fit(software_bytes(decoding, threads), error) &&
	         budget_reserve(&decoding->memory, BUDGET_MEDIA, software_bytes(decoding, threads))))
		threads--;
	if (threads == 0 && !must)
		return true;
	if (threads == 0)
		budget_charge(&decoding->memory, BUDGET_MEDIA, software_bytes(decoding, ++threads));
	AVCodecContext *codec = codec_open(decoding->reader->demuxer.stream, threads, error);
	if (codec)
		reader_set_codec(decoding->reader, codec, false);
	return codec != NULL;
}

bool decoding_start(struct decoding *decoding, const struct frame_parameters *wanted,
                    int64_t time_ns, struct error *error)
{
	const struct reader *reader = decoding->reader;
	/* A change of decoder costs a seek, so it waits for one. */
	if (reader->hardware || (reader->codec && time_ns >= reader->from_ns) ||
	    wanted->urgency == FRAME_PRELOAD)
		return true;
	if (wanted->hardware && codec_has_hardware(reader->demuxer.stream) && !try_hardware(decoding)) {
		if (wanted->urgency == FRAME_AHEAD)
			return true;
		note_fallback(decoding, FALLBACK_FAILED,
		              "other videos leave no room for the hardware decoder");
	}
	return reader->codec || start_software(decoding, wanted->urgency == FRAME_AWAITED, error);
}

bool decoding_fall_back(struct decoding *decoding, struct error *error)
{
	note_fallback(decoding, FALLBACK_FAILED, error->message);
	reader_set_codec(decoding->reader, NULL, false);
	budget_release(&decoding->hardware);
	return start_software(decoding, true, error);
}

void decoding_stop(struct decoding *decoding)
{
	reader_set_codec(decoding->reader, NULL, false);
	malloc_trim(0);
	budget_release(&decoding->hardware);
	budget_charge(&decoding->memory, BUDGET_MEDIA, LOADER_BYTES + decoding->ring_bytes);
}
