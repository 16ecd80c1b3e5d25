/* Whatever a client sends, a real daemon answers it with a JSON object. */

#include <errno.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/control.h"
#include "daemon/daemon.h"
#include "fuzz.h"
#include "support/pictures.h"

static struct sockaddr_un address;

static void *run_daemon(void *options)
{
	struct error error;
	insist(daemon_run(options, &error));
	return NULL;
}

int LLVMFuzzerInitialize(int *argc UNUSED, char ***argv UNUSED)
{
	write_text("show.ini", "[display left]\nmode = 8x8@1000\n[display right]\nmode = 8x8@1000\n"
	                       "[slide red]\ncolor = red\nlayers = go\n[slide green]\ncolor = green\n"
	                       "[layer go]\ntap = green\narea = 0 0 50% 50%\n");
	static struct daemon_options options = {.output = OUTPUT_HEADLESS, .threads = 1};
	struct error error;
	pthread_t thread;
	insist(paths_init(&options.paths, "show.ini", "socket", "state", "usb", &error) &&
	       control_address(&address, options.paths.socket, &error) &&
	       pthread_create(&thread, NULL, run_daemon, &options) == 0);
	int fd;
	while ((fd = control_connect(&address)) < 0)
		usleep(1000);
	return close(fd);
}

static size_t receive(void *buffer, size_t size, void *fd)
{
	return (size_t)TEMP_FAILURE_RETRY(recv(*(int *)fd, buffer, size, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = control_connect(&address);
	insist(fd >= 0 && send(fd, data, size, MSG_NOSIGNAL) == (ssize_t)size);
	/* The daemon may have answered and hung up by now. */
	send(fd, "\n", 1, MSG_NOSIGNAL);
	json_t *reply = json_load_callback(receive, &fd, JSON_DISABLE_EOF_CHECK, NULL);
	insist(json_is_object(reply));
	json_decref(reply);
	return close(fd);
}
