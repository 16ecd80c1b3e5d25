#pragma once

#include "daemon/paths.h"
#include "display/panel.h"

struct daemon_options {
	struct paths paths;
	enum output_kind output;
	struct size headless_size; /* zero to follow each display's `mode` */
	int threads;
};

/* Plays until SIGTERM or SIGINT. Call it before any thread is started. */
bool daemon_run(const struct daemon_options *options, struct error *error);
