/* Devices, the clock and the framebuffer. The linker sends the display's system calls here. */

#include <errno.h>
#include <linux/cec.h>
#include <linux/kd.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/mailbox.h"
#include "fake.h"

struct fake fake;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Atomic int64_t skipped_ns;
static struct device_watch {
	struct mailbox mailbox;
} panel_watch, cec_watch;
static _Alignas(64) uint8_t framebuffer_memory[1 << 16];

int64_t __real_monotonic_ns(void), __wrap_monotonic_ns(void);
int __real_close(int fd), __wrap_close(int fd);
int __wrap_open64(const char *path, int flags, ...);
/* A 32-bit machine with a 64-bit time_t calls it by another name. */
#ifdef __USE_TIME64_REDIRECTS
#define __wrap_ioctl __wrap___ioctl_time64
#endif
int __wrap_ioctl(int fd, unsigned long request, ...);
void *__real_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);
void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);
int __real_munmap(void *address, size_t size), __wrap_munmap(void *address, size_t size);

void fake_lock(void)
{
	pthread_mutex_lock(&mutex);
}

void fake_unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

void fake_reset(void)
{
	fake = (struct fake){
		.has_card = true,
		.monitors = {{true, true, {{96, 54}, {64, 48}}}},
	};
	memset(framebuffer_memory, 0xa5, sizeof(framebuffer_memory));
	fake_card_reset();
}

void fake_skip_time(int64_t time_ns)
{
	skipped_ns += time_ns;
}

int64_t __wrap_monotonic_ns(void)
{
	return __real_monotonic_ns() + skipped_ns;
}

uint8_t *fake_framebuffer_memory(void)
{
	return framebuffer_memory;
}

bool devices_list(enum device_class class, struct device_list *list, struct error *error UNUSED)
{
	if (class == DEVICE_CARD)
		*list = (struct device_list){FAKE_GET(has_card), {{FAKE_CARD}}};
	else if (class == DEVICE_CEC)
		*list = (struct device_list){1, {{"/dev/fake/cec0"}}};
	else
		*list = (struct device_list){FAKE_GET(has_framebuffer),
		                             {{FAKE_FRAMEBUFFER, 0, FAKE_GET(framebuffer_has_card)}}};
	return true;
}

struct device_watch *device_watch_create(unsigned classes, struct error *error)
{
	struct device_watch *watch = classes & 1 << DEVICE_CEC ? &cec_watch : &panel_watch;
	return mailbox_init(&watch->mailbox, error) ? watch : NULL;
}

void device_watch_destroy(struct device_watch *watch)
{
	mailbox_finish(&watch->mailbox);
}

int device_watch_fd(const struct device_watch *watch)
{
	return watch->mailbox.fd;
}

bool device_watch_drain(struct device_watch *watch)
{
	return mailbox_collect(&watch->mailbox);
}

void fake_send_udev_event(void)
{
	mailbox_post(&panel_watch.mailbox);
}

/* Like the kernel, it holds a caller for as long as the bus is busy. */
static bool ask_adapter(unsigned long request, void *argument)
{
	bool uses_bus = request == CEC_TRANSMIT || request == CEC_ADAP_S_LOG_ADDRS;
	fake.cec_calls_held += uses_bus && fake.cec_bus_is_busy;
	while (uses_bus && fake.cec_bus_is_busy) {
		fake_unlock();
		usleep(1000);
		fake_lock();
	}
	if (request == CEC_ADAP_G_PHYS_ADDR) {
		*(uint16_t *)argument = 0x1000;
	} else if (request == CEC_ADAP_S_LOG_ADDRS) {
		fake.cec_has_address = ((struct cec_log_addrs *)argument)->num_log_addrs > 0;
	} else if (request == CEC_TRANSMIT) {
		struct cec_msg *message = argument;
		message->tx_status = CEC_TX_STATUS_OK;
		fake.cec_opcode = cec_msg_opcode(message);
	} else {
		return request == CEC_S_MODE;
	}
	return true;
}

int __wrap_open64(const char *path, int flags UNUSED, ...)
{
	if (strcmp(path, FAKE_CARD) == 0)
		return fake_card_open();
	/* The framebuffer, the CEC adapter and the console are told apart by what is asked of them. */
	return eventfd(0, 0);
}

int __wrap_close(int fd)
{
	fake_lock();
	fake_card_close(fd);
	int result = __real_close(fd);
	fake_unlock();
	return result;
}

int __wrap_ioctl(int fd UNUSED, unsigned long request, ...)
{
	va_list arguments;
	va_start(arguments, request);
	fake_lock();
	bool known = true;
	if (request == FBIOGET_FSCREENINFO)
		*va_arg(arguments, struct fb_fix_screeninfo *) = fake.fixed;
	else if (request == FBIOGET_VSCREENINFO)
		*va_arg(arguments, struct fb_var_screeninfo *) = fake.variable;
	else if (request == FBIOBLANK && !fake.cannot_blank)
		fake.blanked = va_arg(arguments, int) != FB_BLANK_UNBLANK;
	else if (request == KDSETMODE)
		fake.console_hidden = va_arg(arguments, int) == KD_GRAPHICS;
	else if (_IOC_TYPE(request) == _IOC_TYPE(CEC_TRANSMIT))
		known = ask_adapter(request, va_arg(arguments, void *));
	else
		known = false;
	fake_unlock();
	va_end(arguments);
	errno = EINVAL;
	return known ? 0 : -1;
}

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	if (fd < 0)
		return __real_mmap64(address, size, protection, flags, fd, offset);
	void *buffer = fake_card_is_open(fd) ? fake_card_map((uint64_t)offset) : NULL;
	if (buffer)
		return buffer;
	errno = EINVAL;
	return size <= sizeof(framebuffer_memory) ? framebuffer_memory : MAP_FAILED;
}

int __wrap_munmap(void *address, size_t size)
{
	if (address == framebuffer_memory || fake_card_owns(address))
		return 0;
	return __real_munmap(address, size);
}
