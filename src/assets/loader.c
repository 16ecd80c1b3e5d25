#include "assets/loader.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assets/helper.h"
#include "base/jobs.h"
#include "base/program.h"

#define MAX_DYING 32

#define REAP_REST_NS (50 * NS_PER_MS)

static void reap(struct job *job);

/* Loaders that were killed and have yet to die. No more start while there are MAX_DYING. */
static struct {
	pthread_mutex_t lock;
	struct job job;
	atomic_int count;
	pid_t pids[4 * MAX_DYING];
} dying = {PTHREAD_MUTEX_INITIALIZER, {JOB_SERVICE, reap}};

static void find_program(const char *name, char path[PATH_MAX])
{
	char folder[NAME_MAX], program[NAME_MAX];
	snprintf(folder, sizeof(folder), "loaders/%s", name);
	snprintf(program, sizeof(program), "vitrine-load-%s", name);
	program_find(folder, program, path);
}

static bool start(struct loader *loader, const struct load *load, struct error *error)
{
	const char *name = load->loader;
	if (dying.count >= MAX_DYING)
		return error_set(error, "too many loaders are stuck on a stalled disk or mount");
	char program[PATH_MAX];
	find_program(name, program);
	if (load->package && access(program, F_OK) != 0)
		return error_set(error, "needs the package %s, which is not installed", load->package);
	return helper_start(program, &loader->pid, &loader->socket, error) &&
	       lifeline_attach(&loader->lifeline, loader->pid, error);
}

static void reap(struct job *job)
{
	pthread_mutex_lock(&dying.lock);
	for (int i = dying.count - 1; i >= 0; i--) {
		if (waitpid(dying.pids[i], NULL, WNOHANG) != 0)
			dying.pids[i] = dying.pids[--dying.count];
	}
	if (dying.count > 0)
		job_submit_at(job, monotonic_ns() + REAP_REST_NS);
	pthread_mutex_unlock(&dying.lock);
}

void loader_stop(struct loader *loader)
{
	if (!loader->pid)
		return;
	kill(loader->pid, SIGKILL);
	close(loader->socket);
	lifeline_cut(&loader->lifeline);
	pthread_mutex_lock(&dying.lock);
	if (dying.count < (int)LENGTH_OF(dying.pids))
		dying.pids[dying.count++] = loader->pid;
	pthread_mutex_unlock(&dying.lock);
	reap(&dying.job);
	loader->pid = 0;
}

static bool error_crashed(struct error *error, const struct load *load)
{
	return error_set(error, "the %s loader crashed or ran out of memory", load->loader);
}

static bool send_with(const struct loader *loader, const struct load *load,
                      const struct request_message *request, struct descriptors descriptors,
                      struct error *error)
{
	return message_send(loader->socket, request, sizeof(*request), descriptors, error) ||
	       ((errno == EPIPE || errno == ECONNRESET) && error_crashed(error, load));
}

static int seal_input(const struct load *load, struct error *error)
{
	struct blob_draft draft;
	if (!blob_draft_init(&draft, load->input_size, error))
		return -1;
	memcpy(draft.bytes, load->input, load->input_size);
	return blob_draft_seal(&draft, error);
}

/* `copy` is NULL unless the path is an address. */
static bool send_request(const struct loader *loader, const struct load *load,
                         const struct opened_copy *copy, struct error *error)
{
	struct request_message request = {.version = PROTOCOL_VERSION,
	                                  .kind = load->kind,
	                                  .lends = load->lent.count > 0,
	                                  .is_spare = load->is_spare};
	if (snprintf(request.path, PATH_MAX, "%s", load->path ? load->path : "") >= PATH_MAX ||
	    snprintf(request.root, PATH_MAX, "%s", loader->root ? loader->root : "") >= PATH_MAX)
		return error_set(error, "the name is too long");
	if (load->parameters)
		memcpy(request.parameters, load->parameters, load->parameters_size);
	struct descriptors descriptors = load->lent;
	int input_fd = load->input_size ? seal_input(load, error) : -1;
	if (load->input_size && input_fd < 0)
		return false;
	if (input_fd >= 0)
		descriptors = (struct descriptors){1, {input_fd}};
	if (copy) {
		request.is_spare = true;
		memcpy(request.content_type, copy->content_type, sizeof(request.content_type));
		descriptors.fds[descriptors.count++] = copy->fd;
	}
	bool sent = send_with(loader, load, &request, descriptors, error);
	if (input_fd >= 0)
		close(input_fd);
	return sent;
}

static bool await_reply(const struct loader *loader, struct error *error)
{
	int64_t patience_ns =
		loader->patience_ns ? loader->patience_ns : PROTOCOL_DEADLINE_S * NS_PER_S;
	int64_t deadline_ns = monotonic_ns() + patience_ns;
	struct pollfd ready = {.fd = loader->socket, .events = POLLIN};
	while (!cancel_is_requested(loader->cancel)) {
		if (poll(&ready, 1, CANCEL_POLL_NS / NS_PER_MS) > 0)
			return true;
		if (monotonic_ns() > deadline_ns)
			return error_set(error, "did not load within %g s", (double)patience_ns / NS_PER_S);
	}
	return error_set(error, "loading was cancelled");
}

static bool receive_reply(const struct loader *loader, struct load *load,
                          struct reply_message *reply, enum outcome *failure, struct error *error)
{
	struct descriptors sent;
	enum receipt receipt = message_receive(loader->socket, reply, sizeof(*reply), &sent, error);
	bool valid = receipt == RECEIPT_MESSAGE;
	if (receipt == RECEIPT_OTHER_VERSION)
		*failure = OUTCOME_UPGRADED;
	else if (receipt == RECEIPT_CLOSED)
		error_crashed(error, load);
	else if (valid && reply->outcome > OUTCOME_TROUBLE)
		valid = error_set(error, "the %s loader's answer is malformed", load->loader);

	bool done = valid && reply->outcome == OUTCOME_DONE;
	if (done && load->given) {
		*load->given = sent;
		return true;
	}
	if (done && sent.count > 0)
		valid = blob_map(&load->blob, sent.fds[0], PROTOCOL_MAX_BLOB_BYTES, error);
	descriptors_close(&sent);
	return valid;
}

static bool call(struct loader *loader, struct load *load, const struct opened_copy *copy,
                 struct reply_message *reply)
{
	assert(load->parameters_size <= PROTOCOL_BODY_BYTES && load->info_size <= PROTOCOL_BODY_BYTES);
	struct error error;
	enum outcome failure = OUTCOME_TROUBLE;
	if (!(loader->pid || start(loader, load, &error)) ||
	    !send_request(loader, load, copy, &error) || !await_reply(loader, &error) ||
	    !receive_reply(loader, load, reply, &failure, &error)) {
		loader_stop(loader);
		*reply = (struct reply_message){.outcome = failure, .error = error};
		return false;
	}
	reply->error.message[sizeof(reply->error.message) - 1] = '\0';
	memset(reply->notes + PROTOCOL_NOTE_BYTES - 2, 0, 2);
	if (load->info)
		memcpy(load->info, reply->info, load->info_size);
	return reply->outcome == OUTCOME_DONE;
}

bool loader_call(struct loader *loader, struct load *load, struct reply_message *reply)
{
	load->blob = (struct blob){0};
	if (!load->path || !path_is_address(load->path))
		return call(loader, load, NULL, reply);

	struct opened_copy copy;
	*reply = (struct reply_message){.outcome = OUTCOME_REFUSED};
	if (!download_open_copy(load->path, load->copy, &copy, &reply->error))
		return false;
	bool done = call(loader, load, &copy, reply);
	/* A file whose start is sound may yet be cut short. */
	if (done ? load->copy == COPY_LATEST
	         : reply->outcome != OUTCOME_UPGRADED && !cancel_is_requested(loader->cancel))
		download_judge(load->path, &copy, done ? NULL : reply->error.message);
	download_close_copy(&copy);
	return done;
}

bool loader_request(struct loader *loader, struct load *load, struct error *error)
{
	struct reply_message reply;
	bool done = loader_call(loader, load, &reply);
	blob_finish(&load->blob);
	*error = reply.error;
	return done;
}
