#include "web/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/ioprio.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_S 90
#define STREAMS 3

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t child_lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t child;
static bool stopping;

static void find_program(char path[PATH_MAX])
{
	char self[PATH_MAX / 2] = "";
	const char *slash =
		readlink("/proc/self/exe", self, sizeof(self) - 1) > 0 ? strrchr(self, '/') : NULL;
	snprintf(path, PATH_MAX, "%.*s/vitrine", slash ? (int)(slash - self) : 0, self);
}

/* These two run between fork and exec, so they make only plain system calls. */
static void lower_priority(void)
{
	setpriority(PRIO_PROCESS, 0, 19);
	sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
	syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_CLASS_IDLE << IOPRIO_CLASS_SHIFT);
}

static _Noreturn void exec_child(const struct site *site, char **argv, const int streams[STREAMS])
{
	if (!site->eager_previews)
		lower_priority();
	int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
	UNUSED ssize_t written = write(score, "1000", 4);
	for (int i = 0; i < STREAMS; i++)
		dup2(streams[i], i);
	sigset_t none;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	alarm(TIME_LIMIT_S);
	execv(argv[0], argv);
	_exit(127);
}

static bool start(const struct site *site, const char *const *arguments, const int streams[STREAMS])
{
	char program[PATH_MAX], *argv[SUBPROCESS_MAX_ARGUMENTS + 2] = {program};
	find_program(program);
	for (int i = 0; i < SUBPROCESS_MAX_ARGUMENTS && arguments[i]; i++)
		argv[i + 1] = (char *)arguments[i];

	pthread_mutex_lock(&child_lock);
	pid_t pid = stopping ? -1 : fork();
	if (pid == 0)
		exec_child(site, argv, streams);
	child = pid;
	pthread_mutex_unlock(&child_lock);
	return pid > 0;
}

/* The child is reaped only under the lock, so that its id is never another's when it is killed. */
static int await_child(void)
{
	siginfo_t unused;
	waitid(P_PID, (id_t)child, &unused, WEXITED | WNOWAIT);
	int status = -1;
	pthread_mutex_lock(&child_lock);
	waitpid(child, &status, 0);
	child = 0;
	pthread_mutex_unlock(&child_lock);
	return status;
}

static void read_complaint(int fd, struct error *complaint)
{
	static const char *const prefixes[] = {"vitrine: ", "warning: "};
	char text[sizeof(complaint->message)] = "";
	const char *line = pread(fd, text, sizeof(text) - 1, 0) > 0 ? text : "";
	for (size_t i = 0; i < LENGTH_OF(prefixes); i++)
		line += strncmp(line, prefixes[i], strlen(prefixes[i])) == 0 ? strlen(prefixes[i]) : 0;
	error_set(complaint, "%.*s", (int)strcspn(line, "\n"), line);
}

static bool run(const struct site *site, const char *const *arguments, const int streams[STREAMS],
                struct subprocess_output *output)
{
	pthread_mutex_lock(&turn_lock);
	int status = start(site, arguments, streams) ? await_child() : -1;
	pthread_mutex_unlock(&turn_lock);

	read_complaint(streams[STDERR_FILENO], &output->complaint);
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
		return error_set(&output->complaint, "the sign is too busy to draw this now");
	if (status != 0)
		return *output->complaint.message
		           ? false
		           : error_set(&output->complaint, "vitrine could not be run to its end");

	size_t size = (size_t)lseek(streams[STDOUT_FILENO], 0, SEEK_END);
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, streams[STDOUT_FILENO], 0);
	if (bytes == MAP_FAILED)
		return error_set_errno(&output->complaint, errno, "cannot read what vitrine wrote");
	output->bytes = bytes;
	output->size = size;
	return true;
}

bool subprocess_run(const struct site *site, const char *const *arguments, const char *input,
                    struct subprocess_output *output)
{
	*output = (struct subprocess_output){0};
	int streams[STREAMS];
	bool ready = true;
	for (int i = 0; i < STREAMS; i++)
		ready &= (streams[i] = memfd_create("stream", MFD_CLOEXEC)) >= 0;
	ready =
		ready && pwrite(streams[STDIN_FILENO], input, strlen(input), 0) == (ssize_t)strlen(input);
	bool done = ready ? run(site, arguments, streams, output) : error_no_memory(&output->complaint);
	for (int i = 0; i < STREAMS; i++) {
		if (streams[i] >= 0)
			close(streams[i]);
	}
	return done;
}

void subprocess_output_finish(struct subprocess_output *output)
{
	if (output->bytes)
		munmap(output->bytes, output->size);
}

void subprocess_stop(void)
{
	pthread_mutex_lock(&child_lock);
	stopping = true;
	if (child > 0)
		kill(child, SIGKILL);
	pthread_mutex_unlock(&child_lock);
}
