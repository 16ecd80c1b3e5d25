/*
 * A touch screen, made with uinput, for as long as standard input is open. Each line is a stroke:
 * `X1 Y1 X2 Y2`, in percent of the panel. `X1 Y1 -1 -1` leaves the finger down there.
 */

#include <err.h>
#include <fcntl.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void emit(int fd, int type, int code, int value)
{
	struct input_event event = {.type = (__u16)type, .code = (__u16)code, .value = value};
	if (write(fd, &event, sizeof(event)) != sizeof(event))
		err(EXIT_FAILURE, "cannot send an event");
}

static void report(int fd, int x, int y, int touching)
{
	emit(fd, EV_ABS, ABS_X, x);
	emit(fd, EV_ABS, ABS_Y, y);
	emit(fd, EV_KEY, BTN_TOUCH, touching);
	emit(fd, EV_SYN, SYN_REPORT, 0);
}

int main(void)
{
	int fd = open("/dev/uinput", O_WRONLY);
	if (fd < 0 || ioctl(fd, UI_SET_PROPBIT, INPUT_PROP_DIRECT) || ioctl(fd, UI_SET_EVBIT, EV_KEY) ||
	    ioctl(fd, UI_SET_KEYBIT, BTN_TOUCH) || ioctl(fd, UI_SET_EVBIT, EV_ABS) ||
	    ioctl(fd, UI_ABS_SETUP, &(struct uinput_abs_setup){ABS_X, {.maximum = 100}}) ||
	    ioctl(fd, UI_ABS_SETUP, &(struct uinput_abs_setup){ABS_Y, {.maximum = 100}}) ||
	    ioctl(fd, UI_DEV_SETUP, &(struct uinput_setup){{BUS_USB}, "Test touch screen"}) ||
	    ioctl(fd, UI_DEV_CREATE))
		err(EXIT_FAILURE, "cannot create the device");

	for (int x1, y1, x2, y2; scanf("%d %d %d %d", &x1, &y1, &x2, &y2) == 4;) {
		report(fd, x1, y1, 1);
		if (x2 < 0)
			continue;
		report(fd, x2, y2, 1);
		report(fd, x2, y2, 0);
	}
	return EXIT_SUCCESS;
}
