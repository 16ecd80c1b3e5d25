#include <errno.h>

#include "display/kms.h"

/* An atomic request that remembers its first failure, so that only the commit need check. */
struct request {
	const struct kms_card *card;
	drmModeAtomicReq *properties;
	uint32_t blob_id;
	int failure;
};

static struct request request_begin(const struct kms_output *output)
{
	drmModeAtomicReq *properties = drmModeAtomicAlloc();
	return (struct request){output->card, properties, .failure = properties ? 0 : ENOMEM};
}

static void request_add(struct request *request, uint32_t object_id, struct kms_property property)
{
	if (!request->failure &&
	    drmModeAtomicAddProperty(request->properties, object_id, property.id, property.value) < 0)
		request->failure = property.id ? ENOMEM : ENOENT;
}

static void request_set(struct request *request, uint32_t object_id, const char *name,
                        uint64_t value)
{
	uint32_t id = kms_card_property(request->card, object_id, name).id;
	request_add(request, object_id, (struct kms_property){id, value});
}

static void request_set_if_offered(struct request *request, uint32_t object_id, const char *name,
                                   uint64_t value)
{
	if (kms_card_property(request->card, object_id, name).id)
		request_set(request, object_id, name, value);
}

/* A request has at most one. */
static uint32_t request_blob(struct request *request, const void *bytes, size_t size)
{
	if (!request->failure)
		request->failure =
			-drmModeCreatePropertyBlob(request->card->fd, bytes, size, &request->blob_id);
	return request->blob_id;
}

static int request_commit(struct request *request, uint32_t flags, void *event_data)
{
	int fd = request->card->fd;
	if (!request->failure)
		request->failure = -drmModeAtomicCommit(fd, request->properties, flags, event_data);
	/* The kernel keeps its own reference for as long as the blob is in use. */
	if (request->blob_id)
		drmModeDestroyPropertyBlob(fd, request->blob_id);
	drmModeAtomicFree(request->properties);
	return request->failure;
}

/* Whoever had the CRTC before may have left a cursor or an overlay on it. */
static void detach_other_planes(struct request *request, const struct kms_output *output)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(output->card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		uint32_t id = planes->planes[i];
		if (id != output->plane_id &&
		    kms_card_property(output->card, id, "CRTC_ID").value == output->crtc_id) {
			request_set(request, id, "FB_ID", 0);
			request_set(request, id, "CRTC_ID", 0);
		}
	}
	drmModeFreePlaneResources(planes);
}

static void detach_other_connectors(struct request *request, const struct kms_output *output)
{
	drmModeRes *resources = drmModeGetResources(output->card->fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		uint32_t id = resources->connectors[i];
		if (id != output->connector_id && kms_card_crtc_of(output->card, id) == output->crtc_id)
			request_set(request, id, "CRTC_ID", 0);
	}
	drmModeFreeResources(resources);
}

static void place_plane(struct request *request, const struct kms_output *output, int buffer)
{
	uint32_t plane = output->plane_id;
	uint64_t width = (uint64_t)output->base.mode.size.width;
	uint64_t height = (uint64_t)output->base.mode.size.height;
	request_set(request, plane, "FB_ID", output->buffers[buffer].framebuffer_id);
	request_set(request, plane, "CRTC_ID", output->crtc_id);
	request_set(request, plane, "SRC_X", 0);
	request_set(request, plane, "SRC_Y", 0);
	request_set(request, plane, "SRC_W", width << 16);
	request_set(request, plane, "SRC_H", height << 16);
	request_set(request, plane, "CRTC_X", 0);
	request_set(request, plane, "CRTC_Y", 0);
	request_set(request, plane, "CRTC_W", width);
	request_set(request, plane, "CRTC_H", height);
	/* The console turns the plane on a panel that is mounted upside down. */
	request_set_if_offered(request, plane, "rotation", DRM_MODE_ROTATE_0);
}

static int modeset(struct kms_output *output, const struct commit *commit, uint32_t flags)
{
	struct request request = request_begin(output);
	const drmModeModeInfo *timings = &output->base.mode.timings;
	uint32_t mode_id = request_blob(&request, timings, sizeof(*timings));
	request_set(&request, output->crtc_id, "MODE_ID", mode_id);
	request_set(&request, output->crtc_id, "ACTIVE", commit->kind != COMMIT_OFF);

	request_set(&request, output->connector_id, "CRTC_ID", output->crtc_id);
	request_set_if_offered(&request, output->connector_id, "link-status",
	                       DRM_MODE_LINK_STATUS_GOOD);
	struct kms_property range = kms_rgb_range(output, commit->rgb_range);
	if (range.id)
		request_add(&request, output->connector_id, range);

	place_plane(&request, output, commit->buffer);
	detach_other_planes(&request, output);
	detach_other_connectors(&request, output);
	return request_commit(&request, flags | DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

/* Panels on SPI or USB send only these rectangles. */
static void add_damage(struct request *request, const struct kms_output *output,
                       const struct region *damage)
{
	struct drm_mode_rect clips[REGION_MAX_RECTS];
	for (int i = 0; i < damage->count; i++) {
		struct rect rect = damage->rects[i];
		clips[i] = (struct drm_mode_rect){rect.x, rect.y, rect_right(rect), rect_bottom(rect)};
	}
	uint32_t blob_id = request_blob(request, clips, (size_t)damage->count * sizeof(*clips));
	request_add(request, output->plane_id, (struct kms_property){output->damage_property, blob_id});
}

static int flip(struct kms_output *output, int buffer)
{
	struct request request = request_begin(output);
	request_add(&request, output->plane_id,
	            (struct kms_property){output->framebuffer_property,
	                                  output->buffers[buffer].framebuffer_id});
	if (output->damage_property)
		add_damage(&request, output, &output->base.buffers[buffer].damage);
	int code =
		request_commit(&request, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, output->card);
	output->base.flip_pending = code == 0;
	return code;
}

static void choose_plane(struct kms_output *output)
{
	const struct kms_card *card = output->card;
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
		if (plane && plane->possible_crtcs >> output->crtc_index & 1 &&
		    kms_card_property(card, plane->plane_id, "type").value == DRM_PLANE_TYPE_PRIMARY &&
		    (plane->crtc_id == output->crtc_id || (!plane->crtc_id && !output->plane_id)))
			output->plane_id = plane->plane_id;
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
	output->framebuffer_property = kms_card_property(card, output->plane_id, "FB_ID").id;
	output->damage_property = kms_card_property(card, output->plane_id, "FB_DAMAGE_CLIPS").id;
}

static int atomic_try_mode(struct kms_output *output)
{
	if (!output->plane_id)
		choose_plane(output);
	return modeset(output, &(struct commit){COMMIT_MODESET}, DRM_MODE_ATOMIC_TEST_ONLY);
}

static int atomic_commit(struct kms_output *output, const struct commit *commit)
{
	return commit->kind == COMMIT_FLIP ? flip(output, commit->buffer) : modeset(output, commit, 0);
}

const struct kms_interface kms_atomic = {"atomic", atomic_try_mode, atomic_commit};
