#include "loaders/video/speaker.h"

#include <alsa/asoundlib.h>

#include "loaders/video/sound_track.h"

#define DEVICE "default"
#define BUFFER_US 200000
#define CHUNK_SAMPLES (SOUND_RATE / 100)
/* Sound that has strayed this far from the picture is put right, by a cut or a silence. */
#define STRAY_SAMPLES (SOUND_RATE / 50)
/* A sink with no buffer, such as a file, loses nothing by a short delay, and is let catch up. */
#define UNBUFFERED_STRAY_SAMPLES (SOUND_RATE / 2)

#define POLL_NS (5 * NS_PER_MS)
#define MISSING_REST_NS (2 * NS_PER_S)
/* The clip before may hold the device until its transition has ended. */
#define BUSY_REST_NS (20 * NS_PER_MS)
#define BUSY_PATIENCE_NS (5 * NS_PER_S)

struct speaker {
	struct sound_track *track;
	int gain_q15;

	snd_pcm_t *device;
	int64_t position; /* of the next sample to write */
	bool flowing;     /* since the device was opened, or ran dry */
	int64_t busy_since_ns;

	atomic_int trouble; /* one of ALSA's codes */
	bool trouble_taken;
};

static void ignore_message(const char *file UNUSED, int line UNUSED, const char *function UNUSED,
                           int code UNUSED, const char *format UNUSED, ...)
{
}

struct speaker *speaker_create(int fd, const struct timing *video, int volume, struct error *error)
{
	struct speaker *speaker = allocate(1, sizeof(*speaker), error);
	if (speaker && (speaker->track = sound_track_open(fd, video, error))) {
		speaker->gain_q15 = volume * 32768 / 100;
		snd_lib_error_set_handler(ignore_message);
		snd_config_update(); /* now, since reading it takes a while */
		return speaker;
	}
	free(speaker);
	return NULL;
}

static void close_device(struct speaker *speaker)
{
	if (speaker->device)
		snd_pcm_close(speaker->device);
	speaker->device = NULL;
	speaker->flowing = false;
}

void speaker_destroy(struct speaker *speaker)
{
	close_device(speaker);
	sound_track_close(speaker->track);
	free(speaker);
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

static int open_device(struct speaker *speaker)
{
	int code = snd_pcm_open(&speaker->device, DEVICE, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (code >= 0)
		code = snd_pcm_set_params(speaker->device, SND_PCM_FORMAT_S16,
		                          SND_PCM_ACCESS_RW_INTERLEAVED, 2, SOUND_RATE, true, BUFFER_US);
	return code < 0 ? code : start_at_once(speaker->device);
}

/* These return how long to rest. */
static int64_t fail(struct speaker *speaker, int code)
{
	close_device(speaker);
	if (code == -EBUSY && !speaker->busy_since_ns)
		speaker->busy_since_ns = monotonic_ns();
	if (code == -EBUSY && monotonic_ns() - speaker->busy_since_ns < BUSY_PATIENCE_NS)
		return BUSY_REST_NS;
	speaker->trouble = code;
	return MISSING_REST_NS;
}

static int64_t recover(struct speaker *speaker, int code)
{
	speaker->flowing = false;
	code = snd_pcm_recover(speaker->device, code, true);
	return code < 0 ? fail(speaker, code) : 0;
}

static int64_t write_samples(struct speaker *speaker, const struct sample *samples, int count,
                             bool advances)
{
	snd_pcm_sframes_t written = snd_pcm_writei(speaker->device, samples, (snd_pcm_uframes_t)count);
	if (written == -EAGAIN)
		return POLL_NS;
	if (written < 0)
		return recover(speaker, (int)written);
	speaker->position += advances ? written : 0;
	speaker->flowing = true;
	return 0;
}

static int64_t write_chunk(struct speaker *speaker)
{
	struct sample samples[CHUNK_SAMPLES];
	sound_track_read(speaker->track, speaker->position, samples, CHUNK_SAMPLES);
	for (int i = 0; i < CHUNK_SAMPLES; i++)
		samples[i] = (struct sample){(int16_t)(samples[i].left * speaker->gain_q15 / 32768),
		                             (int16_t)(samples[i].right * speaker->gain_q15 / 32768)};
	return write_samples(speaker, samples, CHUNK_SAMPLES, true);
}

static int64_t feed_device(struct speaker *speaker, int64_t origin_ns)
{
	snd_pcm_sframes_t room, queued;
	int code = snd_pcm_avail_delay(speaker->device, &room, &queued);
	if (code < 0)
		return recover(speaker, code);
	if (room < CHUNK_SAMPLES)
		return 4 * POLL_NS;

	/* Where the picture will be when the next sample is heard. */
	int64_t due = max_int64(samples_in(monotonic_ns() - origin_ns) + queued, 0);
	int64_t early = speaker->position - due;
	bool unbuffered = speaker->flowing && queued == 0;
	if (early < -(unbuffered ? UNBUFFERED_STRAY_SAMPLES : STRAY_SAMPLES) ||
	    early > UNBUFFERED_STRAY_SAMPLES) {
		speaker->position = due;
	} else if (early > 0 && queued == 0) {
		return POLL_NS;
	} else if (early > STRAY_SAMPLES) {
		static const struct sample silence[STRAY_SAMPLES];
		return write_samples(speaker, silence, STRAY_SAMPLES, false);
	}
	return write_chunk(speaker);
}

int64_t speaker_work(struct speaker *speaker, const struct video_clock *clock)
{
	if (monotonic_ns() > clock->until_ns) {
		close_device(speaker);
		speaker->busy_since_ns = 0;
		return POLL_NS;
	}
	int code = speaker->device ? 0 : open_device(speaker);
	return code < 0 ? fail(speaker, code) : feed_device(speaker, clock->origin_ns);
}

bool speaker_take_trouble(struct speaker *speaker, struct error *error)
{
	int code = speaker->trouble;
	if (code == 0 || speaker->trouble_taken)
		return false;
	speaker->trouble_taken = true;
	error_set(error, "cannot use ALSA's " DEVICE " device: %s", snd_strerror(code));
	return true;
}
