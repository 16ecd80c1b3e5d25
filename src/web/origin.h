#pragma once

#include "web/http.h"

/* Refuses a request that another site has made a browser send, or that is for a foreign name. */
struct reply origin_check(const struct request *request);
