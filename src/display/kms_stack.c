#include <drm_fourcc.h>
#include <errno.h>
#include <xf86drm.h>

#include "base/time.h"
#include "display/kms.h"

/* What was refused may be granted later, once another output has let go of a plane or memory. */
#define REFUSAL_STANDS_NS (5 * NS_PER_S)

static void drop_import(int fd, struct kms_import *import)
{
	if (import->framebuffer_id)
		drmModeRmFB(fd, import->framebuffer_id);
	dmabuf_frame_unref(import->frame);
	*import = (struct kms_import){0};
}

/* Planes in the same buffer get the same handle, which must be closed only once. */
static void close_handles(int fd, const uint32_t handles[DMABUF_MAX_PLANES])
{
	for (int i = 0; i < DMABUF_MAX_PLANES && handles[i]; i++) {
		int first = 0;
		while (handles[first] != handles[i])
			first++;
		if (first == i)
			drmCloseBufferHandle(fd, handles[i]);
	}
}

static int import_frame(int fd, struct dmabuf_frame *frame, struct kms_import *import)
{
	const struct dmabuf_layout *layout = &frame->layout;
	uint32_t handles[DMABUF_MAX_PLANES] = {0};
	uint32_t pitches[DMABUF_MAX_PLANES] = {0}, offsets[DMABUF_MAX_PLANES] = {0};
	uint64_t modifiers[DMABUF_MAX_PLANES] = {0};
	/* Drivers that know no modifiers refuse even the linear one. */
	bool tiled =
		layout->modifier != DRM_FORMAT_MOD_LINEAR && layout->modifier != DRM_FORMAT_MOD_INVALID;
	int code = 0;
	for (int i = 0; i < layout->plane_count && code == 0; i++) {
		if (drmPrimeFDToHandle(fd, frame->fds[layout->planes[i].object], &handles[i]) != 0)
			code = errno;
		pitches[i] = layout->planes[i].pitch_bytes;
		offsets[i] = layout->planes[i].offset_bytes;
		modifiers[i] = tiled ? layout->modifier : 0;
	}
	if (code == 0)
		code = -drmModeAddFB2WithModifiers(fd, (uint32_t)layout->size.width,
		                                   (uint32_t)layout->size.height, layout->fourcc, handles,
		                                   pitches, offsets, modifiers, &import->framebuffer_id,
		                                   tiled ? DRM_MODE_FB_MODIFIERS : 0);
	/* The framebuffer has references of its own. */
	close_handles(fd, handles);
	if (code == 0)
		import->frame = dmabuf_frame_ref(frame);
	return code;
}

static struct kms_geometry geometry_of(const struct planes *planes)
{
	if (!planes)
		return (struct kms_geometry){0};
	const struct dmabuf_frame *video = planes->video;
	return (struct kms_geometry){video ? video->layout.fourcc : DRM_FORMAT_XRGB8888,
	                             video ? video->layout.modifier : DRM_FORMAT_MOD_LINEAR,
	                             planes->source, planes->place, planes->overlay};
}

static bool same_lower_plane(const struct kms_geometry *a, const struct kms_geometry *b)
{
	return a->format == b->format && a->modifier == b->modifier &&
	       rect_equal(a->source, b->source) && rect_equal(a->place, b->place);
}

static int acquire_video(struct kms_output *output, struct dmabuf_frame *frame)
{
	struct kms_stack *stack = &output->stack;
	if (frame == stack->committed.frame || frame == stack->tested.frame)
		return 0;
	drop_import(output->card->fd, &stack->tested);
	bool known = frame->layout.fourcc == stack->geometry.format &&
	             frame->layout.modifier == stack->geometry.modifier;
	if (!known && !kms_plane_takes(output->card, output->primary.id, frame->layout.fourcc,
	                               frame->layout.modifier))
		return EINVAL;
	return import_frame(output->card->fd, frame, &stack->tested);
}

static void destroy_underlays(struct kms_output *output)
{
	for (int i = 0; i < output->base.buffer_count; i++)
		kms_buffer_destroy(output->card->fd, &output->stack.underlays[i],
		                   &output->base.buffers[i].underlay);
}

/* They are as large as the mode and are kept, since display memory fragments. */
static int acquire_underlays(struct kms_output *output)
{
	if (output->stack.underlays[0].handle)
		return 0;
	int code = 0;
	for (int i = 0; i < output->base.buffer_count && code == 0; i++)
		code = kms_buffer_create(output->card->fd, output->base.mode.size,
		                         &output->stack.underlays[i], &output->base.buffers[i].underlay);
	if (code != 0)
		destroy_underlays(output);
	return code;
}

static int acquire_overlay(struct kms_output *output)
{
	struct kms_plane *overlay = &output->stack.overlay;
	if (!overlay->id)
		*overlay = kms_plane_claim_overlay(output->card, &output->primary, output->crtc_id,
		                                   output->crtc_index);
	int code = overlay->id ? 0 : ENOSPC;
	for (int i = 0; i < output->base.buffer_count && code == 0; i++)
		code = kms_buffer_add_translucent(output->card->fd, &output->buffers[i],
		                                  &output->base.buffers[i].target);
	return code;
}

/* Memory is spent on underlays only once the driver has agreed to scale the buffer we have. */
static int acquire_and_test(struct kms_output *output, const struct commit *commit, bool proven)
{
	const struct planes *planes = commit->planes;
	int code = rect_empty(planes->overlay) ? 0 : acquire_overlay(output);
	if (code == 0 && planes->video)
		code = acquire_video(output, planes->video);
	if (code == 0 && !proven)
		code = kms_atomic_test(output, commit);
	if (code == 0 && !planes->video)
		code = acquire_underlays(output);
	return code;
}

static void release_unused_overlay(struct kms_output *output)
{
	if (!output->stack.geometry.format)
		kms_plane_release(output->card, &output->stack.overlay);
}

int kms_stack_try(struct kms_output *output, const struct commit *commit)
{
	struct kms_stack *stack = &output->stack;
	struct kms_geometry geometry = geometry_of(commit->planes);
	if (same_lower_plane(&geometry, &stack->refused) && monotonic_ns() < stack->refused_until_ns)
		return EINVAL;

	bool proven = commit->kind == COMMIT_FLIP && same_lower_plane(&geometry, &stack->geometry) &&
	              rect_equal(geometry.overlay, stack->geometry.overlay);
	int code = acquire_and_test(output, commit, proven);
	if (code != 0) {
		stack->refused = geometry;
		stack->refused_until_ns = monotonic_ns() + REFUSAL_STANDS_NS;
		drop_import(output->card->fd, &stack->tested);
		release_unused_overlay(output);
	}
	return code;
}

void kms_stack_note_committed(struct kms_output *output, const struct commit *commit)
{
	struct kms_stack *stack = &output->stack;
	const struct dmabuf_frame *video = commit->planes ? commit->planes->video : NULL;
	if (video != stack->tested.frame)
		drop_import(output->card->fd, &stack->tested);
	if (video != stack->committed.frame) {
		drop_import(output->card->fd, &stack->replaced);
		stack->replaced = stack->committed;
		stack->committed = stack->tested;
		stack->tested = (struct kms_import){0};
	}
	stack->geometry = geometry_of(commit->planes);
}

void kms_stack_note_shown(struct kms_output *output)
{
	drop_import(output->card->fd, &output->stack.replaced);
	release_unused_overlay(output);
}

void kms_stack_finish(struct kms_output *output)
{
	struct kms_stack *stack = &output->stack;
	drop_import(output->card->fd, &stack->tested);
	drop_import(output->card->fd, &stack->committed);
	drop_import(output->card->fd, &stack->replaced);
	destroy_underlays(output);
	kms_plane_release(output->card, &stack->overlay);
}
