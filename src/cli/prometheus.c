/* People's dashboards and alerts depend on these names and labels: add, but never change. */

#include "cli/prometheus.h"

#include <stdio.h>
#include <string.h>

#include "base/util.h"
#include "daemon/control.h"

enum reading {
	READ_VALUE,   /* a number, or a switch as 0 or 1; no sample if it is null */
	READ_PRESENT, /* whether it is not null */
	READ_LENGTH,
	READ_STATE, /* a sample for each of the words, 1 for the one that holds */
	READ_LABEL, /* always 1, with the text as a label */
};

struct metric {
	const char *name;           /* a counter's ends in _total */
	const char *member, *inner; /* where the status has it; `inner` is optional */
	enum reading reading;
	const char *help;
	const char *const *words;
};

static const char *const sources[] = {"config", "last-good", "built-in", "usb", "standby", NULL};
static const char *const screen_states[] = {"on", "off", "absent", NULL};

static const struct metric machine_metrics[] = {
	{"build_info", "version", NULL, READ_LABEL, "The daemon's version."},
	{"uptime_seconds", "uptime_seconds", NULL, READ_VALUE, "Time since the daemon started."},
	{"show_source", "source", NULL, READ_STATE, "Where the show comes from.", sources},
	{"config_error", "config_error", NULL, READ_PRESENT, "Whether the show file was refused."},
	{"usb_error", "usb_error", NULL, READ_PRESENT, "Whether a USB stick was refused."},
	{"skipped_items", "skipped", NULL, READ_LENGTH, "Files and sections that cannot be shown."},
	{"clock_trusted", "clock", "trusted", READ_VALUE, "Whether the time is known."},
	{"temperature_celsius", "temperature_celsius", NULL, READ_VALUE,
     "The processor's temperature."},
	{"under_voltage", "under_voltage", NULL, READ_VALUE, "Whether the power supply is too weak."},
};

static const struct metric display_metrics[] = {
	{"screen_state", "screen", NULL, READ_STATE, "Lit, switched off, or not connected.",
     screen_states},
	{"brightness_percent", "brightness", NULL, READ_VALUE, "The level that the screen is set to."},
	{"display_error", "display_error", NULL, READ_PRESENT,
     "Whether the display is absent, or not in the mode asked for."},
	{"display_width_pixels", "display", "width", READ_VALUE, "The mode's width."},
	{"display_height_pixels", "display", "height", READ_VALUE, "The mode's height."},
	{"display_refresh_hertz", "display", "refresh_hz", READ_VALUE, "The mode's refresh rate."},
	{"slide_info", "slide", NULL, READ_LABEL, "The slide that is playing."},
	{"paused", "paused", NULL, READ_VALUE, "Whether the show is paused."},
	{"message_shown", "message", NULL, READ_VALUE, "Whether a message covers the show."},
	{"slide_starts_total", "slide_starts", NULL, READ_VALUE, "Slides started."},
	{"frames_total", "frames", NULL, READ_VALUE, "Frames presented; a still picture is one."},
	{"missed_frames_total", "missed_frames", NULL, READ_VALUE,
     "Refreshes for which a new frame came too late."},
};

static void print_heading(const char *name, const char *help)
{
	printf("# HELP vitrine_%s %s\n", name, help);
	printf("# TYPE vitrine_%s %s\n", name, strstr(name, "_total") ? "counter" : "gauge");
}

static void print_label(char separator, const char *name, const char *text)
{
	printf("%c%s=\"", separator, name);
	for (const char *c = text; *c; c++) {
		if (strchr("\\\"\n", *c))
			putchar('\\');
		putchar(*c == '\n' ? 'n' : *c);
	}
	putchar('"');
}

/* Either label may be NULL. The second is named after the metric's member. */
static void print_sample(const struct metric *metric, const char *display, const char *label,
                         double value)
{
	printf("vitrine_%s", metric->name);
	if (display)
		print_label('{', "display", display);
	if (label)
		print_label(display ? ',' : '{', metric->member, label);
	printf("%s %.15g\n", display || label ? "}" : "", value);
}

static void print_samples(const struct metric *metric, const json_t *object, const char *display)
{
	const json_t *value = json_object_get(object, metric->member);
	if (metric->inner)
		value = json_object_get(value, metric->inner);
	const char *text = json_string_value(value);
	switch (metric->reading) {
	case READ_VALUE:
		if (json_is_number(value))
			print_sample(metric, display, NULL, json_number_value(value));
		else if (json_is_boolean(value))
			print_sample(metric, display, NULL, json_is_true(value));
		break;
	case READ_PRESENT:
		print_sample(metric, display, NULL, text != NULL);
		break;
	case READ_LENGTH:
		print_sample(metric, display, NULL, (double)json_array_size(value));
		break;
	case READ_STATE:
		for (const char *const *word = metric->words; *word; word++)
			print_sample(metric, display, *word, text && strcmp(text, *word) == 0);
		break;
	case READ_LABEL:
		if (text)
			print_sample(metric, display, text, 1);
		break;
	}
}

void prometheus_print(const json_t *status)
{
	print_heading("up", "Whether the daemon answers.");
	printf("vitrine_up %d\n", status != NULL);
	if (!status)
		return;
	for (size_t i = 0; i < LENGTH_OF(machine_metrics); i++) {
		print_heading(machine_metrics[i].name, machine_metrics[i].help);
		print_samples(&machine_metrics[i], status, NULL);
	}
	const json_t *displays = json_object_get(status, "displays");
	for (size_t i = 0; i < LENGTH_OF(display_metrics); i++) {
		print_heading(display_metrics[i].name, display_metrics[i].help);
		for (size_t at = 0; at < json_array_size(displays); at++) {
			const json_t *display = json_array_get(displays, at);
			const char *name = member_text(display, "name");
			print_samples(&display_metrics[i], display, name ? name : "");
		}
	}
}
