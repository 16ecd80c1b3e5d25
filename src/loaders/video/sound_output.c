#include "loaders/video/sound_output.h"

#include <stdlib.h>

#include "loaders/video/sound_sink.h"

#define BUFFER_US 200000
/* How far ahead of the mixer sound is put on the bus. */
#define BUS_LEAD_SAMPLES (SOUND_RATE * 15 / 100)
/* What is on its way when a clip gives way cannot be called back, and must not be its start. */
#define SILENT_AFTER_END_SAMPLES (SOUND_RATE / 2)

/*
 * A clip can join the music only after what the device already holds. Rather than lose its start,
 * its sound starts that much late, and catches up by skipping silence or by playing 1% fast.
 */
#define MAX_LAG_SAMPLES (SOUND_RATE * 18 / 100)
#define CATCH_UP_SAMPLES (SOUND_CHUNK_SAMPLES / 96) /* in each chunk */
#define LOUDEST_SILENCE 64

struct sound_output {
	struct sound_track *track;
	int gain_q15;
	struct sound_route route;
	struct sound_sink sink;
	int64_t position; /* of the next sample to write */

	struct sound_voice voice;
	int64_t bus_position; /* where that sample goes */
	int64_t lag;          /* behind the picture */
	int64_t length, end;  /* the second is negative for a clip that loops */

	struct error trouble; /* the first, which stays once it is flagged */
	atomic_bool has_trouble;
	bool trouble_taken;
};

struct sound_output *sound_output_create(int fd, const struct timing *video,
                                         const struct video_parameters *wanted, struct error *error)
{
	struct sound_output *output = allocate(1, sizeof(*output), error);
	if (output && (output->track = sound_track_open(fd, video, error))) {
		output->gain_q15 = wanted->volume * 32768 / 100;
		output->route = sound_route_of(wanted->audio, NULL);
		output->length = samples_in(video->length_ns);
		sound_sink_init(&output->sink, BUFFER_US);
		return output;
	}
	free(output);
	return NULL;
}

void sound_output_use_bus(struct sound_output *output, struct sound_bus *bus, bool once)
{
	output->voice = (struct sound_voice){bus};
	output->end = once ? output->length : -SILENT_AFTER_END_SAMPLES;
}

void sound_output_destroy(struct sound_output *output)
{
	sound_voice_release(&output->voice);
	sound_sink_close(&output->sink);
	sound_track_close(output->track);
	free(output);
}

static void read_samples(struct sound_output *output, struct sample *samples, int count)
{
	sound_track_read(output->track, output->position, samples, count);
	for (int i = 0; i < count; i++)
		samples[i] = (struct sample){(int16_t)(samples[i].left * output->gain_q15 / 32768),
		                             (int16_t)(samples[i].right * output->gain_q15 / 32768)};
}

/* This and the other feeders return how long to rest. */
static int64_t feed_device(struct sound_output *output, int64_t origin_ns)
{
	struct sound_sink *sink = &output->sink;
	int64_t queued;
	if (!sound_sink_has_room(sink, &queued))
		return sink->rest_ns;

	/* Where the picture will be when the next sample is heard. */
	int64_t due = max_int64(samples_in(monotonic_ns() - origin_ns) + queued, 0);
	int64_t early = output->position - due;
	bool unbuffered = sink->flowing && queued == 0;
	if (early < -(unbuffered ? SOUND_UNBUFFERED_DRIFT_SAMPLES : SOUND_DRIFT_SAMPLES) ||
	    early > SOUND_UNBUFFERED_DRIFT_SAMPLES) {
		output->position = due;
	} else if (early > 0 && queued == 0) {
		return SOUND_POLL_NS;
	} else if (early > SOUND_DRIFT_SAMPLES) {
		static const struct sample silence[SOUND_DRIFT_SAMPLES];
		sound_sink_write(sink, silence, SOUND_DRIFT_SAMPLES);
		return sink->rest_ns;
	}
	struct sample samples[SOUND_CHUNK_SAMPLES];
	read_samples(output, samples, SOUND_CHUNK_SAMPLES);
	output->position += sound_sink_write(sink, samples, SOUND_CHUNK_SAMPLES);
	return sink->rest_ns;
}

static bool is_silent(const struct sample *samples, int count)
{
	for (int i = 0; i < count; i++) {
		if (max_int(abs(samples[i].left), abs(samples[i].right)) > LOUDEST_SILENCE)
			return false;
	}
	return true;
}

/* Makes the first chunk of the samples stand for all `count` of them. */
static void squeeze_into_chunk(struct sample *samples, int count)
{
	for (int i = 0; i < SOUND_CHUNK_SAMPLES && count > SOUND_CHUNK_SAMPLES; i++) {
		const struct sample *from = &samples[i * count / SOUND_CHUNK_SAMPLES];
		int part = i * count % SOUND_CHUNK_SAMPLES;
		samples[i] = (struct sample){
			(int16_t)(from[0].left + (from[1].left - from[0].left) * part / SOUND_CHUNK_SAMPLES),
			(int16_t)(from[0].right +
		              (from[1].right - from[0].right) * part / SOUND_CHUNK_SAMPLES)};
	}
}

static bool put_chunk_on_bus(struct sound_output *output)
{
	struct sample samples[SOUND_CHUNK_SAMPLES + CATCH_UP_SAMPLES];
	int count = SOUND_CHUNK_SAMPLES + (int)min_int64(output->lag, CATCH_UP_SAMPLES), written = 0;
	read_samples(output, samples, count);
	for (int i = 0; i < count; i++) {
		int64_t past_end = output->position + i - output->end;
		if (past_end >= 0 && past_end < SILENT_AFTER_END_SAMPLES)
			samples[i] = (struct sample){0};
	}
	if (output->lag < count || !is_silent(samples, count)) {
		written = SOUND_CHUNK_SAMPLES;
		squeeze_into_chunk(samples, count);
		if (!sound_voice_write(&output->voice, output->bus_position, samples, written))
			return false;
	}
	output->position += count;
	output->bus_position += written;
	output->lag -= count - written;
	return true;
}

static int64_t feed_bus(struct sound_output *output, int64_t origin_ns, int64_t mixed)
{
	int64_t origin = samples_in(origin_ns);
	if (!sound_voice_is_held(&output->voice) || output->bus_position < mixed) {
		sound_voice_release(&output->voice);
		output->bus_position = max_int64(mixed, origin);
		int64_t due = output->bus_position - origin;
		output->lag = due <= MAX_LAG_SAMPLES ? max_int64(due - output->position, 0) : 0;
		output->position = due - output->lag;
	}
	if (output->bus_position > mixed + BUS_LEAD_SAMPLES)
		return 4 * SOUND_POLL_NS;
	int64_t due = max_int64(output->bus_position - origin, 0);
	if (llabs(output->position + output->lag - due) > SOUND_DRIFT_SAMPLES) {
		output->position = due;
		output->lag = 0;
	}
	return put_chunk_on_bus(output) ? 0 : 4 * SOUND_POLL_NS;
}

static int64_t feed(struct sound_output *output, int64_t origin_ns)
{
	struct sound_sink *sink = &output->sink;
	if (!sound_sink_follow(sink, &output->route))
		return sink->rest_ns;
	int64_t mixed;
	if (output->voice.bus && sound_bus_is_mixed(output->voice.bus, sink->wanted, &mixed)) {
		sound_sink_close(sink);
		return feed_bus(output, origin_ns, mixed);
	}
	sound_voice_release(&output->voice);
	return feed_device(output, origin_ns);
}

int64_t sound_output_work(struct sound_output *output, const struct video_clock *clock)
{
	if (monotonic_ns() > clock->until_ns) {
		sound_voice_release(&output->voice);
		sound_sink_close(&output->sink);
		return SOUND_POLL_NS;
	}
	memcpy(output->route.connector, clock->connector, CONNECTOR_BYTES);
	int64_t rest_ns = feed(output, clock->origin_ns);
	if (*output->sink.trouble.message && !output->has_trouble) {
		output->trouble = output->sink.trouble;
		output->has_trouble = true;
	}
	return rest_ns;
}

bool sound_output_take_trouble(struct sound_output *output, struct error *error)
{
	if (!output->has_trouble || output->trouble_taken)
		return false;
	*error = output->trouble;
	return output->trouble_taken = true;
}
