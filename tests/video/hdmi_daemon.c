/*
 * Usage: hdmi-daemon CONNECTOR. The daemon, playing show.ini on a headless display that goes by
 * that name. Its loaders see the sound cards of fake_cards.c.
 */

#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "daemon/daemon.h"
#include "display/output.h"

static const char *connector;

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
__typeof__(headless_open) __real_headless_open, __wrap_headless_open;

struct output *__wrap_headless_open(const struct panel *panel, struct error *error)
{
	snprintf((char *)panel->identity.name, sizeof(panel->identity.name), "%s", connector);
	return __real_headless_open(panel, error);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

int main(int argc, char **argv)
{
	if (argc != 2 || setenv("LD_PRELOAD", FAKE_CARDS, true) != 0)
		return EXIT_FAILURE;
	connector = argv[1];
	struct daemon_options options = {.output = OUTPUT_HEADLESS, .headless_size = {64, 48}};
	struct error error;
	if (paths_init(&options.paths, "show.ini", "socket", "state", "usb", &error) &&
	    daemon_run(&options, &error))
		return EXIT_SUCCESS;
	log_error("%s", error.message);
	return EXIT_FAILURE;
}
