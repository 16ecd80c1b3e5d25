#pragma once

#include "base/rect.h"

/* What the picture loader is asked, and answers. */

#define RADIANCE_SIZE ((struct size){512, 256})
#define PICTURE_MAX_MEGAPIXELS 120
#define PICTURE_MAX_PAGES 1000
#define THUMBNAIL_SIDE 384
#define PICTURE_UNDATED INT64_MIN

enum picture_kind {
	PICTURE_DECODE,      /* picture_parameters to picture_info and pixels */
	PICTURE_COUNT_PAGES, /* to an int32_t */
	PICTURE_PALETTE,     /* to palette_info */
	PICTURE_ENCODE_PNG,  /* encode_parameters and pixels to a file's contents */
	PICTURE_RADIANCE,    /* an .hdr file to its struct size and three floats for each pixel */
	PICTURE_OVERVIEW, /* overview_parameters to overview_info, and pixels if it has a thumbnail */
	PICTURE_METADATA, /* to picture_metadata */
	PICTURE_PROBE,    /* paths, each with its NUL, to a picture_probe for each */
};

/* How a picture is sized for a box. An animation's frames are never enlarged or cropped. */
enum picture_fit {
	PICTURE_WITHIN,  /* no larger than the box; only drawings, such as SVG, are enlarged */
	PICTURE_CONTAIN, /* as large as fits */
	PICTURE_COVER,   /* the box's size, cropped about the centre */
	PICTURE_STRETCH, /* the box's size */
};

struct picture_parameters {
	struct size box;
	int32_t fit;
	int32_t page;
	int64_t time_ns;         /* which frame of an animation, which loops */
	int64_t most_loop_bytes; /* an animation that takes no more comes whole */
	struct rect part; /* unless it is empty, the only part of a still picture that is wanted */
	int32_t deinterlace, unused;
};

struct picture_info {
	struct size size;
	int32_t opaque;
	int32_t loop_frames; /* unless 0, the blob is an animation's frame times and then its frames */
	int32_t animated;    /* this is one frame of an animation */
	int64_t from_ns, until_ns; /* when an animation shows this frame */
};

/* In fractions of a picture's sides, from its top left. */
struct picture_point {
	float x, y;
};

/* What must be known of a picture to lay it out. All but its header costs a rough decoding. */
struct overview_parameters {
	int32_t page;
	int32_t wants_thumbnail, wants_subject, wants_ground;
};

struct overview_info {
	struct size size;
	int32_t is_drawing, animated;
	int32_t fronts_video; /* an animated AVIF, which only the video loader can move */

	struct size thumbnail_size; /* empty if there is none */
	int32_t opaque;
	int32_t needs_light_ground; /* it is dark on clear */
	struct picture_point subject;
};

/* Any text may be empty. */
struct picture_metadata {
	int64_t taken_s; /* what the camera's clock showed, counted as if in UTC; or PICTURE_UNDATED */
	char title[256], place[256], description[752];
};

/* What orders and pairs the files of a folder. One that cannot be read is undated and empty. */
struct picture_probe {
	int64_t taken_s;
	struct size size;
	int32_t is_live_clip; /* of a video: it is the moving part of a Live Photo */
	int32_t unused;
};

struct encode_parameters {
	struct size size;
	int32_t stride;
};

struct palette_info {
	int32_t count;
	uint32_t colors[256];
};

struct frame_times {
	const int64_t *starts_ns; /* of each frame, from 0, and of the next round */
	int count;
};

/* The frame of a looping animation that shows at a time, and between which times it does. */
int frame_at(struct frame_times times, int64_t time_ns, int64_t *from_ns, int64_t *until_ns);

/* The size of the blob that holds a whole animation. */
int64_t loop_bytes(struct size size, int frame_count);

/* The largest size of that shape in the box, and at least one pixel. */
struct size size_contained(double width, double height, struct size box);
