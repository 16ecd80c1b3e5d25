#pragma once

#include "media/video.h"

/* What this machine offers video. These block, and disturb no show that is playing. */

enum decoder_result {
	DECODER_WORKS,
	DECODER_ABSENT,
	DECODER_FAILED,
};

/* Decodes a tiny clip, and looks at the picture. `cause` is set unless that works. */
enum decoder_result video_try_decoder(enum hardware_codec codec, struct error *cause);

/* ALSA's name for where sound goes, given `[system] audio` and a connector. Either may be NULL. */
bool video_find_sound_device(const char *setting, const char *connector,
                             char name[SOUND_DEVICE_BYTES], struct error *error);
