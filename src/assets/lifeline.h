#pragma once

#include <sys/types.h>

#include "base/error.h"

/*
 * Has the kernel kill a child when this process ends, however it ends. PR_SET_PDEATHSIG would do so
 * when the thread that started the child ends, and the child would have to agree to it.
 */
struct lifeline {
	int sockets[2];
};

/* If it fails, the child has been killed. */
bool lifeline_attach(struct lifeline *lifeline, pid_t child, struct error *error);
/* Kills the child too, if it still lives. */
void lifeline_cut(struct lifeline *lifeline);
