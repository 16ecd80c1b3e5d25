#include <errno.h>

#include "display/kms_gamma.h"

static int set_crtc(struct kms_output *output, int buffer)
{
	output->card->changed = true;
	return -drmModeSetCrtc(output->card->fd, output->crtc_id,
	                       output->buffers[buffer].framebuffer_id, 0, 0, &output->connector_id, 1,
	                       &output->base.mode.timings);
}

static int set_property(const struct kms_output *output, struct kms_property property)
{
	if (!property.id)
		return 0;
	return -drmModeConnectorSetProperty(output->card->fd, output->connector_id, property.id,
	                                    property.value);
}

static int set_power(const struct kms_output *output, uint64_t level)
{
	uint32_t id = kms_card_property(output->card, output->connector_id, "DPMS").id;
	/* Every connector has it, so it could not be read. */
	return id ? set_property(output, (struct kms_property){id, level}) : EIO;
}

static int modeset(struct kms_output *output, const struct commit *commit)
{
	int code = set_property(
		output, kms_card_rgb_range(output->card, output->connector_id, commit->rgb_range));
	if (code == 0)
		code = set_crtc(output, commit->buffer);
	if (code == 0)
		code = set_power(output, DRM_MODE_DPMS_ON);
	/* Whoever had the CRTC before may have left a cursor on it. */
	drmModeSetCursor(output->card->fd, output->crtc_id, 0, 0, 0);
	return code;
}

static int flip(struct kms_output *output, int buffer)
{
	int code =
		-drmModePageFlip(output->card->fd, output->crtc_id, output->buffers[buffer].framebuffer_id,
	                     DRM_MODE_PAGE_FLIP_EVENT, output->card);
	output->base.flip_pending = code == 0;
	/* The simplest drivers cannot flip at all. */
	return code == EINVAL ? set_crtc(output, buffer) : code;
}

/* There is no way to ask but to do it. The buffer shown is not the one that is drawn first. */
static int legacy_try_mode(struct kms_output *output)
{
	return set_crtc(output, 1);
}

static int legacy_commit(struct kms_output *output, const struct commit *commit)
{
	if (commit->kind == COMMIT_OFF)
		return set_power(output, DRM_MODE_DPMS_OFF);
	int code = commit->dimming == output->gamma.dimming
	               ? 0
	               : kms_gamma_set_legacy(output, commit->dimming);
	if (code != 0)
		return code;
	output->gamma.dimming = commit->dimming;
	return commit->kind == COMMIT_FLIP ? flip(output, commit->buffer) : modeset(output, commit);
}

const struct kms_interface kms_legacy = {"legacy", legacy_try_mode, legacy_commit};
