#include "display/survey.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "display/output.h"

const char *const output_kind_names[] = {"auto", "kms", "fbdev", "headless", NULL};

bool panel_identity_equal(const struct panel_identity *a, const struct panel_identity *b)
{
	return a->device.number == b->device.number && a->connector_id == b->connector_id &&
	       strcmp(a->name, b->name) == 0 && strcmp(a->driver, b->driver) == 0;
}

void card_set_add(struct card_set *set, struct kms_card *card)
{
	set->cards[set->count++] = kms_card_ref(card);
}

void card_set_clear(struct card_set *set)
{
	while (set->count > 0)
		kms_card_unref(set->cards[--set->count]);
}

/* Mastery, once lost, comes back only to a new descriptor; and a number can pass to a new card. */
static struct kms_card *find_held(const struct card_set *held, const struct device *device)
{
	for (int i = 0; i < held->count; i++) {
		struct kms_card *card = held->cards[i];
		if (card->device.number == device->number && drmIsKMS(card->fd) && drmIsMaster(card->fd))
			return kms_card_ref(card);
	}
	return NULL;
}

/* No event will tell when the trouble has passed, so the survey must be taken again. */
static void note_unreadable(struct survey *survey, const struct kms_card *card, int code)
{
	survey->obstructed = true;
	error_set_errno(&survey->obstacle, code, "cannot read %s", card->device.path);
}

static void add_connectors(struct survey *survey, struct kms_card *card, bool probe)
{
	drmModeRes *resources = drmModeGetResources(card->fd);
	if (!resources) {
		/* A card that only renders has none. */
		if (errno != EOPNOTSUPP && errno != EINVAL)
			note_unreadable(survey, card, errno);
		return;
	}
	bool ours = drmIsMaster(card->fd);
	if (ours) {
		card_set_add(&survey->cards, card);
	} else {
		survey->obstructed = true;
		error_set(&survey->obstacle, "another program is using %s", card->device.path);
	}
	for (int i = 0; i < resources->count_connectors && survey->panel_count < SURVEY_MAX_PANELS;
	     i++) {
		struct panel *panel = &survey->panels[survey->panel_count];
		int code = kms_card_read_panel(card, resources->connectors[i], probe && ours, panel);
		if (code != 0 && code != ENOENT)
			note_unreadable(survey, card, code);
		if (code != 0)
			continue;
		survey->panel_count++;
		if (!ours)
			panel->card = NULL;
	}
	drmModeFreeResources(resources);
}

static void add_cards(struct survey *survey, const struct card_set *held, bool probe)
{
	struct device_list list;
	if (!devices_list(DEVICE_CARD, &list, &survey->obstacle))
		survey->obstructed = true;
	for (int i = 0; i < list.count; i++) {
		struct kms_card *known = find_held(held, &list.devices[i]);
		struct kms_card *card = known ? known : kms_card_open(&list.devices[i], &survey->obstacle);
		if (!card) {
			survey->obstructed = true;
			continue;
		}
		add_connectors(survey, card, probe || !known);
		kms_card_unref(card);
	}
}

static void add_framebuffers(struct survey *survey)
{
	struct device_list list;
	if (!devices_list(DEVICE_FRAMEBUFFER, &list, &survey->obstacle))
		survey->obstructed = true;
	for (int i = 0; i < list.count && survey->panel_count < SURVEY_MAX_PANELS; i++) {
		struct error error;
		if (fbdev_read_panel(&list.devices[i], &survey->panels[survey->panel_count], &error)) {
			survey->panel_count++;
		} else if (!survey->obstructed) {
			survey->obstructed = true;
			survey->obstacle = error;
		}
	}
}

void survey_take(struct survey *survey, enum output_kind kind, const struct card_set *held,
                 bool probe)
{
	if (kind != OUTPUT_FBDEV)
		add_cards(survey, held, probe);
	if (kind != OUTPUT_KMS)
		add_framebuffers(survey);
}

void survey_finish(struct survey *survey)
{
	while (survey->panel_count > 0)
		free(survey->panels[--survey->panel_count].modes);
	card_set_clear(&survey->cards);
}
