#include "mqtt/news.h"

#include <string.h>

#include "mqtt/discovery.h"
#include "mqtt/topics.h"

static void publish_availability(struct news *news)
{
	const char *word = news->status ? "online" : "offline";
	broker_publish(news->broker, "~" TOPIC_AVAILABILITY, word, strlen(word), RETAINED);
}

static void publish_status(struct news *news)
{
	const struct settings *settings = news->settings;
	json_t *groups = json_array();
	for (size_t i = 0; i < settings->groups.count; i++)
		json_array_append_new(groups, json_string(settings->groups.names[i]));
	json_object_set_new(news->status, "groups", groups);
	broker_publish_json(news->broker, "~" TOPIC_STATUS, news->status, RETAINED);
}

static void publish_devices(struct news *news, bool even_unchanged)
{
	json_t *devices = discovery_describe(news->settings, news->status);
	if (!devices)
		return;
	const char *topic;
	json_t *device;
	json_object_foreach(news->devices, topic, device) {
		if (!json_object_get(devices, topic))
			broker_publish(news->broker, topic, "", 0, RETAINED);
	}
	json_object_foreach(devices, topic, device) {
		if (even_unchanged || !json_equal(device, json_object_get(news->devices, topic)))
			broker_publish_json(news->broker, topic, device, RETAINED);
	}
	json_decref(news->devices);
	news->devices = devices;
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

static void publish_slide_starts(struct news *news, const json_t *before)
{
	json_t *time = json_object_get(json_object_get(news->status, "clock"), "time");
	const json_t *display;
	for (size_t i = 0; (display = display_at(news->status, i)); i++) {
		json_t *slide = json_object_get(display, "slide");
		if (!json_is_string(slide) || slide_starts(display) == slide_starts(display_at(before, i)))
			continue;
		json_t *start =
			json_pack("{s:O, s:O?, s:O?, s:O?, s:I, s:O?}", "slide", slide, "playlist",
		              json_object_get(display, "playlist"), "file",
		              json_object_get(display, "file"), "display", json_object_get(display, "name"),
		              "number", slide_starts(display), "time", time);
		broker_publish_json(news->broker, "~" TOPIC_SLIDE, start, PASSING);
		json_decref(start);
	}
}

void news_update(struct news *news, json_t *status)
{
	json_t *before = news->status;
	news->status = json_incref(status);
	if (status) {
		publish_devices(news, false);
		publish_status(news);
	}
	/* A slide that was already playing when we came is no start that we saw. */
	if (status && before)
		publish_slide_starts(news, before);
	else
		publish_availability(news);
	json_decref(before);
}

void news_repeat(struct news *news)
{
	if (news->status) {
		publish_devices(news, true);
		publish_status(news);
	}
	publish_availability(news);
}

void news_finish(struct news *news)
{
	json_decref(news->status);
	json_decref(news->devices);
}
