#pragma once

#include "base/error.h"

#define DEVICES_MAX 16
#define DEVICE_PATH_BYTES 64

enum device_class {
	DEVICE_CARD,
	DEVICE_FRAMEBUFFER,
	DEVICE_CEC,
};

struct device {
	char path[DEVICE_PATH_BYTES];
	int number;    /* the one that ends its name */
	bool has_card; /* its hardware also has a DRM card, which a framebuffer then only imitates */
};

struct device_list {
	int count;
	struct device devices[DEVICES_MAX];
};

/* In the order of their places in the machine, which, unlike their numbers, survives a reboot. */
bool devices_list(enum device_class class, struct device_list *list, struct error *error);

/* Tells when devices of some classes come, go or change. */
struct device_watch;

/* `classes` has the bit `1 << class` set for each. */
struct device_watch *device_watch_create(unsigned classes, struct error *error);
void device_watch_destroy(struct device_watch *watch);
int device_watch_fd(const struct device_watch *watch);
/* Discards the waiting events, and returns whether there were any. */
bool device_watch_drain(struct device_watch *watch);
