#include "media/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(PROTOCOL_MAX_DESCRIPTORS * sizeof(int))];
};

void descriptors_close(struct descriptors *descriptors)
{
	while (descriptors->count > 0)
		close(descriptors->fds[--descriptors->count]);
}

bool message_send(int socket, const void *message, size_t size, struct descriptors descriptors,
                  struct error *error)
{
	struct iovec data = {(void *)message, size};
	struct msghdr envelope = {.msg_iov = &data, .msg_iovlen = 1};
	union control control = {.bytes = {0}};
	if (descriptors.count > 0) {
		size_t fd_bytes = (size_t)descriptors.count * sizeof(int);
		control.header.cmsg_len = CMSG_LEN(fd_bytes);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), descriptors.fds, fd_bytes);
		envelope.msg_control = &control;
		envelope.msg_controllen = CMSG_SPACE(fd_bytes);
	}
	/* Each side sends one message and then waits, so there is always room. */
	if (TEMP_FAILURE_RETRY(sendmsg(socket, &envelope, MSG_NOSIGNAL | MSG_DONTWAIT)) < 0)
		return error_set_errno(error, errno, "cannot send a message");
	return true;
}

enum receipt message_receive(int socket, void *message, size_t size,
                             struct descriptors *descriptors, struct error *error)
{
	struct iovec data = {message, size};
	union control control;
	/* The kernel closes any descriptors for which there is no room. */
	struct msghdr envelope = {.msg_iov = &data,
	                          .msg_iovlen = 1,
	                          .msg_control = &control,
	                          .msg_controllen = CMSG_LEN(sizeof(descriptors->fds))};
	*descriptors = (struct descriptors){0};
	ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope, MSG_CMSG_CLOEXEC));
	if (received < 0)
		return RECEIPT_CLOSED;
	const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
	if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
		size_t fd_bytes = header->cmsg_len - CMSG_LEN(0);
		descriptors->count = (int)(fd_bytes / sizeof(int));
		memcpy(descriptors->fds, CMSG_DATA(header), fd_bytes);
	}
	if (received == 0)
		return RECEIPT_CLOSED;

	const uint32_t *version = message;
	if ((size_t)received >= sizeof(*version) && *version != PROTOCOL_VERSION) {
		error_set(error, "the loaders belong to another version of Vitrine; restart it");
		return RECEIPT_OTHER_VERSION;
	}
	if ((size_t)received != size || envelope.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) {
		error_set(error, "a loader's message is malformed");
		return RECEIPT_INVALID;
	}
	return RECEIPT_MESSAGE;
}
