#pragma once

#include "display/kms_card.h"
#include "media/dmabuf.h"

enum plane_property {
	PLANE_FB_ID,
	PLANE_CRTC_ID,
	PLANE_SRC_X,
	PLANE_SRC_Y,
	PLANE_SRC_W,
	PLANE_SRC_H,
	PLANE_CRTC_X,
	PLANE_CRTC_Y,
	PLANE_CRTC_W,
	PLANE_CRTC_H,
	PLANE_DAMAGE,
	PLANE_PROPERTY_COUNT,
};

/* A hardware plane. Finding a property takes dozens of system calls, so all are found once. */
struct kms_plane {
	uint32_t id; /* 0 for none */
	uint32_t properties[PLANE_PROPERTY_COUNT];
	uint64_t claim; /* its bit in the card's `claimed_planes` */

	/* Each has an id of 0 if the plane does not offer it. */
	struct kms_property neutral[3]; /* these undo what an earlier user may have set */
	struct kms_property encodings[YUV_BT2020 + 1];
	struct kms_property limited_range, full_range;
};

/* For the holder of the card's `modeset_lock`. */
struct kms_plane kms_plane_claim_primary(struct kms_card *card, uint32_t crtc_id, int crtc_index);

/* One that can lie over `primary` with alpha, and that no other output has until it is released. */
struct kms_plane kms_plane_claim_overlay(struct kms_card *card, const struct kms_plane *primary,
                                         uint32_t crtc_id, int crtc_index);
void kms_plane_release(struct kms_card *card, struct kms_plane *plane);

/* Whether the plane lists that layout of pixels. Only a test commit has the last word. */
bool kms_plane_takes(const struct kms_card *card, uint32_t plane_id, uint32_t format,
                     uint64_t modifier);
