/* Preloaded into the video loader: the two sound cards of a Raspberry Pi 4's HDMI ports. */

#include <alsa/asoundlib.h>

#include "base/util.h"

static const char *const cards[] = {"vc4hdmi0", "vc4hdmi1"};
static int open_card;

int snd_card_next(int *card)
{
	*card = *card + 1 < (int)LENGTH_OF(cards) ? *card + 1 : -1;
	return 0;
}

int snd_ctl_open(snd_ctl_t **ctl, const char *name, int mode UNUSED)
{
	*ctl = NULL;
	open_card = name[strlen("hw:")] - '0';
	return 0;
}

int snd_ctl_close(snd_ctl_t *ctl UNUSED)
{
	return 0;
}

int snd_ctl_card_info(snd_ctl_t *ctl UNUSED, snd_ctl_card_info_t *info UNUSED)
{
	return 0;
}

const char *snd_ctl_card_info_get_id(const snd_ctl_card_info_t *obj UNUSED)
{
	return cards[open_card];
}

int snd_ctl_pcm_next_device(snd_ctl_t *ctl UNUSED, int *device)
{
	*device = *device < 0 ? 0 : -1;
	return 0;
}

int snd_ctl_elem_read(snd_ctl_t *ctl UNUSED, snd_ctl_elem_value_t *data UNUSED)
{
	return -ENOENT;
}
