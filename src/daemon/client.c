#include "daemon/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/time.h"
#include "daemon/control.h"
#include "daemon/paths.h"

struct connection {
	int fd, received_fd;
	int failure; /* an errno value */
};

static int connect_to(const char *path, struct error *error)
{
	struct sockaddr_un address;
	if (!control_address(&address, path, error))
		return -1;
	int fd = control_connect(&address);
	if (fd >= 0)
		return fd;
	if (errno == ENOENT || errno == ECONNREFUSED)
		error_set(error, "the daemon is not running: nothing listens on %s", path);
	else if (errno == EACCES)
		error_set(error, "%s is open only to root and the daemon's group", path);
	else
		error_set_errno(error, errno, "cannot connect to %s", path);
	return -1;
}

static int connect_to_usual(struct error *error)
{
	char path[PATH_MAX];
	int fd = paths_user_socket(path, error) ? connect_to(path, error) : -1;
	return fd >= 0 ? fd : connect_to(SYSTEM_SOCKET, error);
}

/* The deadline keeps a daemon that was held up from obeying after its client has given up. */
static bool send_request(int fd, const json_t *request, struct error *error)
{
	char line[CONTROL_MAX_REQUEST_BYTES];
	json_t *timed = json_copy((json_t *)request);
	json_t *deadline = json_integer(monotonic_ns() + CONTROL_TIMEOUT_S * NS_PER_S);
	size_t length = json_object_set_new(timed, "deadline", deadline) == 0
	                    ? json_dumpb(timed, line, sizeof(line), JSON_COMPACT)
	                    : 0;
	json_decref(timed);
	if (length == 0)
		return error_no_memory(error);
	if (length >= sizeof(line))
		return error_set(error, "the request is longer than %zu bytes", sizeof(line));
	line[length++] = '\n';
	return send(fd, line, length, MSG_NOSIGNAL) == (ssize_t)length ||
	       error_set_errno(error, errno, "cannot write to the daemon");
}

static size_t receive(void *bytes, size_t size, void *context)
{
	struct connection *connection = context;
	union {
		char bytes[CMSG_SPACE(sizeof(int))];
		struct cmsghdr header;
	} rights;
	struct msghdr message = {
		.msg_iov = &(struct iovec){bytes, size},
		.msg_iovlen = 1,
		.msg_control = &rights,
		.msg_controllen = sizeof(rights),
	};
	ssize_t count = recvmsg(connection->fd, &message, MSG_CMSG_CLOEXEC);
	if (count < 0) {
		connection->failure = errno == EAGAIN ? ETIMEDOUT : errno;
		return (size_t)-1;
	}
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
		memcpy(&connection->received_fd, CMSG_DATA(header), sizeof(int));
	return (size_t)count;
}

static json_t *receive_reply(struct connection *connection, struct error *error)
{
	json_t *reply = json_load_callback(receive, connection, JSON_DISABLE_EOF_CHECK, NULL);
	if (!reply) {
		error_set_errno(error, connection->failure, "no answer from the daemon");
		return NULL;
	}
	const char *refusal = member_text(reply, "error");
	if (!refusal)
		return reply;
	error_set(error, "%s", refusal);
	json_decref(reply);
	return NULL;
}

int client_send(const char *path, const json_t *request, struct error *error)
{
	int fd = path ? connect_to(path, error) : connect_to_usual(error);
	if (fd < 0 || send_request(fd, request, error))
		return fd;
	close(fd);
	return -1;
}

json_t *client_call(const char *path, const json_t *request, int *received_fd, struct error *error)
{
	int fd = client_send(path, request, error);
	if (fd < 0)
		return NULL;
	struct connection connection = {fd, -1, ECONNRESET};
	json_t *reply = receive_reply(&connection, error);
	close(fd);
	if (reply && received_fd)
		*received_fd = connection.received_fd;
	else if (connection.received_fd >= 0)
		close(connection.received_fd);
	return reply;
}

bool client_map_screenshot(struct surface *picture, const json_t *reply, int fd,
                           struct error *error)
{
	int width, height;
	struct stat status;
	if (json_unpack((json_t *)reply, "{s:i, s:i}", "width", &width, "height", &height) != 0 ||
	    width <= 0 || height <= 0 || fstat(fd, &status) != 0 ||
	    status.st_size != (off_t)width * height * (off_t)sizeof(uint32_t))
		return error_set(error, "the daemon sent no picture");
	void *pixels = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED, fd, 0);
	if (pixels == MAP_FAILED)
		return error_set_errno(error, errno, "cannot read the picture");
	*picture = (struct surface){pixels, width, height, width};
	return true;
}

void client_unmap_screenshot(const struct surface *picture)
{
	munmap(picture->pixels, (size_t)picture->width * (size_t)picture->height * sizeof(uint32_t));
}
