#include "display/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <xf86drm.h>

#include "display/output.h"

const char *const output_kind_names[] = {"auto", "kms", "fbdev", "headless", NULL};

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

static void add_connectors(struct survey *survey, struct kms_card *card, bool probe)
{
	/* A card that only renders has no resources. */
	drmModeRes *resources = drmModeGetResources(card->fd);
	if (!resources)
		return;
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
		if (!kms_card_read_panel(card, resources->connectors[i], probe && ours, panel))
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

/* 0 if the panel cannot be used. */
static int merit_of(const struct panel *panel, enum output_kind kind, const char *name)
{
	const struct panel_identity *identity = &panel->identity;
	if (panel->connection == CONNECTION_NONE || panel->mode_count == 0 ||
	    (*name && strcasecmp(name, identity->name) != 0))
		return 0;
	if (identity->kind == OUTPUT_FBDEV)
		return identity->device.has_card && kind == OUTPUT_AUTO && !*name ? 0 : 2;
	if (!panel->card)
		return 0;
	if (panel->connection == CONNECTION_UNKNOWN)
		return 1;
	return panel->provisional ? 3 : 4;
}

static void explain_absence(const struct survey *survey, const char *name, struct error *error)
{
	char names[512] = "";
	for (int i = 0; i < survey->panel_count; i++) {
		const char *known = survey->panels[i].identity.name;
		if (strcasecmp(name, known) == 0) {
			error_set(error, "nothing is connected to %s", known);
			return;
		}
		size_t used = strlen(names);
		snprintf(names + used, sizeof(names) - used, "%s%s", used ? ", " : "", known);
	}
	if (*name && *names)
		error_set(error, "there is no connector %s, only %s", name, names);
	else
		error_set(error, "no display is connected");
}

struct panel *survey_choose(struct survey *survey, enum output_kind kind, const char *name,
                            struct error *error)
{
	struct panel *best = NULL;
	int best_merit = 0;
	for (int i = 0; i < survey->panel_count; i++) {
		int merit = merit_of(&survey->panels[i], kind, name);
		if (merit > best_merit) {
			best_merit = merit;
			best = &survey->panels[i];
		}
	}
	if (!best && survey->obstructed)
		*error = survey->obstacle;
	else if (!best)
		explain_absence(survey, name, error);
	return best;
}
