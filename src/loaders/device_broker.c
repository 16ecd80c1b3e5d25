#include "loaders/device_broker.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "media/protocol.h"

/* No wildcard matches a slash or a leading dot. */
static const char *const writable[] = {
	"/dev/video*",     "/dev/media*",    "/dev/dma_heap/*", "/dev/snd/controlC*",
	"/dev/snd/pcmC*p", "/dev/snd/timer", "/dev/null",       "/dev/shm/*",
};

/* Below /run, or the user's own runtime folder. */
static const char *const sound_servers[] = {"pipewire-0", "pipewire/pipewire-0", "pulse/native"};

/* These return a descriptor, or minus an errno value. */
static int open_device(const char *path, int flags)
{
	bool listed = false;
	for (size_t i = 0; i < LENGTH_OF(writable); i++)
		listed |= fnmatch(writable[i], path, FNM_PATHNAME | FNM_PERIOD) == 0;
	if (!listed)
		return -EACCES;
	/* Anybody can put a link in /dev/shm, and a busy device must not hold up the other calls. */
	int follow = strncmp(path, "/dev/shm/", strlen("/dev/shm/")) == 0 ? O_NOFOLLOW : 0;
	int fd = open(path, (flags & O_ACCMODE) | follow | O_NONBLOCK | O_NOCTTY);
	if (fd < 0)
		return -errno;
	fcntl(fd, F_SETFL, flags & (O_APPEND | O_NONBLOCK));
	return fd;
}

static bool is_sound_server(const char *path, const char *folder)
{
	for (size_t i = 0; folder && i < LENGTH_OF(sound_servers); i++) {
		char listed[PATH_MAX];
		snprintf(listed, sizeof(listed), "%s/%s", folder, sound_servers[i]);
		if (strcmp(path, listed) == 0)
			return true;
	}
	return false;
}

static int connect_to_sound_server(const char *path)
{
	if (!is_sound_server(path, getenv("XDG_RUNTIME_DIR")) && !is_sound_server(path, "/run") &&
	    !is_sound_server(path, "/var/run"))
		return -EACCES;
	struct sockaddr_un address = {AF_UNIX};
	memcpy(address.sun_path, path, strnlen(path, sizeof(address.sun_path)));
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	if (fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
		return fd;
	int code = errno;
	close(fd);
	return -code;
}

static void answer(int notify_fd, int memory_fd, const struct seccomp_notif *call)
{
	/* The path that is checked and used is a copy, which the loader cannot change in between. */
	char path[sizeof(struct sockaddr_un)] = "";
	bool connects = call->data.nr != SCMP_SYS(openat);
	uintptr_t address =
		call->data.args[1] + (connects ? offsetof(struct sockaddr_un, sun_path) : 0);
	int fd = pread(memory_fd, path, sizeof(path) - 1, (off_t)address) < 0 ? -EFAULT
	         : connects ? connect_to_sound_server(path)
	                    : open_device(path, (int)call->data.args[2]);

	struct seccomp_notif_resp response = {.id = call->id, .error = fd};
	if (fd >= 0) {
		/* A connected socket takes the place of the loader's own. */
		struct seccomp_notif_addfd addition = {
			.id = call->id,
			.flags = connects ? SECCOMP_ADDFD_FLAG_SETFD : 0,
			.srcfd = (uint32_t)fd,
			.newfd = connects ? (uint32_t)call->data.args[0] : 0,
			.newfd_flags = O_CLOEXEC,
		};
		int added = ioctl(notify_fd, SECCOMP_IOCTL_NOTIF_ADDFD, &addition);
		response.error = added < 0 ? -errno : 0;
		response.val = connects || added < 0 ? 0 : added;
		close(fd);
	}
	ioctl(notify_fd, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

static _Noreturn void serve(pid_t loader, int socket, int memory_fd)
{
	prctl(PR_SET_NAME, "device-broker");
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != loader)
		_exit(1);
	/* Whoever waits for the loader's descriptors to close must not wait for these copies. */
	dup2(socket, STDIN_FILENO);
	dup2(memory_fd, STDOUT_FILENO);
	closefrom(STDERR_FILENO + 1);

	uint32_t version;
	struct descriptors notify;
	struct error error;
	if (message_receive(STDIN_FILENO, &version, sizeof(version), &notify, &error) !=
	    RECEIPT_MESSAGE)
		_exit(1);
	for (;;) {
		struct seccomp_notif call = {0};
		if (ioctl(notify.fds[0], SECCOMP_IOCTL_NOTIF_RECV, &call) == 0)
			answer(notify.fds[0], STDOUT_FILENO, &call);
		else if (errno != EINTR && errno != ENOENT)
			_exit(1);
	}
}

int device_broker_start(struct error *error)
{
	/* Opened here, since a child may not be allowed to look into its parent. */
	int memory_fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
	int sockets[2] = {-1, -1};
	pid_t loader = getpid(), pid = -1;
	if (memory_fd >= 0 && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0)
		pid = fork();
	if (pid == 0)
		serve(loader, sockets[1], memory_fd);
	if (pid < 0) {
		error_set_errno(error, errno, "cannot start the loader's device broker");
		close(sockets[0]);
	}
	close(sockets[1]);
	close(memory_fd);
	return pid < 0 ? -1 : sockets[0];
}

bool device_broker_attach(int broker, int notify_fd, struct error *error)
{
	struct descriptors notify = {1, {notify_fd}};
	bool sent =
		message_send(broker, &(uint32_t){PROTOCOL_VERSION}, sizeof(uint32_t), notify, error);
	descriptors_close(&notify);
	return sent;
}
