#include "display/devices.h"

#include <errno.h>
#include <libudev.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct device_watch {
	struct udev *udev;
	struct udev_monitor *monitor;
};

static const struct {
	const char *subsystem, *name_pattern;
} device_classes[] = {
	[DEVICE_CARD] = {"drm", "card[0-9]*"},
	[DEVICE_FRAMEBUFFER] = {"graphics", "fb[0-9]*"},
	[DEVICE_CEC] = {"cec", "cec[0-9]*"},
};

static bool has_card(struct udev_device *device)
{
	struct udev_device *parent = udev_device_get_parent(device);
	if (!parent)
		return false;
	char path[PATH_MAX];
	snprintf(path, sizeof(path), "%s/drm", udev_device_get_syspath(parent));
	return access(path, F_OK) == 0;
}

static void add_device(struct device_list *list, struct udev *udev, const char *syspath)
{
	struct udev_device *found = udev_device_new_from_syspath(udev, syspath);
	if (!found)
		return;
	/* Connectors match the cards' pattern, but have no node. */
	const char *node = udev_device_get_devnode(found);
	const char *number = udev_device_get_sysnum(found);
	if (node && number && list->count < DEVICES_MAX) {
		struct device *device = &list->devices[list->count++];
		snprintf(device->path, sizeof(device->path), "%s", node);
		device->number = atoi(number);
		device->has_card = has_card(found);
	}
	udev_device_unref(found);
}

bool devices_list(enum device_class class, struct device_list *list, struct error *error)
{
	list->count = 0;
	struct udev *udev = udev_new();
	struct udev_enumerate *search = udev ? udev_enumerate_new(udev) : NULL;
	int result = search ? 0 : -ENOMEM;
	if (result >= 0)
		result = udev_enumerate_add_match_subsystem(search, device_classes[class].subsystem);
	if (result >= 0)
		result = udev_enumerate_add_match_sysname(search, device_classes[class].name_pattern);
	if (result >= 0)
		result = udev_enumerate_scan_devices(search);
	if (result >= 0) {
		struct udev_list_entry *entry = udev_enumerate_get_list_entry(search);
		for (; entry; entry = udev_list_entry_get_next(entry))
			add_device(list, udev, udev_list_entry_get_name(entry));
	}
	udev_enumerate_unref(search);
	udev_unref(udev);
	return result >= 0 || error_set_errno(error, -result, "cannot list devices");
}

struct device_watch *device_watch_create(unsigned classes, struct error *error)
{
	struct device_watch *watch = allocate(1, sizeof(*watch), error);
	if (!watch)
		return NULL;
	watch->udev = udev_new();
	watch->monitor = watch->udev ? udev_monitor_new_from_netlink(watch->udev, "udev") : NULL;
	int result = watch->monitor ? 0 : -errno;
	for (size_t i = 0; i < LENGTH_OF(device_classes) && result >= 0; i++) {
		if (classes & 1u << i)
			result = udev_monitor_filter_add_match_subsystem_devtype(
				watch->monitor, device_classes[i].subsystem, NULL);
	}
	if (result >= 0)
		result = udev_monitor_enable_receiving(watch->monitor);
	if (result >= 0)
		return watch;
	error_set_errno(error, -result, "cannot watch for devices");
	device_watch_destroy(watch);
	return NULL;
}

void device_watch_destroy(struct device_watch *watch)
{
	if (!watch)
		return;
	udev_monitor_unref(watch->monitor);
	udev_unref(watch->udev);
	free(watch);
}

int device_watch_fd(const struct device_watch *watch)
{
	return udev_monitor_get_fd(watch->monitor);
}

bool device_watch_drain(struct device_watch *watch)
{
	bool any = false;
	for (struct udev_device *device; (device = udev_monitor_receive_device(watch->monitor));
	     any = true)
		udev_device_unref(device);
	return any;
}
