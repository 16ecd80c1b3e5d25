/* The sound of a clip, and how it follows the picture on a simulated device in simulated time. */

#include <alsa/asoundlib.h>
#include <fcntl.h>
#include <math.h>

#include "loaders/video/mixer.h"
#include "loaders/video/reader.h"
#include "loaders/video/sound_output.h"
#include "loaders/video/sound_track.h"
#include "video/clips.h"

#define LOOP_SAMPLES (2 * SOUND_RATE)
/* The left channel tells the time within a loop, and the right one tells sound from silence. */
#define RAMP "aevalsrc='t/4|0.5':s=48000:d=3"
#define RAMP_STEP (32768.0 / 4 / SOUND_RATE)

static int open_clip(const char *name, struct timing *timing)
{
	int fd = open(name, O_RDONLY | O_CLOEXEC);
	struct reader reader;
	struct error error;
	require_ok(reader_open(&reader, fd, &error) && reader_probe(&reader, &error), error);
	*timing = reader.timing;
	reader_close(&reader);
	return fd;
}

/* Where, within a tenth of a second from `from`, it first gets loud. */
static int64_t onset_after(struct sound_track *track, int64_t from)
{
	static struct sample samples[SOUND_RATE / 10];
	sound_track_read(track, from, samples, LENGTH_OF(samples));
	for (size_t i = 0; i < LENGTH_OF(samples); i++) {
		if (abs(samples[i].right) > 4000)
			return from + (int64_t)i;
	}
	return -1;
}

static void a_beep_keeps_its_place_in_every_loop(void **state UNUSED)
{
	write_numbered(50, "25",
	               "-f lavfi -i \"aevalsrc='between(t,1,1.1)*cos(t*2000*PI)/2':s=44100:d=1.5\" "
	               "aac.mp4 -deadline realtime -c:a libopus opus.webm -ac 6 -c:a ac3 ac3.mkv "
	               "-c:a mp2 mp2.ts -an silent.mp4");
	static const char *const names[] = {"aac.mp4", "opus.webm", "ac3.mkv", "mp2.ts"};
	static const int loops[] = {0, 1, 100000, 2};
	struct timing timing;
	struct error error = {""};
	for (size_t i = 0; i < LENGTH_OF(names); i++) {
		int fd = open_clip(names[i], &timing);
		struct sound_track *track = sound_track_open(fd, &timing, &error);
		require_ok(track, error);
		for (size_t j = 0; j < LENGTH_OF(loops); j++) {
			int64_t beep = (int64_t)loops[j] * LOOP_SAMPLES + SOUND_RATE;
			int64_t found = onset_after(track, beep - SOUND_RATE / 20);
			require_that(llabs(found - beep) < SOUND_RATE / 100, "%s: off by %lld samples",
			             names[i], (long long)(found - beep));
			require(onset_after(track, beep + SOUND_RATE * 95 / 100) < 0);
		}
		sound_track_close(track);
		close(fd);
	}
	int fd = open_clip("silent.mp4", &timing);
	require(!sound_track_open(fd, &timing, &error) && !*error.message);
	close(fd);
}

struct conditions {
	double speed;       /* of the device's clock */
	int64_t latency_ns; /* after its buffer */
	int64_t busy_ns;    /* until when another program has it */
	int64_t stall_ns;   /* for which the thread sleeps too long, once */
	int64_t step_ns;    /* by which the picture jumps, once */
};

#define START_NS (10 * NS_PER_S)
#define EVENT_NS (13 * NS_PER_S)
#define PAUSE_NS (30 * NS_PER_S)
#define END_NS (31 * NS_PER_S)

static struct {
	struct conditions conditions;
	struct video_clock clock;
	int64_t now_ns;

	char name[SOUND_DEVICE_BYTES];
	bool open, running;
	int64_t capacity;
	double queued; /* samples */
	int64_t audible;
	double first_ms; /* how far into the clip the first sound lies */
	double worst_ms;
} world;

static void pass_time(int64_t rest_ns)
{
	if (world.now_ns < EVENT_NS && world.now_ns + rest_ns >= EVENT_NS) {
		rest_ns += world.conditions.stall_ns;
		world.clock.origin_ns -= world.conditions.step_ns;
	}
	world.now_ns += rest_ns;
	if (world.running)
		world.queued -= world.conditions.speed * (double)rest_ns * SOUND_RATE / NS_PER_S;
	world.clock.until_ns = world.now_ns < START_NS ? 0 : PAUSE_NS;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
#define FAKE(result, function, ...)        \
	result __wrap_##function(__VA_ARGS__); \
	result __wrap_##function(__VA_ARGS__)

FAKE(int64_t, monotonic_ns, void)
{
	return world.now_ns;
}

FAKE(int, snd_pcm_open, snd_pcm_t **device, const char *name, int stream UNUSED, int mode UNUSED)
{
	if (world.open || world.now_ns < START_NS + world.conditions.busy_ns)
		return -EBUSY;
	if (strcmp(name, "hdmi:without-speakers") == 0)
		return -ENODEV;
	snprintf(world.name, sizeof(world.name), "%s", name);
	*device = (snd_pcm_t *)&world;
	world.open = true;
	return 0;
}

FAKE(int, snd_pcm_set_params, snd_pcm_t *device UNUSED, int format UNUSED, int access UNUSED,
     unsigned channels UNUSED, unsigned rate, int resamples UNUSED, unsigned buffer_us)
{
	world.capacity = (int64_t)buffer_us * rate / 1000000;
	return 0;
}

FAKE(int, snd_pcm_recover, void)
{
	world.running = false;
	world.queued = 0;
	return 0;
}

FAKE(int, snd_pcm_close, void)
{
	world.open = false;
	return __wrap_snd_pcm_recover();
}

FAKE(int, snd_pcm_avail_delay, snd_pcm_t *device UNUSED, snd_pcm_sframes_t *room,
     snd_pcm_sframes_t *delay)
{
	*room = world.capacity - lround(world.queued);
	*delay = lround(world.queued) + samples_in(world.conditions.latency_ns);
	return world.queued < 0 ? -EPIPE : 0;
}

FAKE(snd_pcm_sframes_t, snd_pcm_writei, snd_pcm_t *device UNUSED, const struct sample *samples,
     snd_pcm_uframes_t count)
{
	count = min_int64((int64_t)count, world.capacity - lround(world.queued));
	double heard_s =
		(double)(world.now_ns + world.conditions.latency_ns - world.clock.origin_ns) / NS_PER_S +
		world.queued / world.conditions.speed / SOUND_RATE;
	if (samples[0].right != 0) {
		double error_s = remainder(samples[0].left / RAMP_STEP / SOUND_RATE - heard_s, 2);
		world.worst_ms = fmax(world.worst_ms, 1000 * fabs(error_s));
		if (world.audible == 0)
			world.first_ms = 1000 * samples[0].left / RAMP_STEP / SOUND_RATE;
		world.audible += (int64_t)count;
	}
	world.queued += (double)count;
	world.running = true;
	return (snd_pcm_sframes_t)count;
}

FAKE(bool, sound_device_find, const struct sound_route *route, char name[SOUND_DEVICE_BYTES])
{
	return snprintf(name, SOUND_DEVICE_BYTES, "hdmi:%s",
	                strcmp(route->connector, "HDMI-A-3") == 0 ? "without-speakers"
	                                                          : route->connector) > 0;
}

#define ACCEPT(function)      \
	FAKE(int, function, void) \
	{                         \
		return 0;             \
	}
ACCEPT(snd_pcm_sw_params)
ACCEPT(snd_pcm_sw_params_current)
ACCEPT(snd_pcm_sw_params_set_start_threshold)
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

static void sound_stays_within_40_ms_of_the_picture(void **state UNUSED)
{
	static const struct conditions trials[] = {
		{1},
		{1.005, .latency_ns = 60 * NS_PER_MS},
		{0.995, .busy_ns = NS_PER_S},
		{1, .stall_ns = 700 * NS_PER_MS},
		{1, .step_ns = -300 * NS_PER_MS},
		{1, .step_ns = -2700 * NS_PER_MS},
		{1, .step_ns = 90 * NS_PER_MS},
	};
	write_numbered(50, "25", "-f lavfi -i \"" RAMP "\" -c:a pcm_s16le ramp.mov");
	struct timing timing;
	int fd = open_clip("ramp.mov", &timing);
	for (size_t i = 0; i < LENGTH_OF(trials); i++) {
		struct error error;
		struct sound_output *output =
			sound_output_create(fd, &timing, &(struct video_parameters){.volume = 100}, &error);
		memset(&world, 0, sizeof(world));
		world.conditions = trials[i];
		world.clock.origin_ns = START_NS;
		require_ok(output, error);
		while (world.now_ns < END_NS)
			pass_time(sound_output_work(output, &world.clock) + NS_PER_MS / 10);
		require_that(world.worst_ms < 40, "trial %zu: off by %.1f ms", i, world.worst_ms);
		int64_t lost_ns =
			trials[i].busy_ns + trials[i].stall_ns + llabs(trials[i].step_ns) % NS_PER_S;
		require(world.audible > samples_in(PAUSE_NS - START_NS - lost_ns) * 99 / 100);
		require(!world.open && !sound_output_take_trouble(output, &error));
		sound_output_destroy(output);
	}
	close(fd);
}

static void play_under_music(struct sound_output *output, struct mixer *mixer, int64_t mixer_ns,
                             int64_t until_ns)
{
	for (int64_t video_ns = 0; world.now_ns < until_ns;) {
		if (video_ns <= world.now_ns)
			video_ns = world.now_ns + sound_output_work(output, &world.clock);
		if (mixer_ns <= world.now_ns)
			mixer_ns = world.now_ns + mixer_work(mixer);
		pass_time(min_int64(video_ns, mixer_ns) - world.now_ns + NS_PER_MS / 10);
	}
}

/* The music starts midway, and is silent, so that the clip's sound can be told as before. */
static void a_mixer_takes_over_a_device_that_cannot_mix(void **state UNUSED)
{
	static const struct conditions trials[] = {
		{1}, {1.005, .latency_ns = 300 * NS_PER_MS}, {0.995}};
	write_numbered(50, "25", "-f lavfi -i \"" RAMP "\" -c:a pcm_s16le ramp.mov");
	struct timing timing;
	struct error error;
	int fd = open_clip("ramp.mov", &timing);
	int bus_fd = shared_memory_create("bus", SOUND_BUS_BYTES, &error);
	struct sound_bus *bus = sound_bus_map(bus_fd, &error);
	for (size_t i = 0; i < LENGTH_OF(trials); i++) {
		struct sound_output *output =
			sound_output_create(fd, &timing, &(struct video_parameters){.volume = 100}, &error);
		struct mixer *mixer = mixer_create(bus, &error);
		require_ok(bus && output && mixer, error);
		sound_output_use_bus(output, bus, false);
		sound_bus_announce(bus, "", 0);
		mixer_configure(mixer, &(struct music_parameters){.plays = true});
		memset(&world, 0, sizeof(world));
		world.conditions = trials[i];
		world.clock.origin_ns = START_NS;
		play_under_music(output, mixer, EVENT_NS, END_NS);
		require_that(world.worst_ms < 45, "trial %zu: off by %.1f ms", i, world.worst_ms);
		require(world.audible > samples_in(PAUSE_NS - START_NS) * 96 / 100);
		struct music_info info;
		mixer_describe(mixer, &info);
		require(world.open && !*info.trouble && !info.serves_videos);
		sound_output_destroy(output);
		mixer_destroy(mixer);
	}
	close(bus_fd);
	close(fd);
}

static void under_music_a_clip_keeps_its_start_and_catches_up(void **state UNUSED)
{
	static const struct {
		const char *name;
		double first_ms;
		int64_t in_step_ns;
	} trials[] = {{"ramp.mov", 0, 11 * NS_PER_S}, {"hushed.mov", 500, 0}};
	write_numbered(50, "25",
	               "-f lavfi -i \"" RAMP "\" -c:a pcm_s16le ramp.mov "
	               "-af \"aeval='val(ch)*gte(t,0.5)':c=same\" -c:a pcm_s16le hushed.mov");
	struct error error;
	int bus_fd = shared_memory_create("bus", SOUND_BUS_BYTES, &error);
	struct sound_bus *bus = sound_bus_map(bus_fd, &error);
	for (size_t i = 0; i < LENGTH_OF(trials); i++) {
		struct timing timing;
		int fd = open_clip(trials[i].name, &timing);
		struct sound_output *output =
			sound_output_create(fd, &timing, &(struct video_parameters){.volume = 100}, &error);
		struct mixer *mixer = mixer_create(bus, &error);
		require_ok(bus && output && mixer, error);
		sound_output_use_bus(output, bus, false);
		mixer_configure(mixer, &(struct music_parameters){.plays = true});
		memset(&world, 0, sizeof(world));
		world.conditions.speed = 1;
		world.clock.origin_ns = START_NS;
		play_under_music(output, mixer, 0, START_NS + trials[i].in_step_ns);
		require_that(world.worst_ms < 140, "trial %zu: %.1f ms late", i, world.worst_ms);
		world.worst_ms = 0;
		play_under_music(output, mixer, 0, END_NS);
		require_that(world.worst_ms < 25, "trial %zu: off by %.1f ms", i, world.worst_ms);
		require_that(fabs(world.first_ms - trials[i].first_ms) < 11, "trial %zu: starts at %.1f ms",
		             i, world.first_ms);
		sound_output_destroy(output);
		mixer_destroy(mixer);
		close(fd);
	}
	close(bus_fd);
}

static void sound_follows_the_picture_to_another_tv(void **state UNUSED)
{
	static const char *const moves[][2] = {
		{"HDMI-A-1", "hdmi:HDMI-A-1"}, {"HDMI-A-2", "hdmi:HDMI-A-2"}, {"HDMI-A-3", "default"}};
	write_numbered(5, "25", "-f lavfi -i sine=d=0.2 beep.mp4");
	struct timing timing;
	struct error error;
	int fd = open_clip("beep.mp4", &timing);
	struct sound_output *output =
		sound_output_create(fd, &timing, &(struct video_parameters){.volume = 100}, &error);
	require_ok(output, error);
	memset(&world, 0, sizeof(world));
	world.conditions.speed = 1;
	world.now_ns = START_NS;
	world.clock = (struct video_clock){START_NS, END_NS};
	for (size_t i = 0; i < LENGTH_OF(moves); i++) {
		snprintf(world.clock.connector, CONNECTOR_BYTES, "%s", moves[i][0]);
		sound_output_work(output, &world.clock);
		require(world.open);
		assert_string_equal(world.name, moves[i][1]);
	}
	sound_output_destroy(output);
	close(fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {CASE(a_beep_keeps_its_place_in_every_loop),
	                                   CASE(sound_stays_within_40_ms_of_the_picture),
	                                   CASE(a_mixer_takes_over_a_device_that_cannot_mix),
	                                   CASE(under_music_a_clip_keeps_its_start_and_catches_up),
	                                   CASE(sound_follows_the_picture_to_another_tv)};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
