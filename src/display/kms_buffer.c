#include "display/kms_buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <sys/mman.h>
#include <xf86drmMode.h>

static int add_framebuffer(int fd, uint32_t handle, const struct target *target, uint32_t format,
                           uint32_t *id)
{
	uint32_t handles[4] = {handle}, pitches[4] = {(uint32_t)target->pitch_bytes}, offsets[4] = {0};
	return -drmModeAddFB2(fd, (uint32_t)target->size.width, (uint32_t)target->size.height, format,
	                      handles, pitches, offsets, id, 0);
}

int kms_buffer_create(int fd, struct size size, struct kms_buffer *buffer, struct target *target)
{
	uint32_t pitch_bytes;
	uint64_t size_bytes, map_offset;
	if (drmModeCreateDumbBuffer(fd, (uint32_t)size.width, (uint32_t)size.height, 32, 0,
	                            &buffer->handle, &pitch_bytes, &size_bytes) != 0 ||
	    drmModeMapDumbBuffer(fd, buffer->handle, &map_offset) != 0)
		return errno;

	buffer->size_bytes = (size_t)size_bytes;
	void *bytes =
		mmap(NULL, buffer->size_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)map_offset);
	if (bytes == MAP_FAILED)
		return errno;
	*target = (struct target){bytes, size, pitch_bytes, PIXEL_FORMAT_XRGB8888};
	return add_framebuffer(fd, buffer->handle, target, DRM_FORMAT_XRGB8888,
	                       &buffer->framebuffer_id);
}

int kms_buffer_add_translucent(int fd, struct kms_buffer *buffer, const struct target *target)
{
	if (buffer->translucent_id)
		return 0;
	return add_framebuffer(fd, buffer->handle, target, DRM_FORMAT_ARGB8888,
	                       &buffer->translucent_id);
}

void kms_buffer_destroy(int fd, struct kms_buffer *buffer, struct target *target)
{
	if (target->bytes)
		munmap(target->bytes, buffer->size_bytes);
	if (buffer->translucent_id)
		drmModeRmFB(fd, buffer->translucent_id);
	if (buffer->framebuffer_id)
		drmModeRmFB(fd, buffer->framebuffer_id);
	if (buffer->handle)
		drmModeDestroyDumbBuffer(fd, buffer->handle);
	*buffer = (struct kms_buffer){0};
	*target = (struct target){0};
}
