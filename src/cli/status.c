#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "cli/control.h"
#include "cli/prometheus.h"
#include "daemon/control.h"
#include "media/budget.h"

static const char *text_of(const json_t *object, const char *name)
{
	const char *text = member_text(object, name);
	return text ? text : "";
}

static double number_of(const json_t *object, const char *name)
{
	return json_number_value(json_object_get(object, name));
}

static bool is_set(const json_t *object, const char *name)
{
	return json_is_true(json_object_get(object, name));
}

/* Leaves out a line that would be empty. */
PRINTF_LIKE(2, 3) static void print_line(const char *label, const char *format, ...)
{
	char line[4096];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(line, sizeof(line), format, arguments);
	va_end(arguments);
	blank_control_characters(line);
	if (*line)
		printf("%-14s %s\n", label, line);
}

static const char *reason_for_screen(const json_t *status)
{
	const char *cause = text_of(status, "off_cause");
	if (*text_of(status, "screen_override"))
		return strcmp(text_of(status, "screen_override"), "on") == 0
		           ? " (kept on until 'vitrine screen auto')"
		           : " (kept off until 'vitrine screen auto')";
	if (strcmp(cause, "sleep") == 0)
		return " (asleep until a touch or a key)";
	return *cause ? " (off hours)" : "";
}

static void print_brightness(const json_t *status)
{
	bool overridden = json_is_number(json_object_get(status, "brightness_override"));
	const char *dimmer = text_of(status, "dimmed_by");
	if (overridden || *dimmer)
		print_line("Brightness:", "%.0f%%%s%s%s", number_of(status, "brightness"),
		           *dimmer ? ", by " : "", dimmer,
		           overridden ? " (until 'vitrine brightness auto')" : "");
}

static void print_screen(const json_t *status)
{
	print_line("Name:", "%s", text_of(status, "name"));
	print_line("Screen:", "%s%s", text_of(status, "screen"), reason_for_screen(status));
	print_brightness(status);
	const json_t *display = json_object_get(status, "display");
	if (json_is_object(display))
		print_line("Display:", "%s, %.0fx%.0f at %.2f Hz, rotated %.0f (%s)",
		           text_of(display, "connector"), number_of(display, "width"),
		           number_of(display, "height"), number_of(display, "refresh_hz"),
		           number_of(display, "rotate"), text_of(display, "output"));
	print_line("Display error:", "%s", text_of(status, "display_error"));
	print_line("CEC:", "%s", text_of(status, "cec"));
}

static void print_quality(const json_t *quality)
{
	char size[64] = "full size", rate[64] = "every refresh";
	if (*text_of(quality, "enlarged_by"))
		snprintf(size, sizeof(size), "%.0f%% size, enlarged by %s", number_of(quality, "percent"),
		         text_of(quality, "enlarged_by"));
	if (number_of(quality, "refreshes_per_frame") > 1)
		snprintf(rate, sizeof(rate), "every %.0f refreshes",
		         number_of(quality, "refreshes_per_frame"));
	if (json_is_object(quality))
		print_line("Quality:", "%s, a frame %s%s", size, rate,
		           is_set(quality, "video_on_plane") ? ", video on a plane" : "");
}

static void print_playing(const json_t *status, const char *config)
{
	const char *slide = text_of(status, "slide");
	print_line("Slide:", "%s%s%s", *slide ? slide : "none",
	           is_set(status, "paused") ? " (paused)" : "",
	           is_set(status, "message") ? " (a message covers the screen)" : "");
	print_line("Playlist:", "%s", text_of(status, "playlist"));
	print_line("File:", "%s", text_of(status, "file"));
	const json_t *waiting = json_object_get(status, "waiting");
	for (size_t i = 0; i < json_array_size(waiting); i++) {
		const json_t *item = json_array_get(waiting, i);
		print_line("Waiting:", "%s: %s", text_of(item, "slide"), text_of(item, "cause"));
	}
	if (json_is_boolean(json_object_get(status, "in_step")))
		print_line("Sync:", "%s", is_set(status, "in_step") ? "in step" : "running free");
	print_line("Hash:", "%s", text_of(status, "hash"));
	print_line("Frames:", "%.0f shown, %.0f missed, %.0f in the last second",
	           number_of(status, "frames"), number_of(status, "missed_frames"),
	           number_of(status, "fps"));
	print_quality(json_object_get(status, "quality"));

	const char *source = text_of(status, "source");
	print_line("Playing from:", "%s", strcmp(source, "config") == 0 ? config : source);
}

static void print_displays(const json_t *status, bool all)
{
	const json_t *displays = json_object_get(status, "displays");
	size_t count = all ? json_array_size(displays) : 1;
	for (size_t i = 0; i < count; i++) {
		const json_t *display = all ? json_array_get(displays, i) : status;
		print_screen(display);
		print_playing(display, text_of(status, "config"));
		if (count > 1)
			putchar('\n');
	}
}

static void print_troubles(const json_t *status)
{
	print_line("Config error:", "%s", text_of(status, "config_error"));
	print_line("USB error:", "%s", text_of(status, "usb_error"));
	const json_t *skipped = json_object_get(status, "skipped");
	for (size_t i = 0; i < json_array_size(skipped); i++) {
		const json_t *item = json_array_get(skipped, i);
		print_line("Skipped:", "%s%s: %s", text_of(item, "file"), text_of(item, "section"),
		           text_of(item, "cause"));
	}
}

static void print_addresses(const json_t *status)
{
	const json_t *addresses = json_object_get(status, "addresses");
	for (size_t i = 0; i < json_array_size(addresses); i++) {
		const json_t *address = json_array_get(addresses, i);
		char age[32] = "no copy";
		if (json_is_number(json_object_get(address, "age_seconds")))
			snprintf(age, sizeof(age), "%.0f s old", number_of(address, "age_seconds"));
		const char *cause = text_of(address, "error");
		print_line("Address:", "%s: %s%s%s", text_of(address, "name"), age, *cause ? "; " : "",
		           cause);
	}
}

static void print_data(const json_t *status)
{
	const json_t *list = json_object_get(status, "data");
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *data = json_array_get(list, i);
		const char *cause = text_of(data, "error");
		double rows = number_of(data, "rows");
		char age[64] = "";
		if (json_is_number(json_object_get(data, "age_seconds")))
			snprintf(age, sizeof(age), ", %.0f s old", number_of(data, "age_seconds"));
		print_line("Data:", "%s, %.0f row%s%s%s%s", text_of(data, "name"), rows,
		           rows == 1 ? "" : "s", age, *cause ? ": " : "", cause);
	}
}

static void print_media(const json_t *status)
{
	print_addresses(status);
	const json_t *videos = json_object_get(status, "videos");
	for (size_t i = 0; i < json_array_size(videos); i++) {
		const json_t *video = json_array_get(videos, i);
		const char *decoding = text_of(video, "decoding"), *cause = text_of(video, "cause");
		print_line("Video:", "%s, %s%s%s%s", text_of(video, "file"),
		           strcmp(decoding, "waiting") == 0 ? "" : "in ", decoding, *cause ? ": " : "",
		           cause);
	}
	const json_t *music = json_object_get(status, "music");
	print_line("Music:", "%s%s%s", text_of(music, "name"), *text_of(music, "file") ? ", " : "",
	           text_of(music, "file"));
	print_line("Music error:", "%s", text_of(music, "error"));
	const json_t *memory = json_object_get(status, "memory");
	if (json_is_object(memory))
		print_line(
			"Memory:", "%.0f of %.0f MiB for media, %.0f of %.0f MiB for loops",
			number_of(memory, "media_bytes") / MIB, number_of(memory, "media_limit_bytes") / MIB,
			number_of(memory, "loop_bytes") / MIB, number_of(memory, "loop_limit_bytes") / MIB);
}

static void print_machine(const json_t *status)
{
	const json_t *clock = json_object_get(status, "clock");
	print_line("Clock:", "%s, %s", text_of(clock, "time"),
	           is_set(clock, "trusted") ? "trusted"
	                                    : "not trusted: schedules wait until it is set");
	if (json_is_number(json_object_get(status, "temperature_celsius")))
		print_line("Temperature:", "%.1f C", number_of(status, "temperature_celsius"));
	if (is_set(status, "under_voltage"))
		print_line("Power:", "under-voltage: the power supply is too weak");
}

static int run(const void *given, char **operands UNUSED)
{
	const struct control_options *options = given;
	if (options->json && options->prometheus)
		return cli_misuse("choose either --json or --prometheus");
	struct error error;
	json_t *status = control_ask(COMMAND_STATUS, options, json_object(), NULL, &error);
	if (options->prometheus)
		prometheus_print(status);
	if (!status)
		return cli_fail(&error);
	if (options->json)
		return cli_print_json(status);
	if (!options->prometheus) {
		print_displays(status, !options->display);
		print_troubles(status);
		print_data(status);
		print_media(status);
		print_machine(status);
	}
	json_decref(status);
	return EXIT_SUCCESS;
}

static const struct key status_options[] = {
	OPTION_JSON(struct control_options, json),
	{"prometheus", &key_switch, offsetof(struct control_options, prometheus), NULL,
     "print metrics for Prometheus"},
	OPTION_ONE_DISPLAY,
	OPTION_SOCKET,
	{0},
};

const struct command command_status = {
	.operands = "",
	.options = status_options,
	.run = run,
};
