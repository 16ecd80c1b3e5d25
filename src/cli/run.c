#include <stdlib.h>

#include "base/pool.h"
#include "cli/cli.h"
#include "daemon/daemon.h"

struct run_options {
	int output; /* enum output_kind */
	struct size size;
	int threads;
	const char *socket, *state_folder, *usb_folder;
};

static int run(const void *given, char **operands)
{
	const struct run_options *options = given;
	if (options->size.width && options->output != OUTPUT_HEADLESS)
		return cli_misuse("--size is for --output headless; a display takes 'mode' in [display]");

	struct daemon_options daemon = {
		.output = (enum output_kind)options->output,
		.headless_size = options->size,
		.threads = options->threads,
	};
	struct error error;
	if (!paths_init(&daemon.paths, operands[0], options->socket, options->state_folder,
	                options->usb_folder, &error) ||
	    !daemon_run(&daemon, &error))
		return cli_fail(&error);
	return EXIT_SUCCESS;
}

#define AT(member) offsetof(struct run_options, member)

static const struct key options[] = {
	{"output", &key_choice, AT(output), "auto", "where to draw", .choices = output_kind_names},
	{"size", &key_size, AT(size), NULL, "of a headless screen (default: its mode, or 1920x1080)", 1,
     CANVAS_MAX_SIDE},
	{"socket", &key_string, AT(socket), NULL, "the path of the control socket"},
	{"state-dir", &key_string, AT(state_folder), NULL,
     "the folder for what is remembered between runs"},
	{"usb-dir", &key_string, AT(usb_folder), NULL, "the folder under which sticks are mounted"},
	OPTION_THREADS(struct run_options, threads),
	{0},
};

const struct command command_run = {
	.name = "run",
	.operands = "[CONFIG]",
	.max_operands = 1,
	.summary = "play the show on this machine's screens",
	.options = options,
	.options_size = sizeof(struct run_options),
	.run = run,
};
