#pragma once

#include "base/error.h"
#include "web/site.h"

/*
 * Whatever draws or reads media is the `vitrine` command, in a process of its own. One runs at a
 * time, on what is left of the processors and the disk once the sign has had its share.
 */

#define SUBPROCESS_MAX_ARGUMENTS 20

struct subprocess_output {
	void *bytes;
	size_t size;
	struct error complaint; /* the first line of its standard error, or empty */
};

/* `arguments` ends with NULL. If this fails, the complaint says why, and there are no bytes. */
bool subprocess_run(const struct site *site, const char *const *arguments, const char *input,
                    struct subprocess_output *output);
void subprocess_output_finish(struct subprocess_output *output);

/* Ends the one that runs, and lets no other start. */
void subprocess_stop(void);
