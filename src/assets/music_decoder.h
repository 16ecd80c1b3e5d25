#pragma once

#include "assets/loader.h"
#include "media/music.h"

/* A video loader that plays music. It starts with the first track. Every call blocks. */
struct music_decoder {
	struct media_index *index;
	struct loader loader;
	struct asset_deps *deps; /* of the track that was opened last */
	char *path;
	int bus_fd; /* -1 until the loader has been fed, and so may make a sound */
};

/* `cancel` is optional. */
void music_decoder_init(struct music_decoder *decoder, struct media_index *index,
                        const struct cancel *cancel);
/* Ends the loader, and so the sound. The decoder may be used again. */
void music_decoder_stop(struct music_decoder *decoder);

static inline bool music_decoder_is_sounding(const struct music_decoder *decoder)
{
	return decoder->bus_fd >= 0;
}

/* The track follows what is queued. A bad one is listed as skipped. `root` is optional. */
bool music_decoder_open(struct music_decoder *decoder, const char *path, const char *root,
                        struct error *error);
/* Queues some seconds of it. If this fails, the track is skipped and the decoder stopped. */
bool music_decoder_feed(struct music_decoder *decoder, const struct music_parameters *parameters,
                        struct music_info *info, struct error *error);
