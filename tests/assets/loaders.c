/* What happens when a loader misbehaves. */

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>

#include "assets/fixture.h"
#include "assets/loader.h"
#include "assets/picture_reply.h"

struct answer {
	uint32_t version, outcome;
	size_t missing_bytes, blob_size;
	bool unsealed;
	struct size size;
	const char *complaint; /* NULL if it is to be accepted */
};

/* Stands in for a loader: the answer waits on the socket, and the process is only there to kill. */
static bool load_answer(const struct answer *answer, struct error *error)
{
	int sockets[2];
	require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0);
	struct loader loader = {.socket = sockets[0]};
	require(posix_spawnp(&loader.pid, "sleep", NULL, NULL, (char *[]){"sleep", "60", NULL},
	                     environ) == 0);

	struct reply_message reply = {answer->version, answer->outcome};
	memset(&reply.error, 'x', sizeof(reply.error));
	memcpy(reply.info, &(struct picture_info){answer->size}, sizeof(struct picture_info));
	struct blob_draft draft;
	require_ok(blob_draft_init(&draft, answer->blob_size, error), *error);
	int fd = answer->unsealed ? dup(draft.fd) : blob_draft_seal(&draft, error);
	require_ok(message_send(sockets[1], &reply, sizeof(reply) - answer->missing_bytes,
	                        (struct descriptors){1, {fd}}, error),
	           *error);
	blob_draft_finish(&draft);
	close(fd);

	struct picture_parameters parameters;
	struct picture_info info;
	struct load load =
		picture_describe_load(&(struct picture_request){.box = {8, 8}}, &parameters, &info);
	struct picture picture = {0};
	bool accepted =
		loader_call(&loader, &load, &reply) && picture_from_load(&picture, &load, &reply.error);
	*error = reply.error;
	picture_finish(&picture);
	loader_stop(&loader);
	close(sockets[1]);
	return accepted;
}

static void every_answer_is_checked(void **state UNUSED)
{
	static const struct answer answers[] = {
		{PROTOCOL_VERSION, .blob_size = 64, .size = {4, 4}},
		{PROTOCOL_VERSION + 1, .blob_size = 64, .size = {4, 4}, "another version"},
		{PROTOCOL_VERSION, 9, .blob_size = 64, .size = {4, 4}, "malformed"},
		{PROTOCOL_VERSION, OUTCOME_REFUSED, .blob_size = 64, .complaint = "xxx"},
		{PROTOCOL_VERSION, .missing_bytes = 1, .blob_size = 64, .size = {4, 4}, "malformed"},
		{PROTOCOL_VERSION, .blob_size = 64, .unsealed = true, .size = {4, 4}, "not sealed"},
		{PROTOCOL_VERSION, .blob_size = 60, .size = {4, 4}, "malformed"},
		{PROTOCOL_VERSION, .blob_size = 64, .size = {-4, -4}, "malformed"},
		{PROTOCOL_VERSION, .blob_size = 64, .size = {16, 1}, "malformed"},
	};
	for (size_t i = 0; i < LENGTH_OF(answers); i++) {
		struct error error;
		assert_int_equal(load_answer(&answers[i], &error), !answers[i].complaint);
		require(memchr(error.message, 0, sizeof(error.message)));
		if (answers[i].complaint)
			require_mention(error.message, answers[i].complaint);
	}
}

static bool count_pages(struct loader *loader, struct reply_message *reply)
{
	struct load load = {.loader = "picture", .kind = PICTURE_COUNT_PAGES, .path = here("a.pdf")};
	return loader_call(loader, &load, reply);
}

/* Starts the loader, sends it a signal, and requires the next call to fail. */
static void require_trouble(struct loader *loader, int signal, int64_t patience_ns,
                            const char *cause)
{
	struct reply_message reply;
	struct cancel cancel = {.requested = patience_ns == 0};
	*loader = (struct loader){0};
	require_ok(count_pages(loader, &reply), reply.error);
	pid_t pid = loader->pid;
	shell(text_of("grep -qx 1000 /proc/%d/oom_score_adj", pid));
	kill(pid, signal);
	loader->patience_ns = patience_ns;
	loader->cancel = &cancel;
	require(!count_pages(loader, &reply));
	loader->cancel = NULL;
	assert_int_equal(reply.outcome, OUTCOME_TROUBLE);
	require_mention(reply.error.message, cause);
	eventually(kill(pid, 0) != 0 && errno == ESRCH);
}

static void a_hung_or_dead_loader_costs_one_call(void **state UNUSED)
{
	write_pdf("a.pdf", 1);
	struct loader loader;
	require_trouble(&loader, SIGSTOP, 50 * NS_PER_MS, "did not load within");
	require_trouble(&loader, SIGSTOP, 0, "cancelled");
	require_trouble(&loader, SIGKILL, 60 * NS_PER_S, "crashed");
	struct reply_message reply;
	require_ok(count_pages(&loader, &reply), reply.error);
	loader_stop(&loader);
}

int main(void)
{
	const struct CMUnitTest tests[] = {CASE(every_answer_is_checked),
	                                   CASE(a_hung_or_dead_loader_costs_one_call)};
	return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
