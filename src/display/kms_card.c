#include "display/kms_card.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/time.h"

uint32_t kms_card_crtc_of(const struct kms_card *card, uint32_t connector_id)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(card->fd, connector_id);
	drmModeEncoder *encoder = connector && connector->encoder_id
	                              ? drmModeGetEncoder(card->fd, connector->encoder_id)
	                              : NULL;
	uint32_t crtc_id = encoder ? encoder->crtc_id : 0;
	drmModeFreeEncoder(encoder);
	drmModeFreeConnector(connector);
	return crtc_id;
}

static void save_console(struct kms_card *card)
{
	drmModeRes *resources = drmModeGetResources(card->fd);
	int count = resources ? min_int(resources->count_connectors, CARD_MAX_CONNECTORS) : 0;
	for (int i = 0; i < count; i++) {
		uint32_t crtc_id = kms_card_crtc_of(card, resources->connectors[i]);
		drmModeCrtc *crtc = crtc_id ? drmModeGetCrtc(card->fd, crtc_id) : NULL;
		if (crtc && crtc->mode_valid && crtc->buffer_id)
			card->consoles[card->console_count++] =
				(struct kms_console){resources->connectors[i], crtc};
		else
			drmModeFreeCrtc(crtc);
	}
	drmModeFreeResources(resources);
}

void kms_card_restore_console(struct kms_card *card)
{
	/* If this fails, the kernel does the same once the last program has closed the card. */
	for (int i = 0; card->changed && i < card->console_count; i++) {
		struct kms_console *console = &card->consoles[i];
		drmModeCrtc *crtc = console->crtc;
		drmModeSetCrtc(card->fd, crtc->crtc_id, crtc->buffer_id, crtc->x, crtc->y,
		               &console->connector_id, 1, &crtc->mode);
	}
	card->changed = false;
}

struct kms_card *kms_card_open(const struct device *device, struct error *error)
{
	struct kms_card *card = allocate(1, sizeof(*card), error);
	if (!card)
		return NULL;
	card->fd = open(device->path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
	if (card->fd < 0) {
		error_set_errno(error, errno, "cannot open %s", device->path);
		free(card);
		return NULL;
	}
	atomic_init(&card->references, 1);
	pthread_mutex_init(&card->modeset_lock, NULL);
	pthread_mutex_init(&card->slot_lock, NULL);
	card->device = *device;
	card->atomic = drmSetClientCap(card->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;

	drmVersion *version = drmGetVersion(card->fd);
	snprintf(card->driver, sizeof(card->driver), "%s", version ? version->name : "");
	drmFreeVersion(version);
	save_console(card);
	return card;
}

struct kms_card *kms_card_ref(struct kms_card *card)
{
	atomic_fetch_add(&card->references, 1);
	return card;
}

void kms_card_unref(struct kms_card *card)
{
	if (atomic_fetch_sub(&card->references, 1) > 1)
		return;
	for (int i = 0; i < card->console_count; i++)
		drmModeFreeCrtc(card->consoles[i].crtc);
	pthread_mutex_destroy(&card->slot_lock);
	pthread_mutex_destroy(&card->modeset_lock);
	close(card->fd);
	free(card);
}

bool kms_card_is_shared(const struct kms_card *card)
{
	return atomic_load(&card->references) > 1;
}

bool kms_card_crtc_is_claimed(const struct kms_card *card, int crtc_index)
{
	return card->slots[crtc_index].crtc_id;
}

static void set_slot_crtc(struct kms_card *card, int crtc_index, uint32_t crtc_id)
{
	pthread_mutex_lock(&card->slot_lock);
	card->slots[crtc_index].crtc_id = crtc_id;
	card->slots[crtc_index].has_flip = false;
	pthread_mutex_unlock(&card->slot_lock);
}

int kms_card_claim_crtc(struct kms_card *card, int crtc_index, uint32_t crtc_id,
                        struct error *error)
{
	struct mailbox *mailbox = &card->slots[crtc_index].mailbox;
	if (mailbox_init(mailbox, error))
		set_slot_crtc(card, crtc_index, crtc_id);
	else
		mailbox_finish(mailbox);
	return mailbox->fd;
}

void kms_card_release_crtc(struct kms_card *card, int crtc_index)
{
	set_slot_crtc(card, crtc_index, 0);
	mailbox_finish(&card->slots[crtc_index].mailbox);
}

/* Events carry the card, not the output, since one may arrive after its output has gone. */
static void note_flip(int fd UNUSED, unsigned sequence, unsigned seconds, unsigned microseconds,
                      unsigned crtc_id, void *data)
{
	struct kms_card *card = data;
	for (int i = 0; i < CARD_MAX_CRTCS; i++) {
		struct kms_crtc_slot *slot = &card->slots[i];
		if (slot->crtc_id && slot->crtc_id == crtc_id) {
			slot->has_flip = true;
			slot->flip = (struct flip){sequence, seconds * NS_PER_S + microseconds * INT64_C(1000)};
			mailbox_post(&slot->mailbox);
		}
	}
}

bool kms_card_read_flip(struct kms_card *card, int crtc_index, struct flip *flip)
{
	drmEventContext handlers = {.version = 3, .page_flip_handler2 = note_flip};
	struct kms_crtc_slot *slot = &card->slots[crtc_index];
	pthread_mutex_lock(&card->slot_lock);
	drmHandleEvent(card->fd, &handlers);
	bool flipped = slot->has_flip;
	if (flipped) {
		*flip = slot->flip;
		slot->has_flip = false;
		mailbox_collect(&slot->mailbox);
	}
	pthread_mutex_unlock(&card->slot_lock);
	return flipped;
}

struct kms_property kms_card_property(const struct kms_card *card, uint32_t object_id,
                                      const char *name)
{
	struct kms_property found = {0};
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card->fd, object_id, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; all && i < all->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card->fd, all->props[i]);
		if (property && strcmp(property->name, name) == 0)
			found = (struct kms_property){all->props[i], all->prop_values[i]};
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return found;
}

struct kms_property kms_card_choice(const struct kms_card *card, uint32_t object_id,
                                    const char *name, const char *choice)
{
	struct kms_property found = {0};
	uint32_t id = kms_card_property(card, object_id, name).id;
	drmModePropertyRes *property = id ? drmModeGetProperty(card->fd, id) : NULL;
	for (int i = 0; property && i < property->count_enums; i++) {
		if (strcmp(property->enums[i].name, choice) == 0)
			found = (struct kms_property){id, property->enums[i].value};
	}
	drmModeFreeProperty(property);
	return found;
}

struct kms_property kms_card_rgb_range(const struct kms_card *card, uint32_t connector_id,
                                       enum rgb_range range)
{
	static const char *const choices[] = {
		[RGB_RANGE_AUTO] = "Automatic",
		[RGB_RANGE_FULL] = "Full",
		[RGB_RANGE_LIMITED] = "Limited 16:235",
	};
	return kms_card_choice(card, connector_id, "Broadcast RGB", choices[range]);
}

static enum rotation read_orientation(const struct kms_card *card, uint32_t connector_id)
{
	/* The property's values: normal, upside down, left side up, right side up. */
	static const enum rotation turns[] = {ROTATION_0, ROTATION_180, ROTATION_270, ROTATION_90};
	uint64_t value = kms_card_property(card, connector_id, "panel orientation").value;
	return value < LENGTH_OF(turns) ? turns[value] : ROTATION_0;
}

static bool carries_edid(uint32_t type)
{
	return type == DRM_MODE_CONNECTOR_HDMIA || type == DRM_MODE_CONNECTOR_HDMIB ||
	       type == DRM_MODE_CONNECTOR_DisplayPort || type == DRM_MODE_CONNECTOR_DVID ||
	       type == DRM_MODE_CONNECTOR_DVII || type == DRM_MODE_CONNECTOR_VGA;
}

static bool describe_panel(struct kms_card *card, const drmModeConnector *connector,
                           struct panel *panel)
{
	uint32_t id = connector->connector_id;
	*panel = (struct panel){
		.identity = {.kind = OUTPUT_KMS, .device = card->device, .connector_id = id},
		.connection = connector->connection == DRM_MODE_CONNECTED      ? CONNECTION_PRESENT
	                  : connector->connection == DRM_MODE_DISCONNECTED ? CONNECTION_NONE
	                                                                   : CONNECTION_UNKNOWN,
		.provisional = strcmp(card->driver, "simpledrm") == 0,
		.lacks_edid =
			carries_edid(connector->connector_type) && !kms_card_property(card, id, "EDID").value,
		.link_failed = kms_card_property(card, id, "link-status").value == DRM_MODE_LINK_STATUS_BAD,
		.card = card,
		.millimetres = {(int)connector->mmWidth, (int)connector->mmHeight},
		.mode_count = connector->count_modes,
		.modes = calloc((size_t)connector->count_modes + 1, sizeof(struct mode)),
	};
	if (!panel->modes)
		return false;
	for (int i = 0; i < panel->mode_count; i++)
		panel->modes[i] = mode_from_timings(&connector->modes[i]);

	struct panel_identity *identity = &panel->identity;
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(identity->name, sizeof(identity->name), "%s-%u", type ? type : "Unknown",
	         connector->connector_type_id);
	memcpy(identity->driver, card->driver, sizeof(identity->driver));
	identity->orientation = read_orientation(card, id);
	return true;
}

int kms_card_read_panel(struct kms_card *card, uint32_t connector_id, bool probe,
                        struct panel *panel)
{
	drmModeConnector *connector = probe ? drmModeGetConnector(card->fd, connector_id)
	                                    : drmModeGetConnectorCurrent(card->fd, connector_id);
	if (!connector)
		return errno;
	int code = connector->connector_type == DRM_MODE_CONNECTOR_WRITEBACK ? ENOENT
	           : describe_panel(card, connector, panel)                  ? 0
	                                                                     : ENOMEM;
	drmModeFreeConnector(connector);
	return code;
}
