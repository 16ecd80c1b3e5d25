#pragma once

#include "media/picture.h"
#include "scenes/scene.h"

/* What `image` and `video` are told, in one structure, since a folder may hold both. */

enum fit {
	FIT_CONTAIN,
	FIT_COVER,
	FIT_STRETCH
};
enum fill {
	FILL_NONE,
	FILL_BLUR
};
enum order {
	ORDER_LISTED,
	ORDER_SHUFFLE,
	ORDER_NEWEST
};
enum motion {
	MOTION_NONE,
	MOTION_PAN
};

struct focus {
	enum {
		FOCUS_CENTER,
		FOCUS_AUTO,
		FOCUS_POINT
	} kind;
	struct picture_point point;
};

struct picture_config {
	const char *path;
	const char *subtitles, *encoding;
	int fit, fill, order, motion, volume;
	struct focus focus;
	bool dated, pair;
};

extern const struct key_group image_key_groups[], video_key_groups[];

enum picture_fit picture_config_fit(const struct picture_config *config);
