/* Names, networks, timing and saved copies: what needs no server. */

#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "assets/copy_cache.h"
#include "assets/copy_draft.h"
#include "assets/download.h"
#include "assets/fetch_timing.h"
#include "base/keys/values.h"
#include "fetch/network.h"
#include "support/test.h"

#define HOUR_NS (3600 * NS_PER_S)

static struct address address_of(const char *url, int64_t max_age_ns)
{
	struct address address = {url, .settings = {NS_PER_S, max_age_ns}};
	struct error error;
	require_ok(address_check(&address, &error), error);
	address_settle(&address);
	return address;
}

static void a_name_has_only_the_host_and_the_extension(void **state UNUSED)
{
	static const char *const rows[][3] = {
		{"HTTPS://Example.org/secret/secret.JPG?secret=a.b#secret", "https://example.org", ".JPG"},
		{"http://secret:se@cret@example.org:81", "http://example.org:81", ""},
		{"http://example.org?secret=/a.png", "http://example.org", ""},
		{"webcal://example.org/private-secret/basic.ics", "https://example.org", ".ics"},
		{"http://[::1]:8080/a.secret", "http://[::1]:8080", ""},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct address address = address_of(rows[i][0], KEY_UNSET);
		char expected[ADDRESS_NAME_BYTES];
		snprintf(expected, sizeof(expected), "%s/…/%.12s%s", rows[i][1],
		         strrchr(address.name, '/') + 1, rows[i][2]);
		assert_string_equal(address.name, expected);
		assert_null(strstr(address.name, "cret"));
	}
	assert_string_not_equal(address_of("http://a/?1", KEY_UNSET).name,
	                        address_of("http://a/?2", KEY_UNSET).name);
}

static void the_forecast_keeps_to_its_terms(void **state UNUSED)
{
	char url[WEATHER_URL_BYTES];
	weather_url(59.9138688, -0.00001, url);
	assert_string_equal(
		url, "https://api.met.no/weatherapi/locationforecast/2.0/compact?lat=59.9139&lon=0.0000");
	weather_url(-0.5, -179.99999, url);
	assert_non_null(strstr(url, "?lat=-0.5000&lon=-180.0000"));
	assert_true(address_of(url, KEY_UNSET).obeys_expiry);
	assert_false(address_of("https://api.met.no.example.org/", KEY_UNSET).obeys_expiry);

	bool varies = false;
	int64_t first_ns = fetch_rest_ns(&(struct fetch_history){.wait_s = 1800}, NS_PER_S, true);
	for (uint32_t chance = 0; chance < 50; chance++) {
		struct fetch_history history = {.wait_s = 1800, .chance = chance};
		int64_t rest_ns = fetch_rest_ns(&history, NS_PER_S, true);
		assert_in_range(rest_ns / NS_PER_S, 1801, 1920);
		varies |= rest_ns != first_ns;
		history = (struct fetch_history){(int)chance, .chance = chance};
		assert_true(fetch_rest_ns(&history, NS_PER_S, true) > 600 * NS_PER_S);
	}
	assert_true(varies);
}

static void failures_are_tried_ever_less_often(void **state UNUSED)
{
	static const struct {
		struct fetch_history history;
		int refresh_s, rest_s;
	} rows[] = {
		{{0, .wait_s = 999}, 30, 30},
		{{1}, 300, 2},
		{{4}, 300, 16},
		{{1000}, 1, 30},
		{{1000}, 30, 120},
		{{1000}, 86400, 600},
		{{1000, true}, 86400, 60},
		{{1, .wait_s = 90}, 1, 90},
		{{1, .wait_s = INT64_MAX}, 1, 21600},
		{{1, .wait_s = INT64_MIN}, 1, 2},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++)
		assert_int_equal(fetch_rest_ns(&rows[i].history, rows[i].refresh_s * NS_PER_S, false),
		                 rows[i].rest_s * NS_PER_S);
}

static void a_day_of_changes_makes_few_writes(void **state UNUSED)
{
	for (int is_lasting = 0; is_lasting < 2; is_lasting++) {
		struct save_history history = {0};
		int writes = 0;
		for (int64_t now_ns = HOUR_NS; now_ns < 25 * HOUR_NS; now_ns += 30 * NS_PER_S) {
			if (now_ns >= save_due_ns(&history, is_lasting)) {
				save_history_add(&history, now_ns);
				writes++;
			}
		}
		assert_int_equal(writes, is_lasting ? 27 : 24);
	}
	struct save_history links = {0};
	int writes = 0;
	for (int64_t now_ns = HOUR_NS; now_ns < 25 * HOUR_NS; now_ns += 30 * NS_PER_S) {
		if (now_ns >= link_save_due_ns(&links)) {
			link_save_history_add(&links, now_ns);
			writes++;
		}
	}
	assert_int_equal(writes, 50 + 24 * 6);
}

static struct sockaddr_storage number_from(const char *text)
{
	struct sockaddr_storage storage = {.ss_family = strchr(text, ':') ? AF_INET6 : AF_INET};
	void *number = storage.ss_family == AF_INET
	                   ? (void *)&((struct sockaddr_in *)&storage)->sin_addr
	                   : (void *)&((struct sockaddr_in6 *)&storage)->sin6_addr;
	require(inet_pton(storage.ss_family, text, number) == 1);
	return storage;
}

/* These numbers are only classified; nothing is sent to them. */
static void hosts_are_placed_by_their_numbers(void **state UNUSED)
{
	static const char *const numbers[][24] = {
		[NETWORK_PUBLIC] = {"9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0",
	                        "172.15.255.255", "172.32.0.0", "192.169.0.0", "203.0.113.8",
	                        "2001:db8:2::1", "::ffff:11.0.0.0", "64:ff9b::11.0.0.0", "2002:b00::"},
		[NETWORK_NEARBY] = {"203.0.113.7", "::ffff:203.0.113.7", "2001:db8:1::7", "2001:db8:1::99"},
		[NETWORK_PRIVATE] = {"10.0.0.0", "10.255.255.255", "100.64.0.0", "172.16.0.0",
	                         "172.31.255.255", "192.168.1.1", "224.0.0.1", "255.255.255.255",
	                         "fc00::", "fdff::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::10.0.0.1",
	                         "2002:c0a8:101::"},
		[NETWORK_LOCAL] = {"0.0.0.0", "127.0.0.1", "127.255.0.9", "169.254.1.1", "::", "::1",
	                       "fe80::1", "::ffff:127.0.0.1", "2002:7f00:1::"},
	};
	struct sockaddr_storage own4 = number_from("203.0.113.7"), own6 = number_from("2001:db8:1::7"),
							mask = number_from("ffff:ffff:ffff:ffff::");
	struct ifaddrs second = {.ifa_addr = (void *)&own6, .ifa_netmask = (void *)&mask};
	struct ifaddrs first = {&second, .ifa_addr = (void *)&own4}, own = {&first};
	for (enum network network = 0; network <= NETWORK_LOCAL; network++) {
		for (const char *const *text = numbers[network]; *text; text++) {
			struct sockaddr_storage host = number_from(*text);
			require_that(network_of((struct sockaddr *)&host, &own) == network, "%s", *text);
		}
	}
}

static struct copy *copy_of(struct copy *earlier, const char *text, size_t size, size_t step)
{
	struct copy_draft draft = {earlier};
	struct error error;
	for (size_t done = 0; done < size; done += step)
		require_ok(
			copy_draft_add(&draft, text + done, size - done < step ? size - done : step, &error),
			error);
	struct copy *copy = copy_draft_complete(&draft, "", &error);
	require_ok(copy, error);
	copy_draft_finish(&draft);
	return copy;
}

static void require_bytes(const struct copy *copy, const char *bytes, size_t size)
{
	char *own = malloc(size + 1);
	require(own && pread(copy->fd, own, size + 1, 0) == (ssize_t)size);
	assert_true(memcmp(own, bytes, size) == 0);
	assert_int_equal(copy->info.size, size);
	free(own);
}

static void only_a_different_body_makes_a_new_copy(void **state UNUSED)
{
	static char bytes[50001];
	for (size_t i = 0; i < sizeof(bytes); i++)
		bytes[i] = (char)(i * i >> 5);
	struct copy *earlier = copy_of(NULL, bytes, 50000, 50000);
	for (size_t size = 49999; size <= 50002; size++) {
		if (size == 50002)
			bytes[40000] ^= 1;
		size_t used = size == 50002 ? 50000 : size;
		struct copy *copy = copy_of(earlier, bytes, used, 17001);
		assert_int_equal(copy == earlier, size == 50000);
		require_bytes(copy, bytes, used);
		copy_unref(copy);
	}
	copy_unref(earlier);
}

static void web_pages_are_told_from_files(void **state UNUSED)
{
	static const struct {
		const char *type, *body;
		bool is_page;
	} rows[] = {
		{"text/csv", "\xef\xbb\xbf\r\n<!doctype HTML>", true},
		{"", "<?xml version='1.0'?><!-- a --><html lang=en>", true},
		{"text/html", "<h1>Log in</h1>", true},
		{"text/html", "Dish,Price\n<html>,1", false},
		{"text/html", "<?xml version='1.0'?>\n<rss><![CDATA[<html>", false},
		{"image/svg+xml", "<svg><title>", false},
		{"text/plain", "<3 our customers", false},
		{"text/html", "", false},
	};
	for (size_t i = 0; i < LENGTH_OF(rows); i++) {
		struct copy *copy = copy_of(NULL, rows[i].body, strlen(rows[i].body), 7);
		snprintf(copy->info.content_type, PROTOCOL_TYPE_BYTES, "%s", rows[i].type);
		require_that(copy_is_web_page(copy) == rows[i].is_page, "%s", rows[i].body);
		copy_unref(copy);
	}
}

static void save(uint64_t key, struct copy *copy)
{
	struct error error;
	require_ok(copy_cache_save(key, copy, &copy->info, true, &error), error);
	copy_unref(copy);
}

static bool is_saved(uint64_t key)
{
	struct copy *copy = copy_cache_restore(key);
	bool found = copy;
	copy_unref(copy);
	return found;
}

static void a_large_body_goes_to_disk_and_comes_back(void **state UNUSED)
{
	size_t size = 33 << 20;
	char *bytes = calloc(size, 1);
	require(bytes);
	for (size_t i = 0; i < size; i += 4099)
		bytes[i] = (char)(i >> 12);
	struct copy *copy = copy_of(NULL, bytes, size, 1 << 20);
	assert_true(copy->is_on_disk);
	save(1, copy);
	require((copy = copy_cache_restore(1)));
	require_bytes(copy, bytes, size);
	copy_unref(copy);
	free(bytes);
}

static void the_oldest_unused_copy_makes_room(void **state UNUSED)
{
	save(2, copy_of(NULL, "old", 3, 3));
	save(3, copy_of(NULL, "new", 3, 3));
	const char *path = "cache/0000000000000002.0";
	require(truncate(path, COPY_CACHE_MAX_BYTES) == 0);
	require(utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0) == 0);
	assert_false(is_saved(2));
	struct copy *in_use = copy_cache_restore(3);
	const char *older = "cache/0000000000000003.0";
	require(utimensat(AT_FDCWD, older, (struct timespec[]){{0}, {0}}, 0) == 0);
	save(4, copy_of(NULL, "newer", 5, 5));
	assert_int_not_equal(access(path, F_OK), 0);
	assert_true(is_saved(3) && is_saved(4));
	copy_unref(in_use);
}

/* Whether a copy shows that was confirmed a minute ago, by the clock of an earlier boot. */
static bool shows_after_reboot(int64_t max_age_ns, bool trusts_clock)
{
	struct address address = address_of("http://127.0.0.1/bus", max_age_ns);
	struct copy *copy = copy_of(NULL, "12:03", 5, 5);
	copy->info.is_from_earlier_boot = true;
	copy->info.confirmed_wall_ns = realtime_ns() - 60 * NS_PER_S;
	save(address.key, copy);
	downloads_trust_clock(trusts_clock);
	struct error error;
	struct downloads *downloads = downloads_open(&address, false, &error);
	struct download_status status;
	eventually(download_get_status(address.name, &status) && status.age_ns >= 60 * NS_PER_S);
	bool shows = !download_stamp(address.name).error;
	downloads_close(downloads);
	downloads_finish();
	return shows;
}

static void a_doubtful_clock_hides_what_goes_stale_soon(void **state UNUSED)
{
	assert_true(shows_after_reboot(HOUR_NS, true));
	assert_false(shows_after_reboot(30 * NS_PER_S, true));
	assert_false(shows_after_reboot(HOUR_NS, false));
	assert_true(shows_after_reboot(24 * HOUR_NS, false));
	assert_true(shows_after_reboot(KEY_UNSET, false));
}

static int set_up(void **state)
{
	if (enter_scratch_folder(state) != 0)
		return -1;
	downloads_keep_in(".");
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_name_has_only_the_host_and_the_extension),
		cmocka_unit_test(the_forecast_keeps_to_its_terms),
		cmocka_unit_test(failures_are_tried_ever_less_often),
		cmocka_unit_test(a_day_of_changes_makes_few_writes),
		cmocka_unit_test(hosts_are_placed_by_their_numbers),
		cmocka_unit_test(only_a_different_body_makes_a_new_copy),
		cmocka_unit_test(web_pages_are_told_from_files),
		cmocka_unit_test(a_large_body_goes_to_disk_and_comes_back),
		cmocka_unit_test(the_oldest_unused_copy_makes_room),
		cmocka_unit_test(a_doubtful_clock_hides_what_goes_stale_soon),
	};
	return cmocka_run_group_tests(tests, set_up, leave_scratch_folder);
}
