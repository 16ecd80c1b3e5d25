#include "loaders/task.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/program.h"
#include "base/time.h"
#include "media/address.h"
#include "media/file.h"
#include "media/path.h"

#define ROOM_TIMEOUT_NS (PROTOCOL_DEADLINE_S * NS_PER_S / 2)
#define ROOM_POLL_US 20000
#define IDLE_MS 20000

static void (*drop_caches)(void);

/* Drops a note for which there is no room. */
static void add_note(struct task *task, enum note_kind kind, const char *text)
{
	char *note = task->reply->notes;
	for (; *note; note += strlen(note) + 1) {
		if (*note == (char)kind && strcmp(note + 1, text) == 0)
			return;
	}
	size_t room = PROTOCOL_NOTE_BYTES - (size_t)(note - task->reply->notes);
	if (strlen(text) + 3 <= room)
		snprintf(note, room, "%c%s", kind, text);
}

void task_warn(struct task *task, const char *format, ...)
{
	struct error warning;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(warning.message, sizeof(warning.message), format, arguments);
	va_end(arguments);
	add_note(task, NOTE_WARNING, warning.message);
}

/* A pipe or a device could block for ever, and even opening one may have effects. */
static bool check_file(const struct task *task, const char *path, struct error *error)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return error_set_unreadable(error, path, errno);
	if (path_escapes(path, *task->request->root ? task->request->root : NULL))
		return error_set(error, "lies outside %s", task->request->root);
	if (!S_ISREG(status.st_mode))
		return error_set(error, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
	return true;
}

static int open_spare(const struct task *task, struct error *error)
{
	int fd = fcntl(task->spare_fd, F_DUPFD_CLOEXEC, 0);
	if (fd < 0)
		error_set_errno(error, errno, "cannot be read");
	else
		lseek(fd, 0, SEEK_SET);
	return fd;
}

static bool is_of_address(const struct task *task)
{
	return task->path && path_is_address(task->path);
}

int task_open_unwatched(struct task *task, const char *path, struct error *error)
{
	if (task->request->is_spare && task->path && strcmp(path, task->path) == 0)
		return open_spare(task, error);
	if (is_of_address(task)) {
		error_set(error, "a fetched file cannot use other files");
		return -1;
	}
	if (!check_file(task, path, error))
		return -1;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	if (fd < 0) {
		task->reply->outcome = OUTCOME_TROUBLE;
		error_set_unreadable(error, path, errno);
	}
	return fd;
}

int task_open(struct task *task, const char *path, struct error *error)
{
	uint64_t reserved = task->reservation.amount;
	budget_release(&task->reservation);
	if (!task->path || (strcmp(path, task->path) != 0 && !is_of_address(task)))
		add_note(task, NOTE_FILE, path);
	int fd = task_open_unwatched(task, path, error);
	if (reserved == 0)
		return fd;
	bool ready = fd >= 0 && file_move_to_memory(fd, error);
	if (task_reserve(task, reserved, error) && ready)
		return fd;
	if (fd >= 0)
		close(fd);
	return -1;
}

void *task_output(struct task *task, size_t size, struct error *error)
{
	blob_draft_finish(&task->output);
	if (size > PROTOCOL_MAX_BLOB_BYTES) {
		error_set(error, "is too large");
		return NULL;
	}
	return blob_draft_init(&task->output, size, error) ? task->output.bytes : NULL;
}

bool task_reserve(struct task *task, uint64_t bytes, struct error *error)
{
	uint64_t limit = budget_limit(BUDGET_MEDIA);
	if (bytes > limit)
		return error_set(error,
		                 "is too large for this machine's memory: it needs %.0f MiB, "
		                 "and media may take %.0f",
		                 (double)bytes / MIB, (double)limit / MIB);
	int64_t deadline_ns = monotonic_ns() + ROOM_TIMEOUT_NS;
	while (!budget_reserve(&task->reservation, BUDGET_MEDIA, bytes)) {
		if (monotonic_ns() > deadline_ns) {
			task->reply->outcome = OUTCOME_TROUBLE;
			return error_set(error, "needs %.0f MiB of memory, which other media are using",
			                 (double)bytes / MIB);
		}
		/* Two loaders that each held on to a part could wait for each other. */
		budget_release(&task->reservation);
		usleep(ROOM_POLL_US);
	}
	return true;
}

static bool copy_file(struct task *task, struct error *error)
{
	int fd = task->path ? task_open(task, task->path, error) : -1;
	if (fd < 0)
		return false;
	off_t size = lseek(fd, 0, SEEK_END);
	void *bytes = size > 0 ? task_output(task, (size_t)size, error) : NULL;
	bool copied = bytes && pread(fd, bytes, (size_t)size, 0) == size;
	close(fd);
	return copied || error_set(error, "cannot be copied");
}

/* Decoders report a failed read as a damaged file. Only reading it again tells the two apart. */
static bool is_unreadable(struct task *task)
{
	static char buffer[1 << 16];
	struct error error;
	int fd = task_open(task, task->path, &error);
	if (fd < 0)
		return false;
	ssize_t got = 1;
	for (int blocks = 0; got > 0 && blocks < 1024; blocks++)
		got = read(fd, buffer, sizeof(buffer));
	if (got < 0)
		error_set_unreadable(&task->reply->error, task->path, errno);
	close(fd);
	return got < 0;
}

/* At the first request, so that a failure has a reply to go in. */
static bool confine_once(const struct task *task, enum reach reach)
{
	static bool confined;
	return confined || (confined = confine_access(reach, &task->reply->error));
}

/* Returns the descriptor of the reply's blob, or -1. */
static int run(struct task *task, task_handler *handler, enum reach reach)
{
	struct reply_message *reply = task->reply;
	if (!confine_once(task, reach)) {
		reply->outcome = OUTCOME_TROUBLE;
		return -1;
	}
	bool done = (task->input_fd < 0 || task->request->lends ||
	             blob_map(&task->input, task->input_fd, PROTOCOL_MAX_BLOB_BYTES, &reply->error)) &&
	            handler(task, &reply->error);
	blob_finish(&task->input);
	malloc_trim(0);
	budget_release(&task->reservation);
	if (!done) {
		blob_draft_finish(&task->output);
		if (reply->outcome != OUTCOME_TROUBLE)
			reply->outcome = task->path && is_unreadable(task) ? OUTCOME_TROUBLE : OUTCOME_REFUSED;
		return -1;
	}
	reply->outcome = OUTCOME_DONE;
	if (!task->output.bytes)
		return -1;
	int fd = blob_draft_seal(&task->output, &reply->error);
	if (fd < 0)
		reply->outcome = OUTCOME_TROUBLE;
	return fd;
}

static bool serve_one(task_handler *const *handlers, size_t count, enum reach reach)
{
	static struct request_message request;
	static struct reply_message reply;
	reply = (struct reply_message){.version = PROTOCOL_VERSION, .outcome = OUTCOME_REFUSED};
	struct task task = {
		.parameters = request.parameters, .info = reply.info, .request = &request, .reply = &reply};
	struct descriptors input;
	enum receipt receipt =
		message_receive(PROTOCOL_SOCKET_FD, &request, sizeof(request), &input, &reply.error);
	if (receipt == RECEIPT_CLOSED)
		return false;

	int output_fd = -1;
	if (receipt == RECEIPT_MESSAGE && (request.kind < count || request.kind == REQUEST_COPY_FILE)) {
		task.path = *request.path ? request.path : NULL;
		task.spare_fd = request.is_spare && input.count > 0 ? input.fds[input.count - 1] : -1;
		task.input_fd = input.count > (task.spare_fd >= 0) ? input.fds[0] : -1;
		/* In case whoever should kill it at the deadline has died. */
		alarm(2 * PROTOCOL_DEADLINE_S);
		output_fd = run(&task, request.kind < count ? handlers[request.kind] : copy_file, reach);
		alarm(0);
	}
	struct error error;
	struct descriptors output = output_fd >= 0 ? (struct descriptors){1, {output_fd}} : task.given;
	bool sent = message_send(PROTOCOL_SOCKET_FD, &reply, sizeof(reply), output, &error);
	if (output_fd >= 0)
		close(output_fd);
	descriptors_close(&input);
	return sent;
}

void tasks_on_idle(void (*drop)(void))
{
	drop_caches = drop;
}

static void await_request(void)
{
	if (drop_caches && poll(&(struct pollfd){PROTOCOL_SOCKET_FD, POLLIN}, 1, IDLE_MS) == 0) {
		drop_caches();
		malloc_trim(0);
	}
}

void tasks_serve(task_handler *const *handlers, size_t count, enum reach reach)
{
	struct stat status;
	if (fstat(PROTOCOL_SOCKET_FD, &status) != 0 || !S_ISSOCK(status.st_mode)) {
		log_error("this program is part of Vitrine, which starts it when it needs it");
		_exit(EXIT_USAGE);
	}
	budget_join(PROTOCOL_BUDGET_FD);
	confine_resources();
	while (serve_one(handlers, count, reach))
		await_request();
	_exit(0);
}
