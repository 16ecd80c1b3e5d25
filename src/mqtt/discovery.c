/* The format is that of https://www.home-assistant.io/integrations/mqtt/#mqtt-discovery. */

#include "mqtt/discovery.h"

#include <stdio.h>
#include <string.h>

#include "daemon/control.h"
#include "mqtt/topics.h"

/* The longest state that Home Assistant keeps. */
#define CLIPPED "[:255]"

struct entity {
	const char *key; /* ends its unique ID, so it never changes */
	const char *platform, *name;
	/* Optional: a Jinja expression, where `it` is the status of the machine or the display. */
	const char *state;
	/* Optional: the command that it sends, and the member that takes the user's input. */
	const char *command, *input;
	const char *options; /* further ones, as JSON */
	bool machine_only;
	/* Optional: a further member of its command, as JSON. A switch has two whole commands. */
	const char *member;
	struct {
		const char *command, *member;
	} off;
};

#define DIAGNOSTIC "\"entity_category\": \"diagnostic\""
#define PROBLEM "{\"device_class\": \"problem\", " DIAGNOSTIC "}"
#define ICON(name) "{\"icon\": \"mdi:" name "\"}"

static const struct entity entities[] = {
	{"slide", "select", "Slide", "it.slide if it.slide in value_json.slides else none", "show",
     "slide", ICON("presentation")},
	{"playlist", "sensor", "Playlist", "it.playlist", .options = ICON("playlist-play")},
	{"screen", "sensor", "Screen", "it.screen",
     .options = "{\"device_class\": \"enum\", \"options\": [\"on\", \"off\", \"absent\"]}"},
	{"power", "switch", "Screen power", "'OFF' if it.off_cause else 'ON'", "screen",
     .options = ICON("television"), .member = "\"state\": \"on\"",
     .off = {"screen", "\"state\": \"off\""}},
	{"power-auto", "button", "Screen by schedule", NULL, "screen",
     .options = ICON("calendar-clock"), .member = "\"state\": \"auto\""},
	{"brightness", "number", "Brightness", "it.brightness", "brightness", "level",
     "{\"icon\": \"mdi:brightness-6\", \"min\": 0, \"max\": 100, \"step\": 1, "
     "\"mode\": \"slider\", \"unit_of_measurement\": \"%\"}"},
	{"brightness-auto", "button", "Brightness by schedule", NULL, "brightness",
     .options = ICON("brightness-auto"), .member = "\"level\": \"auto\""},
	{"overridden", "binary_sensor", "Schedule overridden",
     "'ON' if it.screen_override or it.brightness_override is number else 'OFF'",
     .options = ICON("calendar-remove")},
	{"paused", "switch", "Paused", "'ON' if it.paused else 'OFF'", "pause",
     .options = ICON("pause"), .off = {"resume"}},
	{"next", "button", "Next slide", NULL, "next", .options = ICON("skip-next")},
	{"previous", "button", "Previous slide", NULL, "previous", .options = ICON("skip-previous")},
	{"message", "notify", "Message", NULL, "message", "text", "{}"},
	{"alert", "notify", "Alert", NULL, "message", "text", ICON("alert"),
     .member = "\"style\": \"alert\""},
	{"clear-message", "button", "Clear message", NULL, "clear-message",
     .options = ICON("message-off")},
	{"take-screenshot", "button", "Take screenshot", NULL, "screenshot", .options = ICON("camera")},
	{"screenshot", "image", "Screenshot", .options = "{\"content_type\": \"image/png\"}"},
	{"missed-frames", "sensor", "Missed frames", "it.missed_frames",
     .options = "{\"state_class\": \"total_increasing\", " DIAGNOSTIC "}"},

	{"reload", "button", "Reload", NULL, "reload", NULL,
     "{\"icon\": \"mdi:reload\", \"entity_category\": \"config\"}", true},
	{"problem", "binary_sensor", "Problem",
     "'ON' if it.config_error or it.usb_error or it.skipped or it.under_voltage else 'OFF'", NULL,
     NULL, PROBLEM, true},
	{"music", "sensor", "Music",
     "it.music.file.split('/')[-1]" CLIPPED " if it.music and it.music.file else none",
     .options = ICON("music"), .machine_only = true},
	{"config-error", "sensor", "Configuration error", "(it.config_error or 'OK')" CLIPPED, NULL,
     NULL, "{" DIAGNOSTIC "}", true},
	{"skipped", "sensor", "Skipped files", "it.skipped | length", NULL, NULL,
     "{\"state_class\": \"measurement\", " DIAGNOSTIC "}", true},
	{"temperature", "sensor", "Temperature", "it.temperature_celsius", NULL, NULL,
     "{\"device_class\": \"temperature\", \"unit_of_measurement\": \"°C\", "
     "\"state_class\": \"measurement\", " DIAGNOSTIC "}",
     true},
};

struct device {
	const struct settings *settings;
	const json_t *status;
	const char *id;
	const char *display; /* NULL for the machine */
	size_t index;        /* of the display */
};

static json_t *own_topic(const struct device *device, const char *end)
{
	return json_sprintf("%s%s", device->settings->screen_topic, end);
}

/* A command without its closing brace. The display's name is escaped so that Jinja ignores it. */
static void begin_command(char text[static TOPIC_SIZE * 2], const struct device *device,
                          const char *command, const char *member)
{
	text += sprintf(text, "{\"command\": \"%s\"", command);
	if (member)
		text += sprintf(text, ", %s", member);
	if (!device->display)
		return;
	text = stpcpy(text, ", \"display\": \"");
	for (size_t i = 0; device->display[i] && i < SHOW_MAX_NAME_BYTES; i++) {
		unsigned char byte = (unsigned char)device->display[i];
		text += byte < ' ' || strchr("\"\\{", byte) ? sprintf(text, "\\u%04x", byte)
		                                            : sprintf(text, "%c", byte);
	}
	stpcpy(text, "\"");
}

/* `member` and `input` are optional. */
static void add_command(json_t *config, const char *option, const struct device *device,
                        const char *command, const char *member, const char *input)
{
	char start[TOPIC_SIZE * 2];
	begin_command(start, device, command, member);
	json_object_set_new(config, "command_topic", own_topic(device, TOPIC_COMMAND));
	json_object_set_new(config, option,
	                    input ? json_sprintf("%s, \"%s\": {{ value | to_json }} }", start, input)
	                          : json_sprintf("%s}", start));
}

static void add_state(json_t *config, const struct device *device, const char *expression)
{
	char place[48] = "";
	if (device->display)
		snprintf(place, sizeof(place), ".displays[%zu]", device->index);
	json_object_set_new(config, "state_topic", own_topic(device, TOPIC_STATUS));
	json_object_set_new(config, "value_template",
	                    json_sprintf("{%% set it = value_json%s %%}{{ %s }}", place, expression));
}

static void add_platform_options(json_t *config, const struct device *device,
                                 const struct entity *entity)
{
	const char *platform = entity->platform;
	if (strcmp(platform, "select") == 0) {
		json_object_set(config, "options", json_object_get(device->status, "slides"));
	} else if (strcmp(platform, "switch") == 0) {
		add_command(config, "payload_on", device, entity->command, entity->member, NULL);
		add_command(config, "payload_off", device, entity->off.command, entity->off.member, NULL);
		json_object_update_new(config,
		                       json_pack("{s:s, s:s}", "state_on", "ON", "state_off", "OFF"));
	} else if (strcmp(platform, "image") == 0) {
		char topic[TOPIC_SIZE];
		topic_of_screenshot(topic, device->display);
		json_object_set_new(config, "image_topic", own_topic(device, topic + 1));
	}
}

static json_t *describe_entity(const struct device *device, const struct entity *entity)
{
	json_t *config = json_pack("{s:s, s:s, s:s++}", "platform", entity->platform, "name",
	                           entity->name, "unique_id", device->id, "-", entity->key);
	if (entity->state)
		add_state(config, device, entity->state);
	if (entity->command && !entity->off.command)
		add_command(config, entity->input ? "command_template" : "payload_press", device,
		            entity->command, entity->member, entity->input);
	add_platform_options(config, device, entity);
	json_object_update_new(config, json_loads(entity->options, 0, NULL));
	return config;
}

static void add_device(json_t *devices, const struct device *device)
{
	const struct settings *settings = device->settings;
	json_t *components = json_object();
	for (const struct entity *each = entities; each < entities + LENGTH_OF(entities); each++) {
		if (!each->machine_only || !device->display)
			json_object_set_new(components, each->key, describe_entity(device, each));
	}
	json_t *version = json_object_get(device->status, "version");
	json_t *name = device->display ? json_sprintf("%s %s", settings->name, device->display)
	                               : json_string(settings->name);
	json_t *identity = json_pack("{s:[s], s:o, s:s, s:O*, s:s*}", "identifiers", device->id, "name",
	                             name, "model", "Vitrine", "sw_version", version, "via_device",
	                             device->display ? settings->id : NULL);
	char topic[2 * TOPIC_SIZE];
	snprintf(topic, sizeof(topic), "%s/device/%s/config", settings->discovery_prefix, device->id);
	json_object_set_new(devices, topic,
	                    json_pack("{s:o, s:{s:s, s:O*}, s:o, s:o}", "device", identity, "origin",
	                              "name", "vitrine-mqtt", "sw_version", version,
	                              "availability_topic", own_topic(device, TOPIC_AVAILABILITY),
	                              "components", components));
}

json_t *discovery_describe(const struct settings *settings, const json_t *status)
{
	/* Until the show has been read, there are neither slides nor displays to tell of. */
	if (!settings->discovery || json_array_size(json_object_get(status, "slides")) == 0)
		return NULL;
	json_t *devices = json_object();
	add_device(devices, &(struct device){settings, status, settings->id});

	const json_t *displays = json_object_get(status, "displays");
	size_t count = json_array_size(displays);
	for (size_t i = 0; count > 1 && i < count; i++) {
		const char *name = member_text(json_array_get(displays, i), "name");
		if (!name)
			continue;
		char level[LEVEL_SIZE], id[TOPIC_SIZE];
		topic_level_of(level, name);
		snprintf(id, sizeof(id), "%s-display-%s", settings->id, level);
		add_device(devices, &(struct device){settings, status, id, name, i});
	}
	return devices;
}
