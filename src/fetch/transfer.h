#pragma once

#include "fetch/network.h"
#include "media/fetch.h"

#define TRANSFER_MAX_REDIRECTS 5

typedef enum network network_classifier(const struct sockaddr *host, const struct ifaddrs *own);

/*
 * Makes the request, follows its redirects, and writes the body to `body_fd`. It gives up if the
 * other end of that is closed. Any failure is in the reply.
 */
void transfer_run(const struct fetch_request *request, int body_fd, network_classifier *classify,
                  struct fetch_reply *reply);
