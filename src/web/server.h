#pragma once

#include "web/certificate.h"
#include "web/http.h"

/* Takes the listening socket. The site and the certificate, which TLS needs, must outlive it. */
struct MHD_Daemon *server_start(const struct site *site, int listener,
                                const struct certificate *certificate, struct error *error);
void server_stop(struct MHD_Daemon *server);
