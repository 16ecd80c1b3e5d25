#pragma once

#include "base/error.h"

/* What a loader may do besides reading files and answering on its socket. */
enum reach {
	REACH_NOTHING,
	REACH_DEVICES, /* decoders, sound cards and a local sound server */
};

/* Limits this process's priority and memory. */
void confine_resources(void);

/*
 * Takes away for good the network, other processes, and the right to change files. Call it from the
 * main thread. It fails where the kernel has no seccomp filters, unless VITRINE_UNCONFINED is set.
 */
bool confine_access(enum reach reach, struct error *error);
