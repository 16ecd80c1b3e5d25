#pragma once

#include "web/http.h"

/* Refuses everything while no password is set. */
struct reply login_require_setup(const struct request *request);
/* Refuses a request that has neither a login's cookie nor the password. */
struct reply login_require(const struct request *request);

struct reply login_begin(const struct request *request);
struct reply login_end(const struct request *request);
