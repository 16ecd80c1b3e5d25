#include "loaders/video/mixer.h"

#include <math.h>
#include <pthread.h>

#include "loaders/video/sound_sink.h"

/* A video's sound can join only after what the device already holds. */
#define BUFFER_US 120000
/* Enough to ride out a slow disk, and the opening of the next track. */
#define QUEUE_SAMPLES (8 * SOUND_RATE)

/* For a change over the whole range. */
#define DUCK_SECONDS 0.4f
#define RISE_SECONDS 1.5f
#define STOP_SECONDS 1.f
/* Many a clip has a sound track with nothing on it, and the music need not make way for that. */
#define LEAST_AUDIBLE 32

struct mixer {
	pthread_mutex_t lock;
	struct music_parameters parameters;
	int64_t played, queued;
	float gain;
	bool is_fresh; /* nothing has been played since the queue was emptied, so it need not fade in */
	bool has_voices, ducks;
	struct error trouble;
	struct sample queue[QUEUE_SAMPLES];

	/* The working thread's own. */
	struct sound_bus *bus;
	struct sound_sink sink;
	int64_t position; /* on the bus, of the next sample to write */
};

struct mixer *mixer_create(struct sound_bus *bus, struct error *error)
{
	struct mixer *mixer = allocate(1, sizeof(*mixer), error);
	if (!mixer)
		return NULL;
	pthread_mutex_init(&mixer->lock, NULL);
	mixer->bus = bus;
	mixer->is_fresh = true;
	sound_sink_init(&mixer->sink, BUFFER_US);
	return mixer;
}

void mixer_destroy(struct mixer *mixer)
{
	sound_sink_close(&mixer->sink);
	pthread_mutex_destroy(&mixer->lock);
	free(mixer);
}

void mixer_configure(struct mixer *mixer, const struct music_parameters *parameters)
{
	pthread_mutex_lock(&mixer->lock);
	mixer->parameters = *parameters;
	pthread_mutex_unlock(&mixer->lock);
}

int mixer_queue(struct mixer *mixer, const struct sample *samples, int count)
{
	pthread_mutex_lock(&mixer->lock);
	count = min_int(count, QUEUE_SAMPLES - (int)(mixer->queued - mixer->played));
	for (int i = 0, at = (int)(mixer->queued % QUEUE_SAMPLES); i < count; i++)
		mixer->queue[(at + i) % QUEUE_SAMPLES] = samples[i];
	mixer->queued += count;
	pthread_mutex_unlock(&mixer->lock);
	return count;
}

void mixer_describe(struct mixer *mixer, struct music_info *info)
{
	pthread_mutex_lock(&mixer->lock);
	info->played = mixer->played;
	info->queued = mixer->queued;
	info->serves_videos = mixer->has_voices;
	snprintf(info->trouble, sizeof(info->trouble), "%.*s", (int)sizeof(info->trouble) - 1,
	         mixer->trouble.message);
	pthread_mutex_unlock(&mixer->lock);
}

/* From here to mixer_work, the lock is held. */

static void empty_queue(struct mixer *mixer)
{
	mixer->played = mixer->queued;
	mixer->is_fresh = true;
	mixer->gain = 0;
}

static bool is_audible(const struct sample_sum *sums)
{
	for (int i = 0; i < SOUND_CHUNK_SAMPLES; i++) {
		if (abs(sums[i].left) >= LEAST_AUDIBLE || abs(sums[i].right) >= LEAST_AUDIBLE)
			return true;
	}
	return false;
}

static void add_music(struct mixer *mixer, struct sample_sum *sums)
{
	const struct music_parameters *wanted = &mixer->parameters;
	float volume = (float)wanted->volume / 100;
	float target = !wanted->plays ? 0 : mixer->ducks ? volume * (float)wanted->duck / 100 : volume;
	int count = (int)min_int64(mixer->queued - mixer->played, SOUND_CHUNK_SAMPLES);
	if (mixer->is_fresh)
		mixer->gain = target;
	mixer->is_fresh &= count == 0;

	float seconds = !wanted->plays         ? STOP_SECONDS
	                : target < mixer->gain ? DUCK_SECONDS
	                                       : RISE_SECONDS;
	float step = max_float(max_float(volume, mixer->gain), 0.01f) / (seconds * SOUND_RATE);
	for (int i = 0, at = (int)(mixer->played % QUEUE_SAMPLES); i < count; i++) {
		struct sample sample = mixer->queue[(at + i) % QUEUE_SAMPLES];
		mixer->gain = clamp_float(target, mixer->gain - step, mixer->gain + step);
		sums[i].left += (int32_t)((float)sample.left * mixer->gain);
		sums[i].right += (int32_t)((float)sample.right * mixer->gain);
	}
	mixer->played += count;
	if (!wanted->plays && mixer->gain == 0)
		empty_queue(mixer);
}

static void mix_chunk(struct mixer *mixer, struct sample *samples)
{
	struct sample_sum sums[SOUND_CHUNK_SAMPLES] = {0};
	mixer->has_voices = sound_bus_read(mixer->bus, mixer->position, sums, SOUND_CHUNK_SAMPLES);
	/* It stays down through a speaker's pauses. */
	mixer->ducks = mixer->has_voices && (mixer->ducks || is_audible(sums));
	add_music(mixer, sums);
	for (int i = 0; i < SOUND_CHUNK_SAMPLES; i++)
		samples[i] = (struct sample){(int16_t)clamp_int(sums[i].left, INT16_MIN, INT16_MAX),
		                             (int16_t)clamp_int(sums[i].right, INT16_MIN, INT16_MAX)};
}

/* The card's clock drifts from the machine's. That moves videos' sound, but never the music. */
static bool keep_time(struct mixer *mixer, int64_t queued)
{
	int64_t due = samples_in(monotonic_ns()) + queued, early = mixer->position - due;
	bool unbuffered = mixer->sink.flowing && queued == 0;
	if (!mixer->sink.flowing ||
	    llabs(early) > (unbuffered ? SOUND_UNBUFFERED_DRIFT_SAMPLES : SOUND_DRIFT_SAMPLES))
		mixer->position = due;
	return !unbuffered || mixer->position <= due;
}

int64_t mixer_work(struct mixer *mixer)
{
	struct sound_sink *sink = &mixer->sink;
	pthread_mutex_lock(&mixer->lock);
	struct sound_route route = mixer->parameters.route;
	mixer->trouble = sink->trouble;
	if (!sink->device && !mixer->parameters.plays) {
		empty_queue(mixer);
		mixer->has_voices = false;
	}
	pthread_mutex_unlock(&mixer->lock);

	if (!sound_sink_follow(sink, &route))
		return sink->rest_ns;
	/* Before it has the device, so that a video which has that lets go. */
	sound_bus_announce(mixer->bus, sink->wanted,
	                   sink->flowing ? mixer->position : samples_in(monotonic_ns()));
	int64_t queued;
	if (!sound_sink_has_room(sink, &queued))
		return sink->rest_ns;
	if (!keep_time(mixer, queued))
		return SOUND_POLL_NS;

	struct sample samples[SOUND_CHUNK_SAMPLES];
	pthread_mutex_lock(&mixer->lock);
	mix_chunk(mixer, samples);
	pthread_mutex_unlock(&mixer->lock);
	mixer->position += sound_sink_write(sink, samples, SOUND_CHUNK_SAMPLES);
	return sink->rest_ns;
}
