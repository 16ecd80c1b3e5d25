/* Reads a Radiance .hdr file as linear light, row by row, so that its size hardly matters. */

#include "loaders/picture/radiance.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "loaders/picture/libvips.h"
#include "media/picture.h"

static bool send_light(struct task *task, VipsImage *image, struct error *error)
{
	size_t size;
	void *light = vips_image_write_to_memory(image, &size);
	if (!light)
		return error_from_vips(error);
	void *output = task_output(task, size, error);
	if (output)
		memcpy(output, light, size);
	g_free(light);
	*(struct size *)task->info =
		(struct size){vips_image_get_width(image), vips_image_get_height(image)};
	return output;
}

static bool shrink_and_send(struct task *task, VipsImage *coded, struct error *error)
{
	double width = vips_image_get_width(coded), height = vips_image_get_height(coded);
	if (width * height > PICTURE_MAX_MEGAPIXELS * 1e6)
		return error_set(error, "it has more than the limit of %d megapixels",
		                 PICTURE_MAX_MEGAPIXELS);
	/* A kernel with negative lobes would ring round the sun. */
	VipsImage *light = NULL, *small = NULL;
	bool sent = vips_rad2float(coded, &light, NULL) == 0 &&
	                    vips_resize(light, &small, fmin(RADIANCE_SIZE.width / width, 1), "vscale",
	                                fmin(RADIANCE_SIZE.height / height, 1), "kernel",
	                                VIPS_KERNEL_LINEAR, NULL) == 0
	                ? send_light(task, small, error)
	                : error_from_vips(error);
	g_clear_object(&small);
	g_clear_object(&light);
	return sent;
}

bool read_radiance(struct task *task, struct error *error)
{
	int fd = task->path ? task_open(task, task->path, error) : -1;
	if (fd < 0)
		return task->path ? false : error_set(error, "no file was named");
	vips_error_clear();
	VipsSource *source = vips_source_new_from_descriptor(fd);
	close(fd);
	VipsImage *coded = NULL;
	bool sent =
		source && vips_radload_source(source, &coded, "access", VIPS_ACCESS_SEQUENTIAL, NULL) == 0
			? shrink_and_send(task, coded, error)
			: error_set(error, "it is not a Radiance picture");
	g_clear_object(&coded);
	g_clear_object(&source);
	return sent;
}
