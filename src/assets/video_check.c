#include "assets/video_check.h"

#include "assets/video.h"

#define TIMEOUT_NS (8 * NS_PER_S)

static bool call_once(struct load *load, struct error *error)
{
	struct loader loader = {.patience_ns = TIMEOUT_NS};
	bool done = loader_request(&loader, load, error);
	loader_stop(&loader);
	return done;
}

enum decoder_result video_try_decoder(enum hardware_codec codec, struct error *cause)
{
	int32_t absent = false;
	struct load load = video_describe_load(VIDEO_TRY_DECODER);
	load.parameters = &(int32_t){codec};
	load.parameters_size = sizeof(int32_t);
	load.info = &absent;
	load.info_size = sizeof(absent);
	if (call_once(&load, cause))
		return DECODER_WORKS;
	return absent ? DECODER_ABSENT : DECODER_FAILED;
}

bool video_find_sound_device(const char *setting, const char *connector,
                             char name[SOUND_DEVICE_BYTES], struct error *error)
{
	struct sound_route route = sound_route_of(setting, connector);
	struct load load = video_describe_load(VIDEO_FIND_SOUND);
	load.parameters = &route;
	load.parameters_size = sizeof(route);
	load.info = name;
	load.info_size = SOUND_DEVICE_BYTES;
	bool found = call_once(&load, error);
	name[found ? SOUND_DEVICE_BYTES - 1 : 0] = '\0';
	return found;
}
