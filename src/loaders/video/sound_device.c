#include "loaders/video/sound_device.h"

#include <alsa/asoundlib.h>
#include <limits.h>

#include "base/keys/key.h"

#define PI_HDMI_CARD "vc4hdmi"
#define PI_JACK_CARD "Headphones"

/* How well a device suits, from worst to best. */
enum match {
	MATCH_NONE,
	MATCH_POSSIBLE,
	MATCH_LIKELY,
	MATCH_CERTAIN,
};

struct search {
	const char *connector;
	bool wants_hdmi;
	enum match best;
	char *name;
};

static void consider(struct search *search, enum match match, const char *plugin, const char *card,
                     int device)
{
	if (match <= search->best)
		return;
	search->best = match;
	snprintf(search->name, SOUND_DEVICE_BYTES, "%s:CARD=%s,DEV=%d", plugin, card, device);
}

/* A Pi has a card for each port: vc4hdmi alone, or vc4hdmi0 for HDMI-A-1 and so on. */
static bool is_pi_card_of(const char *card, const char *connector)
{
	char own[sizeof("HDMI-A-1")];
	char number = card[strlen(PI_HDMI_CARD)];
	snprintf(own, sizeof(own), "HDMI-A-%c", number ? number + 1 : '1');
	return strcmp(own, connector) == 0;
}

/* Only HDMI and DisplayPort devices have an ELD, which is empty unless a TV takes sound. */
static bool read_eld(snd_ctl_t *control, int device, bool *has_tv)
{
	snd_ctl_elem_value_t *value;
	if (snd_ctl_elem_value_malloc(&value) < 0)
		return false;
	snd_ctl_elem_value_set_interface(value, SND_CTL_ELEM_IFACE_PCM);
	snd_ctl_elem_value_set_name(value, "ELD");
	snd_ctl_elem_value_set_device(value, (unsigned)device);
	bool found = snd_ctl_elem_read(control, value) >= 0;
	*has_tv = found && snd_ctl_elem_value_get_byte(value, 0) != 0;
	snd_ctl_elem_value_free(value);
	return found;
}

static void search_devices(struct search *search, snd_ctl_t *control, const char *card)
{
	bool is_pi_hdmi = strncmp(card, PI_HDMI_CARD, strlen(PI_HDMI_CARD)) == 0;
	int hdmi_count = 0;
	for (int device = -1; snd_ctl_pcm_next_device(control, &device) >= 0 && device >= 0;) {
		bool has_tv = false, is_hdmi = read_eld(control, device, &has_tv) || is_pi_hdmi;
		if (is_hdmi != search->wants_hdmi)
			continue;
		if (!is_hdmi)
			consider(search, strcmp(card, PI_JACK_CARD) == 0 ? MATCH_CERTAIN : MATCH_LIKELY,
			         "plughw", card, device);
		else if (is_pi_hdmi && is_pi_card_of(card, search->connector))
			consider(search, MATCH_CERTAIN, "hdmi", card, 0);
		else
			consider(search, has_tv ? MATCH_LIKELY : MATCH_POSSIBLE, "hdmi", card, hdmi_count++);
	}
}

static void search_cards(struct search *search)
{
	snd_ctl_card_info_t *info;
	if (snd_ctl_card_info_malloc(&info) < 0)
		return;
	for (int card = -1; snd_card_next(&card) >= 0 && card >= 0;) {
		char name[16];
		snprintf(name, sizeof(name), "hw:%d", card);
		snd_ctl_t *control;
		if (snd_ctl_open(&control, name, 0) < 0)
			continue;
		if (snd_ctl_card_info(control, info) >= 0)
			search_devices(search, control, snd_ctl_card_info_get_id(info));
		snd_ctl_close(control);
	}
	snd_ctl_card_info_free(info);
}

/* Whoever has configured ALSA has chosen its default device. */
static bool alsa_is_configured(void)
{
	char own[PATH_MAX];
	const char *home = getenv("HOME");
	snprintf(own, sizeof(own), "%s/.asoundrc", home ? home : "");
	return access("/etc/asound.conf", F_OK) == 0 || access(own, F_OK) == 0;
}

static bool carries_sound(const char *connector)
{
	return strncmp(connector, "HDMI-", 5) == 0 || strncmp(connector, "DP-", 3) == 0;
}

bool sound_route_is_automatic(const struct sound_route *route)
{
	return !*route->setting || key_word_is(route->setting, "auto");
}

bool sound_device_find(const struct sound_route *route, char name[SOUND_DEVICE_BYTES],
                       struct error *error)
{
	struct search search = {route->connector, !key_word_is(route->setting, "headphones"),
	                        .name = name};
	if (sound_route_is_automatic(route)) {
		if (carries_sound(route->connector) && !alsa_is_configured())
			search_cards(&search);
		if (search.best < MATCH_LIKELY)
			snprintf(name, SOUND_DEVICE_BYTES, "default");
		return true;
	}
	if (search.wants_hdmi && !key_word_is(route->setting, "hdmi")) {
		snprintf(name, SOUND_DEVICE_BYTES, "%s", route->setting);
		return true;
	}
	search_cards(&search);
	return search.best > MATCH_NONE || error_set(error, "no sound card has %s",
	                                             search.wants_hdmi ? "HDMI" : "a headphone jack");
}
