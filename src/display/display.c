#include "display/display.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/mailbox.h"
#include "base/time.h"
#include "display/backlight.h"
#include "display/pacer.h"

#define FLIP_TIMEOUT_NS NS_PER_S
#define FIRST_RETRY_NS (50 * NS_PER_MS)
#define LONGEST_RETRY_NS (2 * NS_PER_S)
/* After this many failures for want of memory, a smaller mode is better than none. */
#define FAILURES_BEFORE_SMALLER_MODE 4
/* A TV that is still starting has no EDID yet, and not all signal when they do. */
#define EDID_PROBES 5
/* How long a driver goes without planes once it has refused some that had passed their test. */
#define PLANES_BAN_NS (600 * NS_PER_S)

/* What is tried next while commits keep failing. */
enum recovery {
	RECOVERY_NONE,
	RECOVERY_RETRY,
	RECOVERY_MODESET,
	RECOVERY_REOPEN,
};

struct display {
	struct display_request request;
	bool powered;
	struct display_status status;
	struct hotplug_client *client; /* NULL if headless */
	struct cec *cec;               /* NULL until it is first asked for */
	int failures;                  /* since the last flip */
	struct error logged;
	int edid_probes;
	int64_t scan_ns, probe_ns; /* when to request one */

	/* An output outlives an unplugging: its buffers might not be had again. */
	struct output *output;
	struct kms_card *card; /* the output's */
	struct mode best_mode; /* which the output may have fallen short of */
	struct pacer pacer;
	int back;
	bool stale; /* the panel does not show the latest frame */
	bool needs_modeset, range_changed;
	int64_t flip_deadline_ns;
	int64_t busy_deadline_ns; /* 0 unless the latest commit found the card busy */
	enum recovery recovery;

	bool uses_planes; /* in the frame begun */
	struct planes planes;
	int64_t planes_banned_until_ns;

	struct backlight backlight; /* the output's */
	bool sought_backlight;
	int gamma_dimming;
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
	/* Until a flip has proved the cure, the same trouble is not logged again. */
	if (*problem->message || display->failures == 0)
		display->logged = *problem;
	display->status.problem = *problem;
}

static void schedule_scan(struct display *display, int64_t delay_ns)
{
	display->scan_ns = min_int64(display->scan_ns, monotonic_ns() + delay_ns);
}

static void retry_later(struct display *display)
{
	int64_t delay_ns = FIRST_RETRY_NS << min_int(display->failures, 8);
	display->failures = min_int(display->failures + 1, 100);
	schedule_scan(display, min_int64(delay_ns, LONGEST_RETRY_NS));
}

static void close_output(struct display *display)
{
	if (display->output)
		display->output->backend->close(display->output);
	backlight_close(&display->backlight);
	display->sought_backlight = false;
	display->gamma_dimming = 0;
	display->output = NULL;
	display->card = NULL;
}

static void start_over(struct display *display, const struct error *cause)
{
	report_problem(display, cause);
	display->status.state = DISPLAY_ABSENT;
	close_output(display);
	hotplug_client_reopen_card(display->client);
	retry_later(display);
}

/* Makes the next frame a whole one, and sets the mode with it. */
static void force_modeset(struct display *display)
{
	struct output *output = display->output;
	for (int i = 0; i < output->buffer_count; i++)
		region_add(&output->buffers[i].damage, rect_of_size(output->mode.size));
	display->stale = display->needs_modeset = true;
}

static void recover(struct display *display, enum recovery least, const char *action, int code)
{
	bool gone = code == ENODEV || code == EACCES || code == EPERM;
	display->recovery =
		gone ? RECOVERY_REOPEN : (enum recovery)max_int(display->recovery + 1, least);
	if (display->recovery == RECOVERY_MODESET)
		force_modeset(display);
	if (display->recovery == RECOVERY_REOPEN) {
		struct error error;
		error_set_errno(&error, code, "%s: cannot %s", display->status.panel.name, action);
		start_over(display, &error);
	}
}

static int commit(struct display *display, enum commit_kind kind, int buffer)
{
	struct output *output = display->output;
	output->flip_pending = false;
	struct commit commit = {kind, buffer, display->request.rgb_range, NULL, display->gamma_dimming};
	if (display->uses_planes && kind != COMMIT_OFF)
		commit.planes = &display->planes;
	return output->backend->commit(output, &commit);
}

static void apply_power(struct display *display)
{
	display->status.state = display->powered ? DISPLAY_ON : DISPLAY_OFF;
	display->range_changed = false;
	force_modeset(display);
	if (display->powered)
		return;
	int code = commit(display, COMMIT_OFF, other_buffer(display));
	if (code != 0)
		recover(display, RECOVERY_REOPEN, "turn it off", code);
}

static bool open_output(struct display *display, const struct panel *panel, struct error *error)
{
	close_output(display);
	bool may_shrink = display->failures >= FAILURES_BEFORE_SMALLER_MODE;
	enum output_kind kind = panel->identity.kind;
	struct output *output = kind == OUTPUT_KMS     ? kms_open(panel, may_shrink, error)
	                        : kind == OUTPUT_FBDEV ? fbdev_open(panel, error)
	                                               : headless_open(panel, error);
	if (!output)
		return error_prefix(error, "%s", panel->identity.name);

	display->output = output;
	display->card = panel->card;
	display->best_mode = panel->modes[0];
	display->pacer = pacer_make(mode_period_ns(&output->mode), monotonic_ns());
	display->back = 0;
	display->recovery = RECOVERY_NONE;
	display->status.panel = panel->identity;
	display->status.method = output->method;
	display->status.mode = output->mode;
	return true;
}

static bool output_suits(const struct display *display, const struct panel *panel)
{
	return display->output && display->card == panel->card &&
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
	if (!mode_matches(&status->mode, display->request.mode))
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
	else if (display->edid_probes < EDID_PROBES && display->probe_ns == TIME_NEVER)
		display->probe_ns = monotonic_ns() + (NS_PER_S << ++display->edid_probes);
}

static void use_panel(struct display *display, struct panel *panel)
{
	modes_rank(panel->modes, panel->mode_count, panel->millimetres, display->request.mode);
	bool suits = output_suits(display, panel);
	struct error error;
	if (!suits && !open_output(display, panel, &error)) {
		report_problem(display, &error);
		display->status.state = DISPLAY_ABSENT;
		retry_later(display);
		return;
	}
	bool is_new = !suits || !is_present(display);
	report_mode(display, is_new);
	await_edid(display, panel);
	/* Most scans are about another display. A framebuffer cannot say what became of it. */
	if (is_new || panel->link_failed || display->range_changed ||
	    panel->identity.kind == OUTPUT_FBDEV)
		apply_power(display);
}

static void await_panel(struct display *display, const struct hotplug_event *event)
{
	report_problem(display, &event->problem);
	display->status.state = event->obstructed ? DISPLAY_OBSTRUCTED : DISPLAY_ABSENT;
	display->edid_probes = display->failures = 0;
	if (!event->panel.card || event->panel.card != display->card)
		close_output(display);
	/* A TV in standby may look unplugged, and CEC must know which one to wake. */
	if (*event->panel.identity.name)
		display->status.panel = event->panel.identity;
	if (event->obstructed)
		schedule_scan(display, NS_PER_S);
}

static void leave_panel(struct display *display)
{
	/* Otherwise the monitor would stay lit, and black. */
	if (display->output)
		commit(display, COMMIT_OFF, 0);
	close_output(display);
	if (is_present(display))
		display->status.state = DISPLAY_ABSENT;
	hotplug_client_release(display->client);
	schedule_scan(display, 0);
}

static void handle_hotplug(struct display *display)
{
	struct hotplug_event event;
	if (!hotplug_client_read(display->client, &event))
		return;
	if (event.kind == HOTPLUG_ASSIGNED)
		use_panel(display, &event.panel);
	else if (event.kind == HOTPLUG_ABSENT)
		await_panel(display, &event);
	else
		leave_panel(display);
	hotplug_event_finish(&event);
}

static void ask_when_due(struct display *display, bool devices_changed)
{
	int64_t now_ns = monotonic_ns();
	bool probe = now_ns >= display->probe_ns;
	if (!probe && !devices_changed && now_ns < display->scan_ns)
		return;
	bool asked = hotplug_client_request(display->client, display->request.connector,
	                                    probe || devices_changed);
	display->scan_ns = asked ? TIME_NEVER : now_ns + LONGEST_RETRY_NS;
	if (probe)
		display->probe_ns = TIME_NEVER;
}

static void open_headless(struct display *display)
{
	struct mode mode = mode_at_60_hertz(display->request.mode.size);
	if (display->request.mode.refresh_millihertz)
		mode.refresh_millihertz = display->request.mode.refresh_millihertz;
	struct panel panel = {.identity = {OUTPUT_HEADLESS, "headless"}, .modes = &mode};
	if (output_suits(display, &panel))
		return;
	struct error problem = {0};
	if (open_output(display, &panel, &problem))
		apply_power(display);
	else
		display->status.state = DISPLAY_ABSENT;
	report_problem(display, &problem);
}

struct display *display_create(struct hotplug *hotplug, struct error *error)
{
	struct display *display = allocate(1, sizeof(*display), error);
	if (!display)
		return NULL;
	display->powered = true;
	display->scan_ns = hotplug ? 0 : TIME_NEVER;
	display->probe_ns = TIME_NEVER;
	if (!hotplug || (display->client = hotplug_client_create(hotplug, error)))
		return display;
	free(display);
	return NULL;
}

void display_destroy(struct display *display)
{
	if (!display)
		return;
	close_output(display);
	hotplug_client_destroy(display->client);
	cec_destroy(display->cec);
	free(display);
}

void display_configure(struct display *display, const struct display_request *request)
{
	const struct display_request *old = &display->request;
	display->range_changed |= old->rgb_range != request->rgb_range;
	bool same = strcmp(old->connector, request->connector) == 0 && !display->range_changed &&
	            size_equal(old->mode.size, request->mode.size) &&
	            old->mode.refresh_millihertz == request->mode.refresh_millihertz;
	display->request = *request;
	if (!display->client)
		open_headless(display);
	else if (!same)
		schedule_scan(display, 0);

	struct error error;
	if (request->cec && display->client && !display->cec && !(display->cec = cec_create(&error)))
		log_warning("%s", error.message);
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
	display->recovery = RECOVERY_NONE;
	if (display->failures > 0)
		display->logged = display->status.problem;
	display->failures = 0;
}

static void follow_flip(struct display *display, int events)
{
	struct output *output = display->output;
	struct flip flip;
	if (output->backend->read_flip(output, &flip)) {
		output->flip_pending = false;
		/* The time may be that at which the blank will end, but no later. */
		int64_t time_ns = min_int64(flip.time_ns, monotonic_ns() + display->pacer.period_ns);
		display->status.missed_frames +=
			(uint64_t)pacer_note_flip(&display->pacer, flip.sequence, time_ns);
		note_flipped(display);
	} else if (events & (POLLERR | POLLHUP)) {
		recover(display, RECOVERY_REOPEN, "read its events", ENODEV);
	} else if (monotonic_ns() >= display->flip_deadline_ns) {
		output->flip_pending = false;
		display->back = other_buffer(display);
		recover(display, RECOVERY_MODESET, "complete a page flip", ETIMEDOUT);
	}
}

int64_t display_deadline(const struct display *display)
{
	int64_t deadline_ns = min_int64(display->scan_ns, display->probe_ns);
	if (display->cec)
		deadline_ns = min_int64(deadline_ns, cec_deadline(display->cec));
	if (display->output && display->output->flip_pending)
		return min_int64(deadline_ns, display->flip_deadline_ns);
	return deadline_ns;
}

static struct cec_request cec_request_of(const struct display *display)
{
	const struct panel_identity *panel = &display->status.panel;
	/* Without a connector any adapter will do, and that might be another display's. */
	bool can_choose = display->request.alone || *panel->name;
	/* Until the search has ended, nothing has said whether the power is to be on. */
	if (!display->request.cec || !can_choose || display->status.state == DISPLAY_SEARCHING)
		return (struct cec_request){0};
	return (struct cec_request){true, display->powered, panel->device.number, panel->connector_id};
}

void display_wait(struct display *display, int fd, int64_t deadline_ns)
{
	enum {
		CARD,
		SLOT,
		ASSIGNMENT,
		DEVICES,
		CALLER,
		CEC
	};
	const struct output *output = display->output;
	/* A still picture is not woken by the flips of the others on its card. */
	bool flipping = output && output->flip_pending;
	struct pollfd fds[CEC + CEC_FD_COUNT] = {
		[CARD] = {flipping ? output->event_fds[0] : -1, POLLIN},
		[SLOT] = {flipping ? output->event_fds[1] : -1, POLLIN},
		[ASSIGNMENT] = {display->client ? hotplug_client_fd(display->client) : -1, POLLIN},
		[DEVICES] = {display->client ? hotplug_client_device_fd(display->client) : -1, POLLIN},
		[CALLER] = {fd, POLLIN},
	};
	struct cec_request tv = cec_request_of(display);
	if (display->cec)
		cec_prepare(display->cec, tv, &fds[CEC]);
	poll_until(fds, display->cec ? LENGTH_OF(fds) : CEC,
	           min_int64(deadline_ns, display_deadline(display)));

	if (flipping)
		follow_flip(display, fds[CARD].revents | fds[SLOT].revents);
	if (fds[ASSIGNMENT].revents)
		handle_hotplug(display);
	ask_when_due(display, fds[DEVICES].revents && hotplug_client_devices_changed(display->client));
	enum cec_state state = display->cec ? cec_dispatch(display->cec, &fds[CEC]) : CEC_DISABLED;
	display->status.cec = tv.enabled ? state : CEC_DISABLED;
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

enum dimmer display_dim(struct display *display, int dimming)
{
	if (!display->sought_backlight && (dimming > 0 || display->request.dims)) {
		display->backlight = backlight_open("/sys/class/backlight", display->status.panel.name);
		display->sought_backlight = true;
	}
	enum dimmer dimmer = backlight_dim(&display->backlight, dimming) ? DIMMER_BACKLIGHT
	                     : display->output->has_gamma                ? DIMMER_GAMMA
	                                                                 : DIMMER_NONE;
	int gamma_dimming = dimmer == DIMMER_GAMMA ? dimming : 0;
	display->stale |= gamma_dimming != display->gamma_dimming;
	display->gamma_dimming = gamma_dimming;
	return dimmer;
}

bool display_use_planes(struct display *display, const struct planes *planes, bool changed)
{
	struct output *output = display->output;
	struct commit commit = {display->needs_modeset ? COMMIT_MODESET : COMMIT_FLIP, display->back,
	                        display->request.rgb_range, planes, display->gamma_dimming};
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

/* A mode that is being set on another output of the card can hold this one's CRTC for a while. */
static bool is_briefly_busy(struct display *display, int code)
{
	if (code != EBUSY)
		display->busy_deadline_ns = 0;
	else if (!display->busy_deadline_ns)
		display->busy_deadline_ns = monotonic_ns() + FLIP_TIMEOUT_NS;
	return monotonic_ns() < display->busy_deadline_ns;
}

void display_present(struct display *display)
{
	for (int64_t due_ns = pacer_finish(&display->pacer); monotonic_ns() < due_ns;)
		poll_until(NULL, 0, due_ns);

	struct output *output = display->output;
	bool modeset = display->needs_modeset;
	int code = commit(display, modeset ? COMMIT_MODESET : COMMIT_FLIP, display->back);
	if (is_briefly_busy(display, code))
		return;
	bool too_much = code == EINVAL || code == ERANGE || code == ENOSPC || code == ENOMEM;
	if (display->uses_planes && too_much) {
		display->planes_banned_until_ns = monotonic_ns() + PLANES_BAN_NS;
		return;
	}
	if (display->gamma_dimming > 0 && (code == EINVAL || code == ENOSYS || code == EOPNOTSUPP)) {
		output->has_gamma = false;
		return;
	}
	if (code != 0) {
		recover(display, RECOVERY_RETRY, modeset ? "set its mode" : "flip pages", code);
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
