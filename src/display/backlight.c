/* See Documentation/ABI/stable/sysfs-class-backlight in Linux. */

#include "display/backlight.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "pixel/target.h"

/* With fewer, a fade would jump, and dimming the picture looks better. */
#define LEAST_STEPS 15

struct attribute {
	char text[64];
};

static struct attribute read_attribute(int device, const char *name)
{
	struct attribute value = {""};
	int fd = openat(device, name, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return value;
	if (read(fd, value.text, sizeof(value.text) - 1) > 0)
		value.text[strcspn(value.text, "\n")] = '\0';
	close(fd);
	return value;
}

static int read_number(int device, const char *name)
{
	return (int)strtol(read_attribute(device, name).text, NULL, 10);
}

static bool is_built_in(const char *connector)
{
	static const char *const types[] = {"DSI-", "DPI-", "eDP-", "LVDS-", "SPI-"};
	for (size_t i = 0; i < LENGTH_OF(types); i++) {
		if (strncmp(connector, types[i], strlen(types[i])) == 0)
			return true;
	}
	return false;
}

/* A PC's driver puts it under its connector, as in card0-eDP-1, and a Raspberry Pi's names that. */
static struct attribute connector_of(int device)
{
	struct attribute owner = read_attribute(device, "display_name");
	char link[PATH_MAX] = "";
	if (!*owner.text && readlinkat(device, "device", link, sizeof(link) - 1) > 0) {
		const char *parent = basename(link), *hyphen = strchr(parent, '-');
		if (strncmp(parent, "card", 4) == 0 && hyphen)
			snprintf(owner.text, sizeof(owner.text), "%.63s", hyphen + 1);
	}
	return owner;
}

/* 0 if it is not the connector's. The order of the types is the kernel's advice. */
static int rank_of(int device, const char *connector)
{
	struct attribute owner = connector_of(device), type = read_attribute(device, "type");
	if (read_number(device, "max_brightness") < LEAST_STEPS)
		return 0;
	if (*owner.text)
		return strcmp(owner.text, connector) == 0 ? 4 : 0;
	return strcmp(type.text, "firmware") == 0 ? 3 : strcmp(type.text, "platform") == 0 ? 2 : 1;
}

/* Two that are equally likely belong to two panels, and nothing says which is which. */
static int find_device(DIR *devices, const char *connector)
{
	int best = -1, best_rank = 0;
	for (const struct dirent *entry; (entry = readdir(devices));) {
		int device = openat(dirfd(devices), entry->d_name, O_PATH | O_DIRECTORY | O_CLOEXEC);
		int rank = device >= 0 ? rank_of(device, connector) : 0;
		if (rank >= best_rank && best >= 0) {
			close(best);
			best = -1;
		}
		if (rank > best_rank) {
			best = device;
			best_rank = rank;
		} else if (device >= 0) {
			close(device);
		}
	}
	return best;
}

struct backlight backlight_open(const char *folder, const char *connector)
{
	struct backlight backlight = {0};
	DIR *devices = is_built_in(connector) ? opendir(folder) : NULL;
	if (!devices)
		return backlight;
	int device = find_device(devices, connector);
	closedir(devices);
	if (device < 0)
		return backlight;
	if ((backlight.fd = openat(device, "brightness", O_WRONLY | O_CLOEXEC)) >= 0) {
		backlight.steps = read_number(device, "max_brightness");
		backlight.found_step = backlight.step = read_number(device, "brightness");
	}
	close(device);
	return backlight;
}

static bool set_step(struct backlight *backlight, int step)
{
	char text[16];
	int length = snprintf(text, sizeof(text), "%d\n", step);
	bool set = step == backlight->step || pwrite(backlight->fd, text, (size_t)length, 0) == length;
	backlight->step = step;
	return set;
}

void backlight_close(struct backlight *backlight)
{
	if (backlight->steps == 0)
		return;
	set_step(backlight, backlight->found_step);
	close(backlight->fd);
	*backlight = (struct backlight){0};
}

bool backlight_dim(struct backlight *backlight, int dimming)
{
	/* Rounded up, since many go out at 0. */
	int64_t share = (int64_t)backlight->steps * (DIMMING_BLACK - dimming) + DIMMING_BLACK - 1;
	if (backlight->steps > 0 && set_step(backlight, (int)(share / DIMMING_BLACK)))
		return true;
	backlight_close(backlight);
	return false;
}
