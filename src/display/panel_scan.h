#pragma once

#include "display/kms_card.h"

#define PANEL_SCAN_MAX 64

struct card_set {
	int count;
	struct kms_card *cards[DEVICES_MAX];
};

void card_set_add(struct card_set *set, struct kms_card *card);
void card_set_clear(struct card_set *set);

/* Every place where this machine could show a picture. Zero is an empty scan. */
struct panel_scan {
	struct card_set cards; /* those that this process is master of */
	int panel_count;
	struct panel panels[PANEL_SCAN_MAX]; /* with no card if another program has it */

	bool obstructed; /* a device could not be used, and no event will say when it can */
	struct error obstacle;
};

/*
 * Lists the panels of one kind, or all. It may block. Cards in `held` are not opened again, and
 * their monitors are asked again only with `probe`.
 */
void panel_scan_run(struct panel_scan *scan, enum output_kind kind, const struct card_set *held,
                    bool probe);
void panel_scan_finish(struct panel_scan *scan);
