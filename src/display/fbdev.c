#include <errno.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "display/console.h"
#include "display/output.h"

struct framebuffer {
	int fd;
	struct fb_fix_screeninfo fixed;
	struct fb_var_screeninfo variable;
};

/* One buffer, drawn in place: each pixel is stored only once, so it can tear but not flicker. */
struct fbdev_output {
	struct output base;
	struct framebuffer framebuffer;
	uint8_t *map;
	size_t map_bytes;
};

static bool framebuffer_open(struct framebuffer *framebuffer, const char *path, struct error *error)
{
	*framebuffer = (struct framebuffer){open(path, O_RDWR | O_CLOEXEC)};
	if (framebuffer->fd < 0)
		return error_set_errno(error, errno, "cannot open %s", path);
	if (ioctl(framebuffer->fd, FBIOGET_FSCREENINFO, &framebuffer->fixed) == 0 &&
	    ioctl(framebuffer->fd, FBIOGET_VSCREENINFO, &framebuffer->variable) == 0)
		return true;
	error_set_errno(error, errno, "cannot query %s", path);
	close(framebuffer->fd);
	return false;
}

static struct size framebuffer_size(const struct framebuffer *framebuffer)
{
	return (struct size){(int)framebuffer->variable.xres, (int)framebuffer->variable.yres};
}

bool fbdev_read_panel(const struct device *device, struct panel *panel, struct error *error)
{
	struct framebuffer framebuffer;
	if (!framebuffer_open(&framebuffer, device->path, error))
		return false;
	close(framebuffer.fd);

	*panel = (struct panel){
		.identity = {.kind = OUTPUT_FBDEV, .device = *device},
		.connection = CONNECTION_PRESENT,
		.provisional = true,
		.mode_count = 1,
		.modes = allocate(1, sizeof(struct mode), error),
	};
	if (!panel->modes)
		return false;
	panel->modes[0] = mode_at_60_hertz(framebuffer_size(&framebuffer));
	snprintf(panel->identity.name, sizeof(panel->identity.name), "fb%d", device->number);
	memcpy(panel->identity.driver, framebuffer.fixed.id, sizeof(framebuffer.fixed.id));
	return true;
}

static bool find_format(const struct fb_var_screeninfo *variable, enum pixel_format *format,
                        struct error *error)
{
	static const struct {
		uint32_t bits, red_offset, green_offset, blue_offset, green_bits;
	} layouts[] = {
		[PIXEL_FORMAT_XRGB8888] = {32, 16, 8, 0, 8},
		[PIXEL_FORMAT_XBGR8888] = {32, 0, 8, 16, 8},
		[PIXEL_FORMAT_RGB565] = {16, 11, 5, 0, 6},
		[PIXEL_FORMAT_BGR565] = {16, 0, 5, 11, 6},
	};
	for (size_t i = 0; i < LENGTH_OF(layouts); i++) {
		if (variable->bits_per_pixel == layouts[i].bits &&
		    variable->red.offset == layouts[i].red_offset &&
		    variable->green.offset == layouts[i].green_offset &&
		    variable->blue.offset == layouts[i].blue_offset &&
		    variable->green.length == layouts[i].green_bits) {
			*format = (enum pixel_format)i;
			return true;
		}
	}
	return error_set(error, "its %u-bit pixels are neither RGB565 nor 32-bit RGB",
	                 variable->bits_per_pixel);
}

/* A framebuffer that starts with a palette, or at 24 bits, can often be talked out of it. */
static bool choose_format(struct framebuffer *framebuffer, enum pixel_format *format,
                          struct error *error)
{
	if (find_format(&framebuffer->variable, format, error))
		return true;
	struct fb_var_screeninfo wanted = framebuffer->variable;
	wanted.bits_per_pixel = 32;
	wanted.activate = FB_ACTIVATE_NOW;
	return ioctl(framebuffer->fd, FBIOPUT_VSCREENINFO, &wanted) == 0 &&
	       ioctl(framebuffer->fd, FBIOGET_FSCREENINFO, &framebuffer->fixed) == 0 &&
	       ioctl(framebuffer->fd, FBIOGET_VSCREENINFO, &framebuffer->variable) == 0 &&
	       find_format(&framebuffer->variable, format, error);
}

static bool map_pixels(struct fbdev_output *output, struct error *error)
{
	struct framebuffer *framebuffer = &output->framebuffer;
	struct target *target = &output->base.buffers[0].target;
	if (!choose_format(framebuffer, &target->format, error))
		return false;
	target->size = framebuffer_size(framebuffer);
	target->pitch_bytes = framebuffer->fixed.line_length;

	/* The console scrolls by panning, and the memory need not start on a page. */
	size_t pixel_bytes = (size_t)pixel_format_bytes(target->format);
	size_t page_offset = framebuffer->fixed.smem_start % (size_t)sysconf(_SC_PAGESIZE);
	size_t first = framebuffer->variable.yoffset * target->pitch_bytes +
	               framebuffer->variable.xoffset * pixel_bytes;
	size_t row_bytes = (size_t)target->size.width * pixel_bytes;
	size_t end = first + (size_t)(target->size.height - 1) * target->pitch_bytes + row_bytes;
	if (rect_empty(rect_of_size(target->size)) || row_bytes > target->pitch_bytes ||
	    end > framebuffer->fixed.smem_len)
		return error_set(error, "its picture does not fit its memory");

	output->map_bytes = page_offset + end;
	void *map =
		mmap(NULL, output->map_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, framebuffer->fd, 0);
	if (map == MAP_FAILED)
		return error_set_errno(error, errno, "cannot map it");
	output->map = map;
	target->bytes = output->map + page_offset + first;
	return true;
}

static void clear(const struct target *target)
{
	size_t row_bytes = (size_t)target->size.width * (size_t)pixel_format_bytes(target->format);
	for (int y = 0; y < target->size.height; y++)
		memset(target->bytes + (size_t)y * target->pitch_bytes, 0, row_bytes);
}

static int fbdev_commit(struct output *base, const struct commit *commit)
{
	struct fbdev_output *output = CONTAINER_OF(base, struct fbdev_output, base);
	if (commit->kind == COMMIT_FLIP)
		return 0;
	/* Many drivers cannot blank, and for them black has to do. */
	bool off = commit->kind == COMMIT_OFF;
	if (off)
		clear(&base->buffers[0].target);
	int level = off ? FB_BLANK_POWERDOWN : FB_BLANK_UNBLANK;
	return ioctl(output->framebuffer.fd, FBIOBLANK, level) != 0 && errno == ENODEV ? ENODEV : 0;
}

static void fbdev_close(struct output *base)
{
	struct fbdev_output *output = CONTAINER_OF(base, struct fbdev_output, base);
	if (base->buffers[0].target.bytes) {
		clear(&base->buffers[0].target);
		munmap(output->map, output->map_bytes);
		ioctl(output->framebuffer.fd, FBIOBLANK, FB_BLANK_UNBLANK);
	}
	console_restore();
	close(output->framebuffer.fd);
	free(output);
}

struct output *fbdev_open(const struct panel *panel, struct error *error)
{
	static const struct output_backend backend = {.commit = fbdev_commit, .close = fbdev_close};
	struct fbdev_output *output = allocate(1, sizeof(*output), error);
	if (!output)
		return NULL;
	/* First, so that the console cannot pan once its offset has been read. */
	console_hide();
	if (!framebuffer_open(&output->framebuffer, panel->identity.device.path, error)) {
		console_restore();
		free(output);
		return NULL;
	}
	output->base = (struct output){
		.backend = &backend,
		.method = "fbdev",
		.mode = mode_at_60_hertz(framebuffer_size(&output->framebuffer)),
		.buffer_count = 1,
	};
	if (map_pixels(output, error))
		return &output->base;
	fbdev_close(&output->base);
	return NULL;
}
