#pragma once

#include <poll.h>

#include "display/panel.h"

/*
 * Keeps a TV awake and showing our input, or in standby, through the kernel's CEC interface. The
 * bus is slow, so a job does all the work, and only cec_destroy waits for it.
 */
struct cec;

enum cec_state {
	CEC_DISABLED,
	CEC_NO_ADAPTER,
	CEC_NO_ANSWER,
	CEC_ACKNOWLEDGED, /* the TV received the latest command; it need not have obeyed */
};

struct cec_request {
	bool enabled, on;
	int card_number;
	uint32_t connector_id; /* picks the adapter; with 0 any will do */
};

#define CEC_FD_COUNT 3

struct cec *cec_create(struct error *error);
void cec_destroy(struct cec *cec);

/* Says what to poll, and starts on the request if it is new. */
void cec_prepare(struct cec *cec, struct cec_request request, struct pollfd fds[CEC_FD_COUNT]);
/* When to call cec_dispatch at the latest. */
int64_t cec_deadline(const struct cec *cec);
enum cec_state cec_dispatch(struct cec *cec, const struct pollfd fds[CEC_FD_COUNT]);
