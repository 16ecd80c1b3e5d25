#pragma once

#include "display/kms_stack.h"

struct kms_gamma {
	int size, legacy_size; /* of the table, as commits and as the legacy call set it; 0 for none */
	uint32_t property;
	int dimming; /* as last committed */
};

struct kms_output {
	struct output base;
	const struct kms_interface *interface;
	struct kms_card *card;
	uint32_t connector_id, crtc_id;
	int crtc_index;
	struct kms_buffer buffers[2];
	struct kms_gamma gamma;

	/* Atomic only. */
	struct kms_plane primary;
	struct kms_stack stack;
};

/* Each returns 0 or an errno value. */
struct kms_interface {
	const char *name;
	/* Finds out whether the driver takes the output's mode and buffers. */
	int (*try_mode)(struct kms_output *output);
	int (*commit)(struct kms_output *output, const struct commit *commit);
};

extern const struct kms_interface kms_atomic, kms_legacy;

/* Whether the driver would take the commit: 0 or an errno value. */
int kms_atomic_test(struct kms_output *output, const struct commit *commit);
