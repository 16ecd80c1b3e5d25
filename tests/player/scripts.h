#pragma once

#include "base/random.h"
#include "player/player_fixture.h"

struct moment {
	double seconds;
	const char *frame;
};

#define PLAYS(ini, ...) plays(ini, (const struct moment[]){__VA_ARGS__, {0}})

/* Live, frame by frame; offline, from one moment to the next; and by a seek from the start. */
void plays(const char *ini, const struct moment *moments);

/* With shuffles, layers, a zone, the folder `f`, and rules that change soon after MONDAY_NOON. */
const char *random_show(struct random *random);
