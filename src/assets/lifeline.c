#include "assets/lifeline.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static bool kill_on_hangup(int socket, pid_t child)
{
	return fcntl(socket, F_SETOWN, child) == 0 && fcntl(socket, F_SETSIG, SIGKILL) == 0 &&
	       fcntl(socket, F_SETFL, O_ASYNC) == 0;
}

/* Both ends stay here. Whichever closes first, the other signals its owner. */
bool lifeline_attach(struct lifeline *lifeline, pid_t child, struct error *error)
{
	*lifeline = (struct lifeline){{-1, -1}};
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline->sockets) == 0 &&
	    kill_on_hangup(lifeline->sockets[0], child) && kill_on_hangup(lifeline->sockets[1], child))
		return true;
	error_set_errno(error, errno, "cannot keep hold of a child process");
	kill(child, SIGKILL);
	lifeline_cut(lifeline);
	return false;
}

void lifeline_cut(struct lifeline *lifeline)
{
	for (size_t i = 0; i < LENGTH_OF(lifeline->sockets); i++) {
		if (lifeline->sockets[i] >= 0)
			close(lifeline->sockets[i]);
		lifeline->sockets[i] = -1;
	}
}
