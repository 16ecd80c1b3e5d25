#include "media/protocol.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

union control {
	struct cmsghdr header;
	char bytes[CMSG_SPACE(sizeof(int))];
};

bool message_send(int socket, const void *message, size_t size, int blob_fd, struct error *error)
{
	struct iovec data = {(void *)message, size};
	struct msghdr envelope = {.msg_iov = &data, .msg_iovlen = 1};
	union control control = {.bytes = {0}};
	if (blob_fd >= 0) {
		control.header.cmsg_len = CMSG_LEN(sizeof(int));
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		memcpy(CMSG_DATA(&control.header), &blob_fd, sizeof(int));
		envelope.msg_control = &control;
		envelope.msg_controllen = sizeof(control);
	}
	/* Each side sends one message and then waits, so there is always room. */
	if (TEMP_FAILURE_RETRY(sendmsg(socket, &envelope, MSG_NOSIGNAL | MSG_DONTWAIT)) < 0)
		return error_set_errno(error, errno, "cannot send a message");
	return true;
}

enum receipt message_receive(int socket, void *message, size_t size, int *blob_fd,
                             struct error *error)
{
	struct iovec data = {message, size};
	union control control;
	/* Room for exactly one descriptor: the kernel closes any more. */
	struct msghdr envelope = {.msg_iov = &data,
	                          .msg_iovlen = 1,
	                          .msg_control = &control,
	                          .msg_controllen = CMSG_LEN(sizeof(int))};
	*blob_fd = -1;
	ssize_t received = TEMP_FAILURE_RETRY(recvmsg(socket, &envelope, MSG_CMSG_CLOEXEC));
	if (received < 0)
		return RECEIPT_CLOSED;
	const struct cmsghdr *header = CMSG_FIRSTHDR(&envelope);
	if (header && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS)
		memcpy(blob_fd, CMSG_DATA(header), sizeof(int));
	if (received == 0)
		return RECEIPT_CLOSED;

	const uint32_t *version = message;
	if ((size_t)received >= sizeof(*version) && *version != PROTOCOL_VERSION) {
		error_set(error, "the loaders belong to another version of Vitrine; restart it");
		return RECEIPT_INVALID;
	}
	if ((size_t)received != size || envelope.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) {
		error_set(error, "a loader's message is malformed");
		return RECEIPT_INVALID;
	}
	return RECEIPT_MESSAGE;
}
