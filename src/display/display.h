#pragma once

#include "display/cec.h"
#include "display/hotplug.h"
#include "display/output.h"

/* What the configuration asks of a display. Zero leaves everything open. */
struct display_request {
	char connector[PANEL_NAME_BYTES];
	struct mode_request mode;
	enum rgb_range rgb_range;
	bool cec;   /* the TV is to follow the display's power */
	bool alone; /* there is no other display, whose CEC adapter it might take */
	bool dims;  /* otherwise a backlight is left as it is found, until it is to be dimmed */
};

enum display_state {
	DISPLAY_SEARCHING,  /* the first scan is under way */
	DISPLAY_ABSENT,     /* nothing is connected, or it does not work */
	DISPLAY_OBSTRUCTED, /* another program has it, or we may not open it */
	DISPLAY_OFF,
	DISPLAY_ON,
};

enum dimmer {
	DIMMER_NONE, /* the picture itself must be dimmed */
	DIMMER_GAMMA,
	DIMMER_BACKLIGHT,
};

struct display_status {
	enum display_state state;
	struct error problem; /* why it is absent, or not as requested; else empty */
	uint64_t frames, missed_frames;
	enum cec_state cec;

	/* Of the panel that it has, or last had. `method` is NULL until one has worked. */
	struct panel_identity panel;
	const char *method;
	struct mode mode;
};

/*
 * One screen, for as long as the program runs: it finds a panel, paces frames, and recovers from
 * whatever happens to the panel. One thread at a time may use it, in this manner:
 *
 *     display_wait(display, fd, display_frame_start(display, wanted_ns));
 *     if (monotonic_ns() >= display_frame_start(display, wanted_ns)) {
 *         prepare the picture for the time display_begin_frame(display, wanted_ns);
 *         if ((buffer = display_acquire(display, &damage)))
 *             draw buffer->damage, then display_present(display);
 *     }
 */
struct display;

/*
 * Without `hotplug` it is headless, in the mode that display_configure names. Otherwise it asks for
 * a panel at the first display_wait.
 */
struct display *display_create(struct hotplug *hotplug, struct error *error);
/* It may block. */
void display_destroy(struct display *display);

void display_configure(struct display *display, const struct display_request *request);
void display_set_power(struct display *display, bool on);
const struct display_status *display_status(const struct display *display);

/* When display_wait will return at the latest, to see to the display itself. */
int64_t display_deadline(const struct display *display);
/* Sleeps until `fd` is readable, `deadline_ns` comes, or something happens to the display. */
void display_wait(struct display *display, int fd, int64_t deadline_ns);

/*
 * When to begin the next frame, if the picture next changes at `wanted_ns`. TIME_NEVER while no
 * frame can be shown.
 */
int64_t display_frame_start(const struct display *display, int64_t wanted_ns);
/* Returns when the frame will be seen. */
int64_t display_begin_frame(struct display *display, int64_t wanted_ns);
/* For the frame just begun: from 0 to DIMMING_BLACK. Returns what takes care of that. */
enum dimmer display_dim(struct display *display, int dimming);
/*
 * Asks for the frame just begun to be shown on two planes; if this fails, it is the buffer alone.
 * `changed` is about the lower picture. An underlay must be drawn whole for each presentation.
 */
bool display_use_planes(struct display *display, const struct planes *planes, bool changed);
/* Given what changed since the frame before: the buffer to draw, or NULL if all is up to date. */
const struct output_buffer *display_acquire(struct display *display, const struct region *damage);
/* It waits if the frame is a whole refresh early, as it can be with a longer interval. */
void display_present(struct display *display);
/* Each frame gets this many refresh periods, and is seen for as many. At first it is one. */
void display_set_interval(struct display *display, int periods);
