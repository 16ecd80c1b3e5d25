#pragma once

#include "assets/loader.h"
#include "assets/video.h"
#include "assets/video_status.h"
#include "media/music.h"

/* A video loader at work on one clip, and the ring that it fills. Every call blocks. */
struct video_decoder {
	struct video_info info;
	struct video_ring ring;
	struct subtitles subtitles;

	struct asset_deps *deps;
	char *path;
	struct video_parameters parameters;
	struct subtitle_parameters subtitle_parameters;
	struct loader loader;
	int ring_fd, bus_fd; /* the second is -1 for a clip without sound */
	struct sound_bus_parameters bus_parameters;

	bool may_use_hardware, uses_hardware;
	int64_t hardware_retry_ns, hardware_backoff_ns; /* in the clip's time */
	struct video_status status;
};

/* Finish it even if this fails. */
bool video_decoder_init(struct video_decoder *decoder, struct asset_deps *deps,
                        const struct video_request *request, const struct cancel *cancel,
                        struct error *error);
void video_decoder_finish(struct video_decoder *decoder);

struct decoded_frame {
	int64_t from_ns, until_ns;
	bool has_pixels, no_room;
	struct dmabuf_frame *dmabuf; /* a reference, or NULL */
};

/* The errors of these do not name the file. It is for the decoder to say when to try hardware. */
bool video_decoder_fetch(struct video_decoder *decoder, struct frame_parameters wanted,
                         struct decoded_frame *decoded, struct error *error);
bool video_decoder_fetch_pixels(struct video_decoder *decoder, int slot, struct error *error);
/* Frees the decoder's memory until the next fetch. */
bool video_decoder_idle(struct video_decoder *decoder, struct error *error);
/* For when no frame will be fetched again: frees all but what the sound needs. */
bool video_decoder_unload(struct video_decoder *decoder, struct error *error);

/* After a failure at that time of the clip: with a new loader, in software, and the same ring. */
bool video_decoder_restart(struct video_decoder *decoder, int64_t time_ns, const char *cause);
/* Has the file skipped, and its scene made anew. */
void video_decoder_give_up(struct video_decoder *decoder, const char *cause);
