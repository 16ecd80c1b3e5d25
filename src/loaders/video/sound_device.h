#pragma once

#include "media/video.h"

/* ALSA's name for the device that a route leads to now. It fails if the machine has no such. */
bool sound_device_find(const struct sound_route *route, char name[SOUND_DEVICE_BYTES],
                       struct error *error);

/* Whether ALSA's default device is to serve if that one does not. */
bool sound_route_is_automatic(const struct sound_route *route);
