#pragma once

#include <netinet/in.h>

#include "base/error.h"

#define URL_MAX_BYTES 128

struct listener {
	int fd;
	union {
		struct sockaddr any;
		struct sockaddr_in v4;
		struct sockaddr_in6 v6;
	} address;
};

/* From ADDRESS:PORT, [ADDRESS]:PORT, or :PORT for every address. Port 0 takes any that is free. */
bool listener_open(struct listener *listener, const char *where, struct error *error);

bool listener_is_loopback(const struct listener *listener);
int listener_port(const struct listener *listener);

/* Where a visitor finds the page. Returns false while the machine is on no network. */
bool listener_url(const struct listener *listener, bool uses_tls, char url[URL_MAX_BYTES]);
