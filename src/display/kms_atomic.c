#include <errno.h>

#include "display/kms_gamma.h"

/* An atomic request that remembers its first failure, so that only the commit need check. */
struct atomic_request {
	const struct kms_card *card;
	drmModeAtomicReq *properties;
	uint32_t blob_ids[2]; /* a mode or the damage, and the gamma table */
	int blob_count;
	int failure;
};

static struct atomic_request request_begin(const struct kms_output *output)
{
	drmModeAtomicReq *properties = drmModeAtomicAlloc();
	return (struct atomic_request){output->card, properties, .failure = properties ? 0 : ENOMEM};
}

static void request_add(struct atomic_request *request, uint32_t object_id,
                        struct kms_property property)
{
	if (!request->failure &&
	    drmModeAtomicAddProperty(request->properties, object_id, property.id, property.value) < 0)
		request->failure = property.id ? ENOMEM : ENOENT;
}

static void request_add_if_offered(struct atomic_request *request, uint32_t object_id,
                                   struct kms_property property)
{
	if (property.id)
		request_add(request, object_id, property);
}

static void request_set(struct atomic_request *request, uint32_t object_id, const char *name,
                        uint64_t value)
{
	uint32_t id = kms_card_property(request->card, object_id, name).id;
	request_add(request, object_id, (struct kms_property){id, value});
}

static void request_set_plane(struct atomic_request *request, const struct kms_plane *plane,
                              enum plane_property property, uint64_t value)
{
	request_add(request, plane->id, (struct kms_property){plane->properties[property], value});
}

static uint32_t request_blob(struct atomic_request *request, const void *bytes, size_t size)
{
	uint32_t id = 0;
	if (!request->failure)
		request->failure = -drmModeCreatePropertyBlob(request->card->fd, bytes, size, &id);
	if (id)
		request->blob_ids[request->blob_count++] = id;
	return id;
}

static int request_commit(struct atomic_request *request, uint32_t flags, void *event_data)
{
	int fd = request->card->fd;
	if (!request->failure)
		request->failure = -drmModeAtomicCommit(fd, request->properties, flags, event_data);
	/* The kernel keeps its own reference for as long as the blob is in use. */
	for (int i = 0; i < request->blob_count; i++)
		drmModeDestroyPropertyBlob(fd, request->blob_ids[i]);
	drmModeAtomicFree(request->properties);
	return request->failure;
}

/* Whoever had the CRTC before may have left a cursor or an overlay on it. */
static void detach_other_planes(struct atomic_request *request, const struct kms_output *output)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(output->card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		uint32_t id = planes->planes[i];
		if (id != output->primary.id && id != output->stack.overlay.id &&
		    kms_card_property(output->card, id, "CRTC_ID").value == output->crtc_id) {
			request_set(request, id, "FB_ID", 0);
			request_set(request, id, "CRTC_ID", 0);
		}
	}
	drmModeFreePlaneResources(planes);
}

static void detach_other_connectors(struct atomic_request *request, const struct kms_output *output)
{
	drmModeRes *resources = drmModeGetResources(output->card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		uint32_t id = resources->connectors[i];
		if (id != output->connector_id && kms_card_crtc_of(output->card, id) == output->crtc_id)
			request_set(request, id, "CRTC_ID", 0);
	}
	drmModeFreeResources(resources);
}

static void place_plane(struct atomic_request *request, const struct kms_plane *plane,
                        uint32_t crtc_id, uint32_t framebuffer_id, struct rect source,
                        struct rect place)
{
	request_set_plane(request, plane, PLANE_FB_ID, framebuffer_id);
	request_set_plane(request, plane, PLANE_CRTC_ID, crtc_id);
	request_set_plane(request, plane, PLANE_SRC_X, (uint64_t)source.x << 16);
	request_set_plane(request, plane, PLANE_SRC_Y, (uint64_t)source.y << 16);
	request_set_plane(request, plane, PLANE_SRC_W, (uint64_t)source.width << 16);
	request_set_plane(request, plane, PLANE_SRC_H, (uint64_t)source.height << 16);
	request_set_plane(request, plane, PLANE_CRTC_X, (uint64_t)place.x);
	request_set_plane(request, plane, PLANE_CRTC_Y, (uint64_t)place.y);
	request_set_plane(request, plane, PLANE_CRTC_W, (uint64_t)place.width);
	request_set_plane(request, plane, PLANE_CRTC_H, (uint64_t)place.height);
	for (size_t i = 0; i < LENGTH_OF(plane->neutral); i++)
		request_add_if_offered(request, plane->id, plane->neutral[i]);
}

static void describe_colors(struct atomic_request *request, const struct kms_plane *plane,
                            const struct dmabuf_frame *video)
{
	/* A plane that cannot be told would guess, and software gets the colours right. */
	request_add(request, plane->id, plane->encodings[video->encoding]);
	request_add(request, plane->id, video->full_range ? plane->full_range : plane->limited_range);
}

/* For a commit that was tried. */
static uint32_t lower_framebuffer(const struct kms_stack *stack, const struct commit *commit)
{
	const struct dmabuf_frame *video = commit->planes->video;
	if (!video)
		return stack->underlays[commit->buffer].framebuffer_id;
	return (video == stack->committed.frame ? stack->committed : stack->tested).framebuffer_id;
}

static void place_planes(struct atomic_request *request, const struct kms_output *output,
                         const struct commit *commit)
{
	const struct kms_buffer *buffer = &output->buffers[commit->buffer];
	const struct kms_plane *overlay = &output->stack.overlay;
	struct rect whole = rect_of_size(output->base.mode.size);
	struct planes planes = commit->planes ? *commit->planes : (struct planes){NULL, whole, whole};
	uint32_t lower_id = commit->planes ? lower_framebuffer(&output->stack, commit) : 0;

	/* In a test, the buffer also stands in for an underlay that has yet to be made. */
	place_plane(request, &output->primary, output->crtc_id,
	            lower_id ? lower_id : buffer->framebuffer_id, planes.source, planes.place);
	if (planes.video)
		describe_colors(request, &output->primary, planes.video);

	if (!rect_empty(planes.overlay)) {
		place_plane(request, overlay, output->crtc_id, buffer->translucent_id, planes.overlay,
		            planes.overlay);
	} else if (overlay->id) {
		request_set_plane(request, overlay, PLANE_FB_ID, 0);
		request_set_plane(request, overlay, PLANE_CRTC_ID, 0);
	}
}

static void set_gamma(struct atomic_request *request, const struct kms_output *output, int dimming)
{
	uint32_t table_id = 0;
	if (dimming > 0) {
		struct drm_color_lut table[GAMMA_MAX_SIZE];
		kms_gamma_fill(output, dimming, table);
		table_id = request_blob(request, table, (size_t)output->gamma.size * sizeof(*table));
	}
	request_add_if_offered(request, output->crtc_id,
	                       (struct kms_property){output->gamma.property, table_id});
}

static int modeset(struct kms_output *output, const struct commit *commit, uint32_t flags)
{
	struct atomic_request request = request_begin(output);
	const drmModeModeInfo *timings = &output->base.mode.timings;
	uint32_t mode_id = request_blob(&request, timings, sizeof(*timings));
	request_set(&request, output->crtc_id, "MODE_ID", mode_id);
	request_set(&request, output->crtc_id, "ACTIVE", commit->kind != COMMIT_OFF);

	request_set(&request, output->connector_id, "CRTC_ID", output->crtc_id);
	uint32_t link_status = kms_card_property(output->card, output->connector_id, "link-status").id;
	request_add_if_offered(&request, output->connector_id,
	                       (struct kms_property){link_status, DRM_MODE_LINK_STATUS_GOOD});
	request_add_if_offered(
		&request, output->connector_id,
		kms_card_rgb_range(output->card, output->connector_id, commit->rgb_range));

	place_planes(&request, output, commit);
	set_gamma(&request, output, commit->dimming);
	detach_other_planes(&request, output);
	detach_other_connectors(&request, output);
	return request_commit(&request, flags | DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

/* Panels on SPI or USB send only these rectangles. */
static void add_damage(struct atomic_request *request, const struct kms_output *output,
                       const struct region *damage)
{
	struct drm_mode_rect clips[REGION_MAX_RECTS];
	for (int i = 0; i < damage->count; i++) {
		struct rect rect = damage->rects[i];
		clips[i] = (struct drm_mode_rect){rect.x, rect.y, rect_right(rect), rect_bottom(rect)};
	}
	uint32_t blob_id = request_blob(request, clips, (size_t)damage->count * sizeof(*clips));
	request_set_plane(request, &output->primary, PLANE_DAMAGE, blob_id);
}

static int flip(struct kms_output *output, const struct commit *commit, uint32_t flags)
{
	struct atomic_request request = request_begin(output);
	if (commit->planes || output->stack.geometry.format) {
		place_planes(&request, output, commit);
	} else {
		request_set_plane(&request, &output->primary, PLANE_FB_ID,
		                  output->buffers[commit->buffer].framebuffer_id);
		const struct region *damage = &output->base.buffers[commit->buffer].damage;
		if (output->primary.properties[PLANE_DAMAGE] && damage->count > 0)
			add_damage(&request, output, damage);
	}
	if (commit->dimming != output->gamma.dimming)
		set_gamma(&request, output, commit->dimming);
	return request_commit(&request, flags, output->card);
}

int kms_atomic_test(struct kms_output *output, const struct commit *commit)
{
	return (commit->kind == COMMIT_FLIP ? flip : modeset)(output, commit,
	                                                      DRM_MODE_ATOMIC_TEST_ONLY);
}

static int atomic_try_mode(struct kms_output *output)
{
	if (!output->primary.id)
		output->primary =
			kms_plane_claim_primary(output->card, output->crtc_id, output->crtc_index);
	return kms_atomic_test(output, &(struct commit){COMMIT_MODESET});
}

static int atomic_commit(struct kms_output *output, const struct commit *commit)
{
	bool flips = commit->kind == COMMIT_FLIP;
	int code = flips ? flip(output, commit, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT)
	                 : modeset(output, commit, 0);
	if (code != 0)
		return code;
	output->gamma.dimming = commit->dimming;
	output->base.flip_pending = flips;
	return 0;
}

const struct kms_interface kms_atomic = {"atomic", atomic_try_mode, atomic_commit};
