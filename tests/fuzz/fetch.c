/*
 * Whatever a server answers, the fetcher gives a body within the limit or a cause, and sends the
 * secret to no other host. The same bytes are also read as a header file, and go to the daemon's
 * side as from a fetcher that has been taken over.
 */

#include <pthread.h>

#include "assets/fetcher.h"
#include "fetch/headers.h"
#include "fetch/transfer.h"
#include "peer.h"

#define SECRET "hunter2"
#define OWN_HOST "sign.test"
#define MAX_BODY_BYTES 256

static struct {
	pthread_mutex_t lock;
	char bytes[4096];
	size_t size;
} input = {PTHREAD_MUTEX_INITIALIZER};

__typeof__(curl_easy_perform) __real_curl_easy_perform, __wrap_curl_easy_perform;

/* Wherever a redirect leads, no name is looked up and nothing leaves this process. */
CURLcode __wrap_curl_easy_perform(CURL *curl)
{
	insist(curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, "server") == CURLE_OK);
	return __real_curl_easy_perform(curl);
}

static enum network classify(const struct sockaddr *host, const struct ifaddrs *own UNUSED)
{
	insist(host->sa_family == AF_UNIX);
	return NETWORK_LOCAL;
}

static void send_input(int fd, size_t start)
{
	pthread_mutex_lock(&input.lock);
	if (start < input.size)
		send(fd, input.bytes + start, input.size - start, MSG_NOSIGNAL);
	pthread_mutex_unlock(&input.lock);
	shutdown(fd, SHUT_WR);
}

static void *play_server(void *listener)
{
	for (int client; (client = accept(*(int *)listener, NULL, NULL)) >= 0; close(client)) {
		char request[16384];
		insist(recv(client, request, 1, MSG_PEEK) >= 0);
		send_input(client, 0);
		read_to_end(client, request, sizeof(request));
		insist(!strstr(request, "\r\nX-Key: " SECRET) ||
		       strcasestr(request, "\r\nHost: " OWN_HOST "\r"));
	}
	abort();
}

/* The first bytes give the reply's numbers. The rest is the body, and fills the reply's texts. */
static void *play_fetcher(void *socket)
{
	struct fetch_request request;
	struct descriptors ends;
	struct error error;
	while (message_receive(*(int *)socket, &request, sizeof(request), &ends, &error) ==
	       RECEIPT_MESSAGE) {
		struct fetch_reply reply;
		pthread_mutex_lock(&input.lock);
		const uint8_t *bytes = (const uint8_t *)input.bytes;
		for (size_t i = 0; i < sizeof(reply); i++)
			((uint8_t *)&reply)[i] = bytes[i % (input.size + 1)] | 1;
		reply.version = PROTOCOL_VERSION;
		reply.outcome = bytes[0] % 5;
		reply.network = bytes[1] % 5;
		reply.size = (int64_t)input.size - 3 + (bytes[2] % 8 == 0);
		pthread_mutex_unlock(&input.lock);
		send_input(ends.fds[FETCH_BODY_FD], 3);
		message_send(ends.fds[FETCH_REPLY_FD], &reply, sizeof(reply), (struct descriptors){0},
		             &error);
		descriptors_close(&ends);
	}
	abort();
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	static int listener, service;
	listener = bind_socket(SOCK_STREAM, "server");
	service = bind_socket(SOCK_DGRAM, "service");
	setenv(FETCHER_SOCKET_VARIABLE, "service", true);
	/* Reading the system's authorities would take most of the time. */
	setenv("SSL_CERT_FILE", "/dev/null", true);
	write_file("key", "X-Key: " SECRET, strlen("X-Key: " SECRET));
	pthread_t thread;
	insist(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK &&
	       pthread_create(&thread, NULL, play_server, &listener) == 0 &&
	       pthread_create(&thread, NULL, play_fetcher, &service) == 0);
	return 0;
}

static const struct fetch_request request = {
	PROTOCOL_VERSION,
	NETWORK_LOCAL,
	MAX_BODY_BYTES,
	600,
	{"\"1\""},
	"http://" OWN_HOST "/a.csv?key=" SECRET,
	.header_file = "key",
};

static void answer_as_server(void)
{
	int body[2];
	char bytes[1];
	struct fetch_reply reply;
	insist(socketpair(AF_UNIX, SOCK_STREAM, 0, body) == 0);
	transfer_run(&request, body[0], classify, &reply);
	close(body[0]);
	size_t size = read_to_end(body[1], bytes, sizeof(bytes));
	close(body[1]);
	insist(size <= MAX_BODY_BYTES && reply.wait_s >= 0 && !strstr(reply.error.message, SECRET));
	insist(reply.outcome == FETCH_BODY ? reply.size == (int64_t)size
	                                   : reply.outcome == FETCH_UNCHANGED || *reply.error.message);
}

static bool is_one_line(const char *text, size_t room)
{
	return memchr(text, '\0', room) && !strpbrk(text, "\r\n");
}

static void answer_as_fetcher(void)
{
	struct copy_draft draft = {0};
	struct fetch_reply reply;
	fetcher_call(&request, &draft, NULL, &reply);
	insist(reply.outcome <= FETCH_BODY && reply.network <= NETWORK_LOCAL &&
	       draft.size <= MAX_BODY_BYTES);
	insist(is_one_line(reply.validators.etag, FETCH_VALIDATOR_BYTES) &&
	       is_one_line(reply.validators.modified, FETCH_VALIDATOR_BYTES) &&
	       is_one_line(reply.content_type, PROTOCOL_TYPE_BYTES) &&
	       is_one_line(reply.error.message, sizeof(reply.error.message)));
	if (reply.outcome == FETCH_BODY) {
		struct copy *copy = copy_draft_complete(&draft, reply.content_type, &reply.error);
		insist(copy && copy->info.size == reply.size);
		copy_is_web_page(copy);
		copy_unref(copy);
	}
	copy_draft_finish(&draft);
}

static void read_as_header_file(const uint8_t *data, size_t size)
{
	struct curl_slist *list = NULL;
	struct error error = {""};
	write_file("headers", data, size);
	insist(headers_add_file(&list, "headers", &error) || *error.message);
	for (const struct curl_slist *each = list; each; each = each->next)
		insist(!strpbrk(each->data, "\r\n"));
	curl_slist_free_all(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* A server that knew the secret could have it sent anywhere. */
	if (size >= sizeof(input.bytes) || memmem(data, size, SECRET, strlen(SECRET)))
		return 0;
	pthread_mutex_lock(&input.lock);
	memset(input.bytes, 0, sizeof(input.bytes));
	memcpy(input.bytes, data, input.size = size);
	pthread_mutex_unlock(&input.lock);
	answer_as_server();
	answer_as_fetcher();
	read_as_header_file(data, size);
	return 0;
}
