#pragma once

#include "display/panel_scan.h"

/* What one display wants, and what it gets. */
struct assignment {
	char wanted[PANEL_NAME_BYTES]; /* empty for any */
	struct panel_identity held;    /* nameless if it has none */

	/* The result. A panel that is unplugged stays with the display that named it or had it. */
	const struct panel *panel;
	bool usable;
	struct error problem; /* why it has no usable one */
};

/*
 * Gives no panel twice. Names come first; the other displays keep what they have unless a better
 * kind of panel is free, and take free ones in their order.
 */
void assign_panels(const struct panel_scan *scan, enum output_kind kind,
                   struct assignment *const *assignments, int count);
