#include "assets/fetcher.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assets/helper.h"
#include "base/log.h"
#include "base/program.h"

/* It keeps to the request's time limit by itself; this is for one that has stopped. */
#define GRACE_S 10
#define CHUNK_BYTES 32768

static struct {
	pthread_mutex_t lock;
	pid_t pid; /* 0 for none */
	int socket;
} child = {PTHREAD_MUTEX_INITIALIZER};

bool fetcher_is_installed(void)
{
	char program[PATH_MAX];
	program_find("fetch", FETCH_PACKAGE, program);
	return access(program, F_OK) == 0;
}

static bool error_not_installed(struct error *error)
{
	return error_set(error, "needs the package " FETCH_PACKAGE ", which is not installed");
}

/* One that is still starting has room for only so many requests. */
static bool send_when_ready(int socket, const struct fetch_request *request,
                            struct descriptors ends, struct error *error)
{
	poll(&(struct pollfd){socket, POLLOUT}, 1, GRACE_S * 1000);
	return message_send(socket, request, sizeof(*request), ends, error);
}

static bool send_to_service(const char *path, const struct fetch_request *request,
                            struct descriptors ends, struct error *error)
{
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	bool sent = fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
	            send_when_ready(fd, request, ends, error);
	if (!sent)
		error_set_errno(error, errno, "cannot reach " FETCH_PACKAGE ".service");
	if (fd >= 0)
		close(fd);
	return sent || (!fetcher_is_installed() && error_not_installed(error));
}

static void stop_child(void)
{
	if (!child.pid)
		return;
	close(child.socket);
	kill(child.pid, SIGKILL);
	waitpid(child.pid, NULL, 0);
	child.pid = 0;
}

static bool start_child(struct error *error)
{
	if (!fetcher_is_installed())
		return error_not_installed(error);
	char program[PATH_MAX];
	program_find("fetch", FETCH_PACKAGE, program);
	return helper_start(program, &child.pid, &child.socket, error);
}

static bool send_to_child(const struct fetch_request *request, struct descriptors ends,
                          struct error *error)
{
	pthread_mutex_lock(&child.lock);
	bool sent = child.pid && send_when_ready(child.socket, request, ends, error);
	if (!sent) {
		stop_child();
		sent = start_child(error) && send_when_ready(child.socket, request, ends, error);
	}
	pthread_mutex_unlock(&child.lock);
	return sent;
}

void fetcher_stop(void)
{
	pthread_mutex_lock(&child.lock);
	stop_child();
	pthread_mutex_unlock(&child.lock);
}

/* `own` gets this side's ends of the request's two sockets. */
static bool send_request(const struct fetch_request *request, struct descriptors *own,
                         struct error *error)
{
	static const int types[] = {[FETCH_REPLY_FD] = SOCK_SEQPACKET, [FETCH_BODY_FD] = SOCK_STREAM};
	struct descriptors theirs = {0};
	int pair[2];
	while (own->count < FETCH_DESCRIPTOR_COUNT &&
	       socketpair(AF_UNIX, types[own->count] | SOCK_CLOEXEC, 0, pair) == 0) {
		own->fds[own->count++] = pair[0];
		theirs.fds[theirs.count++] = pair[1];
	}
	const char *service = getenv(FETCHER_SOCKET_VARIABLE);
	bool sent = own->count < FETCH_DESCRIPTOR_COUNT ? error_set_errno(error, errno, "cannot fetch")
	            : service ? send_to_service(service, request, theirs, error)
	                      : send_to_child(request, theirs, error);
	descriptors_close(&theirs);
	return sent;
}

struct call {
	const struct fetch_request *request;
	const struct cancel *cancel;
	int64_t deadline_ns;
	struct descriptors ends;
};

static bool await_input(const struct call *call, enum fetch_descriptor which, struct error *error)
{
	struct pollfd ready = {call->ends.fds[which], POLLIN};
	do {
		if (cancel_is_requested(call->cancel))
			return error_set(error, "fetching was cancelled");
		if (monotonic_ns() > call->deadline_ns)
			return error_set(error, FETCH_PACKAGE " does not answer");
	} while (poll(&ready, 1, CANCEL_POLL_NS / NS_PER_MS) <= 0);
	return true;
}

static bool error_malformed(struct error *error)
{
	return error_set(error, "the answer of " FETCH_PACKAGE " is malformed");
}

static bool receive_body(const struct call *call, struct copy_draft *body, struct error *error)
{
	char chunk[CHUNK_BYTES];
	while (await_input(call, FETCH_BODY_FD, error)) {
		ssize_t size = read(call->ends.fds[FETCH_BODY_FD], chunk, sizeof(chunk));
		if (size <= 0)
			return true;
		if (body->size + size > call->request->max_bytes)
			return error_malformed(error);
		if (!copy_draft_add(body, chunk, (size_t)size, error))
			return false;
	}
	return false;
}

static void make_plain(char *text, size_t size)
{
	text[size - 1] = '\0';
	blank_control_characters(text);
}

static bool receive_reply(const struct call *call, int64_t body_size, struct fetch_reply *reply,
                          struct error *error)
{
	if (!await_input(call, FETCH_REPLY_FD, error))
		return false;
	struct descriptors unwanted;
	enum receipt receipt =
		message_receive(call->ends.fds[FETCH_REPLY_FD], reply, sizeof(*reply), &unwanted, error);
	descriptors_close(&unwanted);
	if (receipt == RECEIPT_CLOSED)
		return error_set(error, FETCH_PACKAGE " ended without an answer");
	if (receipt == RECEIPT_OTHER_VERSION)
		return error_set(error,
		                 FETCH_PACKAGE " belongs to another version of Vitrine; restart both");
	if (receipt != RECEIPT_MESSAGE || reply->outcome > FETCH_BODY ||
	    reply->network > NETWORK_LOCAL ||
	    (reply->outcome == FETCH_BODY && reply->size != body_size))
		return error_malformed(error);
	make_plain(reply->validators.etag, sizeof(reply->validators.etag));
	make_plain(reply->validators.modified, sizeof(reply->validators.modified));
	make_plain(reply->content_type, sizeof(reply->content_type));
	make_plain(reply->error.message, sizeof(reply->error.message));
	return true;
}

void fetcher_call(const struct fetch_request *request, struct copy_draft *body,
                  const struct cancel *cancel, struct fetch_reply *reply)
{
	struct call call = {request, cancel,
	                    monotonic_ns() + (request->timeout_s + GRACE_S) * NS_PER_S};
	struct error error;
	if (!send_request(request, &call.ends, &error))
		*reply = (struct fetch_reply){.outcome = FETCH_UNREACHABLE, .error = error};
	else if (!receive_body(&call, body, &error) || !receive_reply(&call, body->size, reply, &error))
		*reply = (struct fetch_reply){.outcome = FETCH_FAILED, .error = error};
	descriptors_close(&call.ends);
}
