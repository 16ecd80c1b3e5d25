#include "loaders/video/sound_output.h"

#include <alsa/asoundlib.h>

#include "loaders/video/sound_device.h"
#include "loaders/video/sound_track.h"

#define BUFFER_US 200000
#define CHUNK_SAMPLES (SOUND_RATE / 100)
/* Sound that has drifted this far from the picture is put right, by a cut or a silence. */
#define DRIFT_SAMPLES (SOUND_RATE / 50)
/* A sink with no buffer, such as a file, loses nothing by a short delay, and is let catch up. */
#define UNBUFFERED_DRIFT_SAMPLES (SOUND_RATE / 2)

#define POLL_NS (5 * NS_PER_MS)
#define MISSING_RETRY_NS (2 * NS_PER_S)
/* The clip before may hold the device until its transition has ended. */
#define BUSY_RETRY_NS (20 * NS_PER_MS)
#define BUSY_TIMEOUT_NS (5 * NS_PER_S)

struct sound_output {
	struct sound_track *track;
	int gain_q15;
	struct sound_route route;
	char name[SOUND_DEVICE_BYTES];

	snd_pcm_t *device;
	int64_t position; /* of the next sample to write */
	bool flowing;     /* since the device was opened, or ran dry */
	int64_t busy_since_ns;

	struct error trouble; /* the first, which stays once it is flagged */
	atomic_bool has_trouble;
	bool trouble_taken;
};

static void ignore_message(const char *file UNUSED, int line UNUSED, const char *function UNUSED,
                           int code UNUSED, const char *format UNUSED, ...)
{
}

struct sound_output *sound_output_create(int fd, const struct timing *video,
                                         const struct video_parameters *wanted, struct error *error)
{
	struct sound_output *output = allocate(1, sizeof(*output), error);
	if (output && (output->track = sound_track_open(fd, video, error))) {
		output->gain_q15 = wanted->volume * 32768 / 100;
		output->route = sound_route_of(wanted->audio, NULL);
		snd_lib_error_set_handler(ignore_message);
		snd_config_update(); /* now, since reading it takes a while */
		return output;
	}
	free(output);
	return NULL;
}

static void close_device(struct sound_output *output)
{
	if (output->device)
		snd_pcm_close(output->device);
	output->device = NULL;
	output->flowing = false;
}

void sound_output_destroy(struct sound_output *output)
{
	close_device(output);
	sound_track_close(output->track);
	free(output);
}

/* ALSA would wait for a full buffer before it starts, and the first sound would come late. */
static int start_at_once(snd_pcm_t *device)
{
	snd_pcm_sw_params_t *parameters;
	int code = snd_pcm_sw_params_malloc(&parameters);
	if (code < 0)
		return code;
	snd_pcm_sw_params_current(device, parameters);
	snd_pcm_sw_params_set_start_threshold(device, parameters, 1);
	code = snd_pcm_sw_params(device, parameters);
	snd_pcm_sw_params_free(parameters);
	return code;
}

static int open_named(struct sound_output *output)
{
	int code =
		snd_pcm_open(&output->device, output->name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (code >= 0)
		code = snd_pcm_set_params(output->device, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED,
		                          2, SOUND_RATE, true, BUFFER_US);
	return code < 0 ? code : start_at_once(output->device);
}

/* A monitor may have no speakers, and then a Pi refuses to open its port. */
static int open_device(struct sound_output *output)
{
	int code = open_named(output);
	if (code >= 0 || code == -EBUSY || !sound_route_is_automatic(&output->route))
		return code;
	close_device(output);
	snprintf(output->name, sizeof(output->name), "default");
	return open_named(output);
}

/* These return how long to rest. */
static int64_t report(struct sound_output *output, const struct error *trouble)
{
	if (!output->has_trouble)
		output->trouble = *trouble;
	output->has_trouble = true;
	return MISSING_RETRY_NS;
}

static int64_t fail(struct sound_output *output, int code)
{
	close_device(output);
	if (code == -EBUSY && !output->busy_since_ns)
		output->busy_since_ns = monotonic_ns();
	if (code == -EBUSY && monotonic_ns() - output->busy_since_ns < BUSY_TIMEOUT_NS)
		return BUSY_RETRY_NS;
	struct error trouble;
	error_set(&trouble, "cannot use ALSA's %s device: %s", output->name, snd_strerror(code));
	return report(output, &trouble);
}

static int64_t recover(struct sound_output *output, int code)
{
	output->flowing = false;
	code = snd_pcm_recover(output->device, code, true);
	return code < 0 ? fail(output, code) : 0;
}

static int64_t write_samples(struct sound_output *output, const struct sample *samples, int count,
                             bool advances)
{
	snd_pcm_sframes_t written = snd_pcm_writei(output->device, samples, (snd_pcm_uframes_t)count);
	if (written == -EAGAIN)
		return POLL_NS;
	if (written < 0)
		return recover(output, (int)written);
	output->position += advances ? written : 0;
	output->flowing = true;
	return 0;
}

static int64_t write_chunk(struct sound_output *output)
{
	struct sample samples[CHUNK_SAMPLES];
	sound_track_read(output->track, output->position, samples, CHUNK_SAMPLES);
	for (int i = 0; i < CHUNK_SAMPLES; i++)
		samples[i] = (struct sample){(int16_t)(samples[i].left * output->gain_q15 / 32768),
		                             (int16_t)(samples[i].right * output->gain_q15 / 32768)};
	return write_samples(output, samples, CHUNK_SAMPLES, true);
}

static int64_t feed_device(struct sound_output *output, int64_t origin_ns)
{
	snd_pcm_sframes_t room, queued;
	int code = snd_pcm_avail_delay(output->device, &room, &queued);
	if (code < 0)
		return recover(output, code);
	if (room < CHUNK_SAMPLES)
		return 4 * POLL_NS;

	/* Where the picture will be when the next sample is heard. */
	int64_t due = max_int64(samples_in(monotonic_ns() - origin_ns) + queued, 0);
	int64_t early = output->position - due;
	bool unbuffered = output->flowing && queued == 0;
	if (early < -(unbuffered ? UNBUFFERED_DRIFT_SAMPLES : DRIFT_SAMPLES) ||
	    early > UNBUFFERED_DRIFT_SAMPLES) {
		output->position = due;
	} else if (early > 0 && queued == 0) {
		return POLL_NS;
	} else if (early > DRIFT_SAMPLES) {
		static const struct sample silence[DRIFT_SAMPLES];
		return write_samples(output, silence, DRIFT_SAMPLES, false);
	}
	return write_chunk(output);
}

int64_t sound_output_work(struct sound_output *output, const struct video_clock *clock)
{
	if (monotonic_ns() > clock->until_ns) {
		close_device(output);
		output->busy_since_ns = 0;
		return POLL_NS;
	}
	if (memcmp(output->route.connector, clock->connector, CONNECTOR_BYTES) != 0) {
		memcpy(output->route.connector, clock->connector, CONNECTOR_BYTES);
		close_device(output);
	}
	struct error trouble;
	if (!output->device && !sound_device_find(&output->route, output->name, &trouble))
		return report(output, &trouble);
	int code = output->device ? 0 : open_device(output);
	return code < 0 ? fail(output, code) : feed_device(output, clock->origin_ns);
}

bool sound_output_take_trouble(struct sound_output *output, struct error *error)
{
	if (!output->has_trouble || output->trouble_taken)
		return false;
	*error = output->trouble;
	return output->trouble_taken = true;
}
