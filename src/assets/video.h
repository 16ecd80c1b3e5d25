#pragma once

#include "assets/load.h"
#include "assets/subtitles.h"

/*
 * A clip that loops for ever. A job has a loader decode it a few frames ahead, into a ring; or, if
 * it is short and the budget has room, all of it, once.
 */
struct video;

struct video_request {
	const char *path;
	struct size box;
	enum picture_fit fit;
	int deinterlace;  /* 0, 1, or negative to go by the file */
	int volume;       /* there is sound only in a show that plays on */
	int64_t start_ns; /* of the first frame that will be wanted */
	bool once;        /* it is expected not to loop */
	bool is_preload;  /* it gets no decoder, and has only its first frame, until it is shown */
	bool may_use_plane;
	const char *audio; /* `[system] audio`; optional */
	bool subtitled;
	const char *language, *locale, *encoding; /* of subtitles; each is optional */
};

/* Blocks for that frame. */
struct video *video_create(struct asset_deps *deps, const struct video_request *request,
                           struct error *error);
void video_destroy(struct video *video);

const struct video_info *video_info(const struct video *video);
/* Those from the start on. */
const struct subtitles *video_subtitles(const struct video *video);
/* Those of a time that the first do not cover. It blocks, and is safe on any thread. */
bool video_load_subtitles(const struct video *video, int64_t time_ns, struct subtitles *subtitles,
                          struct error *error);

/* It lasts until the next call to video_seek. */
struct video_frame {
	uint64_t serial;                /* differs from frame to frame */
	const struct yuv_frame *pixels; /* NULL if there is only a dmabuf */
	struct dmabuf_frame *dmabuf;    /* NULL unless it is a hardware decoder's */
};

/* The frame for a time, or the latest at hand unless told to `wait`; and how soon to ask again. */
struct video_frame video_seek(struct video *video, int64_t time_ns, bool wait, int64_t *still_ns);

/*
 * Whether frames that have a dmabuf need pixels too, as they do at first. Returns the current
 * frame, after a short wait if it needs them and has none.
 */
struct video_frame video_want_pixels(struct video *video, bool wanted);

/*
 * The frame of `time_ns` will be seen at `seen_ns` on the monotonic clock, on a connector that may
 * be NULL. Say so this often.
 */
void video_play_sound(struct video *video, int64_t time_ns, int64_t seen_ns, const char *connector);
#define VIDEO_SOUND_INTERVAL_NS (50 * NS_PER_MS)
void video_stop_sound(struct video *video);

/* The start of any request to the video loader. */
static inline struct load video_describe_load(enum video_kind kind)
{
	return (struct load){.loader = "video", .package = VIDEO_PACKAGE, .kind = kind};
}
