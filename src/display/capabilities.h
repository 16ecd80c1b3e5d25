#pragma once

#include "display/panel.h"

/* What a connector's card can do. Nothing here changes what is on a screen. */
struct capabilities {
	bool atomic;

	/* As the card lists them. */
	int overlay_count;
	bool takes_yuv, takes_columns; /* as a Pi's H.264 and HEVC decoders lay out their frames */

	/* By test commits, which need atomic mode setting and the card to ourselves. */
	bool tested;
	struct mode mode; /* the first of the panel's that passed */
	bool scales, blends;
};

/*
 * For a KMS panel with its modes ranked. It fails if the card cannot be opened, or no mode passes.
 */
bool capabilities_find(struct capabilities *found, const struct panel *panel, struct error *error);
