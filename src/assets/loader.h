#pragma once

#include <sys/types.h>

#include "assets/lifeline.h"
#include "assets/load.h"
#include "base/thread.h"
#include "media/protocol.h"

/* A loader process. It starts with the first call, and again after it has died. */
struct loader {
	const char *root;            /* as for asset_deps_create */
	const struct cancel *cancel; /* optional */
	int64_t patience_ns;         /* for each answer; 0 for PROTOCOL_DEADLINE_S */

	pid_t pid; /* 0 while none runs */
	int socket;
	struct lifeline lifeline;
};

/*
 * Blocks. Whatever the loader does, `reply` ends up with a valid outcome, error and notes. The
 * error does not name the path.
 */
bool loader_call(struct loader *loader, struct load *load, struct reply_message *reply);
/* The same, for a request whose answer has no blob and no notes. */
bool loader_request(struct loader *loader, struct load *load, struct error *error);

/* Never waits: on a stalled mount even a killed process cannot die. */
void loader_stop(struct loader *loader);
