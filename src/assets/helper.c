#include "assets/helper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "media/budget.h"
#include "media/protocol.h"

/* Returns an errno value. */
static int spawn(pid_t *pid, char *program, int socket)
{
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&files);
	posix_spawnattr_init(&attributes);
	sigset_t none, all;
	sigemptyset(&none);
	sigfillset(&all);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &all);
	/* In a group of its own, it does not get the signals that a terminal means for its parent. */
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
	                                          POSIX_SPAWN_SETPGROUP);

	int code = EMFILE;
	if (posix_spawn_file_actions_adddup2(&files, socket, PROTOCOL_SOCKET_FD) == 0 &&
	    posix_spawn_file_actions_adddup2(&files, budget_fd(), PROTOCOL_BUDGET_FD) == 0 &&
	    posix_spawn_file_actions_addclosefrom_np(&files, PROTOCOL_BUDGET_FD + 1) == 0 &&
	    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0) == 0 &&
	    posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, STDOUT_FILENO) == 0)
		code = posix_spawn(pid, program, &files, &attributes, (char *[]){program, NULL}, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&files);
	return code;
}

bool helper_start(char *program, pid_t *pid, int *socket, struct error *error)
{
	int sockets[2];
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0)
		return error_set_errno(error, errno, "cannot start %s", program);
	pid_t child = 0;
	int code = spawn(&child, program, sockets[1]);
	close(sockets[1]);
	if (code != 0) {
		close(sockets[0]);
		return error_set_errno(error, code, "cannot start %s", program);
	}
	*pid = child;
	*socket = sockets[0];
	return true;
}
