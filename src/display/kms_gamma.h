#pragma once

#include "display/kms.h"

/* Dims a CRTC by its table of levels, which costs no drawing. */

#define GAMMA_MAX_SIZE 4096

/* Finds out whether the output's CRTC has such a table. */
void kms_gamma_init(struct kms_output *output);
/* Leaves the CRTC undimmed, for whoever has it next. */
void kms_gamma_finish(struct kms_output *output);

/* The value of an atomic CRTC's GAMMA_LUT, which has `output->gamma.size` entries. */
void kms_gamma_fill(const struct kms_output *output, int dimming, struct drm_color_lut *table);
/* Sets it outside any commit. Returns 0 or an errno value. */
int kms_gamma_set_legacy(const struct kms_output *output, int dimming);
