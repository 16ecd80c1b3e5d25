#pragma once

/* For targets that play the other end of a socket. */

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "fuzz.h"

/* In the working folder. */
static inline int bind_socket(int type, const char *name)
{
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", name);
	int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
	insist(fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
	       (type == SOCK_DGRAM || listen(fd, 8) == 0));
	return fd;
}

/*
 * Reads until the other end closes, and keeps as much as fits, with a NUL. Returns the full size.
 */
static inline size_t read_to_end(int fd, char *text, size_t room)
{
	char rest[4096];
	size_t size = 0;
	for (ssize_t got = 0; got >= 0; size += (size_t)got) {
		got =
			size < room - 1 ? read(fd, text + size, room - 1 - size) : read(fd, rest, sizeof(rest));
		if (got <= 0)
			break;
	}
	text[size < room ? size : room - 1] = '\0';
	return size;
}

static inline void write_file(const char *path, const void *bytes, size_t size)
{
	FILE *file = fopen(path, "we");
	insist(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}
