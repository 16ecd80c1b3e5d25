#pragma once

#include "display/panel.h"

/*
 * Keeps a TV awake and showing our input, or in standby, through the kernel's CEC interface. The
 * bus is slow, so it works on a thread of its own and none of these calls waits for the TV.
 */
struct cec;

enum cec_state {
	CEC_NO_ADAPTER,
	CEC_NO_ANSWER,
	CEC_ACKNOWLEDGED, /* the TV received the latest command; it need not have obeyed */
};

/* `panel` picks the adapter; while it is all zero any will do. */
struct cec *cec_create(const struct panel_identity *panel, bool on, struct error *error);
void cec_destroy(struct cec *cec);

void cec_update(struct cec *cec, const struct panel_identity *panel, bool on);
enum cec_state cec_state(const struct cec *cec);
