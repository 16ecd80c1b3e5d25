#include "display/kms_plane.h"

#include <drm_fourcc.h>

static struct kms_plane describe(const struct kms_card *card, uint32_t id)
{
	static const char *const names[PLANE_PROPERTY_COUNT] = {
		[PLANE_FB_ID] = "FB_ID",
		[PLANE_CRTC_ID] = "CRTC_ID",
		[PLANE_SRC_X] = "SRC_X",
		[PLANE_SRC_Y] = "SRC_Y",
		[PLANE_SRC_W] = "SRC_W",
		[PLANE_SRC_H] = "SRC_H",
		[PLANE_CRTC_X] = "CRTC_X",
		[PLANE_CRTC_Y] = "CRTC_Y",
		[PLANE_CRTC_W] = "CRTC_W",
		[PLANE_CRTC_H] = "CRTC_H",
		[PLANE_DAMAGE] = "FB_DAMAGE_CLIPS",
	};
	static const char *const encodings[] = {
		[YUV_BT601] = "ITU-R BT.601 YCbCr",
		[YUV_BT709] = "ITU-R BT.709 YCbCr",
		[YUV_BT2020] = "ITU-R BT.2020 YCbCr",
	};
	struct kms_plane plane = {
		.id = id,
		.neutral =
			{
				/* The console turns its plane on a panel that is mounted upside down. */
				{kms_card_property(card, id, "rotation").id, DRM_MODE_ROTATE_0},
				{kms_card_property(card, id, "alpha").id, UINT16_MAX},
				kms_card_choice(card, id, "pixel blend mode", "Pre-multiplied"),
			},
		.limited_range = kms_card_choice(card, id, "COLOR_RANGE", "YCbCr limited range"),
		.full_range = kms_card_choice(card, id, "COLOR_RANGE", "YCbCr full range"),
	};
	for (size_t i = 0; i < LENGTH_OF(names); i++)
		plane.properties[i] = kms_card_property(card, id, names[i]).id;
	for (size_t i = 0; i < LENGTH_OF(encodings); i++)
		plane.encodings[i] = kms_card_choice(card, id, "COLOR_ENCODING", encodings[i]);
	return plane;
}

enum plane_state {
	UNAVAILABLE,
	IDLE,
	ON_THE_CRTC,
};

static enum plane_state state_of(const struct kms_card *card, uint32_t id, uint64_t type,
                                 uint32_t crtc_id, int crtc_index)
{
	drmModePlane *plane = drmModeGetPlane(card->fd, id);
	enum plane_state result = UNAVAILABLE;
	if (plane && plane->possible_crtcs >> crtc_index & 1 &&
	    kms_card_property(card, id, "type").value == type)
		result = plane->crtc_id == crtc_id ? ON_THE_CRTC : plane->crtc_id ? UNAVAILABLE : IDLE;
	drmModeFreePlane(plane);
	return result;
}

struct kms_plane kms_plane_claim_primary(struct kms_card *card, uint32_t crtc_id, int crtc_index)
{
	uint32_t id = 0;
	uint64_t claim = 0;
	enum plane_state best = UNAVAILABLE;
	drmModePlaneRes *all = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; all && i < all->count_planes && i < 64 && best != ON_THE_CRTC; i++) {
		enum plane_state found =
			state_of(card, all->planes[i], DRM_PLANE_TYPE_PRIMARY, crtc_id, crtc_index);
		if (found > best && !(atomic_load(&card->claimed_planes) >> i & 1)) {
			best = found;
			id = all->planes[i];
			claim = UINT64_C(1) << i;
		}
	}
	drmModeFreePlaneResources(all);
	atomic_fetch_or(&card->claimed_planes, claim);
	struct kms_plane plane = describe(card, id);
	plane.claim = claim;
	return plane;
}

/* Where a driver states no order, overlays lie above the primary plane. */
static bool lies_above(const struct kms_card *card, uint32_t id, uint32_t primary_id)
{
	struct kms_property height = kms_card_property(card, id, "zpos");
	return !height.id || height.value > kms_card_property(card, primary_id, "zpos").value;
}

struct kms_plane kms_plane_claim_overlay(struct kms_card *card, const struct kms_plane *primary,
                                         uint32_t crtc_id, int crtc_index)
{
	struct kms_plane plane = {0};
	drmModePlaneRes *all = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; all && i < all->count_planes && i < 64 && !plane.id; i++) {
		uint32_t id = all->planes[i];
		uint64_t claim = UINT64_C(1) << i;
		if (state_of(card, id, DRM_PLANE_TYPE_OVERLAY, crtc_id, crtc_index) != UNAVAILABLE &&
		    lies_above(card, id, primary->id) &&
		    kms_plane_takes(card, id, DRM_FORMAT_ARGB8888, DRM_FORMAT_MOD_LINEAR) &&
		    !(atomic_fetch_or(&card->claimed_planes, claim) & claim)) {
			plane = describe(card, id);
			plane.claim = claim;
		}
	}
	drmModeFreePlaneResources(all);
	return plane;
}

void kms_plane_release(struct kms_card *card, struct kms_plane *plane)
{
	atomic_fetch_and(&card->claimed_planes, ~plane->claim);
	*plane = (struct kms_plane){0};
}

static bool lists_format(const struct kms_card *card, uint32_t plane_id, uint32_t format)
{
	bool listed = false;
	drmModePlane *plane = drmModeGetPlane(card->fd, plane_id);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		listed |= plane->formats[i] == format;
	drmModeFreePlane(plane);
	return listed;
}

bool kms_plane_takes(const struct kms_card *card, uint32_t plane_id, uint32_t format,
                     uint64_t modifier)
{
	if (modifier == DRM_FORMAT_MOD_LINEAR || modifier == DRM_FORMAT_MOD_INVALID)
		return lists_format(card, plane_id, format);
	/* Broadcom's modifiers carry the height of a column, which planes list as zero. */
	if (fourcc_mod_is_vendor(modifier, BROADCOM))
		modifier = fourcc_mod_broadcom_mod(modifier);

	bool listed = false;
	uint32_t blob_id = (uint32_t)kms_card_property(card, plane_id, "IN_FORMATS").value;
	drmModePropertyBlobRes *blob = blob_id ? drmModeGetPropertyBlob(card->fd, blob_id) : NULL;
	drmModeFormatModifierIterator entry = {0};
	while (blob && !listed && drmModeFormatModifierBlobIterNext(blob, &entry))
		listed = entry.fmt == format && entry.mod == modifier;
	drmModeFreePropertyBlob(blob);
	return listed;
}
