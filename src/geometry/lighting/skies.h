#pragma once

#include "geometry/lighting/environment.h"
#include "geometry/style.h"

/*
 * A built-in environment, for a camera that stands toward +Z. The first call for each takes a
 * while; it is then kept, and shared by all threads.
 */
const struct environment *sky_environment(enum sky sky, struct error *error);

/* One lamp in that direction, and a little light from everywhere. Release it with free(). */
struct environment *lamp_environment(vec3s toward_lamp, struct error *error);

/* Only the studio's lamps, dimmed, to lay over a backdrop. Release it with free(). */
struct environment *highlights_environment(int side, struct error *error);
