#include "display/console.h"

#include <fcntl.h>
#include <linux/kd.h>
#include <pthread.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/util.h"

/* There is one console, however many framebuffers hide it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int hider_count, console_fd;

static int open_in_graphics_mode(void)
{
	/* Anyone may change their controlling terminal; root may also change the one in front. */
	static const char *const paths[] = {"/dev/tty", "/dev/tty0"};
	for (size_t i = 0; i < LENGTH_OF(paths); i++) {
		int fd = open(paths[i], O_RDWR | O_NOCTTY | O_CLOEXEC);
		if (fd < 0)
			continue;
		if (ioctl(fd, KDSETMODE, KD_GRAPHICS) == 0)
			return fd;
		close(fd);
	}
	return -1;
}

void console_hide(void)
{
	pthread_mutex_lock(&lock);
	if (hider_count++ == 0)
		console_fd = open_in_graphics_mode();
	pthread_mutex_unlock(&lock);
}

void console_restore(void)
{
	pthread_mutex_lock(&lock);
	if (--hider_count == 0 && console_fd >= 0) {
		ioctl(console_fd, KDSETMODE, KD_TEXT);
		close(console_fd);
	}
	pthread_mutex_unlock(&lock);
}

bool console_is_interactive(void)
{
	/* A service may have a console too, but its output goes to the journal. */
	int mode;
	return ioctl(STDOUT_FILENO, KDGETMODE, &mode) == 0 ||
	       ioctl(STDERR_FILENO, KDGETMODE, &mode) == 0 ||
	       (getppid() != 1 && ioctl(STDIN_FILENO, KDGETMODE, &mode) == 0);
}
