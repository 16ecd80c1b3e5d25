#include "display/kms_gamma.h"

static int usable_size(uint64_t size)
{
	return size >= 16 && size <= GAMMA_MAX_SIZE ? (int)size : 0;
}

void kms_gamma_init(struct kms_output *output)
{
	struct kms_gamma *gamma = &output->gamma;
	drmModeCrtc *crtc = drmModeGetCrtc(output->card->fd, output->crtc_id);
	gamma->size = gamma->legacy_size = usable_size(crtc ? (uint64_t)crtc->gamma_size : 0);
	drmModeFreeCrtc(crtc);
	if (output->card->atomic) {
		gamma->property = kms_card_property(output->card, output->crtc_id, "GAMMA_LUT").id;
		gamma->size =
			usable_size(kms_card_property(output->card, output->crtc_id, "GAMMA_LUT_SIZE").value);
	}
	output->base.has_gamma = gamma->size > 0 && (gamma->property || !output->card->atomic);
}

void kms_gamma_finish(struct kms_output *output)
{
	if (output->gamma.dimming > 0 && output->gamma.legacy_size > 0)
		kms_gamma_set_legacy(output, 0);
}

static uint16_t level_at(int index, int size, int dimming)
{
	return (uint16_t)(index * UINT16_MAX / (size - 1) * (DIMMING_BLACK - dimming) / DIMMING_BLACK);
}

void kms_gamma_fill(const struct kms_output *output, int dimming, struct drm_color_lut *table)
{
	for (int i = 0; i < output->gamma.size; i++) {
		uint16_t level = level_at(i, output->gamma.size, dimming);
		table[i] = (struct drm_color_lut){level, level, level};
	}
}

int kms_gamma_set_legacy(const struct kms_output *output, int dimming)
{
	uint16_t levels[GAMMA_MAX_SIZE];
	int size = output->gamma.legacy_size;
	for (int i = 0; i < size; i++)
		levels[i] = level_at(i, size, dimming);
	return -drmModeCrtcSetGamma(output->card->fd, output->crtc_id, (uint32_t)size, levels, levels,
	                            levels);
}
