#pragma once

#include <jansson.h>

#include "base/jobs.h"

/* One command on its way to the daemon, which may take seconds to answer. */
struct daemon_call {
	struct job job;
	const char *socket;
	json_t *request;

	/* Once the job has finished. */
	bool succeeded;
	struct error error;
	void *png; /* of a screenshot */
	size_t png_size;
};

/* It may outlive its owner, so `socket`, unless it is NULL, must last for ever. */
struct daemon_call *daemon_call_start(const char *socket, json_t *request,
                                      const struct mailbox *mailbox, struct error *error);
