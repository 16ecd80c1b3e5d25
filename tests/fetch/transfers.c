/* Transfers from a server of the test's own. It listens on four loopback addresses. */

#include <arpa/inet.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

#include "assets/deps.h"
#include "assets/download.h"
#include "assets/fetcher.h"
#include "base/keys/values.h"
#include "fetch/transfer.h"
#include "support/test.h"

#define HOST_COUNT (NETWORK_LOCAL + 1)
#define MODIFIED "Tuesday, 01-Dec-20 10:00:00 GMT"
#define URL_BYTES 256

static struct {
	pthread_t thread;
	struct pollfd hosts[HOST_COUNT]; /* by the network that each stands for */
	int ports[HOST_COUNT];
	atomic_bool stops;
	atomic_int request_count;
	pthread_mutex_t lock;
	char last_request[2048];
} server = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* 127.0.0.1 stands for itself, and each further number for the next network outward. */
static uint32_t number_for(enum network network)
{
	return INADDR_LOOPBACK + NETWORK_LOCAL - network;
}

static enum network pretend(const struct sockaddr *host, const struct ifaddrs *own UNUSED)
{
	uint32_t number = ntohl(((const struct sockaddr_in *)host)->sin_addr.s_addr);
	return (enum network)(INADDR_LOOPBACK + NETWORK_LOCAL - number);
}

static void write_url(char url[URL_BYTES], enum network network, const char *path)
{
	snprintf(url, URL_BYTES, "http://127.0.0.%u:%d/%.200s", number_for(network) & 0xff,
	         server.ports[network], path);
}

/* Small on the wire, and large once it is unpacked. */
static void send_zeros(int client)
{
	dprintf(client, "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n");
	FILE *packed = popen("head -c 3000000 /dev/zero | gzip", "re"); /* NOLINT(cert-env33-c) */
	char bytes[8192];
	size_t size = packed ? fread(bytes, 1, sizeof(bytes), packed) : 0;
	send(client, bytes, size, MSG_NOSIGNAL);
	if (packed)
		pclose(packed);
}

/* A path that starts with a digit is redirected to the rest of it, on that network's host. */
static void answer(int client, const char *request, const char *path)
{
	char url[URL_BYTES];
	if (*path >= '0' && *path < '0' + HOST_COUNT) {
		write_url(url, (enum network)(*path - '0'), path + 1);
		dprintf(client, "HTTP/1.1 302 Found\r\nLocation: %s\r\nContent-Length: 2\r\n\r\nno", url);
	} else if (strcmp(path, "zeros") == 0) {
		send_zeros(client);
	} else if (strcmp(path, "silent") == 0) {
		recv(client, url, 1, 0);
	} else if (strcmp(path, "busy") == 0) {
		dprintf(client, "HTTP/1.1 429 Busy\r\nRetry-After: 77\r\n\r\n");
	} else {
		bool is_known = strstr(request, "If-Modified-Since: " MODIFIED "\r\n");
		dprintf(client,
		        "HTTP/1.1 %d Fine\r\nDate: Tue, 01 Dec 2020 11:00:00 GMT\r\nContent-Type: a/b\r\n"
		        "Expires: Tue, 01 Dec 2020 11:30:00 GMT\r\nLast-Modified: " MODIFIED "\r\n\r\n%s",
		        is_known ? 304 : 200, is_known ? "" : "body");
	}
}

static void serve_one(int listener)
{
	int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	char request[sizeof(server.last_request)] = "", path[URL_BYTES] = "";
	if (client >= 0 && recv(client, request, sizeof(request) - 1, 0) > 0) {
		sscanf(request, "GET /%200s", path);
		pthread_mutex_lock(&server.lock);
		memcpy(server.last_request, request, sizeof(request));
		pthread_mutex_unlock(&server.lock);
		server.request_count++;
		answer(client, request, path);
	}
	if (client >= 0)
		close(client);
}

static void *serve(void *context UNUSED)
{
	while (!server.stops) {
		poll(server.hosts, HOST_COUNT, 50);
		for (int i = 0; i < HOST_COUNT; i++) {
			if (server.hosts[i].revents)
				serve_one(server.hosts[i].fd);
		}
	}
	return NULL;
}

static bool last_request_has(const char *text)
{
	pthread_mutex_lock(&server.lock);
	bool found = strstr(server.last_request, text);
	pthread_mutex_unlock(&server.lock);
	return found;
}

static struct fetch_request request_for(enum network network, const char *path)
{
	struct fetch_request request = {PROTOCOL_VERSION, NETWORK_LOCAL, 1 << 20, 60};
	write_url(request.url, network, path);
	return request;
}

static struct fetch_reply transfer(const struct fetch_request *request)
{
	int pair[2];
	require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) == 0);
	struct fetch_reply reply;
	transfer_run(request, pair[0], pretend, &reply);
	close(pair[0]);
	close(pair[1]);
	return reply;
}

static void a_redirect_leads_only_outward(void **state UNUSED)
{
	for (int route = 0; route < HOST_COUNT * HOST_COUNT * HOST_COUNT; route++) {
		int first = route % HOST_COUNT, second = route / HOST_COUNT % HOST_COUNT,
			third = route / HOST_COUNT / HOST_COUNT;
		char path[] = {(char)('0' + second), (char)('0' + third), 'x', '\0'};
		struct fetch_request request = request_for((enum network)first, path);
		int before = server.request_count, allowed = second > first ? 1 : third > second ? 2 : 3;
		struct fetch_reply reply = transfer(&request);
		assert_int_equal(server.request_count - before, allowed);
		assert_int_equal(reply.outcome, allowed == 3 ? FETCH_BODY : FETCH_FAILED);
		if (allowed == 3)
			assert_true(reply.network == (uint32_t)third && reply.size == 4);
		else
			assert_non_null(strstr(reply.error.message, "refused to be led"));
	}
}

static void validators_go_back_as_they_came(void **state UNUSED)
{
	struct fetch_request request = request_for(NETWORK_LOCAL, "a b/é?q=1%2B1+é");
	struct fetch_reply reply = transfer(&request);
	assert_true(last_request_has("GET /a%20b/%c3%a9?q=1%2B1+") ||
	            last_request_has("GET /a%20b/%C3%A9?q=1%2B1+"));
	assert_true(last_request_has("gzip") && last_request_has("User-Agent: Vitrine/"));
	assert_string_equal(reply.content_type, "a/b");
	request.validators = reply.validators;
	reply = transfer(&request);
	assert_int_equal(reply.outcome, FETCH_UNCHANGED);
	assert_int_equal(reply.wait_s, 1800);
}

static void size_and_time_are_limited(void **state UNUSED)
{
	struct fetch_request request = request_for(NETWORK_LOCAL, "zeros");
	request.max_bytes = 50000;
	assert_non_null(strstr(transfer(&request).error.message, "larger than the limit"));
	request = request_for(NETWORK_LOCAL, "busy");
	assert_int_equal(transfer(&request).wait_s, 77);
	request = request_for(NETWORK_LOCAL, "silent");
	request.timeout_s = 1;
	assert_true(transfer(&request).outcome < FETCH_UNCHANGED);
}

/* The cases from here on use the real program, to which all four hosts are this machine. */

static struct download_status status_after_fetch(const char *name)
{
	struct download_status status;
	download_await(name, NULL);
	require(download_get_status(name, &status));
	return status;
}

static void links_keep_to_the_reach_of_their_source(void **state UNUSED)
{
	char url[URL_BYTES], other[URL_BYTES], whole[URL_BYTES];
	write_url(url, NETWORK_LOCAL, "news/feed.xml");
	write_url(other, NETWORK_LOCAL, "unknown.xml");
	write_url(whole, NETWORK_LOCAL, "whole.png");
	struct address feed = {url, .settings = {NS_PER_S, KEY_UNSET}, NETWORK_LOCAL};
	address_settle(&feed);
	struct error error;
	struct downloads *downloads = downloads_open(&feed, false, &error);
	struct media_index *index = media_index_create(&(struct media_index_options){0}, &error);
	struct asset_deps *deps = asset_deps_create(index, NULL, &error);
	struct asset_deps *of_stick = asset_deps_create(index, "/stick", &error);
	assert_string_equal(status_after_fetch(feed.name).error.message, "");

	const char *name = asset_deps_follow_link(deps, feed.name, "../art/a.png", &error);
	require_ok(name, error);
	assert_string_equal(status_after_fetch(name).error.message, "");
	assert_true(last_request_has("GET /art/a.png "));
	assert_null(asset_deps_follow_link(deps, feed.name, "file:///a.png", &error));
	assert_null(asset_deps_follow_link(deps, "/menu.csv", "a.png", &error));
	assert_null(asset_deps_follow_link(of_stick, "/stick/menu.csv", whole, &error));

	/* A source that is not known to be nearer counts as public, even if the copy is at hand. */
	name = asset_deps_follow_link(deps, "/menu.csv", whole, &error);
	assert_string_equal(status_after_fetch(name).error.message, "");
	int before = server.request_count;
	name = asset_deps_follow_link(deps, other, whole, &error);
	assert_non_null(strstr(status_after_fetch(name).error.message, "from a public host"));
	assert_int_equal(server.request_count, before);

	asset_deps_destroy(of_stick);
	asset_deps_destroy(deps);
	media_index_destroy(index);
	downloads_close(downloads);
	downloads_finish();
}

static void an_unexpired_forecast_is_not_asked_for_again(void **state UNUSED)
{
	char folder[PATH_MAX], url[URL_BYTES];
	require(getcwd(folder, sizeof(folder)) && setenv("XDG_CACHE_HOME", folder, true) == 0);
	write_url(url, NETWORK_LOCAL, "forecast");
	struct address address = {url, .settings = {NS_PER_S, KEY_UNSET}, NETWORK_LOCAL};
	address_settle(&address);
	address.obeys_expiry = true;
	int before = server.request_count;
	for (int run = 0; run < 3; run++) {
		struct downloads *downloads = downloads_open(&address, false, &(struct error){0});
		assert_string_equal(status_after_fetch(address.name).error.message, "");
		downloads_close(downloads);
		downloads_finish();
	}
	assert_int_equal(server.request_count - before, 1);
}

static int start_server(void **state UNUSED)
{
	unsetenv(FETCHER_SOCKET_VARIABLE);
	for (enum network network = 0; network < HOST_COUNT; network++) {
		struct sockaddr_in address = {AF_INET, 0, {htonl(number_for(network))}};
		socklen_t size = sizeof(address);
		int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
		server.hosts[network] = (struct pollfd){fd, POLLIN};
		if (fd < 0 || bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, 8) != 0 ||
		    getsockname(fd, (struct sockaddr *)&address, &size) != 0)
			return -1;
		server.ports[network] = ntohs(address.sin_port);
	}
	return thread_start(&server.thread, serve, NULL, &(struct error){0}) ? 0 : -1;
}

static int stop_server(void **state UNUSED)
{
	server.stops = true;
	return pthread_join(server.thread, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_redirect_leads_only_outward),
		cmocka_unit_test(validators_go_back_as_they_came),
		cmocka_unit_test(size_and_time_are_limited),
		cmocka_unit_test(links_keep_to_the_reach_of_their_source),
		cmocka_unit_test_setup_teardown(an_unexpired_forecast_is_not_asked_for_again,
	                                    enter_scratch_folder, leave_scratch_folder),
	};
	return cmocka_run_group_tests(tests, start_server, stop_server);
}
