#include "mqtt/publisher.h"

#include <string.h>

#include "mqtt/discovery.h"
#include "mqtt/topics.h"

static void publish_availability(struct publisher *publisher)
{
	const char *word = publisher->status ? "online" : "offline";
	broker_publish(publisher->broker, "~" TOPIC_AVAILABILITY, word, strlen(word), RETAINED);
}

static void publish_status(struct publisher *publisher)
{
	const struct settings *settings = publisher->settings;
	json_t *groups = json_array();
	for (size_t i = 0; i < settings->groups.count; i++)
		json_array_append_new(groups, json_string(settings->groups.names[i]));
	json_object_set_new(publisher->status, "groups", groups);
	broker_publish_json(publisher->broker, "~" TOPIC_STATUS, publisher->status, RETAINED);
}

static void publish_devices(struct publisher *publisher, bool even_unchanged)
{
	json_t *devices = discovery_describe(publisher->settings, publisher->status);
	if (!devices)
		return;
	const char *topic;
	json_t *device;
	json_object_foreach(publisher->devices, topic, device) {
		if (!json_object_get(devices, topic))
			broker_publish(publisher->broker, topic, "", 0, RETAINED);
	}
	json_object_foreach(devices, topic, device) {
		if (even_unchanged || !json_equal(device, json_object_get(publisher->devices, topic)))
			broker_publish_json(publisher->broker, topic, device, RETAINED);
	}
	json_decref(publisher->devices);
	publisher->devices = devices;
}

/* The status itself describes the first. NULL past the last. */
static const json_t *display_at(const json_t *status, size_t index)
{
	return index == 0 ? status : json_array_get(json_object_get(status, "displays"), index);
}

static json_int_t slide_starts(const json_t *display)
{
	return json_integer_value(json_object_get(display, "slide_starts"));
}

static void publish_slide_starts(struct publisher *publisher, const json_t *before)
{
	json_t *time = json_object_get(json_object_get(publisher->status, "clock"), "time");
	const json_t *display;
	for (size_t i = 0; (display = display_at(publisher->status, i)); i++) {
		json_t *slide = json_object_get(display, "slide");
		if (!json_is_string(slide) || slide_starts(display) == slide_starts(display_at(before, i)))
			continue;
		json_t *start =
			json_pack("{s:O, s:O?, s:O?, s:O?, s:I, s:O?}", "slide", slide, "playlist",
		              json_object_get(display, "playlist"), "file",
		              json_object_get(display, "file"), "display", json_object_get(display, "name"),
		              "number", slide_starts(display), "time", time);
		broker_publish_json(publisher->broker, "~" TOPIC_SLIDE, start, NOT_RETAINED);
		json_decref(start);
	}
}

void publisher_update(struct publisher *publisher, json_t *status)
{
	json_t *before = publisher->status;
	publisher->status = json_incref(status);
	if (status) {
		publish_devices(publisher, false);
		publish_status(publisher);
	}
	/* A slide that was already playing when we came is no start that we saw. */
	if (status && before)
		publish_slide_starts(publisher, before);
	else
		publish_availability(publisher);
	json_decref(before);
}

void publisher_repeat(struct publisher *publisher)
{
	if (publisher->status) {
		publish_devices(publisher, true);
		publish_status(publisher);
	}
	publish_availability(publisher);
}

void publisher_finish(struct publisher *publisher)
{
	json_decref(publisher->status);
	json_decref(publisher->devices);
}
