#pragma once

#include "base/time.h"
#include "media/dmabuf.h"
#include "media/picture.h"

/* What the video loader is asked, and answers. One process plays, or writes, one file. */

#define VIDEO_PACKAGE "vitrine-video"
#define VIDEO_MAX_SIDE 8192
#define VIDEO_MAX_LENGTH_S 86400
#define SUBTITLES_MAX_BYTES (1 << 20)
#define SUBTITLES_MAX_UTF8_BYTES (3 * SUBTITLES_MAX_BYTES)
#define CONNECTOR_BYTES 16
#define SOUND_DEVICE_BYTES 256
#define FALLBACK_CAUSE_BYTES 160

/* The ring holds the frames on screen or on their way there, and a few to ride out a slow one. */
#define VIDEO_SLOTS (DMABUF_MAX_HELD + 3)

enum video_kind {
	VIDEO_OPEN,      /* video_parameters to video_info */
	VIDEO_ATTACH,    /* lends the ring */
	VIDEO_FRAME,     /* frame_parameters to frame_info and the descriptors of any dmabuf */
	VIDEO_PIXELS,    /* frame_parameters: fills a slot that has only a dmabuf */
	VIDEO_IDLE,      /* closes the decoder until a frame is next asked for; sound goes on */
	VIDEO_SUBTITLES, /* subtitle_parameters to subtitle_info, its cues and then their texts */

	VIDEO_MEASURE,     /* to an int64_t length in ns; a process may answer many of these */
	VIDEO_TRY_DECODER, /* an int32_t hardware_codec; if it fails, an int32_t says if there is none
	                    */
	VIDEO_FIND_SOUND,  /* a sound_route to a device's name */

	VIDEO_ENCODE_START, /* encoder_parameters; lends the file to write */
	VIDEO_ENCODE_FRAME, /* pixels */
	VIDEO_ENCODE_END,

	/* See music.h. */
	VIDEO_USE_BUS, /* sound_bus_parameters; lends the sound bus, before the ring */
	MUSIC_OPEN,    /* the next track; a process plays many, one after another */
	MUSIC_ATTACH,  /* music_parameters; lends the sound bus, and starts the sound */
	MUSIC_FEED,    /* music_parameters to music_info: decodes as far ahead as there is room */
};

enum hardware_codec {
	HARDWARE_H264,
	HARDWARE_HEVC,
};

/* What decides where sound goes. Either may be empty. */
struct sound_route {
	char setting[SOUND_DEVICE_BYTES]; /* of `[system] audio` */
	char connector[CONNECTOR_BYTES];  /* that shows the picture, such as HDMI-A-1 */
};

/* Either may be NULL. */
struct sound_route sound_route_of(const char *setting, const char *connector);

struct video_parameters {
	struct size box;
	int32_t fit;                    /* enum picture_fit, but not PICTURE_WITHIN */
	int32_t deinterlace;            /* 0, 1, or negative to go by the file */
	int32_t volume;                 /* from 0 to 100 */
	char audio[SOUND_DEVICE_BYTES]; /* a sound_route's setting */
};

/* Frames in the ring are upright and of standard dynamic range, whatever the file's are. */
struct video_info {
	struct yuv_format format;
	int32_t encoding, full_range;
	struct rect window; /* the part of a frame that shows */
	struct size shown;  /* how large, within the box */
	struct rect dmabuf_window;
	int64_t length_ns;
	int64_t origin_ns;     /* the file's own time at the first frame */
	int32_t has_subtitles; /* in the file itself */
	int32_t frame_count;   /* about */
	int32_t has_sound;     /* that will be played */
};

enum frame_urgency {
	FRAME_AHEAD,   /* the clip is not yet on screen, and can wait for a hardware decoder */
	FRAME_DUE,     /* it can wait only for memory */
	FRAME_AWAITED, /* whatever holds the memory is waiting too */
	FRAME_PRELOAD, /* the clip may never be on screen, so no decoder is started */
};

/* Times go on through the clip's loops. */
struct frame_parameters {
	int64_t time_ns;
	int32_t slot;     /* whatever was in it is no longer used */
	int32_t late;     /* frames before this one need not be decoded with care */
	int32_t pixels;   /* are wanted even if there is a dmabuf */
	int32_t hardware; /* may be tried */
	int32_t urgency;
};

enum fallback_kind {
	FALLBACK_NONE,
	FALLBACK_ABSENT, /* as on most PCs, which is no news */
	FALLBACK_FAILED,
};

/* Why software decodes what hardware was to. */
struct fallback {
	int32_t kind;
	char cause[FALLBACK_CAUSE_BYTES];
};

/* If the frame takes long to reach, an earlier one comes instead, so that a hang can be told. */
struct frame_info {
	int64_t from_ns, until_ns;
	struct dmabuf_layout layout;
	int32_t no_room;          /* for a decoder, so the slot is left empty: ask again later */
	int32_t hardware;         /* decoded it */
	struct fallback fallback; /* if that has just happened */
};

struct subtitle_parameters {
	char language[16], locale[16], encoding[64]; /* each may be empty */
	int64_t time_ns;                             /* that they must cover */
	int64_t origin_ns;                           /* this and the next are the video_info's */
	int32_t has_streams;
};

struct subtitle_info {
	int32_t count;
	int64_t from_ns, until_ns; /* the part of the clip that they cover */
};

struct cue {
	int64_t from_ns, until_ns;
	uint32_t text_offset; /* from the start of the blob; UTF-8 with a NUL */
};

struct encoder_parameters {
	struct size size;
	int32_t stride;
	float fps;
};

/* What sound follows the picture by. Times are on the monotonic clock. */
struct video_clock {
	int64_t origin_ns;               /* when the video's time was 0 */
	int64_t until_ns;                /* it stops then, unless told more */
	char connector[CONNECTOR_BYTES]; /* the picture may move to another while the clip plays */
};

/* A memfd that both processes map, sealed against changes of size. Zero is none. */
struct video_ring {
	struct shared_clock *clock;
	struct yuv_frame slots[VIDEO_SLOTS];
	size_t size;
};

/* These return the descriptor, or -1. */
int shared_memory_create(const char *name, size_t size, struct error *error);
int video_ring_create(const struct yuv_format *format, struct error *error);
bool video_ring_map(struct video_ring *ring, int fd, const struct yuv_format *format,
                    struct error *error);
void video_ring_finish(struct video_ring *ring);
/* Gives a slot's memory back until it is next filled. */
void video_ring_discard(const struct video_ring *ring, int slot);

/* For one thread at a time. */
void video_ring_set_clock(const struct video_ring *ring, struct video_clock clock);
/* Leaves `clock` as it was if it is just being set. */
void video_ring_get_clock(const struct video_ring *ring, struct video_clock *clock);
