#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Starts a program whose PROTOCOL_SOCKET_FD is a SOCK_SEQPACKET socket, and gives the other end. */
bool helper_start(char *program, pid_t *pid, int *socket, struct error *error);
