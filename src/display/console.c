#include "display/console.h"

#include <fcntl.h>
#include <linux/kd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/util.h"

int console_hide(void)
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

void console_restore(int fd)
{
	if (fd < 0)
		return;
	ioctl(fd, KDSETMODE, KD_TEXT);
	close(fd);
}

bool console_is_interactive(void)
{
	/* A service may have a console too, but its output goes to the journal. */
	int mode;
	return ioctl(STDOUT_FILENO, KDGETMODE, &mode) == 0 ||
	       ioctl(STDERR_FILENO, KDGETMODE, &mode) == 0 ||
	       (getppid() != 1 && ioctl(STDIN_FILENO, KDGETMODE, &mode) == 0);
}
