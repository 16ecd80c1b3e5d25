/*
 * fetch-relay SOCKET SITE
 * Stands in for the fetching service. It prints each address that it is asked for, and fetches the
 * last part of that from SITE instead, so that no request leaves the machine.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "fetch/transfer.h"

static void relay(const struct fetch_request *asked, const struct descriptors *ends,
                  const char *site)
{
	puts(asked->url);
	fflush(stdout);
	struct fetch_request request = *asked;
	snprintf(request.url, sizeof(request.url), "%.100s%.1000s", site, strrchr(asked->url, '/'));
	struct fetch_reply reply;
	transfer_run(&request, ends->fds[FETCH_BODY_FD], network_of, &reply);
	shutdown(ends->fds[FETCH_BODY_FD], SHUT_WR);
	message_send(ends->fds[FETCH_REPLY_FD], &reply, sizeof(reply), (struct descriptors){0},
	             &(struct error){0});
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return EXIT_FAILURE;
	struct sockaddr_un address = {AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argv[1]);
	int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)) != 0)
		return EXIT_FAILURE;
	struct fetch_request request;
	struct descriptors ends;
	while (message_receive(fd, &request, sizeof(request), &ends, &(struct error){0}) ==
	       RECEIPT_MESSAGE) {
		relay(&request, &ends, argv[2]);
		descriptors_close(&ends);
	}
	return EXIT_FAILURE;
}
