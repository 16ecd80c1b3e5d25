#pragma once

#include "display/survey.h"

/* One display's part in the sharing out of panels. */
struct allotment {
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
void allot_panels(const struct survey *survey, enum output_kind kind,
                  struct allotment *const *allotments, int count);
