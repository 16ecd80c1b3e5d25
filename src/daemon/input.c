#include "daemon/input.h"

#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <libudev.h>
#include <limits.h>
#include <linux/input.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "base/time.h"
#include "display/console.h"

#define LONG_BITS (sizeof(long) * CHAR_BIT)

/* One finger; or the pointer of a touch screen that poses as a mouse. */
struct contact {
	struct libinput_device *device; /* NULL while nothing touches */
	int slot;
	struct stroke stroke;
	int64_t start_ns;
};

struct input {
	struct input_listener listener;
	bool grab, refusal_logged;
	struct udev *udev;
	struct libinput *libinput;
	sd_event_source *source;
	struct contact contact;
	struct libinput_device *pointer; /* the last that gave a position */
	struct touch_point pointer_at;
};

/* The machine's own power button must keep working. A keyboard's or a TV remote's must not. */
static bool is_power_button(int fd)
{
	struct input_id id;
	unsigned long keys[KEY_CNT / LONG_BITS] = {0};
	return ioctl(fd, EVIOCGID, &id) == 0 && id.bustype == BUS_HOST &&
	       ioctl(fd, EVIOCGBIT(EV_KEY, sizeof(keys)), keys) >= 0 &&
	       keys[KEY_POWER / LONG_BITS] >> KEY_POWER % LONG_BITS & 1 && !(keys[0] >> KEY_A & 1);
}

static int open_device(const char *path, int flags, void *context)
{
	struct input *input = context;
	int fd = open(path, flags | O_CLOEXEC);
	int code = errno;
	if (fd >= 0 && input->grab && !is_power_button(fd))
		ioctl(fd, EVIOCGRAB, 1);
	if (fd < 0 && code == EACCES && !input->refusal_logged) {
		log_warning("no permission to read %s: keys and touch need the group 'input'", path);
		input->refusal_logged = true;
	}
	return fd < 0 ? -code : fd;
}

static void close_device(int fd, void *context UNUSED)
{
	close(fd);
}

static void report_contact(struct input *input, enum touch_phase phase)
{
	struct contact *contact = &input->contact;
	const char *connector = libinput_device_get_output_name(contact->device);
	if (phase == TOUCH_UP || phase == TOUCH_CANCEL)
		contact->device = NULL;
	input->listener.touch(input->listener.context, connector, phase, contact->stroke);
}

static void begin_contact(struct input *input, struct libinput_device *device, int slot,
                          struct touch_point at, uint64_t time_us)
{
	if (input->contact.device)
		return;
	input->contact = (struct contact){device, slot, {at, at}, (int64_t)time_us * 1000};
	report_contact(input, TOUCH_DOWN);
}

static void move_contact(struct input *input, struct touch_point to)
{
	input->contact.stroke.to = to;
	report_contact(input, TOUCH_MOTION);
}

static bool is_contact(const struct input *input, struct libinput_device *device, int slot)
{
	return input->contact.device == device && input->contact.slot == slot;
}

static void end_contact(struct input *input, uint64_t time_us)
{
	struct contact *contact = &input->contact;
	contact->stroke.duration_ns = (int64_t)time_us * 1000 - contact->start_ns;
	report_contact(input, TOUCH_UP);
}

static struct touch_point touch_position(struct libinput_event_touch *touch)
{
	return (struct touch_point){libinput_event_touch_get_x_transformed(touch, 1),
	                            libinput_event_touch_get_y_transformed(touch, 1)};
}

static void handle_touch(struct input *input, struct libinput_event *event)
{
	struct libinput_event_touch *touch = libinput_event_get_touch_event(event);
	struct libinput_device *device = libinput_event_get_device(event);
	enum libinput_event_type type = libinput_event_get_type(event);
	int slot = libinput_event_touch_get_slot(touch);
	uint64_t time_us = libinput_event_touch_get_time_usec(touch);
	if (type == LIBINPUT_EVENT_TOUCH_DOWN)
		begin_contact(input, device, slot, touch_position(touch), time_us);
	else if (!is_contact(input, device, slot))
		return;
	else if (type == LIBINPUT_EVENT_TOUCH_MOTION)
		move_contact(input, touch_position(touch));
	else if (type == LIBINPUT_EVENT_TOUCH_UP)
		end_contact(input, time_us);
	else
		report_contact(input, TOUCH_CANCEL);
}

static void handle_position(struct input *input, struct libinput_event *event)
{
	struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(event);
	input->pointer = libinput_event_get_device(event);
	input->pointer_at =
		(struct touch_point){libinput_event_pointer_get_absolute_x_transformed(pointer, 1),
	                         libinput_event_pointer_get_absolute_y_transformed(pointer, 1)};
	if (is_contact(input, input->pointer, 0))
		move_contact(input, input->pointer_at);
}

static void report_key(const struct input *input, struct libinput_device *device, int key_code,
                       bool is_down)
{
	input->listener.key(input->listener.context, libinput_device_get_output_name(device), key_code,
	                    is_down);
}

static void handle_button(struct input *input, struct libinput_event *event)
{
	struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(event);
	struct libinput_device *device = libinput_event_get_device(event);
	int button = (int)libinput_event_pointer_get_button(pointer);
	bool down = libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED;
	uint64_t time_us = libinput_event_pointer_get_time_usec(pointer);
	bool touches = button == BTN_LEFT && device == input->pointer;
	if (down && touches)
		begin_contact(input, device, 0, input->pointer_at, time_us);
	else if (!touches)
		report_key(input, device, button, down);
	else if (is_contact(input, device, 0))
		end_contact(input, time_us);
}

static void handle_key(struct input *input, struct libinput_event *event)
{
	struct libinput_event_keyboard *key = libinput_event_get_keyboard_event(event);
	report_key(input, libinput_event_get_device(event), (int)libinput_event_keyboard_get_key(key),
	           libinput_event_keyboard_get_key_state(key) == LIBINPUT_KEY_STATE_PRESSED);
}

static void handle_event(struct input *input, struct libinput_event *event)
{
	switch (libinput_event_get_type(event)) {
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		handle_key(input, event);
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
	case LIBINPUT_EVENT_TOUCH_MOTION:
	case LIBINPUT_EVENT_TOUCH_UP:
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		handle_touch(input, event);
		break;
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
		handle_position(input, event);
		break;
	case LIBINPUT_EVENT_POINTER_BUTTON:
		handle_button(input, event);
		break;
	case LIBINPUT_EVENT_DEVICE_REMOVED:
		if (input->contact.device)
			report_contact(input, TOUCH_CANCEL);
		input->pointer = NULL;
		break;
	default:
		break;
	}
}

static int on_events(sd_event_source *source UNUSED, int fd UNUSED, uint32_t events UNUSED,
                     void *context)
{
	struct input *input = context;
	libinput_dispatch(input->libinput);
	for (struct libinput_event *event; (event = libinput_get_event(input->libinput));) {
		handle_event(input, event);
		libinput_event_destroy(event);
	}
	return 0;
}

static bool start(struct input *input, sd_event *loop, struct error *error)
{
	static const struct libinput_interface interface = {open_device, close_device};
	if (!(input->udev = udev_new()) ||
	    !(input->libinput = libinput_udev_create_context(&interface, input, input->udev)))
		return error_no_memory(error);
	/* It would fill the journal with remarks on devices and on how busy the machine is. */
	libinput_log_set_handler(input->libinput, NULL);
	if (libinput_udev_assign_seat(input->libinput, "seat0") != 0)
		return error_set(error, "cannot watch for input devices");
	int fd = libinput_get_fd(input->libinput);
	return loop_check(sd_event_add_io(loop, &input->source, fd, EPOLLIN, on_events, input), error);
}

struct input *input_create(sd_event *loop, const struct input_listener *listener,
                           struct error *error)
{
	struct input *input = allocate(1, sizeof(*input), error);
	if (!input)
		return NULL;
	input->listener = *listener;
	input->grab = !console_is_interactive();
	if (start(input, loop, error))
		return input;
	input_destroy(input);
	return NULL;
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	sd_event_source_unref(input->source);
	libinput_unref(input->libinput);
	udev_unref(input->udev);
	free(input);
}
