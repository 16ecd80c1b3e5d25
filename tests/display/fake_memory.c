/* libdrm's buffers, framebuffers and formats. Any file can pass for a dmabuf. */

#include "fake_memory.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xf86drm.h>

#define MAX_HANDLES 16

static struct memory {
	struct object {
		struct target dumb;
		ino_t dmabuf;
	} objects[MAX_HANDLES];
	struct fake_framebuffer framebuffers[MAX_FRAMEBUFFERS + 1];
} memory;

static const struct layout {
	uint32_t format;
	uint64_t modifier;
} layouts[] = {
	{DRM_FORMAT_XRGB8888, DRM_FORMAT_MOD_LINEAR},
	{DRM_FORMAT_ARGB8888, DRM_FORMAT_MOD_LINEAR},
	{DRM_FORMAT_YUV420, DRM_FORMAT_MOD_LINEAR},
	{DRM_FORMAT_NV12, DRM_FORMAT_MOD_LINEAR},
	{DRM_FORMAT_NV12, DRM_FORMAT_MOD_BROADCOM_SAND128},
};

void fake_memory_reset(void)
{
	memory = (struct memory){
		.framebuffers[CONSOLE_BUFFER] = {DRM_FORMAT_XRGB8888, .pixels.size = CONSOLE_SIZE}};
}

struct fake_framebuffer fake_framebuffer(uint64_t id)
{
	return memory.framebuffers[id <= MAX_FRAMEBUFFERS ? id : 0];
}

/* 0 if there is none. */
static uint32_t free_handle(void)
{
	for (uint32_t handle = 1; handle < MAX_HANDLES; handle++) {
		if (!memory.objects[handle].dumb.bytes && !memory.objects[handle].dmabuf)
			return handle;
	}
	return 0;
}

int drmModeCreateDumbBuffer(int fd UNUSED, uint32_t width, uint32_t height, uint32_t bpp,
                            uint32_t flags UNUSED, uint32_t *handle, uint32_t *pitch,
                            uint64_t *size)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	*pitch = width * bpp / 8 + (uint32_t)fake.pitch_padding_bytes;
	*size = (uint64_t)*pitch * height;
	if (!free_handle() || (fake.memory_limit_bytes && (int)*size > fake.memory_limit_bytes))
		return refuse(ENOMEM);
	*handle = free_handle();
	memory.objects[*handle].dumb =
		(struct target){new_reply(*size), {(int)width, (int)height}, *pitch};
	fake.buffers++;
	fake.buffers_created++;
	return 0;
}

int drmCloseBufferHandle(int fd UNUSED, uint32_t handle)
{
	LOCKED;
	struct object *object = &memory.objects[handle];
	/* By now the number might be that of another thread's buffer. */
	if (!object->dumb.bytes && !object->dmabuf)
		abort();
	free(object->dumb.bytes);
	*object = (struct object){0};
	fake.buffers--;
	return 0;
}

int drmModeDestroyDumbBuffer(int fd, uint32_t handle)
{
	return drmCloseBufferHandle(fd, handle);
}

int drmModeMapDumbBuffer(int fd UNUSED, uint32_t handle, uint64_t *offset)
{
	MAY_FAIL(-ENOMEM);
	*offset = (uint64_t)handle << 32;
	return 0;
}

void *fake_card_map(uint64_t offset)
{
	LOCKED;
	return memory.objects[offset >> 32].dumb.bytes;
}

bool fake_card_owns(const void *bytes)
{
	LOCKED;
	for (int i = 1; i < MAX_HANDLES; i++) {
		if (memory.objects[i].dumb.bytes == bytes)
			return true;
	}
	return false;
}

ino_t fake_dmabuf(int fd)
{
	struct stat status;
	return fstat(fd, &status) == 0 ? status.st_ino : 0;
}

/* As in the kernel, a buffer has one handle, however often it is imported. */
int drmPrimeFDToHandle(int fd UNUSED, int prime_fd, uint32_t *handle)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	ino_t dmabuf = fake_dmabuf(prime_fd);
	if (!dmabuf || fake.cannot_import || !free_handle()) {
		errno = dmabuf ? ENOMEM : EBADF;
		return -1;
	}
	for (*handle = 1; *handle < MAX_HANDLES; ++*handle) {
		if (memory.objects[*handle].dmabuf == dmabuf)
			return 0;
	}
	*handle = free_handle();
	memory.objects[*handle].dmabuf = dmabuf;
	fake.buffers++;
	return 0;
}

int drmModeAddFB2WithModifiers(int fd UNUSED, uint32_t width, uint32_t height,
                               uint32_t pixel_format, const uint32_t bo_handles[4],
                               const uint32_t pitches[4], const uint32_t offsets[4],
                               const uint64_t modifier[4], uint32_t *buf_id, uint32_t flags)
{
	MAY_FAIL(-ENOMEM);
	LOCKED;
	int planes = pixel_format == DRM_FORMAT_YUV420 ? 3 : pixel_format == DRM_FORMAT_NV12 ? 2 : 1;
	for (int i = 0; i < 4; i++) {
		const struct object *object = &memory.objects[bo_handles[i]];
		bool valid = i >= planes ? !bo_handles[i] && !modifier[i]
		             : object->dumb.bytes
		                 ? pitches[i] == object->dumb.pitch_bytes
		                 : object->dmabuf && pitches[i] && modifier[i] == modifier[0];
		if (!valid || (modifier[i] && !(flags & DRM_MODE_FB_MODIFIERS)))
			return refuse(EINVAL);
	}
	uint32_t id = 1;
	while (id < MAX_FRAMEBUFFERS && memory.framebuffers[id].format)
		id++;
	if (id == MAX_FRAMEBUFFERS)
		return refuse(ENOMEM);
	const struct object *first = &memory.objects[bo_handles[0]];
	memory.framebuffers[id] = (struct fake_framebuffer){
		.format = pixel_format,
		.modifier = modifier[0],
		.pixels = {first->dumb.bytes, {(int)width, (int)height}, pitches[0]},
		.dmabuf = first->dmabuf,
		.chroma_offset_bytes = offsets[1],
	};
	fake.framebuffers++;
	*buf_id = id;
	return 0;
}

int drmModeAddFB2(int fd, uint32_t width, uint32_t height, uint32_t pixel_format,
                  const uint32_t bo_handles[4], const uint32_t pitches[4],
                  const uint32_t offsets[4], uint32_t *buf_id, uint32_t flags)
{
	return drmModeAddFB2WithModifiers(fd, width, height, pixel_format, bo_handles, pitches, offsets,
	                                  (const uint64_t[4]){0}, buf_id, flags);
}

int drmModeRmFB(int fd UNUSED, uint32_t id)
{
	LOCKED;
	if (!fake_framebuffer(id).format)
		abort();
	fake_card_forget_framebuffer(id);
	memory.framebuffers[id] = (struct fake_framebuffer){0};
	fake.framebuffers--;
	return 0;
}

int fake_formats(bool primary, uint32_t formats[4])
{
	int count = primary && !fake.rgb_only ? 4 : 2;
	for (int i = 0; i < count; i++)
		formats[i] = layouts[i].format;
	return count;
}

bool fake_plane_takes(bool primary, const struct fake_framebuffer *framebuffer)
{
	uint64_t modifier = fourcc_mod_broadcom_mod(framebuffer->modifier);
	for (size_t i = 0; i < (primary && !fake.rgb_only ? LENGTH_OF(layouts) : 2); i++) {
		if (layouts[i].format == framebuffer->format && layouts[i].modifier == modifier)
			return true;
	}
	return false;
}

/* The only blob that is ever read is a primary plane's IN_FORMATS, and only by the iterator. */
drmModePropertyBlobPtr drmModeGetPropertyBlob(int fd UNUSED, uint32_t blob_id UNUSED)
{
	MAY_FAIL(NULL);
	drmModePropertyBlobRes *blob = new_reply(sizeof(*blob));
	blob->length = FAKE_GET(rgb_only) ? 2 : LENGTH_OF(layouts);
	return blob;
}

bool drmModeFormatModifierBlobIterNext(const drmModePropertyBlobRes *blob,
                                       drmModeFormatModifierIterator *iter)
{
	if (iter->fmt_idx == blob->length)
		return false;
	iter->fmt = layouts[iter->fmt_idx].format;
	iter->mod = layouts[iter->fmt_idx++].modifier;
	return true;
}

void drmModeFreePropertyBlob(drmModePropertyBlobPtr ptr)
{
	free(ptr);
}
