#include "media/video.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define CLOCK_BYTES 64

static size_t slot_offset(const struct yuv_format *format, int slot)
{
	return CLOCK_BYTES + (size_t)slot * yuv_frame_bytes(format);
}

int video_ring_create(const struct yuv_format *format, struct error *error)
{
	int fd = memfd_create("vitrine-video", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd >= 0 && ftruncate(fd, (off_t)slot_offset(format, VIDEO_SLOTS)) == 0 &&
	    fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
		return fd;
	error_set_errno(error, errno, "cannot create shared memory");
	if (fd >= 0)
		close(fd);
	return -1;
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
