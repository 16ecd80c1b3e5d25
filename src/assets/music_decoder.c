#include "assets/music_decoder.h"

#include <stdlib.h>
#include <string.h>

#include "assets/deps_private.h"
#include "assets/sound_bus.h"
#include "assets/video.h"

#define TIMEOUT_NS (20 * NS_PER_S)

void music_decoder_init(struct music_decoder *decoder, struct media_index *index,
                        const struct cancel *cancel)
{
	*decoder =
		(struct music_decoder){index, {.cancel = cancel, .patience_ns = TIMEOUT_NS}, .bus_fd = -1};
}

static void leave_bus(struct music_decoder *decoder)
{
	sound_bus_release(decoder->bus_fd);
	decoder->bus_fd = -1;
}

static void forget_track(struct music_decoder *decoder)
{
	asset_deps_destroy(decoder->deps);
	free(decoder->path);
	decoder->deps = NULL;
	decoder->path = NULL;
	decoder->loader.root = NULL;
}

void music_decoder_stop(struct music_decoder *decoder)
{
	loader_stop(&decoder->loader);
	leave_bus(decoder);
	forget_track(decoder);
}

static struct load describe_opening(const struct music_decoder *decoder)
{
	struct load load = video_describe_load(MUSIC_OPEN);
	load.path = decoder->path;
	return load;
}

bool music_decoder_open(struct music_decoder *decoder, const char *path, const char *root,
                        struct error *error)
{
	forget_track(decoder);
	if (!(decoder->deps = asset_deps_create(decoder->index, root, error)))
		return false;
	if (!(decoder->path = strdup(path)))
		return error_no_memory(error);
	decoder->loader.root = decoder->deps->root;
	struct load load = describe_opening(decoder);
	bool opened = asset_load_with(decoder->deps, &decoder->loader, &load, error);
	blob_finish(&load.blob);
	if (!decoder->loader.pid)
		leave_bus(decoder);
	return opened;
}

static bool call(struct music_decoder *decoder, struct load load,
                 const struct music_parameters *parameters, struct error *error)
{
	load.parameters = parameters;
	load.parameters_size = sizeof(*parameters);
	return loader_request(&decoder->loader, &load, error);
}

static bool attach(struct music_decoder *decoder, const struct music_parameters *parameters,
                   struct error *error)
{
	if ((decoder->bus_fd = sound_bus_acquire(error)) < 0)
		return false;
	struct load load = video_describe_load(MUSIC_ATTACH);
	load.lent = (struct descriptors){1, {decoder->bus_fd}};
	return call(decoder, load, parameters, error);
}

static bool check_info(struct music_info *info, struct error *error)
{
	info->trouble[sizeof(info->trouble) - 1] = '\0';
	return (info->played >= 0 && info->played <= info->queued &&
	        info->queued - info->played <= (int64_t)PROTOCOL_DEADLINE_S * SOUND_RATE) ||
	       error_set(error, "the loader's answer is malformed");
}

bool music_decoder_feed(struct music_decoder *decoder, const struct music_parameters *parameters,
                        struct music_info *info, struct error *error)
{
	struct load load = video_describe_load(MUSIC_FEED);
	load.info = info;
	load.info_size = sizeof(*info);
	if ((music_decoder_is_sounding(decoder) || attach(decoder, parameters, error)) &&
	    call(decoder, load, parameters, error) && check_info(info, error))
		return true;
	load = describe_opening(decoder);
	if (load.path && !cancel_is_requested(decoder->loader.cancel))
		asset_give_up(decoder->deps, &load, error->message);
	music_decoder_stop(decoder);
	return false;
}
