#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/control.h"
#include "pixel/surface.h"

/* The daemon hands over bare pixels, so that it is this user who writes the file. */
static bool save_pixels(const json_t *reply, int fd, const char *path, struct error *error)
{
	int width, height;
	struct stat status;
	if (json_unpack((json_t *)reply, "{s:i, s:i}", "width", &width, "height", &height) != 0 ||
	    width <= 0 || height <= 0 || fstat(fd, &status) != 0 ||
	    status.st_size / (off_t)sizeof(uint32_t) != (off_t)width * height)
		return error_set(error, "the daemon sent no picture");
	size_t size_bytes = (size_t)status.st_size;
	void *pixels = mmap(NULL, size_bytes, PROT_READ, MAP_SHARED, fd, 0);
	if (pixels == MAP_FAILED)
		return error_set_errno(error, errno, "cannot read the picture");
	bool saved = cli_save_png(&(struct surface){pixels, width, height, width}, path, error);
	munmap(pixels, size_bytes);
	return saved;
}

static int run(const void *options, char **operands)
{
	struct error error;
	int fd;
	json_t *reply = control_ask(options, json_pack("{s:s}", "command", "screenshot"), &fd, &error);
	if (!reply)
		return cli_fail(&error);
	bool saved = save_pixels(reply, fd, operands[0], &error);
	json_decref(reply);
	if (fd >= 0)
		close(fd);
	return saved ? EXIT_SUCCESS : cli_fail(&error);
}

const struct command command_screenshot = {
	.name = "screenshot",
	.operands = "FILE.png",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "save what the screen shows",
	.options = (const struct key[]){OPTION_SOCKET, {0}},
	.options_size = sizeof(struct control_options),
	.run = run,
};
