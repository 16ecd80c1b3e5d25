#pragma once

#include "daemon/station.h"

#define ROSTER_MAX_STATIONS 16

/* A station for each display of the show, in its order. There is always at least one. */
struct roster {
	struct screen_options options;
	int count;
	struct station *stations[ROSTER_MAX_STATIONS];
	struct station *retired; /* being destroyed, on threads of their own */
	uint64_t ticket;         /* the latest that any screen was given */
};

/* It takes over the options' `hotplug`. Call roster_finish whether it fails or not. */
bool roster_init(struct roster *roster, const struct screen_options *options, struct error *error);
/* Restores the console. */
void roster_finish(struct roster *roster);

/* Adds and retires stations to match. Those that stay play on, whatever else changes. */
void roster_set_show(struct roster *roster, struct show *show, bool clock_trusted);
/* Collects the stations whose retirement is over. */
void roster_tidy(struct roster *roster);

/* Stations that stand next to each other in the roster: in practice one, or all. */
struct audience {
	struct station *const *stations;
	int count;
};

struct audience roster_everyone(const struct roster *roster);
/* With a wrong name the audience is empty. */
struct audience roster_find(const struct roster *roster, const char *name, struct error *error);
