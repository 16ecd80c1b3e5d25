#include "loaders/video/sound_sink.h"

#include "loaders/video/sound_device.h"

#define MISSING_RETRY_NS (2 * NS_PER_S)
/* The clip before may hold the device until its transition has ended. */
#define BUSY_RETRY_NS (20 * NS_PER_MS)
#define BUSY_TIMEOUT_NS (5 * NS_PER_S)

static void ignore_message(const char *file UNUSED, int line UNUSED, const char *function UNUSED,
                           int code UNUSED, const char *format UNUSED, ...)
{
}

void sound_sink_init(struct sound_sink *sink, unsigned buffer_us)
{
	*sink = (struct sound_sink){.buffer_us = buffer_us};
	snd_lib_error_set_handler(ignore_message);
	snd_config_update(); /* now, since reading it takes a while */
}

static void close_device(struct sound_sink *sink)
{
	if (sink->device)
		snd_pcm_close(sink->device);
	sink->device = NULL;
	sink->flowing = false;
}

void sound_sink_close(struct sound_sink *sink)
{
	close_device(sink);
	sink->busy_since_ns = 0;
}

bool sound_sink_follow(struct sound_sink *sink, const struct sound_route *route)
{
	if (memcmp(&sink->route, route, sizeof(*route)) != 0) {
		sink->route = *route;
		close_device(sink);
		*sink->wanted = '\0';
	}
	sink->rest_ns = MISSING_RETRY_NS;
	return *sink->wanted || sound_device_find(route, sink->wanted, &sink->trouble);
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

static int open_named(struct sound_sink *sink, const char *name)
{
	snprintf(sink->name, sizeof(sink->name), "%s", name);
	int code = snd_pcm_open(&sink->device, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (code >= 0)
		code = snd_pcm_set_params(sink->device, SND_PCM_FORMAT_S16, SND_PCM_ACCESS_RW_INTERLEAVED,
		                          2, SOUND_RATE, true, sink->buffer_us);
	return code < 0 ? code : start_at_once(sink->device);
}

/* A monitor may have no speakers, and then a Pi refuses to open its port. */
static int open_device(struct sound_sink *sink)
{
	int code = open_named(sink, sink->wanted);
	if (code >= 0 || code == -EBUSY || !sound_route_is_automatic(&sink->route))
		return code;
	close_device(sink);
	return open_named(sink, "default");
}

static void fail(struct sound_sink *sink, int code)
{
	close_device(sink);
	if (code == -EBUSY && !sink->busy_since_ns)
		sink->busy_since_ns = monotonic_ns();
	sink->rest_ns = BUSY_RETRY_NS;
	if (code == -EBUSY && monotonic_ns() - sink->busy_since_ns < BUSY_TIMEOUT_NS)
		return;
	error_set(&sink->trouble, "cannot use ALSA's %s device: %s", sink->name, snd_strerror(code));
	sink->rest_ns = MISSING_RETRY_NS;
	*sink->wanted = '\0';
}

static void recover(struct sound_sink *sink, int code)
{
	sink->flowing = false;
	code = snd_pcm_recover(sink->device, code, true);
	if (code < 0)
		fail(sink, code);
}

bool sound_sink_has_room(struct sound_sink *sink, int64_t *queued)
{
	sink->rest_ns = 0;
	int code = sink->device ? 0 : open_device(sink);
	if (code < 0) {
		fail(sink, code);
		return false;
	}
	snd_pcm_sframes_t room = 0, delay = 0;
	if ((code = snd_pcm_avail_delay(sink->device, &room, &delay)) < 0)
		recover(sink, code);
	else if (room < SOUND_CHUNK_SAMPLES)
		sink->rest_ns = 4 * SOUND_POLL_NS;
	*queued = delay;
	return code >= 0 && room >= SOUND_CHUNK_SAMPLES;
}

int sound_sink_write(struct sound_sink *sink, const struct sample *samples, int count)
{
	snd_pcm_sframes_t written = snd_pcm_writei(sink->device, samples, (snd_pcm_uframes_t)count);
	if (written == -EAGAIN)
		sink->rest_ns = SOUND_POLL_NS;
	else if (written < 0)
		recover(sink, (int)written);
	if (written < 0)
		return 0;
	sink->flowing = true;
	sink->busy_since_ns = 0;
	*sink->trouble.message = '\0';
	return (int)written;
}
