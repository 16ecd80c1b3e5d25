#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/mailbox.h"
#include "display/output.h"

#define CARD_MAX_CONNECTORS 32
#define CARD_MAX_CRTCS 32

/* How a connector was lit before we came. */
struct kms_console {
	uint32_t connector_id;
	drmModeCrtc *crtc;
};

/* A CRTC that an output has claimed. Whichever thread reads its flips leaves them here. */
struct kms_crtc_slot {
	uint32_t crtc_id; /* 0 while unclaimed */
	struct mailbox mailbox;
	bool has_flip;
	struct flip flip;
};

/* An open DRM device. Only one descriptor can be its master, so scans and outputs share it. */
struct kms_card {
	atomic_int references;
	int fd;
	struct device device;
	char driver[PANEL_NAME_BYTES];
	bool atomic;
	int console_count;
	struct kms_console consoles[CARD_MAX_CONNECTORS];
	_Atomic uint64_t claimed_planes; /* a plane may serve several CRTCs, but one at a time */
	atomic_bool changed;

	/* Held from looking at which CRTC feeds which connector, to the commit that relies on it. */
	pthread_mutex_t modeset_lock;
	pthread_mutex_t slot_lock; /* never held while anything blocks */
	struct kms_crtc_slot slots[CARD_MAX_CRTCS];
};

struct kms_card *kms_card_open(const struct device *device, struct error *error);
struct kms_card *kms_card_ref(struct kms_card *card);
void kms_card_unref(struct kms_card *card);
/* Whether there is a reference besides the caller's. */
bool kms_card_is_shared(const struct kms_card *card);

/* Shows again what the card showed when it was opened. */
void kms_card_restore_console(struct kms_card *card);

/* For the holder of `modeset_lock`. Claiming returns the slot's descriptor, or -1. */
bool kms_card_crtc_is_claimed(const struct kms_card *card, int crtc_index);
int kms_card_claim_crtc(struct kms_card *card, int crtc_index, uint32_t crtc_id,
                        struct error *error);
void kms_card_release_crtc(struct kms_card *card, int crtc_index);

/* Sorts waiting events into the slots, and empties one. False if that was empty. */
bool kms_card_read_flip(struct kms_card *card, int crtc_index, struct flip *flip);

/*
 * With `probe`, asks the monitor itself, which may block. The caller frees the panel's modes.
 * Returns an errno value: ENOENT if the connector has gone, or is for no monitor.
 */
int kms_card_read_panel(struct kms_card *card, uint32_t connector_id, bool probe,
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

/* The same for a connector's range of levels. */
struct kms_property kms_card_rgb_range(const struct kms_card *card, uint32_t connector_id,
                                       enum rgb_range range);
