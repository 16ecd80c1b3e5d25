/* Which device sound goes to, on machines whose cards are as their drivers present them. */

#include <alsa/asoundlib.h>

#include "loaders/video/sound_device.h"
#include "support/test.h"

/* A letter for each PCM device: analogue, HDMI, HDMI with a TV, or a gap in their numbers. */
struct card {
	const char *id, *devices;
};

static const struct card zero_2[] = {{"vc4hdmi", "h"}, {0}};
static const struct card pi_3[] = {{"Headphones", "a"}, {"vc4hdmi", "h"}, {0}};
static const struct card pi_4[] = {
	{"Webcam", "a"}, {"Headphones", "a"}, {"vc4hdmi0", "T"}, {"vc4hdmi1", "h"}, {0}};
static const struct card pc[] = {{"PCH", "a--h---Th"}, {0}};
static const struct card pc_with_monitor[] = {{"PCH", "a--h"}, {0}};
static const struct card mute[] = {{0}};

static const struct card *cards, *open_card;
static bool has_asound_conf;

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names */
#define FAKE(result, function, ...)        \
	result __wrap_##function(__VA_ARGS__); \
	result __wrap_##function(__VA_ARGS__)

FAKE(int, access, const char *path, int mode UNUSED)
{
	return has_asound_conf && strcmp(path, "/etc/asound.conf") == 0 ? 0 : -1;
}

FAKE(int, snd_card_next, int *card)
{
	*card = cards[*card + 1].id ? *card + 1 : -1;
	return 0;
}

FAKE(int, snd_ctl_open, snd_ctl_t **control, const char *name, int mode UNUSED)
{
	*control = NULL;
	open_card = &cards[name[strlen("hw:")] - '0'];
	return 0;
}

FAKE(int, snd_ctl_close, void)
{
	return 0;
}

FAKE(int, snd_ctl_card_info, void)
{
	return 0;
}

FAKE(const char *, snd_ctl_card_info_get_id, void)
{
	return open_card->id;
}

FAKE(int, snd_ctl_pcm_next_device, snd_ctl_t *control UNUSED, int *device)
{
	*device += 1 + (int)strspn(open_card->devices + *device + 1, "-");
	if (!open_card->devices[*device])
		*device = -1;
	return 0;
}

FAKE(int, snd_ctl_elem_read, snd_ctl_t *control UNUSED, snd_ctl_elem_value_t *value)
{
	char kind = open_card->devices[snd_ctl_elem_value_get_device(value)];
	snd_ctl_elem_value_set_byte(value, 0, kind == 'T' ? 0x10 : 0);
	return kind == 'a' ? -ENOENT : 0;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

static void require_device(const struct card *machine, const char *setting, const char *connector,
                           const char *expected)
{
	cards = machine;
	struct sound_route route = sound_route_of(setting, connector);
	char name[SOUND_DEVICE_BYTES];
	struct error error;
	assert_string_equal(sound_device_find(&route, name, &error) ? name : error.message, expected);
}

static void sound_goes_to_the_tv_that_shows_the_picture(void **state UNUSED)
{
	require_device(zero_2, "auto", "HDMI-A-1", "hdmi:CARD=vc4hdmi,DEV=0");
	require_device(pi_3, "auto", "HDMI-A-1", "hdmi:CARD=vc4hdmi,DEV=0");
	require_device(pi_4, "auto", "HDMI-A-1", "hdmi:CARD=vc4hdmi0,DEV=0");
	require_device(pi_4, NULL, "HDMI-A-2", "hdmi:CARD=vc4hdmi1,DEV=0");
	require_device(pc, "auto", "DP-2", "hdmi:CARD=PCH,DEV=1");
}

static void without_a_tv_or_with_a_configuration_alsa_chooses(void **state UNUSED)
{
	require_device(pi_4, "auto", "DSI-1", "default");
	require_device(pi_4, "auto", NULL, "default");
	require_device(pc_with_monitor, "auto", "HDMI-A-1", "default");
	require_device(mute, "auto", "HDMI-A-1", "default");
	has_asound_conf = true;
	require_device(pi_4, "auto", "HDMI-A-1", "default");
	require_device(pi_4, "hdmi", "HDMI-A-1", "hdmi:CARD=vc4hdmi0,DEV=0");
	has_asound_conf = false;
}

static void a_device_can_be_asked_for(void **state UNUSED)
{
	require_device(pi_4, "HDMI", "DSI-1", "hdmi:CARD=vc4hdmi0,DEV=0");
	require_device(pi_4, "headphones", "HDMI-A-1", "plughw:CARD=Headphones,DEV=0");
	require_device(pc, "headphones", "HDMI-A-1", "plughw:CARD=PCH,DEV=0");
	require_device(pi_4, "plughw:CARD=DAC", "HDMI-A-1", "plughw:CARD=DAC");
	require_device(zero_2, "headphones", "HDMI-A-1", "no sound card has a headphone jack");
	require_device(mute, "hdmi", "HDMI-A-1", "no sound card has HDMI");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sound_goes_to_the_tv_that_shows_the_picture),
		cmocka_unit_test(without_a_tv_or_with_a_configuration_alsa_chooses),
		cmocka_unit_test(a_device_can_be_asked_for),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
