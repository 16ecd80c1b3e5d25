#include "media/video.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/*
 * A sequence lock, since on ARMv6 a 64-bit atomic takes a lock that belongs to one process. The
 * version is odd while the words are being changed.
 */
struct shared_clock {
	atomic_uint version;
	_Atomic uint32_t words[sizeof(struct video_clock) / sizeof(uint32_t)];
};

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "processes must be able to share an atomic int");

struct sound_route sound_route_of(const char *setting, const char *connector)
{
	struct sound_route route = {0};
	snprintf(route.setting, sizeof(route.setting), "%s", setting ? setting : "");
	snprintf(route.connector, sizeof(route.connector), "%s", connector ? connector : "");
	return route;
}

static size_t slot_offset(const struct yuv_format *format, int slot)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	return page + (size_t)slot * align_up(yuv_frame_bytes(format), page);
}

int shared_memory_create(const char *name, size_t size, struct error *error)
{
	int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd >= 0 && ftruncate(fd, (off_t)size) == 0 &&
	    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
		return fd;
	error_set_errno(error, errno, "cannot create shared memory");
	if (fd >= 0)
		close(fd);
	return -1;
}

int video_ring_create(const struct yuv_format *format, struct error *error)
{
	return shared_memory_create("vitrine-video", slot_offset(format, VIDEO_SLOTS), error);
}

bool video_ring_map(struct video_ring *ring, int fd, const struct yuv_format *format,
                    struct error *error)
{
	size_t size = slot_offset(format, VIDEO_SLOTS);
	void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (bytes == MAP_FAILED)
		return error_set_errno(error, errno, "cannot map shared memory");
	*ring = (struct video_ring){bytes, .size = size};
	for (int slot = 0; slot < VIDEO_SLOTS; slot++)
		ring->slots[slot] = yuv_frame_in_memory(format, (char *)bytes + slot_offset(format, slot));
	return true;
}

void video_ring_finish(struct video_ring *ring)
{
	if (ring->clock)
		munmap(ring->clock, ring->size);
	*ring = (struct video_ring){0};
}

void video_ring_discard(const struct video_ring *ring, int slot)
{
	size_t slot_bytes = (size_t)(ring->slots[1].planes[0] - ring->slots[0].planes[0]);
	madvise(ring->slots[slot].planes[0], slot_bytes, MADV_REMOVE);
}

void video_ring_set_clock(const struct video_ring *ring, struct video_clock clock)
{
	struct shared_clock *shared = ring->clock;
	uint32_t words[LENGTH_OF(shared->words)];
	memcpy(words, &clock, sizeof(clock));
	shared->version++;
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		shared->words[i] = words[i];
	shared->version++;
}

void video_ring_get_clock(const struct video_ring *ring, struct video_clock *clock)
{
	const struct shared_clock *shared = ring->clock;
	uint32_t words[LENGTH_OF(shared->words)];
	unsigned version = shared->version;
	for (size_t i = 0; i < LENGTH_OF(words); i++)
		words[i] = shared->words[i];
	if (version % 2 == 0 && version == shared->version)
		memcpy(clock, words, sizeof(*clock));
}
