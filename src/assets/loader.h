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

/* Starts a program with a SOCK_SEQPACKET socket as its PROTOCOL_SOCKET_FD, and gives the other end.
 */
bool helper_start(char *program, pid_t *pid, int *socket, struct error *error);

/* Never waits: on a stalled mount even a killed process cannot die. */
void loader_stop(struct loader *loader);
