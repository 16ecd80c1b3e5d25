#include "daemon/repertoire.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/task.h"
#include "daemon/state.h"
#include "daemon/stick.h"

/* How many runs in a row have neither settled nor exited cleanly. */
#define STARTS_NOTE "unsettled-starts"
#define CRASHES_FOR_LAST_GOOD 3
#define CRASHES_FOR_BUILTIN 5
/* systemd mounts sticks only while this exists. */
#define USB_NOTE "usb"

/* One of each kind runs at a time, so that a stalled stick never holds up a reload. */
enum chore_kind {
	CHORE_CONFIG,
	CHORE_STICK,
	CHORE_SETTLE,
	CHORE_KINDS,
};

struct chore {
	struct task task;
	struct paths paths;
	struct show *given; /* the machine's own show, or NULL if there is none yet, or none to save */
	uint64_t ticket;

	struct show *loaded;
	enum show_origin origin;
	struct error error;
};

struct repertoire {
	struct paths paths;
	int wakeup_fd;
	struct repertoire_status status;
	struct show *own, *stick;
	enum show_origin own_origin;
	uint64_t ticket;
	bool wanted[CHORE_KINDS];
	struct chore *running[CHORE_KINDS];
};

static int64_t count_start(const struct paths *paths)
{
	int64_t crashes = 0;
	state_read_note(paths->notes, STARTS_NOTE, &crashes);
	crashes = max_int64(0, min_int64(crashes, CRASHES_FOR_BUILTIN));
	struct error error;
	if (!state_write_note(paths->notes, STARTS_NOTE, crashes + 1, &error))
		log_warning("%s", error.message);
	return crashes;
}

static void fall_back(struct chore *chore, bool to_last_good)
{
	struct error error;
	chore->origin = ORIGIN_LAST_GOOD;
	if (to_last_good && (chore->loaded = state_load_show(chore->paths.state, &error)))
		return;
	chore->origin = ORIGIN_BUILTIN;
	if (!(chore->loaded = show_builtin(&error)))
		log_error("%s", error.message);
}

static void load_config(struct task *task)
{
	struct chore *chore = CONTAINER_OF(task, struct chore, task);
	int64_t crashes = chore->given ? 0 : count_start(&chore->paths);
	if (crashes >= CRASHES_FOR_LAST_GOOD)
		error_set(&chore->error, "%s: set aside after repeated crashes; reload to try it again",
		          chore->paths.config);
	else if ((chore->loaded = show_load(chore->paths.config, NULL, &chore->error)))
		chore->error = (struct error){0};
	if (!chore->loaded && !chore->given)
		fall_back(chore, crashes < CRASHES_FOR_BUILTIN);
}

static void load_stick(struct task *task)
{
	struct chore *chore = CONTAINER_OF(task, struct chore, task);
	int64_t unused;
	if (!chore->given->system.usb)
		state_remove_note(chore->paths.notes, USB_NOTE);
	else if (state_read_note(chore->paths.notes, USB_NOTE, &unused) ||
	         state_write_note(chore->paths.notes, USB_NOTE, 1, &chore->error))
		chore->loaded = stick_load(chore->paths.usb, chore->given, &chore->error);
}

static void settle(const struct paths *paths, const struct show *proven)
{
	struct error error;
	state_remove_note(paths->notes, STARTS_NOTE);
	if (proven && !state_save_show(paths->state, proven, &error))
		log_warning("cannot keep the last good configuration: %s", error.message);
}

static void run_settle(struct task *task)
{
	struct chore *chore = CONTAINER_OF(task, struct chore, task);
	settle(&chore->paths, chore->given);
}

static void destroy_chore(struct task *task)
{
	struct chore *chore = CONTAINER_OF(task, struct chore, task);
	show_unref(chore->given);
	show_unref(chore->loaded);
	free(chore);
}

/* Only a configuration that is really playing has proved anything. */
static struct show *show_to_save(const struct repertoire *repertoire)
{
	return repertoire->status.origin == ORIGIN_CONFIG ? repertoire->status.show : NULL;
}

static bool start_chore(struct repertoire *repertoire, enum chore_kind kind, struct error *error)
{
	static void (*const runs[])(struct task *) = {load_config, load_stick, run_settle};
	struct chore *chore = allocate(1, sizeof(*chore), error);
	if (!chore)
		return false;
	struct show *given = kind == CHORE_SETTLE ? show_to_save(repertoire) : repertoire->own;
	chore->task = (struct task){runs[kind], destroy_chore};
	chore->paths = repertoire->paths;
	chore->given = given ? show_ref(given) : NULL;
	chore->ticket = repertoire->ticket;
	if (!task_start(&chore->task, repertoire->wakeup_fd, error))
		return false;
	repertoire->running[kind] = chore;
	repertoire->wanted[kind] = false;
	return true;
}

/* A chore that cannot start stays wanted, and is tried again with the next update. */
static void start_chores(struct repertoire *repertoire)
{
	for (enum chore_kind kind = 0; kind < CHORE_KINDS; kind++) {
		struct error error;
		if (repertoire->wanted[kind] && !repertoire->running[kind] &&
		    !start_chore(repertoire, kind, &error))
			log_warning("%s", error.message);
	}
}

static void want(struct repertoire *repertoire, enum chore_kind kind)
{
	repertoire->wanted[kind] = true;
	start_chores(repertoire);
}

static void swap_shows(struct show **a, struct show **b)
{
	struct show *first = *a;
	*a = *b;
	*b = first;
}

static void take_config(struct repertoire *repertoire, struct chore *chore)
{
	static const char *const instead[] = {
		[ORIGIN_CONFIG] = "the show goes on unchanged",
		[ORIGIN_LAST_GOOD] = "playing the last good configuration",
		[ORIGIN_BUILTIN] = "playing the built-in show",
	};
	repertoire->status.config_error = chore->error;
	repertoire->status.served_ticket = chore->ticket;
	if (*chore->error.message)
		log_error("%s; %s", chore->error.message, instead[chore->origin]);
	else
		log_info("loaded %s", chore->paths.config);
	if (!chore->loaded)
		return;
	swap_shows(&repertoire->own, &chore->loaded);
	repertoire->own_origin = chore->origin;
	repertoire->wanted[CHORE_STICK] = true;
}

static bool same_stick(const struct show *a, const struct show *b)
{
	return a && b && a->host == b->host && strcmp(a->base_folder, b->base_folder) == 0 &&
	       strcmp(a->text, b->text) == 0;
}

static void take_stick(struct repertoire *repertoire, struct chore *chore)
{
	struct error *known = &repertoire->status.usb_error;
	if (*chore->error.message && strcmp(chore->error.message, known->message) != 0)
		log_warning("USB stick: %s", chore->error.message);
	*known = chore->error;
	if (same_stick(chore->loaded, repertoire->stick))
		return;
	if (chore->loaded)
		log_info("playing the USB stick at %s", chore->loaded->base_folder);
	else if (repertoire->stick)
		log_info("no longer playing the USB stick");
	swap_shows(&repertoire->stick, &chore->loaded);
}

void repertoire_update(struct repertoire *repertoire)
{
	for (enum chore_kind kind = 0; kind < CHORE_KINDS; kind++) {
		struct chore *chore = repertoire->running[kind];
		if (!chore || !task_finished(&chore->task))
			continue;
		if (kind == CHORE_CONFIG)
			take_config(repertoire, chore);
		else if (kind == CHORE_STICK)
			take_stick(repertoire, chore);
		task_join(&chore->task);
		repertoire->running[kind] = NULL;
	}

	struct repertoire_status *status = &repertoire->status;
	struct show *best = repertoire->stick ? repertoire->stick : repertoire->own;
	if (best != status->show) {
		show_unref(status->show);
		status->show = show_ref(best);
		status->origin = repertoire->stick ? ORIGIN_USB : repertoire->own_origin;
	}
	start_chores(repertoire);
}

struct repertoire *repertoire_create(const struct paths *paths, int wakeup_fd, struct error *error)
{
	struct repertoire *repertoire = allocate(1, sizeof(*repertoire), error);
	if (!repertoire)
		return NULL;
	repertoire->paths = *paths;
	repertoire->wakeup_fd = wakeup_fd;
	if (start_chore(repertoire, CHORE_CONFIG, error))
		return repertoire;
	free(repertoire);
	return NULL;
}

void repertoire_destroy(struct repertoire *repertoire)
{
	if (!repertoire)
		return;
	/* A load may be stuck on a mount for good, but a save is worth waiting for. */
	for (enum chore_kind kind = 0; kind < CHORE_KINDS; kind++) {
		if (repertoire->running[kind])
			(kind == CHORE_SETTLE ? task_join : task_release)(&repertoire->running[kind]->task);
	}
	settle(&repertoire->paths, show_to_save(repertoire));
	state_remove_note(repertoire->paths.notes, USB_NOTE);
	show_unref(repertoire->status.show);
	show_unref(repertoire->stick);
	show_unref(repertoire->own);
	free(repertoire);
}

uint64_t repertoire_reload(struct repertoire *repertoire)
{
	repertoire->ticket++;
	want(repertoire, CHORE_CONFIG);
	return repertoire->ticket;
}

void repertoire_look_for_stick(struct repertoire *repertoire)
{
	if (repertoire->own && repertoire->own->system.usb)
		want(repertoire, CHORE_STICK);
}

void repertoire_settle(struct repertoire *repertoire)
{
	want(repertoire, CHORE_SETTLE);
}

const struct repertoire_status *repertoire_status(const struct repertoire *repertoire)
{
	return &repertoire->status;
}
