#include "display/capabilities.h"

#include <drm_fourcc.h>

#include "display/kms_plane.h"

static void list_planes(struct capabilities *found, const struct kms_card *card)
{
	drmModePlaneRes *all = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; all && i < all->count_planes; i++) {
		uint32_t id = all->planes[i];
		uint64_t type = kms_card_property(card, id, "type").value;
		found->overlay_count += type == DRM_PLANE_TYPE_OVERLAY;
		if (type != DRM_PLANE_TYPE_PRIMARY)
			continue;
		found->takes_yuv |= kms_plane_takes(card, id, DRM_FORMAT_YUV420, DRM_FORMAT_MOD_LINEAR) ||
		                    kms_plane_takes(card, id, DRM_FORMAT_NV12, DRM_FORMAT_MOD_LINEAR);
		found->takes_columns |=
			kms_plane_takes(card, id, DRM_FORMAT_NV12, DRM_FORMAT_MOD_BROADCOM_SAND128);
	}
	drmModeFreePlaneResources(all);
}

static bool passes(struct output *output, struct planes planes)
{
	struct commit commit = {COMMIT_MODESET, .planes = &planes};
	return output->backend->try_planes(output, &commit) == 0;
}

static bool test_commits(struct capabilities *found, const struct panel *panel, struct error *error)
{
	struct output *output = kms_open(panel, false, error);
	if (!output)
		return false;
	struct rect whole = rect_of_size(output->mode.size);
	struct rect quarter = {0, 0, whole.width / 2, whole.height / 2};
	found->tested = true;
	found->mode = output->mode;
	found->scales = passes(output, (struct planes){NULL, quarter, whole});
	found->blends = passes(output, (struct planes){NULL, whole, whole, quarter});
	output->backend->close(output);
	return true;
}

bool capabilities_find(struct capabilities *found, const struct panel *panel, struct error *error)
{
	struct kms_card *card =
		panel->card ? kms_card_ref(panel->card) : kms_card_open(&panel->identity.device, error);
	if (!card)
		return false;
	*found = (struct capabilities){card->atomic};
	if (card->atomic)
		list_planes(found, card);
	kms_card_unref(card);
	return !panel->card || !found->atomic || test_commits(found, panel, error);
}
