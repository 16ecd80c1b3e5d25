/* The parts of the bridge that need no broker. */

#include <string.h>

#include "base/random.h"
#include "daemon/control.h"
#include "mqtt/backoff.h"
#include "mqtt/discovery.h"
#include "mqtt/request.h"
#include "mqtt/topics.h"
#include "support/test.h"

static void waits_double_up_to_a_minute(void **state UNUSED)
{
	static const int longest_s[] = {1, 2, 4, 8, 16, 32, 60, 60, 60};
	struct backoff lucky = {0}, unlucky = {0};
	for (size_t i = 0; i < LENGTH_OF(longest_s); i++) {
		assert_int_equal(backoff_next_ns(&unlucky, 1), longest_s[i] * NS_PER_S);
		assert_int_equal(backoff_next_ns(&lucky, 0), longest_s[i] * NS_PER_S / 2);
	}
}

static void every_damaged_command_gets_a_result(void **state UNUSED)
{
	static const char *const commands[] = {
		"{\"command\": \"message\", \"text\": \"Caf\\u00e9 é\", \"seconds\": 5, \"id\": \"é\"}",
		"clear-message",
	};
	struct random random = {1};
	for (int i = 0; i < 20000; i++) {
		char payload[128];
		size_t length = (size_t)(stpcpy(payload, commands[i % 2]) - payload);
		payload[random_below(&random, (uint32_t)length)] = (char)random_bits(&random);
		length -= i % 5 == 0 ? random_below(&random, (uint32_t)length + 1) : 0;

		struct error error = {""};
		json_t *request;
		bool valid = request_parse(&request, payload, length, &error);
		json_t *result = request_result(request, valid ? NULL : &error);
		require(valid ? member_text(request, "command") != NULL
		              : json_string_length(json_object_get(result, "error")) > 0);
		require(json_is_boolean(json_object_get(result, "ok")));
		json_decref(result);
		json_decref(request);
	}
}

static void any_display_name_suits_topics_and_templates(void **state UNUSED)
{
	static const char name[] = "Café \"{{ #1/+ }}\\";
	json_t *status = json_pack("{s:[s], s:[{s:s}, {s:s}]}", "slides", "a", "displays", "name", "b",
	                           "name", name);
	struct settings settings = {.name = "n",
	                            .id = "v-n",
	                            .screen_topic = "v/screens/n",
	                            .discovery = true,
	                            .discovery_prefix = "h"};
	json_t *devices = discovery_describe(&settings, status);
	assert_int_equal(json_object_size(devices), 3);

#define LEVEL "caf_c3_a9_20_22_7b_7b_20_231_2f_2b_20_7d_7d_5c"
	const char *image_topic, *press;
	require(json_unpack(devices, "{s:{s:{s:{s:s}, s:{s:s}}}}",
	                    "h/device/v-n-display-" LEVEL "/config", "components", "screenshot",
	                    "image_topic", &image_topic, "next", "payload_press", &press) == 0);
	assert_string_equal(image_topic, "v/screens/n/screenshot/" LEVEL);
	assert_null(strstr(press, "{{"));

	struct error error;
	json_t *request;
	require_ok(request_parse(&request, press, strlen(press), &error), error);
	assert_string_equal(member_text(request, "display"), name);
	json_decref(request);
	json_decref(devices);
	json_decref(status);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(waits_double_up_to_a_minute),
		cmocka_unit_test(every_damaged_command_gets_a_result),
		cmocka_unit_test(any_display_name_suits_topics_and_templates),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
