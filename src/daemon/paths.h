#pragma once

#include <limits.h>

#include "base/error.h"

#define SYSTEM_SOCKET "/run/vitrine/control"
#define USB_FOLDER "/run/vitrine-usb"

/* Where one daemon keeps its things. Jobs take a copy, since they may outlive it. */
struct paths {
	char config[PATH_MAX];
	char socket[PATH_MAX];
	char state[PATH_MAX];
	char notes[PATH_MAX]; /* in memory if there is such a place, else with the state */
	char usb[PATH_MAX];   /* sticks are mounted on its subfolders */
};

/* NULL stands for the default. */
bool paths_init(struct paths *paths, const char *config, const char *socket, const char *state,
                const char *usb, struct error *error);

/* The socket of a daemon that this user, other than root, starts by hand. */
bool paths_user_socket(char path[PATH_MAX], struct error *error);
