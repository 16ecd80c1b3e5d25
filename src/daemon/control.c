#include "daemon/control.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assets/stamp.h"
#include "base/log.h"
#include "base/time.h"
#include "daemon/state.h"

#define MAX_CLIENTS 32
#define ACCEPT_INTERVAL_US 100000
#define ACCEPTS_PER_INTERVAL 500
/* How often to see whether the socket has been deleted. */
#define PATH_CHECK_NS (2 * NS_PER_S)

enum client_phase {
	CLIENT_READING,
	CLIENT_WAITING,
	CLIENT_WRITING,
};

struct client {
	struct control *control;
	int index, fd;
	int64_t accepted_ns;
	sd_event_source *source, *timer;
	enum client_phase phase;
	json_t *request;
	struct control_call call;
	char *bytes; /* the request so far, and later the reply */
	size_t length, sent;
};

struct control {
	sd_event *loop;
	control_handler *handler;
	void *context;
	struct sockaddr_un address;
	int fd;
	struct stamp bound; /* the socket's file; zero while there is none */
	bool is_open, failure_logged;
	sd_event_source *source, *timer;
	struct client *clients[MAX_CLIENTS];
};

json_t *control_text(const char *text)
{
	json_t *string = json_string(text);
	char *copy = string ? NULL : strdup(text);
	if (!copy)
		return string;
	for (char *c = copy; *c; c++) {
		if ((unsigned char)*c >= 0x80)
			*c = '?';
	}
	string = json_string(copy);
	free(copy);
	return string;
}

json_t *control_error(const char *message)
{
	return json_pack("{s:o}", "error", control_text(message));
}

static void drop_client(struct client *client)
{
	client->control->clients[client->index] = NULL;
	sd_event_source_disable_unref(client->source);
	sd_event_source_disable_unref(client->timer);
	close(client->fd);
	json_decref(client->request);
	free(client->bytes);
	free(client);
}

static void await_handler(struct client *client)
{
	client->phase = CLIENT_WAITING;
	sd_event_source_set_io_events(client->source, 0);
}

static void send_some(struct client *client, int passed_fd)
{
	union {
		char bytes[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} rights = {0};
	struct iovec rest = {client->bytes + client->sent, client->length - client->sent};
	struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
	if (passed_fd >= 0) {
		message.msg_control = &rights;
		message.msg_controllen = sizeof(rights);
		rights.header.cmsg_len = CMSG_LEN(sizeof(int));
		rights.header.cmsg_level = SOL_SOCKET;
		rights.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&rights.header), &passed_fd, sizeof(int));
	}
	ssize_t count = sendmsg(client->fd, &message, MSG_NOSIGNAL);
	if (count >= 0)
		client->sent += (size_t)count;
	if (client->sent == client->length && client->call.follows) {
		await_handler(client);
		/* There may have been news while a slow reader held this reply up. */
		loop_arm_timer(client->timer, 0);
	} else if (client->sent == client->length || (count < 0 && errno != EAGAIN)) {
		drop_client(client);
	}
}

static void reply(struct client *client, json_t *answer)
{
	free(client->bytes);
	client->bytes = answer ? json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(6)) : NULL;
	json_decref(answer);
	if (!client->bytes) {
		drop_client(client);
		return;
	}
	client->length = strlen(client->bytes) + 1;
	client->bytes[client->length - 1] = '\n';
	client->sent = 0;
	client->phase = CLIENT_WRITING;
	sd_event_source_set_io_events(client->source, EPOLLOUT);
	loop_arm_timer(client->timer, CONTROL_TIMEOUT_S * NS_PER_S);
	send_some(client, client->call.reply_fd);
}

static void ask_handler(struct client *client)
{
	json_t *answer = client->control->handler(client->control->context, &client->call);
	if (answer)
		reply(client, answer);
}

static void begin_call(struct client *client, size_t length)
{
	client->request = json_loadb(client->bytes, length, 0, NULL);
	if (!json_is_object(client->request)) {
		reply(client, control_error("the request is not a JSON object"));
		return;
	}
	const json_t *deadline = json_object_get(client->request, "deadline");
	int64_t left_ns = max_int64(json_integer_value(deadline), 0) - monotonic_ns();
	if (deadline && left_ns <= 0) {
		reply(client, control_error("the daemon was too slow to take this up"));
		return;
	}
	if (deadline)
		loop_arm_timer(client->timer, min_int64(left_ns, CONTROL_TIMEOUT_S * NS_PER_S));
	client->call.request = client->request;
	await_handler(client);
	ask_handler(client);
}

static void receive_some(struct client *client)
{
	char *start = client->bytes + client->length;
	ssize_t count = read(client->fd, start, CONTROL_MAX_REQUEST_BYTES - client->length);
	if (count < 0) {
		if (errno != EAGAIN)
			drop_client(client);
		return;
	}
	client->length += (size_t)count;
	const char *end = count == 0 ? start : memchr(start, '\n', (size_t)count);
	if (end)
		begin_call(client, (size_t)(end - client->bytes));
	else if (client->length == CONTROL_MAX_REQUEST_BYTES)
		reply(client, control_error("the request is too long"));
}

static int on_client(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                     void *context)
{
	struct client *client = context;
	if (client->phase == CLIENT_READING)
		receive_some(client);
	else if (client->phase == CLIENT_WRITING)
		send_some(client, -1);
	else
		drop_client(client);
	return 0;
}

static int on_timeout(sd_event_source *source UNUSED, uint64_t time_us UNUSED, void *context)
{
	struct client *client = context;
	client->call.is_overdue = !client->call.follows;
	if (client->phase == CLIENT_WAITING)
		ask_handler(client);
	else
		drop_client(client);
	return 0;
}

/* When all places are taken, the oldest client goes; those that wait for us go last. */
static int make_room(struct control *control)
{
	struct client *oldest = control->clients[0];
	for (int i = 0; i < MAX_CLIENTS; i++) {
		struct client *client = control->clients[i];
		if (!client)
			return i;
		bool waits = client->phase == CLIENT_WAITING;
		bool oldest_waits = oldest->phase == CLIENT_WAITING;
		if (waits == oldest_waits ? client->accepted_ns < oldest->accepted_ns : oldest_waits)
			oldest = client;
	}
	int index = oldest->index;
	oldest->call.is_overdue = true;
	if (oldest->phase == CLIENT_WAITING && !oldest->call.follows)
		ask_handler(oldest);
	if (control->clients[index])
		drop_client(control->clients[index]);
	return index;
}

static int on_connection(sd_event_source *source UNUSED, int listener, uint32_t events UNUSED,
                         void *context)
{
	struct control *control = context;
	struct error error;
	int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
	if (fd < 0)
		return 0;
	struct client *client = allocate(1, sizeof(*client), &error);
	if (!client) {
		close(fd);
		return 0;
	}
	*client = (struct client){control, make_room(control), fd, monotonic_ns(), .call.reply_fd = -1};
	control->clients[client->index] = client;
	if ((client->bytes = malloc(CONTROL_MAX_REQUEST_BYTES)) &&
	    sd_event_add_io(control->loop, &client->source, fd, EPOLLIN, on_client, client) >= 0 &&
	    loop_add_timer(control->loop, &client->timer, on_timeout, client, &error))
		loop_arm_timer(client->timer, CONTROL_TIMEOUT_S * NS_PER_S);
	else
		drop_client(client);
	return 0;
}

bool control_address(struct sockaddr_un *address, const char *path, struct error *error)
{
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	size_t length = strlen(path);
	if (length == 0 || length >= sizeof(address->sun_path))
		return error_set(error, "a socket's path must have 1 to %zu bytes: '%s'",
		                 sizeof(address->sun_path) - 1, path);
	memcpy(address->sun_path, path, length);
	return true;
}

int control_connect(const struct sockaddr_un *address)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return -1;
	struct timeval patience = {.tv_sec = CONTROL_TIMEOUT_S + 5};
	if (setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) == 0 &&
	    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience)) == 0 &&
	    connect(fd, (const struct sockaddr *)address, sizeof(*address)) == 0)
		return fd;
	int code = errno;
	close(fd);
	errno = code;
	return -1;
}

/* A daemon that was killed leaves its socket behind. */
static bool clear_path(const struct sockaddr_un *address, struct error *error)
{
	const char *path = address->sun_path;
	struct stat status;
	if (lstat(path, &status) != 0) {
		struct sockaddr_un copy = *address;
		return state_make_folder(dirname(copy.sun_path), error);
	}
	if (!S_ISSOCK(status.st_mode))
		return error_set(error, "%s exists and is not a socket", path);
	int fd = control_connect(address);
	if (fd >= 0) {
		close(fd);
		return error_set(error, "another daemon is listening on %s", path);
	}
	return (errno == ECONNREFUSED && unlink(path) == 0) ||
	       error_set_errno(error, errno, "cannot replace %s", path);
}

static bool has_its_path(const struct control *control)
{
	struct stamp now = stamp_of(control->address.sun_path);
	return control->bound.mode && now.inode == control->bound.inode &&
	       now.device == control->bound.device;
}

static void stop_listening(struct control *control)
{
	if (has_its_path(control))
		unlink(control->address.sun_path);
	control->bound = (struct stamp){0};
	control->source = sd_event_source_disable_unref(control->source);
	if (control->fd >= 0)
		close(control->fd);
	control->fd = -1;
}

static bool start_listening(struct control *control, struct error *error)
{
	const struct sockaddr_un *address = &control->address;
	const char *path = address->sun_path;
	if (!clear_path(address, error))
		return false;
	/* Nobody can connect before listen(), by when only owner and group may. */
	control->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (control->fd < 0 ||
	    bind(control->fd, (const struct sockaddr *)address, sizeof(*address)) != 0)
		return error_set_errno(error, errno, "cannot listen on %s", path);
	control->bound = stamp_of(path);
	if (chmod(path, 0660) != 0 || listen(control->fd, SOMAXCONN) != 0)
		return error_set_errno(error, errno, "cannot listen on %s", path);
	int added = sd_event_add_io(control->loop, &control->source, control->fd,
	                            control->is_open ? EPOLLIN : 0, on_connection, control);
	/* While there is no descriptor to accept it with, a connection would keep the loop spinning. */
	return loop_check(added, error) &&
	       loop_check(sd_event_source_set_ratelimit(control->source, ACCEPT_INTERVAL_US,
	                                                ACCEPTS_PER_INTERVAL),
	                  error);
}

static int on_path_check(sd_event_source *timer, uint64_t time_us UNUSED, void *context)
{
	struct control *control = context;
	loop_arm_timer(timer, PATH_CHECK_NS);
	if (has_its_path(control))
		return 0;
	struct error error;
	stop_listening(control);
	bool listens = start_listening(control, &error);
	if (listens)
		log_warning("%s had gone, and has been made again", control->address.sun_path);
	else
		stop_listening(control);
	if (!listens && !control->failure_logged)
		log_error("%s", error.message);
	control->failure_logged = !listens;
	return 0;
}

struct control *control_create(sd_event *loop, const char *path, control_handler *handler,
                               void *context, struct error *error)
{
	struct control *control = allocate(1, sizeof(*control), error);
	if (!control)
		return NULL;
	*control = (struct control){loop, handler, context, .fd = -1};
	if (control_address(&control->address, path, error) && start_listening(control, error) &&
	    loop_add_timer(loop, &control->timer, on_path_check, control, error)) {
		loop_arm_timer(control->timer, PATH_CHECK_NS);
		return control;
	}
	control_destroy(control);
	return NULL;
}

void control_destroy(struct control *control)
{
	if (!control)
		return;
	for (int i = 0; i < MAX_CLIENTS; i++) {
		if (control->clients[i])
			drop_client(control->clients[i]);
	}
	sd_event_source_unref(control->timer);
	stop_listening(control);
	free(control);
}

void control_open(struct control *control)
{
	control->is_open = true;
	if (control->source)
		sd_event_source_set_io_events(control->source, EPOLLIN);
}

void control_retry(struct control *control)
{
	for (int i = 0; i < MAX_CLIENTS; i++) {
		if (control->clients[i] && control->clients[i]->phase == CLIENT_WAITING)
			ask_handler(control->clients[i]);
	}
}
