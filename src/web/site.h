#pragma once

#include <limits.h>

#include "base/util.h"

#define SITE_MAX_HOSTS 8

/* What the service was started with. It never changes, so any thread may read it. */
struct site {
	char config[PATH_MAX];                 /* absolute */
	const char *socket;                    /* NULL for the usual ones */
	char media[PATH_MAX];                  /* absolute, and free of links */
	int state;                             /* the state folder */
	const char *hosts[SITE_MAX_HOSTS + 1]; /* names that it answers to, beside its own */
	bool uses_tls;
	bool eager_previews;
};
