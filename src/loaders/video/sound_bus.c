#include "loaders/video/sound_bus.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/random.h"

#define CHANNELS 6
#define RING_SAMPLES 32768
/* A mixer or a voice whose position lies further from the present than this has died. */
#define MOST_BEHIND (SOUND_RATE / 2)
#define MOST_AHEAD (2 * SOUND_RATE)

/* Positions wrap at 32 bits here, as ARMv6 cannot share a larger atomic between processes. */
struct sound_bus {
	_Atomic uint32_t device_hash, mixed;
	struct channel {
		_Atomic uint32_t start, end; /* the end is 0 while it is free */
		struct sample ring[RING_SAMPLES];
	} channels[CHANNELS];
};

_Static_assert(sizeof(struct sound_bus) <= SOUND_BUS_BYTES, "the daemon makes it that large");

struct sound_bus *sound_bus_map(int fd, struct error *error)
{
	void *bus = mmap(NULL, SOUND_BUS_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (bus != MAP_FAILED)
		return bus;
	error_set_errno(error, errno, "cannot map shared memory");
	return NULL;
}

static int32_t lead_of(uint32_t position, int64_t other)
{
	return (int32_t)(position - (uint32_t)other);
}

static bool is_recent(uint32_t position, int64_t present)
{
	return lead_of(position, present) > -MOST_BEHIND && lead_of(position, present) < MOST_AHEAD;
}

void sound_bus_announce(struct sound_bus *bus, const char *device, int64_t position)
{
	bus->device_hash = hash_text(device);
	bus->mixed = (uint32_t)position;
}

bool sound_bus_is_mixed(const struct sound_bus *bus, const char *device, int64_t *position)
{
	uint32_t mixed = bus->mixed;
	int64_t present = samples_in(monotonic_ns());
	*position = present + lead_of(mixed, present);
	return bus->device_hash == hash_text(device) && is_recent(mixed, present);
}

bool sound_bus_read(struct sound_bus *bus, int64_t position, struct sample_sum *sums, int count)
{
	bool has_voices = false;
	for (struct channel *each = bus->channels; each < bus->channels + CHANNELS; each++) {
		uint32_t end = each->end;
		if (end != 0 && !is_recent(end, position))
			atomic_compare_exchange_strong(&each->end, &end, 0);
		if (each->end == 0)
			continue;
		has_voices = true;
		int last = min_int(lead_of(end, position), count);
		for (int i = max_int(lead_of(each->start, position), 0); i < last; i++) {
			struct sample sample = each->ring[(uint64_t)(position + i) % RING_SAMPLES];
			sums[i].left += sample.left;
			sums[i].right += sample.right;
		}
	}
	return has_voices;
}

/* Fails if the mixer has meanwhile taken the channel for abandoned. */
static bool publish(struct sound_voice *voice, int64_t end)
{
	uint32_t wrapped = (uint32_t)end ? (uint32_t)end : 1;
	bool is_held = atomic_compare_exchange_strong(&voice->bus->channels[voice->channel].end,
	                                              &voice->end, wrapped);
	voice->end = is_held ? wrapped : 0;
	return is_held;
}

static bool claim(struct sound_voice *voice, int64_t position)
{
	for (voice->channel = 0; voice->channel < CHANNELS; voice->channel++) {
		struct channel *channel = &voice->bus->channels[voice->channel];
		if (channel->end != 0)
			continue;
		channel->start = (uint32_t)position;
		if (publish(voice, position))
			return true;
	}
	return false;
}

bool sound_voice_write(struct sound_voice *voice, int64_t position, const struct sample *samples,
                       int count)
{
	if (!(sound_voice_is_held(voice) ? publish(voice, position) : claim(voice, position)))
		return false;
	struct channel *channel = &voice->bus->channels[voice->channel];
	if (lead_of(channel->start, position + count) < -RING_SAMPLES)
		channel->start = (uint32_t)(position + count - RING_SAMPLES);
	for (int i = 0; i < count; i++)
		channel->ring[(uint64_t)(position + i) % RING_SAMPLES] = samples[i];
	return publish(voice, position + count);
}

void sound_voice_release(struct sound_voice *voice)
{
	if (sound_voice_is_held(voice))
		atomic_compare_exchange_strong(&voice->bus->channels[voice->channel].end, &voice->end, 0);
	voice->end = 0;
}
