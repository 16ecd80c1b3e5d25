#include "display/hotplug.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/task.h"
#include "base/thread.h"
#include "base/time.h"
#include "display/assign.h"

/* Guarded by `hotplug->mutex`. */
struct hotplug_client {
	struct hotplug *hotplug;
	int wakeup_fd;
	bool has_asked, has_event;
	struct assignment assignment;
	struct hotplug_event event;
};

struct scan_request {
	bool scan, probe, reopen, quit;
};

struct hotplug {
	enum output_kind kind;
	pthread_t thread;
	bool running;
	int wakeup_fd;

	pthread_mutex_t mutex;
	struct scan_request pending;
	int client_count;
	struct hotplug_client *clients[HOTPLUG_MAX_CLIENTS]; /* the oldest first */

	/* The thread's own. */
	struct device_watch *watch;
	struct card_set held;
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
	wakeup_signal(client->wakeup_fd);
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

	pthread_mutex_lock(&hotplug->mutex);
	bool all_served = assign_all(hotplug, &scan);
	pthread_mutex_unlock(&hotplug->mutex);
	panel_scan_finish(&scan);
	/* Until then, being master keeps the console away from a monitor that is plugged in. */
	if (all_served)
		drop_unused_cards(hotplug);
}

static struct scan_request await_request(struct hotplug *hotplug)
{
	struct pollfd fds[] = {{device_watch_fd(hotplug->watch), POLLIN}, {hotplug->wakeup_fd, POLLIN}};
	poll_until(fds, LENGTH_OF(fds), TIME_NEVER);
	wakeup_clear(hotplug->wakeup_fd);
	if (fds[0].revents)
		device_watch_drain(hotplug->watch);

	pthread_mutex_lock(&hotplug->mutex);
	struct scan_request *pending = &hotplug->pending, taken = {.quit = pending->quit};
	if (fds[0].revents)
		pending->scan = pending->probe = true;
	if (pending->scan && all_have_asked(hotplug)) {
		taken = *pending;
		*pending = (struct scan_request){0};
	}
	pthread_mutex_unlock(&hotplug->mutex);
	return taken;
}

static void *run(void *argument)
{
	struct hotplug *hotplug = argument;
	pthread_setname_np(pthread_self(), "hotplug");
	for (struct scan_request request; !(request = await_request(hotplug)).quit;) {
		if (request.scan)
			run_scan(hotplug, request);
	}
	return NULL;
}

static bool start(struct hotplug *hotplug, struct error *error)
{
	if ((hotplug->wakeup_fd = wakeup_create(error)) < 0 ||
	    !(hotplug->watch = device_watch_create(1 << DEVICE_CARD | 1 << DEVICE_FRAMEBUFFER, error)))
		return false;
	hotplug->running = thread_start(&hotplug->thread, run, hotplug, error);
	return hotplug->running;
}

struct hotplug *hotplug_create(enum output_kind kind, struct error *error)
{
	struct hotplug *hotplug = allocate(1, sizeof(*hotplug), error);
	if (!hotplug)
		return NULL;
	hotplug->kind = kind;
	pthread_mutex_init(&hotplug->mutex, NULL);
	if (start(hotplug, error))
		return hotplug;
	hotplug_destroy(hotplug);
	return NULL;
}

static void unlock_and_wake(struct hotplug *hotplug)
{
	pthread_mutex_unlock(&hotplug->mutex);
	wakeup_signal(hotplug->wakeup_fd);
}

void hotplug_stop(struct hotplug *hotplug)
{
	if (!hotplug || !hotplug->running)
		return;
	pthread_mutex_lock(&hotplug->mutex);
	hotplug->pending.quit = true;
	unlock_and_wake(hotplug);
	pthread_join(hotplug->thread, NULL);
	hotplug->running = false;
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
	if (hotplug->wakeup_fd >= 0)
		close(hotplug->wakeup_fd);
	pthread_mutex_destroy(&hotplug->mutex);
	free(hotplug);
}

static bool add_client(struct hotplug_client *client, struct error *error)
{
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->mutex);
	bool has_room = hotplug->client_count < HOTPLUG_MAX_CLIENTS;
	if (has_room)
		hotplug->clients[hotplug->client_count++] = client;
	pthread_mutex_unlock(&hotplug->mutex);
	return has_room || error_set(error, "there are more than %d displays", HOTPLUG_MAX_CLIENTS);
}

struct hotplug_client *hotplug_client_create(struct hotplug *hotplug, struct error *error)
{
	struct hotplug_client *client = allocate(1, sizeof(*client), error);
	if (!client)
		return NULL;
	client->hotplug = hotplug;
	if ((client->wakeup_fd = wakeup_create(error)) >= 0 && add_client(client, error))
		return client;
	hotplug_client_destroy(client);
	return NULL;
}

void hotplug_client_destroy(struct hotplug_client *client)
{
	if (!client)
		return;
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->mutex);
	int kept = 0;
	for (int i = 0; i < hotplug->client_count; i++) {
		if (hotplug->clients[i] != client)
			hotplug->clients[kept++] = hotplug->clients[i];
	}
	hotplug->client_count = kept;
	drop_event(client);
	hotplug->pending.scan = true;
	unlock_and_wake(hotplug);
	if (client->wakeup_fd >= 0)
		close(client->wakeup_fd);
	free(client);
}

void hotplug_client_request(struct hotplug_client *client, const char *connector, bool probe)
{
	struct hotplug *hotplug = client->hotplug;
	pthread_mutex_lock(&hotplug->mutex);
	snprintf(client->assignment.wanted, sizeof(client->assignment.wanted), "%s", connector);
	client->has_asked = hotplug->pending.scan = true;
	hotplug->pending.probe |= probe;
	unlock_and_wake(hotplug);
}

void hotplug_client_release(struct hotplug_client *client)
{
	pthread_mutex_lock(&client->hotplug->mutex);
	drop_event(client);
	client->assignment.held = (struct panel_identity){0};
	pthread_mutex_unlock(&client->hotplug->mutex);
}

void hotplug_client_reopen_card(struct hotplug_client *client)
{
	pthread_mutex_lock(&client->hotplug->mutex);
	drop_event(client);
	client->hotplug->pending.reopen = true;
	unlock_and_wake(client->hotplug);
}

int hotplug_client_fd(const struct hotplug_client *client)
{
	return client->wakeup_fd;
}

bool hotplug_client_read(struct hotplug_client *client, struct hotplug_event *event)
{
	pthread_mutex_lock(&client->hotplug->mutex);
	wakeup_clear(client->wakeup_fd);
	bool had_event = client->has_event;
	*event = client->event;
	client->has_event = false;
	pthread_mutex_unlock(&client->hotplug->mutex);
	return had_event;
}
