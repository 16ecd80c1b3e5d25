#include "display/display.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/task.h"
#include "base/time.h"
#include "display/finder.h"
#include "display/pacer.h"

#define FLIP_TIMEOUT_NS NS_PER_S
#define FIRST_RETRY_NS (50 * NS_PER_MS)
#define LONGEST_RETRY_NS (2 * NS_PER_S)
/* After this many failures for want of memory, a smaller mode is better than none. */
#define FAILURES_BEFORE_FRUGAL 4
/* A TV that is still starting has no EDID yet, and not all signal when they do. */
#define EDID_PROBES 5
/* How long a driver goes without planes once it has refused some that had passed their test. */
#define PLANES_BAN_NS (600 * NS_PER_S)

/* What is tried next while commits keep failing. */
enum remedy {
	REMEDY_NONE,
	REMEDY_RETRY,
	REMEDY_MODESET,
	REMEDY_REOPEN,
};

struct display {
	enum output_kind kind;
	struct display_wish wish;
	bool powered;
	struct display_status status;
	struct finder *finder; /* NULL if headless */
	int failures;          /* since the last flip */
	struct error logged;
	int edid_probes;

	/* An output outlives an unplugging: its buffers might not be had again. */
	struct output *output;
	struct kms_card *card; /* the output's */
	struct mode best_mode; /* which the output may have fallen short of */
	struct pacer pacer;
	int back;
	bool stale; /* the panel does not show the latest frame */
	bool needs_modeset;
	int64_t flip_deadline_ns;
	enum remedy remedy;

	bool uses_planes; /* in the frame begun */
	struct planes planes;
	int64_t planes_banned_until_ns;
};

static bool is_present(const struct display *display)
{
	return display->status.state == DISPLAY_ON || display->status.state == DISPLAY_OFF;
}

static int other_buffer(const struct display *display)
{
	return (display->back + 1) % display->output->buffer_count;
}

static void report_problem(struct display *display, const struct error *problem)
{
	if (*problem->message && strcmp(problem->message, display->logged.message) != 0)
		log_warning("%s", problem->message);
	/* Until a flip has proved the cure, the same trouble is no news. */
	if (*problem->message || display->failures == 0)
		display->logged = *problem;
	display->status.problem = *problem;
}

static void retry_later(struct display *display)
{
	int64_t delay_ns = FIRST_RETRY_NS << min_int(display->failures, 8);
	display->failures = min_int(display->failures + 1, 100);
	finder_schedule(display->finder, monotonic_ns() + min_int64(delay_ns, LONGEST_RETRY_NS), false);
}

static void close_output(struct display *display)
{
	if (display->output)
		display->output->backend->close(display->output);
	display->output = NULL;
	display->card = NULL;
}

static void start_over(struct display *display, const struct error *cause)
{
	report_problem(display, cause);
	display->status.state = DISPLAY_ABSENT;
	close_output(display);
	finder_keep_only(display->finder, NULL);
	retry_later(display);
}

/* Makes the next frame a whole one, and sets the mode with it. */
static void relight(struct display *display)
{
	struct output *output = display->output;
	for (int i = 0; i < output->buffer_count; i++)
		region_add(&output->buffers[i].damage, rect_of_size(output->mode.size));
	display->stale = display->needs_modeset = true;
}

static void recover(struct display *display, enum remedy least, const char *action, int code)
{
	bool gone = code == ENODEV || code == EACCES || code == EPERM;
	display->remedy = gone ? REMEDY_REOPEN : (enum remedy)max_int(display->remedy + 1, least);
	if (display->remedy == REMEDY_MODESET)
		relight(display);
	if (display->remedy == REMEDY_REOPEN) {
		struct error error;
		error_set_errno(&error, code, "%s: cannot %s", display->status.panel.name, action);
		start_over(display, &error);
	}
}

static int commit(struct display *display, enum commit_kind kind, int buffer)
{
	struct output *output = display->output;
	output->flip_pending = false;
	struct commit commit = {kind, buffer, display->wish.rgb_range};
	if (display->uses_planes && kind != COMMIT_OFF)
		commit.planes = &display->planes;
	return output->backend->commit(output, &commit);
}

static void apply_power(struct display *display)
{
	display->status.state = display->powered ? DISPLAY_ON : DISPLAY_OFF;
	relight(display);
	if (display->powered)
		return;
	int code = commit(display, COMMIT_OFF, other_buffer(display));
	if (code != 0)
		recover(display, REMEDY_REOPEN, "turn it off", code);
}

static bool open_output(struct display *display, const struct panel *panel, struct error *error)
{
	/* Otherwise a monitor that we leave would stay lit, and black. */
	if (display->output && strcmp(display->status.panel.name, panel->identity.name) != 0)
		commit(display, COMMIT_OFF, 0);
	close_output(display);

	bool frugal = display->failures >= FAILURES_BEFORE_FRUGAL;
	enum output_kind kind = panel->identity.kind;
	struct output *output = kind == OUTPUT_KMS     ? kms_open(panel, frugal, error)
	                        : kind == OUTPUT_FBDEV ? fbdev_open(panel, error)
	                                               : headless_open(panel, error);
	if (!output)
		return error_prefix(error, "%s", panel->identity.name);

	display->output = output;
	display->card = panel->card;
	display->best_mode = panel->modes[0];
	display->pacer = pacer_make(mode_period_ns(&output->mode), monotonic_ns());
	display->back = 0;
	display->remedy = REMEDY_NONE;
	display->status.panel = panel->identity;
	display->status.method = output->method;
	display->status.mode = output->mode;
	return true;
}

static bool output_suits(const struct display *display, const struct panel *panel)
{
	const struct panel_identity *ours = &display->status.panel, *found = &panel->identity;
	return display->output && display->card == panel->card &&
	       ours->connector_id == found->connector_id && strcmp(ours->name, found->name) == 0 &&
	       strcmp(ours->driver, found->driver) == 0 &&
	       mode_equal(&display->best_mode, &panel->modes[0]);
}

static void report_mode(struct display *display, bool changed)
{
	const struct display_status *status = &display->status;
	struct size size = status->mode.size;
	double hertz = status->mode.refresh_millihertz / 1000.0;
	/* A display that fails again and again is announced once. */
	if (changed && display->failures <= 1)
		log_info("%s: %dx%d at %.2f Hz (%s)", status->panel.name, size.width, size.height, hertz,
		         status->method);

	struct error problem = {0};
	if (!mode_grants(&status->mode, display->wish.mode))
		error_set(&problem, "%s does not take the mode asked for; using %dx%d at %.2f Hz",
		          status->panel.name, size.width, size.height, hertz);
	else if (!mode_equal(&status->mode, &display->best_mode))
		error_set(&problem, "%s: the driver refused %dx%d; using %dx%d at %.2f Hz",
		          status->panel.name, display->best_mode.size.width, display->best_mode.size.height,
		          size.width, size.height, hertz);
	report_problem(display, &problem);
}

static void await_edid(struct display *display, const struct panel *panel)
{
	if (!panel->lacks_edid)
		display->edid_probes = 0;
	else if (display->edid_probes < EDID_PROBES)
		finder_schedule(display->finder, monotonic_ns() + (NS_PER_S << ++display->edid_probes),
		                true);
}

static void use_panel(struct display *display, struct panel *panel)
{
	modes_rank(panel->modes, panel->mode_count, display->wish.mode);
	bool suits = output_suits(display, panel);
	struct error error;
	finder_keep_only(display->finder, panel->card);
	if (!suits && !open_output(display, panel, &error)) {
		report_problem(display, &error);
		display->status.state = DISPLAY_ABSENT;
		retry_later(display);
		return;
	}
	report_mode(display, !suits || !is_present(display));
	await_edid(display, panel);
	/* Even if nothing seems to have changed: the monitor may have been away in between. */
	apply_power(display);
}

static bool is_listed(const struct display *display, const struct survey *survey)
{
	for (int i = 0; i < survey->panel_count; i++) {
		const struct panel *panel = &survey->panels[i];
		if (panel->card == display->card &&
		    strcmp(panel->identity.name, display->status.panel.name) == 0)
			return true;
	}
	return false;
}

static void use_survey(struct display *display, struct survey *survey)
{
	struct error error;
	struct panel *panel = survey_choose(survey, display->kind, display->wish.connector, &error);
	if (panel) {
		use_panel(display, panel);
		return;
	}
	report_problem(display, &error);
	display->status.state = survey->obstructed ? DISPLAY_OBSTRUCTED : DISPLAY_ABSENT;
	display->edid_probes = 0;
	if (!is_listed(display, survey))
		close_output(display);
	display->failures = 0;
	if (survey->obstructed)
		finder_schedule(display->finder, monotonic_ns() + NS_PER_S, false);
}

static bool open_headless(struct display *display, struct size size, struct error *error)
{
	struct mode mode = mode_at_60_hertz(size);
	struct panel panel = {.identity = {OUTPUT_HEADLESS, "headless"}, .modes = &mode};
	if (!open_output(display, &panel, error))
		return false;
	apply_power(display);
	return true;
}

struct display *display_create(enum output_kind kind, struct size headless_size,
                               struct error *error)
{
	struct display *display = allocate(1, sizeof(*display), error);
	if (!display)
		return NULL;
	display->kind = kind;
	display->powered = true;
	if (kind == OUTPUT_HEADLESS ? open_headless(display, headless_size, error)
	                            : (display->finder = finder_create(kind, error)) != NULL)
		return display;
	free(display);
	return NULL;
}

void display_destroy(struct display *display)
{
	if (!display)
		return;
	/* The console first: removing a buffer that is being shown would turn the monitor off. */
	finder_destroy(display->finder);
	close_output(display);
	free(display);
}

void display_configure(struct display *display, const struct display_wish *wish)
{
	const struct display_wish *old = &display->wish;
	bool same = strcmp(old->connector, wish->connector) == 0 && old->rgb_range == wish->rgb_range &&
	            size_equal(old->mode.size, wish->mode.size) &&
	            old->mode.refresh_millihertz == wish->mode.refresh_millihertz;
	display->wish = *wish;
	if (!same && display->finder)
		finder_schedule(display->finder, 0, false);
}

void display_set_power(struct display *display, bool on)
{
	if (display->powered == on)
		return;
	display->powered = on;
	if (is_present(display))
		apply_power(display);
}

const struct display_status *display_status(const struct display *display)
{
	return &display->status;
}

static void note_flipped(struct display *display)
{
	display->status.frames++;
	display->remedy = REMEDY_NONE;
	if (display->failures > 0)
		display->logged = display->status.problem;
	display->failures = 0;
}

static void follow_flip(struct display *display, short events)
{
	struct output *output = display->output;
	struct flip flip;
	if (events & POLLIN && output->backend->read_flip(output, &flip) && output->flip_pending) {
		output->flip_pending = false;
		/* The time may be that at which the blank will end, but no later. */
		int64_t time_ns = min_int64(flip.time_ns, monotonic_ns() + display->pacer.period_ns);
		display->status.missed_frames +=
			(uint64_t)pacer_note_flip(&display->pacer, flip.sequence, time_ns);
		note_flipped(display);
	} else if (events & (POLLERR | POLLHUP)) {
		recover(display, REMEDY_REOPEN, "read its events", ENODEV);
	} else if (output->flip_pending && monotonic_ns() >= display->flip_deadline_ns) {
		output->flip_pending = false;
		display->back = other_buffer(display);
		recover(display, REMEDY_MODESET, "complete a page flip", ETIMEDOUT);
	}
}

int64_t display_deadline(const struct display *display)
{
	int64_t deadline_ns = display->finder ? finder_deadline(display->finder) : TIME_NEVER;
	if (display->output && display->output->flip_pending)
		return min_int64(deadline_ns, display->flip_deadline_ns);
	return deadline_ns;
}

void display_wait(struct display *display, int fd, int64_t deadline_ns)
{
	struct output *output = display->output;
	struct pollfd fds[2 + FINDER_POLL_COUNT] = {
		{fd, POLLIN},
		{output ? output->event_fd : -1, POLLIN},
	};
	if (display->finder)
		finder_prepare_poll(display->finder, &fds[2]);
	deadline_ns = min_int64(deadline_ns, display_deadline(display));
	poll_until(fds, display->finder ? LENGTH_OF(fds) : 2, deadline_ns);

	if (output)
		follow_flip(display, fds[1].revents);
	if (display->finder) {
		struct survey *survey = finder_begin_turn(display->finder, &fds[2]);
		if (survey)
			use_survey(display, survey);
		finder_end_turn(display->finder);
	}
}

int64_t display_frame_start(const struct display *display, int64_t wanted_ns)
{
	if (display->status.state != DISPLAY_ON || display->output->flip_pending)
		return TIME_NEVER;
	return pacer_start_for(&display->pacer, display->stale ? 0 : wanted_ns);
}

int64_t display_begin_frame(struct display *display, int64_t wanted_ns)
{
	display->uses_planes = false;
	int64_t missed = pacer_begin(&display->pacer, monotonic_ns(), wanted_ns);
	/* Frames that had no panel to go to were not missed. */
	if (!display->needs_modeset)
		display->status.missed_frames += (uint64_t)missed;
	return display->pacer.slot_ns;
}

bool display_use_planes(struct display *display, const struct planes *planes, bool changed)
{
	struct output *output = display->output;
	struct commit commit = {display->needs_modeset ? COMMIT_MODESET : COMMIT_FLIP, display->back,
	                        display->wish.rgb_range, planes};
	display->planes = *planes;
	display->uses_planes = output->backend->try_planes &&
	                       monotonic_ns() >= display->planes_banned_until_ns &&
	                       output->backend->try_planes(output, &commit) == 0;
	display->stale |= display->uses_planes && changed;
	return display->uses_planes;
}

const struct output_buffer *display_acquire(struct display *display, const struct region *damage)
{
	struct output *output = display->output;
	for (int i = 0; i < output->buffer_count; i++)
		region_add_region(&output->buffers[i].damage, damage);
	display->stale |= damage->count > 0;
	return display->stale ? &output->buffers[display->back] : NULL;
}

void display_present(struct display *display)
{
	for (int64_t due_ns = pacer_finish(&display->pacer); monotonic_ns() < due_ns;)
		poll_until(NULL, 0, due_ns);

	struct output *output = display->output;
	bool modeset = display->needs_modeset;
	int code = commit(display, modeset ? COMMIT_MODESET : COMMIT_FLIP, display->back);
	bool too_much = code == EINVAL || code == ERANGE || code == ENOSPC || code == ENOMEM;
	if (display->uses_planes && too_much) {
		display->planes_banned_until_ns = monotonic_ns() + PLANES_BAN_NS;
		return;
	}
	if (code != 0) {
		recover(display, REMEDY_RETRY, modeset ? "set its mode" : "flip pages", code);
		return;
	}
	output->buffers[display->back].damage = (struct region){0};
	display->back = other_buffer(display);
	display->stale = display->needs_modeset = false;

	int64_t now_ns = monotonic_ns();
	display->flip_deadline_ns = now_ns + FLIP_TIMEOUT_NS;
	if (modeset) {
		display->pacer.slot_ns = max_int64(display->pacer.slot_ns, now_ns);
		display->status.frames++;
	} else if (!output->flip_pending) {
		note_flipped(display);
	}
}

void display_set_interval(struct display *display, int periods)
{
	display->pacer.interval = periods;
}
