#include "display/panel_scan.h"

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

/* No event will tell when the trouble has passed, so the scan must be repeated. */
static void note_unreadable(struct panel_scan *scan, const struct kms_card *card, int code)
{
	scan->obstructed = true;
	error_set_errno(&scan->obstacle, code, "cannot read %s", card->device.path);
}

static void add_connectors(struct panel_scan *scan, struct kms_card *card, bool probe)
{
	drmModeRes *resources = drmModeGetResources(card->fd);
	if (!resources) {
		/* A card that only renders has none. */
		if (errno != EOPNOTSUPP && errno != EINVAL)
			note_unreadable(scan, card, errno);
		return;
	}
	bool ours = drmIsMaster(card->fd);
	if (ours) {
		card_set_add(&scan->cards, card);
	} else {
		scan->obstructed = true;
		error_set(&scan->obstacle, "another program is using %s", card->device.path);
	}
	for (int i = 0; i < resources->count_connectors && scan->panel_count < PANEL_SCAN_MAX; i++) {
		struct panel *panel = &scan->panels[scan->panel_count];
		int code = kms_card_read_panel(card, resources->connectors[i], probe && ours, panel);
		if (code != 0 && code != ENOENT)
			note_unreadable(scan, card, code);
		if (code != 0)
			continue;
		scan->panel_count++;
		if (!ours)
			panel->card = NULL;
	}
	drmModeFreeResources(resources);
}

static void add_cards(struct panel_scan *scan, const struct card_set *held, bool probe)
{
	struct device_list list;
	if (!devices_list(DEVICE_CARD, &list, &scan->obstacle))
		scan->obstructed = true;
	for (int i = 0; i < list.count; i++) {
		struct kms_card *known = find_held(held, &list.devices[i]);
		struct kms_card *card = known ? known : kms_card_open(&list.devices[i], &scan->obstacle);
		if (!card) {
			scan->obstructed = true;
			continue;
		}
		add_connectors(scan, card, probe || !known);
		kms_card_unref(card);
	}
}

static void add_framebuffers(struct panel_scan *scan)
{
	struct device_list list;
	if (!devices_list(DEVICE_FRAMEBUFFER, &list, &scan->obstacle))
		scan->obstructed = true;
	for (int i = 0; i < list.count && scan->panel_count < PANEL_SCAN_MAX; i++) {
		struct error error;
		if (fbdev_read_panel(&list.devices[i], &scan->panels[scan->panel_count], &error)) {
			scan->panel_count++;
		} else if (!scan->obstructed) {
			scan->obstructed = true;
			scan->obstacle = error;
		}
	}
}

void panel_scan_run(struct panel_scan *scan, enum output_kind kind, const struct card_set *held,
                    bool probe)
{
	if (kind != OUTPUT_FBDEV)
		add_cards(scan, held, probe);
	if (kind != OUTPUT_KMS)
		add_framebuffers(scan);
}

void panel_scan_finish(struct panel_scan *scan)
{
	while (scan->panel_count > 0)
		free(scan->panels[--scan->panel_count].modes);
	card_set_clear(&scan->cards);
}
