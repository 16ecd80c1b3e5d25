#pragma once

#include <ifaddrs.h>
#include <sys/socket.h>

#include "media/address.h"

/*
 * Where a host lies, by its number alone, so that no name can disguise it. `own` lists this
 * machine's interfaces, and may be NULL: with IPv6 a private network has public numbers.
 */
enum network network_of(const struct sockaddr *host, const struct ifaddrs *own);
