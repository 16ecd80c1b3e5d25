#include "display/hotplug.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/jobs.h"
#include "display/assign.h"

/* Guarded by `hotplug->lock`. */
struct hotplug_client {
	struct hotplug *hotplug;
	struct mailbox mailbox;
	bool has_asked, has_event;
	struct assignment assignment;
	struct hotplug_event event;
};

struct scan_request {
	bool scan, probe, reopen;
};

struct hotplug {
	enum output_kind kind;
	struct job job;

	pthread_mutex_t lock;
	struct device_watch *watch;
	struct scan_request pending;
	int client_count;
	struct hotplug_client *clients[HOTPLUG_MAX_CLIENTS]; /* the oldest first */

	struct card_set held; /* the job's own */
};

void hotplug_event_finish(struct hotplug_event *event)
{
	free(event->panel.modes);
	if (event->panel.card)
		kms_card_unref(event->panel.card);
}

static void drop_event(struct hotplug_client *client)
{
	if (client->has_event)
		hotplug_event_finish(&client->event);
	client->has_event = false;
}

static void post_event(struct hotplug_client *client, struct hotplug_event event)
{
	drop_event(client);
	client->event = event;
	client->has_event = true;
	mailbox_post(&client->mailbox);
}

static struct hotplug_event event_of(const struct assignment *assignment, bool obstructed)
{
	struct hotplug_event event = {HOTPLUG_ABSENT, .obstructed = obstructed,
	                              .problem = assignment->problem};
	const struct panel *panel = assignment->panel;
	if (!panel)
		return event;
	size_t count = (size_t)panel->mode_count;
	struct mode *modes = allocate(count + 1, sizeof(*modes), &event.problem);
	if (!modes) {
		event.obstructed = true;
		return event;
	}
	event.kind = assignment->usable ? HOTPLUG_ASSIGNED : HOTPLUG_ABSENT;
	event.panel = *panel;
	event.panel.modes = memcpy(modes, panel->modes, count * sizeof(*modes));
	if (panel->card)
		kms_card_ref(panel->card);
	return event;
}

static bool is_held(const struct hotplug *hotplug, const struct panel *panel)
{
	for (int i = 0; i < hotplug->client_count; i++) {
		if (panel_identity_equal(&hotplug->clients[i]->assignment.held, &panel->identity))
			return true;
	}
	return false;
}

/* A panel changes hands in two scans, so that two outputs never have it at once. */
static void notify(struct hotplug_client *client, const struct panel_scan *scan)
{
	struct assignment *assignment = &client->assignment;
	const struct panel *panel = assignment->panel;
	bool stays = panel && panel_identity_equal(&assignment->held, &panel->identity);
	if (*assignment->held.name && !stays) {
		post_event(client, (struct hotplug_event){HOTPLUG_REVOKED});
	} else if (stays || !panel || !is_held(client->hotplug, panel)) {
		if (panel)
			assignment->held = panel->identity;
		post_event(client, event_of(assignment, scan->obstructed));
	}
}

static bool all_have_asked(const struct hotplug *hotplug)
{
	for (int i = 0; i < hotplug->client_count; i++) {
		if (!hotplug->clients[i]->has_asked)
			return false;
	}
	return hotplug->client_count > 0;
}

/* Returns whether every display has a panel that works. */
static bool assign_all(struct hotplug *hotplug, const struct panel_scan *scan)
{
	/* What was asked for while the scan ran may have made it useless. */
	if (hotplug->pending.reopen || !all_have_asked(hotplug)) {
		hotplug->pending.scan = true;
		return false;
	}
	struct assignment *assignments[HOTPLUG_MAX_CLIENTS];
	for (int i = 0; i < hotplug->client_count; i++)
		assignments[i] = &hotplug->clients[i]->assignment;
	assign_panels(scan, hotplug->kind, assignments, hotplug->client_count);

	bool all_served = true;
	for (int i = 0; i < hotplug->client_count; i++) {
		notify(hotplug->clients[i], scan);
		all_served &= assignments[i]->usable;
	}
	return all_served;
}

/* A card that is in use has a reference in an event or in a display. */
static void drop_unused_cards(struct hotplug *hotplug)
{
	struct card_set *held = &hotplug->held;
	for (int i = held->count - 1; i >= 0; i--) {
		if (!kms_card_is_shared(held->cards[i])) {
			kms_card_unref(held->cards[i]);
			held->cards[i] = held->cards[--held->count];
		}
	}
}

static void run_scan(struct hotplug *hotplug, struct scan_request request)
{
	if (request.reopen)
		drop_unused_cards(hotplug);
	struct panel_scan scan = {0};
	panel_scan_run(&scan, hotplug->kind, &hotplug->held, request.probe);
	card_set_clear(&hotplug->held);
	for (int i = 0; i < scan.cards.count; i++)
		card_set_add(&hotplug->held, scan.cards.cards[i]);

	pthread_mutex_lock(&hotplug->lock);
	bool all_served = assign_all(hotplug, &scan);
	pthread_mutex_unlock(&hotplug->lock);
	panel_scan_finish(&scan);
	/* Until then, being master keeps the console away from a monitor that is plugged in. */
	if (all_served)
		drop_unused_cards(hotplug);
}

static void run(struct job *job)
{
	struct hotplug *hotplug = CONTAINER_OF(job, struct hotplug, job);
	pthread_mutex_lock(&hotplug->lock);
	struct scan_request request = hotplug->pending;
	bool is_due = request.scan && all_have_asked(hotplug);
	if (is_due)
		hotplug->pending = (struct scan_request){0};
	pthread_mutex_unlock(&hotplug->lock);
	if (is_due)
		run_scan(hotplug, request);
}

struct hotplug *hotplug_create(enum output_kind kind, struct error *error)
{
	struct hotplug *hotplug = allocate(1, sizeof(*hotplug), error);
	if (!hotplug)
		return NULL;
	*hotplug = (struct hotplug){kind, {JOB_SERVICE, run}};
	pthread_mutex_init(&hotplug->lock, NULL);
	if ((hotplug->watch = device_watch_create(1 << DEVICE_CARD | 1 << DEVICE_FRAMEBUFFER, error)))
		return hotplug;
	hotplug_destroy(hotplug);
	return NULL;
}

static bool unlock_and_submit(struct hotplug *hotplug)
{
	pthread_mutex_unlock(&hotplug->lock);
	return job_submit(&hotplug->job);
}

void hotplug_stop(struct hotplug *hotplug)
{
	if (!hotplug)
		return;
	job_stop(&hotplug->job);
	for (int i = 0; i < hotplug->held.count; i++)
		kms_card_restore_console(hotplug->held.cards[i]);
}

void hotplug_destroy(struct hotplug *hotplug)
{
	if (!hotplug)
		return;
	hotplug_stop(hotplug);
	card_set_clear(&hotplug->held);
	device_watch_destroy(hotplug->watch);
	pthread_mutex_destroy(&hotplug->lock);
	free(hotplug);
}

static bool add_client(struct hotplug_client *client, struct error *error)
{
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->lock);
	bool has_room = hotplug->client_count < HOTPLUG_MAX_CLIENTS;
	if (has_room)
		hotplug->clients[hotplug->client_count++] = client;
	pthread_mutex_unlock(&hotplug->lock);
	return has_room || error_set(error, "there are more than %d displays", HOTPLUG_MAX_CLIENTS);
}

struct hotplug_client *hotplug_client_create(struct hotplug *hotplug, struct error *error)
{
	struct hotplug_client *client = allocate(1, sizeof(*client), error);
	if (!client)
		return NULL;
	client->hotplug = hotplug;
	if (mailbox_init(&client->mailbox, error) && add_client(client, error))
		return client;
	hotplug_client_destroy(client);
	return NULL;
}

void hotplug_client_destroy(struct hotplug_client *client)
{
	if (!client)
		return;
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->lock);
	int kept = 0;
	for (int i = 0; i < hotplug->client_count; i++) {
		if (hotplug->clients[i] != client)
			hotplug->clients[kept++] = hotplug->clients[i];
	}
	hotplug->client_count = kept;
	drop_event(client);
	hotplug->pending.scan = true;
	unlock_and_submit(hotplug);
	mailbox_finish(&client->mailbox);
	free(client);
}

bool hotplug_client_request(struct hotplug_client *client, const char *connector, bool probe)
{
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->lock);
	snprintf(client->assignment.wanted, sizeof(client->assignment.wanted), "%s", connector);
	client->has_asked = hotplug->pending.scan = true;
	hotplug->pending.probe |= probe;
	return unlock_and_submit(hotplug);
}

void hotplug_client_release(struct hotplug_client *client)
{
	pthread_mutex_lock(&client->hotplug->lock);
	drop_event(client);
	client->assignment.held = (struct panel_identity){0};
	pthread_mutex_unlock(&client->hotplug->lock);
}

void hotplug_client_reopen_card(struct hotplug_client *client)
{
	pthread_mutex_lock(&client->hotplug->lock);
	drop_event(client);
	client->hotplug->pending.reopen = true;
	unlock_and_submit(client->hotplug);
}

int hotplug_client_fd(const struct hotplug_client *client)
{
	return client->mailbox.fd;
}

int hotplug_client_device_fd(const struct hotplug_client *client)
{
	return device_watch_fd(client->hotplug->watch);
}

bool hotplug_client_devices_changed(struct hotplug_client *client)
{
	pthread_mutex_lock(&client->hotplug->lock);
	bool changed = device_watch_drain(client->hotplug->watch);
	pthread_mutex_unlock(&client->hotplug->lock);
	return changed;
}

bool hotplug_client_read(struct hotplug_client *client, struct hotplug_event *event)
{
	pthread_mutex_lock(&client->hotplug->lock);
	mailbox_collect(&client->mailbox);
	bool had_event = client->has_event;
	*event = client->event;
	client->has_event = false;
	pthread_mutex_unlock(&client->hotplug->lock);
	return had_event;
}
