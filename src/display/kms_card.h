#pragma once

#include <stdatomic.h>

#include "display/panel.h"

#define CARD_MAX_CONNECTORS 32

/* How a connector was lit before we came. */
struct kms_console {
	uint32_t connector_id;
	drmModeCrtc *crtc;
};

struct kms_flip {
	uint32_t crtc_id;
	uint32_t sequence;
	int64_t time_ns;
};

/* An open DRM device. Only one descriptor can be its master, so surveys and outputs share it. */
struct kms_card {
	atomic_int references;
	int fd;
	struct device device;
	char driver[PANEL_NAME_BYTES];
	bool atomic;
	int console_count;
	struct kms_console consoles[CARD_MAX_CONNECTORS];
	_Atomic uint64_t claimed_planes; /* overlays serve any CRTC, but one at a time */

	/* Only for the thread that commits. */
	bool changed;
	struct kms_flip latest_flip;
};

struct kms_card *kms_card_open(const struct device *device, struct error *error);
struct kms_card *kms_card_ref(struct kms_card *card);
void kms_card_unref(struct kms_card *card);

/* Shows again what the card showed when it was opened. */
void kms_card_restore_console(struct kms_card *card);

/* Reads waiting events. True if one says that `crtc_id` flipped; see `latest_flip`. */
bool kms_card_read_flip(struct kms_card *card, uint32_t crtc_id);

/* With `probe`, asks the monitor itself, which may block. The caller frees the panel's modes. */
bool kms_card_read_panel(struct kms_card *card, uint32_t connector_id, bool probe,
                         struct panel *panel);

/* The CRTC that feeds a connector now, or 0. */
uint32_t kms_card_crtc_of(const struct kms_card *card, uint32_t connector_id);

/* `id` is 0 if the object has no such property. */
struct kms_property {
	uint32_t id;
	uint64_t value;
};

struct kms_property kms_card_property(const struct kms_card *card, uint32_t object_id,
                                      const char *name);
/* The property, with the value that stands for `choice` in place of its present one. */
struct kms_property kms_card_choice(const struct kms_card *card, uint32_t object_id,
                                    const char *name, const char *choice);
