/*
 * vitrine-fetch: the only part of Vitrine that reaches out. It keeps nothing and writes no file.
 * Each transfer has a process of its own, so that no server can learn what is sent to another.
 */

#include <curl/curl.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/program.h"
#include "fetch/transfer.h"

#define MAX_TIMEOUT_S 86400
/* For a lookup of a name that libcurl cannot interrupt. */
#define OVERTIME_S 5
#define NICENESS 10

static void terminate_texts(struct fetch_request *request)
{
	request->validators.etag[FETCH_VALIDATOR_BYTES - 1] = '\0';
	request->validators.modified[FETCH_VALIDATOR_BYTES - 1] = '\0';
	request->url[ADDRESS_URL_BYTES - 1] = '\0';
	request->base[ADDRESS_URL_BYTES - 1] = '\0';
	request->header_file[PATH_MAX - 1] = '\0';
	request->contact[ADDRESS_CONTACT_BYTES - 1] = '\0';
}

static void send_reply(struct descriptors *ends, const struct fetch_reply *reply)
{
	shutdown(ends->fds[FETCH_BODY_FD], SHUT_WR);
	message_send(ends->fds[FETCH_REPLY_FD], reply, sizeof(*reply), (struct descriptors){0},
	             &(struct error){0});
}

static _Noreturn void serve(struct fetch_request *request, struct descriptors *ends)
{
	close(PROTOCOL_SOCKET_FD);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	terminate_texts(request);
	request->timeout_s = max_int64(min_int64(request->timeout_s, MAX_TIMEOUT_S), 1);
	alarm((unsigned)request->timeout_s + OVERTIME_S);
	struct fetch_reply reply;
	transfer_run(request, ends->fds[FETCH_BODY_FD], network_of, &reply);
	send_reply(ends, &reply);
	_exit(EXIT_SUCCESS);
}

static bool serve_next(void)
{
	struct fetch_request request;
	struct descriptors ends;
	struct fetch_reply refusal = {PROTOCOL_VERSION, FETCH_UNREACHABLE};
	enum receipt receipt =
		message_receive(PROTOCOL_SOCKET_FD, &request, sizeof(request), &ends, &refusal.error);
	if (ends.count == FETCH_DESCRIPTOR_COUNT) {
		pid_t pid = receipt == RECEIPT_MESSAGE ? fork() : -1;
		if (pid == 0)
			serve(&request, &ends);
		if (pid < 0 && receipt == RECEIPT_MESSAGE)
			error_set_errno(&refusal.error, errno, "cannot start a transfer");
		if (pid < 0)
			send_reply(&ends, &refusal);
	}
	descriptors_close(&ends);
	explicit_bzero(&request, sizeof(request));
	return receipt != RECEIPT_CLOSED;
}

int main(void)
{
	struct stat status;
	if (fstat(PROTOCOL_SOCKET_FD, &status) != 0 || !S_ISSOCK(status.st_mode)) {
		log_error("this program is part of Vitrine, which starts it when it needs it");
		return EXIT_USAGE;
	}
	closefrom(PROTOCOL_SOCKET_FD + 1);
	signal(SIGCHLD, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	/* A handshake must not cost the show a frame, and a crash must leave no secret in a dump. */
	setpriority(PRIO_PROCESS, 0, NICENESS);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
		log_error("cannot start libcurl");
		return EXIT_FAILURE;
	}
	while (serve_next())
		continue;
	curl_global_cleanup();
	return EXIT_SUCCESS;
}
