#include <stdlib.h>
#include <unistd.h>

#include "cli/control.h"
#include "daemon/client.h"

/* The daemon hands over bare pixels, so that it is this user who writes the file. */
static bool save_pixels(const json_t *reply, int fd, const char *path, struct error *error)
{
	struct surface picture;
	if (!client_map_screenshot(&picture, reply, fd, error))
		return false;
	bool saved = cli_save_png(&picture, path, error);
	client_unmap_screenshot(&picture);
	return saved;
}

static int run(const void *options, char **operands)
{
	struct error error;
	int fd;
	json_t *reply = control_ask(COMMAND_SCREENSHOT, options, json_object(), &fd, &error);
	if (!reply)
		return cli_fail(&error);
	bool saved = save_pixels(reply, fd, operands[0], &error);
	json_decref(reply);
	if (fd >= 0)
		close(fd);
	return saved ? EXIT_SUCCESS : cli_fail(&error);
}

const struct command command_screenshot = {
	.operands = "FILE.png",
	.min_operands = 1,
	.max_operands = 1,
	.options = (const struct key[]){OPTION_ONE_DISPLAY, OPTION_SOCKET, {0}},
	.run = run,
};
