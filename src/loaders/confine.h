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
 * Takes away for good the network, other processes, and the right to change files: all but
 * `output_fd`, unless that is -1. What the kernel has no means to enforce is left as it is.
 */
bool confine_access(enum reach reach, int output_fd, struct error *error);
