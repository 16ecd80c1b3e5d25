/* What only a loader can try. */

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "assets/picture.h"
#include "assets/video_check.h"
#include "cli/doctor/checks.h"

void check_decoders(struct report *report)
{
	static const struct {
		enum hardware_codec codec;
		const char *name, *boards;
	} decoders[] = {
		{HARDWARE_H264, "decoder H.264", "Zero 2, 3 or 4"},
		{HARDWARE_HEVC, "decoder HEVC", "4 or 5"},
	};
	for (size_t i = 0; i < LENGTH_OF(decoders); i++) {
		struct error cause;
		enum decoder_result result = video_try_decoder(decoders[i].codec, &cause);
		if (result == DECODER_WORKS)
			report_add(report, decoders[i].name, CHECK_OK, "The hardware decoded a test clip.");
		else
			report_add(
				report, decoders[i].name, result == DECODER_ABSENT ? CHECK_ABSENT : CHECK_WARNING,
				"No test clip was decoded in hardware: %s. A Raspberry Pi %s has a decoder; there, run this with sudo and "
				"use Raspberry Pi OS's own FFmpeg. Elsewhere the processor decodes.",
				cause.message, decoders[i].boards);
	}
}

static bool has_sound_card(void)
{
	glob_t devices = {0};
	bool found = glob("/dev/snd/pcmC*p", 0, NULL, &devices) == 0;
	globfree(&devices);
	return found;
}

void check_sound(struct report *report, const json_t *status, const struct show *show)
{
	const char *connector = member_text(json_object_get(status, "display"), "connector");
	const char *setting = show ? show->system.audio : NULL;
	char name[SOUND_DEVICE_BYTES];
	struct error error;
	bool found = video_find_sound_device(setting, connector, name, &error);
	if (found && strcmp(name, "default") == 0 && !has_sound_card())
		found = error_set(&error, "there is no sound card");
	if (found)
		report_add(
			report, "sound", CHECK_OK,
			"Sound goes to ALSA's device %s. To hear it, run 'speaker-test -l 1 -c 2 -D %s'.", name,
			name);
	else
		report_add(
			report, "sound", CHECK_ABSENT,
			"Videos play without sound: %s. 'aplay -L' lists the devices that 'audio' in [system] can name.",
			error.message);
}

/* A loader that cannot confine itself refuses all work, so the smallest request will tell. */
void check_confinement(struct report *report)
{
	struct error error = {"out of memory"};
	struct surface pixel = {&(uint32_t){0}, 1, 1, 1};
	int fd = memfd_create("pixel.png", MFD_CLOEXEC);
	if (fd < 0 || !picture_write_png(&pixel, fd, &error))
		report_add(
			report, "confinement", CHECK_FAILED,
			"The picture loader does not work: %s. Use the system's own kernel, and install Vitrine again.",
			error.message);
	else if (getenv("VITRINE_UNCONFINED"))
		report_add(
			report, "confinement", CHECK_WARNING,
			"Loaders may run unconfined. Unset VITRINE_UNCONFINED, unless every file can be trusted.");
	else
		report_add(report, "confinement", CHECK_OK,
		           "A loader confined itself with seccomp, and answered.");
	if (fd >= 0)
		close(fd);
}
