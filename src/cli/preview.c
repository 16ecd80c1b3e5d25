/* Hands over to vitrine-preview, so that the daemon does not link SDL. */

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/program.h"
#include "base/rect.h"
#include "cli/cli.h"

struct preview_options {
	struct size size;
	char *slide, *display;
};

static int preview(const void *given, char **operands)
{
	const struct preview_options *options = given;
	char program[PATH_MAX], size[32] = "";
	program_find("preview", "vitrine-preview", program);
	if (options->size.width > 0)
		snprintf(size, sizeof(size), "%dx%d", options->size.width, options->size.height);
	execv(program, (char *[]){program, operands[0], size, options->slide ? options->slide : "",
	                          options->display ? options->display : "", NULL});

	struct error error;
	if (errno == ENOENT)
		error_set(&error, "a preview needs the package vitrine-preview, which is not installed");
	else
		error_set_errno(&error, errno, "cannot start %s", program);
	return cli_fail(&error);
}

#define AT(member) offsetof(struct preview_options, member)

static const struct key options[] = {
	{"size", &key_size, AT(size), NULL,
     "of the window (default: 1280x720, turned with the display)", 1, CANVAS_MAX_SIDE},
	{"slide", &key_string, AT(slide), NULL, "play only this slide"},
	{"display", &key_string, AT(display), NULL, "which [display NAME] (default: the first)"},
	{0},
};

const struct command command_preview = {
	.name = "preview",
	.operands = "CONFIG",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "play the show in a desktop window, and reload it on save",
	.options = options,
	.options_size = sizeof(struct preview_options),
	.run = preview,
};
