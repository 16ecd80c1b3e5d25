#pragma once

#include "assets/copy_draft.h"
#include "base/thread.h"

/*
 * The way to vitrine-fetch. If this variable is set, as the service sets it, it names the socket of
 * one that is running. Otherwise this process starts its own, which ends with it.
 */
#define FETCHER_SOCKET_VARIABLE "VITRINE_FETCH_SOCKET"

/* Blocks until the transfer has ended. Any failure is in the reply, which has been validated. */
void fetcher_call(const struct fetch_request *request, struct copy_draft *body,
                  const struct cancel *cancel, struct fetch_reply *reply);

/* Ends the one that this process has started, if any. */
void fetcher_stop(void);

/* Whether the program is there. */
bool fetcher_is_installed(void);
