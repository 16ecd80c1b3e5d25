#include "daemon/config_manager.h"

#include <stdlib.h>
#include <string.h>

#include "base/jobs.h"
#include "base/log.h"
#include "daemon/state.h"
#include "daemon/stick.h"

/* How many runs in a row have neither been stable nor exited cleanly. */
#define STARTS_NOTE "unsettled-starts"
#define CRASHES_FOR_LAST_GOOD 3
#define CRASHES_FOR_DEFAULT 5
/* systemd mounts sticks only while this exists. */
#define USB_NOTE "usb"

/* One of each kind runs at a time, so that a stalled stick never holds up a reload. */
enum work_kind {
	WORK_CONFIG,
	WORK_STICK,
	WORK_SAVE,
	WORK_KINDS,
};

struct work {
	struct job job;
	struct paths paths;
	struct show *given; /* the machine's own show, or NULL if there is none yet, or none to save */
	uint64_t ticket;
	int reloads; /* that still want this load; the event loop's own */

	struct show *loaded;
	enum show_origin origin;
	struct error error;
};

struct config_manager {
	struct paths paths;
	const struct mailbox *mailbox;
	struct config_status status;
	struct show *own, *stick;
	bool stick_rejected;
	struct invitation invitation;
	struct show *inviting; /* the default show with that over it; or NULL */
	struct show *proven;   /* the latest configuration whose own slides have played; or NULL */
	bool is_stable;
	uint64_t ticket;
	int reloads; /* that want the next load */
	bool wanted[WORK_KINDS];
	struct work *running[WORK_KINDS];
};

static int64_t count_start(const struct paths *paths)
{
	int64_t crashes = 0;
	state_read_note(paths->notes, STARTS_NOTE, &crashes);
	crashes = max_int64(0, min_int64(crashes, CRASHES_FOR_DEFAULT));
	struct error error;
	if (!state_write_note(paths->notes, STARTS_NOTE, crashes + 1, &error))
		log_warning("%s", error.message);
	return crashes;
}

static void fall_back(struct work *work, bool to_last_good)
{
	struct error error;
	work->origin = ORIGIN_LAST_GOOD;
	if (to_last_good && (work->loaded = state_load_show(work->paths.state, &error)))
		return;
	work->origin = ORIGIN_DEFAULT;
	if (!(work->loaded = show_load_default(&error)))
		log_error("%s", error.message);
}

static void load_config(struct job *job)
{
	struct work *work = CONTAINER_OF(job, struct work, job);
	int64_t crashes = work->given ? 0 : count_start(&work->paths);
	if (crashes >= CRASHES_FOR_LAST_GOOD)
		error_set(&work->error, "%s: set aside after repeated crashes; reload to try it again",
		          work->paths.config);
	else if ((work->loaded = show_load(work->paths.config, NULL, &work->error)))
		work->error = (struct error){0};
	if (!work->loaded && !work->given)
		fall_back(work, crashes < CRASHES_FOR_DEFAULT);
}

static void load_stick(struct job *job)
{
	struct work *work = CONTAINER_OF(job, struct work, job);
	int64_t unused;
	if (!work->given->system.usb)
		state_remove_file(work->paths.notes, USB_NOTE);
	else if (state_read_note(work->paths.notes, USB_NOTE, &unused) ||
	         state_write_note(work->paths.notes, USB_NOTE, 1, &work->error))
		work->loaded = stick_load(work->paths.usb, work->given, &work->error);
}

static void save(const struct paths *paths, const struct show *proven)
{
	struct error error;
	state_remove_file(paths->notes, STARTS_NOTE);
	if (proven && !state_save_show(paths->state, proven, &error))
		log_warning("cannot keep the last good show file: %s", error.message);
}

static void run_save(struct job *job)
{
	struct work *work = CONTAINER_OF(job, struct work, job);
	save(&work->paths, work->given);
}

static void destroy_work(struct job *job)
{
	struct work *work = CONTAINER_OF(job, struct work, job);
	show_unref(work->given);
	show_unref(work->loaded);
	free(work);
}

static bool start_work(struct config_manager *manager, enum work_kind kind, struct error *error)
{
	static void (*const runs[])(struct job *) = {load_config, load_stick, run_save};
	struct work *work = allocate(1, sizeof(*work), error);
	if (!work)
		return false;
	struct show *given = kind == WORK_SAVE ? manager->proven : manager->own;
	work->job = (struct job){JOB_SERVICE, runs[kind], destroy_work, manager->mailbox};
	work->paths = manager->paths;
	work->given = given ? show_ref(given) : NULL;
	work->ticket = manager->ticket;
	work->reloads = manager->reloads;
	if (!job_submit(&work->job)) {
		job_release(&work->job);
		return error_set(error, "cannot start a thread");
	}
	manager->running[kind] = work;
	manager->wanted[kind] = false;
	if (kind == WORK_CONFIG)
		manager->reloads = 0;
	return true;
}

/* Work that cannot start stays wanted, and is tried again with the next update. */
static void start_wanted(struct config_manager *manager)
{
	for (enum work_kind kind = 0; kind < WORK_KINDS; kind++) {
		struct error error;
		if (manager->wanted[kind] && !manager->running[kind] && !start_work(manager, kind, &error))
			log_warning("%s", error.message);
	}
}

static void want(struct config_manager *manager, enum work_kind kind)
{
	manager->wanted[kind] = true;
	start_wanted(manager);
}

static void swap_shows(struct show **a, struct show **b)
{
	struct show *first = *a;
	*a = *b;
	*b = first;
}

static void take_config(struct config_manager *manager, struct work *work)
{
	static const char *const instead[] = {
		[ORIGIN_CONFIG] = "the show goes on unchanged",
		[ORIGIN_LAST_GOOD] = "playing the last good show file",
		[ORIGIN_DEFAULT] = "playing the default show",
	};
	manager->status.served_ticket = work->ticket;
	if (work->given && work->reloads == 0)
		return;
	manager->status.config_error = work->error;
	if (*work->error.message)
		log_error("%s; %s", work->error.message, instead[work->origin]);
	else
		log_info("loaded %s", work->paths.config);
	if (!work->loaded)
		return;
	swap_shows(&manager->own, &work->loaded);
	manager->status.own_origin = work->origin;
	manager->wanted[WORK_STICK] = true;
}

static bool same_stick(const struct show *a, const struct show *b)
{
	return a && b && a->host == b->host && strcmp(a->base_folder, b->base_folder) == 0 &&
	       strcmp(a->text, b->text) == 0;
}

static void set_usb_error(struct config_manager *manager, const struct error *error)
{
	if (*error->message && strcmp(error->message, manager->status.usb_error.message) != 0)
		log_warning("USB stick: %s", error->message);
	manager->status.usb_error = *error;
}

static void take_stick(struct config_manager *manager, struct work *work)
{
	if (same_stick(work->loaded, manager->stick))
		return;
	set_usb_error(manager, &work->error);
	if (work->loaded)
		log_info("playing the USB stick at %s", work->loaded->base_folder);
	else if (manager->stick && !manager->stick_rejected)
		log_info("no longer playing the USB stick");
	swap_shows(&manager->stick, &work->loaded);
	manager->stick_rejected = false;
}

static struct show *own_or_inviting(const struct config_manager *manager)
{
	const struct show *own = manager->own;
	return own && manager->inviting && is_default_show(own->text, own->text_length)
	           ? manager->inviting
	           : manager->own;
}

void config_manager_update(struct config_manager *manager)
{
	for (enum work_kind kind = 0; kind < WORK_KINDS; kind++) {
		struct work *work = manager->running[kind];
		if (!work || job_is_busy(&work->job))
			continue;
		if (kind == WORK_CONFIG)
			take_config(manager, work);
		else if (kind == WORK_STICK)
			take_stick(manager, work);
		job_release(&work->job);
		manager->running[kind] = NULL;
	}

	struct config_status *status = &manager->status;
	bool plays_stick = manager->stick && !manager->stick_rejected;
	struct show *best = plays_stick ? manager->stick : own_or_inviting(manager);
	if (best != status->show) {
		show_unref(status->show);
		status->show = show_ref(best);
		manager->is_stable = false;
	}
	status->origin = plays_stick ? ORIGIN_USB : status->own_origin;
	start_wanted(manager);
}

struct config_manager *config_manager_create(const struct paths *paths,
                                             const struct mailbox *mailbox, struct error *error)
{
	struct config_manager *manager = allocate(1, sizeof(*manager), error);
	if (!manager)
		return NULL;
	manager->paths = *paths;
	manager->mailbox = mailbox;
	if (start_work(manager, WORK_CONFIG, error))
		return manager;
	free(manager);
	return NULL;
}

void config_manager_destroy(struct config_manager *manager)
{
	if (!manager)
		return;
	/* A load may be stuck on a mount for good, but a save is worth waiting for. */
	for (enum work_kind kind = 0; kind < WORK_KINDS; kind++) {
		if (manager->running[kind] && kind == WORK_SAVE)
			job_wait(&manager->running[kind]->job);
		if (manager->running[kind])
			job_release(&manager->running[kind]->job);
	}
	save(&manager->paths, manager->proven);
	state_remove_file(manager->paths.notes, USB_NOTE);
	show_unref(manager->status.show);
	show_unref(manager->proven);
	show_unref(manager->inviting);
	show_unref(manager->stick);
	show_unref(manager->own);
	free(manager);
}

uint64_t config_manager_reload(struct config_manager *manager)
{
	manager->ticket++;
	manager->reloads++;
	want(manager, WORK_CONFIG);
	return manager->ticket;
}

void config_manager_withdraw(struct config_manager *manager, uint64_t ticket)
{
	struct work *running = manager->running[WORK_CONFIG];
	if (running && ticket <= running->ticket)
		running->reloads--;
	else
		manager->wanted[WORK_CONFIG] = --manager->reloads > 0;
}

void config_manager_look_for_stick(struct config_manager *manager)
{
	if (manager->own && manager->own->system.usb)
		want(manager, WORK_STICK);
}

bool config_manager_invite(struct config_manager *manager, const struct invitation *invitation,
                           struct error *error)
{
	if (memcmp(invitation, &manager->invitation, sizeof(*invitation)) == 0)
		return true;
	/* That show names no file, so reading it does not block. */
	struct show *show = NULL;
	if (*invitation->text && !(show = default_show_with(invitation, error)))
		return false;
	show_unref(manager->inviting);
	manager->inviting = show;
	manager->invitation = *invitation;
	mailbox_post(manager->mailbox);
	return true;
}

void config_manager_note_played(struct config_manager *manager)
{
	struct show *show = manager->own;
	if (manager->status.origin != ORIGIN_CONFIG || show == manager->proven)
		return;
	show_unref(manager->proven);
	manager->proven = show_ref(show);
	if (manager->is_stable)
		want(manager, WORK_SAVE);
}

void config_manager_note_stable(struct config_manager *manager)
{
	manager->is_stable = true;
	want(manager, WORK_SAVE);
}

void config_manager_reject_stick(struct config_manager *manager, const char *cause)
{
	struct error error;
	error_set(&error, "nothing on the stick can play%s%s", *cause ? ": " : "", cause);
	set_usb_error(manager, &error);
	manager->stick_rejected = true;
}

const struct config_status *config_manager_status(const struct config_manager *manager)
{
	return &manager->status;
}
