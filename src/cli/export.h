#pragma once

#include "cli/offline_render.h"

struct export_options {
	const char *path;
	int64_t time_ns; /* of the first frame */
	float fps;
	int frames; /* 0 to go on until the playlist starts again */
};

/* Writes an MP4 file of what a viewer would see. An old one stays until this one is whole. */
bool export_show(const struct offline_render_options *setup, const struct export_options *options,
                 struct error *error);
