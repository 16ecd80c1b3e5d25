#pragma once

#include "display/panel.h"

/* Room for a set of displays that is going, beside the set that replaces it. */
#define HOTPLUG_MAX_CLIENTS 32

/*
 * Assigns the machine's panels to its displays. It scans them in a job whenever a display asks,
 * and holds the cards in between.
 */
struct hotplug;

struct hotplug *hotplug_create(enum output_kind kind, struct error *error);
/*
 * Ends the scans and puts the console back. Call it once no display presents frames, but before
 * they are destroyed: removing a buffer that is being shown would turn the monitor off.
 */
void hotplug_stop(struct hotplug *hotplug);
/* After its clients. */
void hotplug_destroy(struct hotplug *hotplug);

/* One display's subscription. Nothing is assigned until every client has made a request. */
struct hotplug_client;

enum hotplug_event_kind {
	HOTPLUG_ASSIGNED, /* the panel is the display's, and works */
	HOTPLUG_ABSENT,   /* there is no panel, or the display's own is unplugged */
	HOTPLUG_REVOKED,  /* the display must close its output, release the panel and ask again */
};

struct hotplug_event {
	enum hotplug_event_kind kind;
	struct panel panel; /* with its own modes, and its own reference to the card */
	bool obstructed;    /* no event will say when to ask again */
	struct error problem;
};

struct hotplug_client *hotplug_client_create(struct hotplug *hotplug, struct error *error);
void hotplug_client_destroy(struct hotplug_client *client);

/*
 * An empty name asks for any panel. With `probe`, the monitors themselves are asked again. It fails
 * if there is no thread to scan on.
 */
bool hotplug_client_request(struct hotplug_client *client, const char *connector, bool probe);
void hotplug_client_release(struct hotplug_client *client);
/* The next scan opens the card afresh, unless another display is using it. */
void hotplug_client_reopen_card(struct hotplug_client *client);

/* Readable while an event waits. Every scan makes one, whoever asked for it. */
int hotplug_client_fd(const struct hotplug_client *client);
bool hotplug_client_read(struct hotplug_client *client, struct hotplug_event *event);
void hotplug_event_finish(struct hotplug_event *event);

/* All clients poll for changes of devices. The one that hears of one must request a probe. */
int hotplug_client_device_fd(const struct hotplug_client *client);
bool hotplug_client_devices_changed(struct hotplug_client *client);
