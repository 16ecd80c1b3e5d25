/* The picture loader: decodes pictures and encodes PNG files, with libvips. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "loaders/picture/animation.h"
#include "loaders/picture/develop.h"
#include "loaders/picture/palette.h"
#include "pixel/color.h"

#define LARGE_PIXELS 8e6

/* A process serves one file. An animation keeps it open from one request to the next. */
static struct document document;
static struct animation *animation;

static bool open_afresh(struct job *job, struct error *error)
{
	g_clear_pointer(&animation, animation_destroy);
	document_close(&document);
	return document_open(&document, job, error);
}

static bool decode_frame(struct job *job, struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	VipsImage *frame = animation_frame(animation, max_int64(wanted->time_ns, 0), job->info, error);
	return frame && develop(job, frame, sizing_for(frame, wanted->box, PICTURE_WITHIN), error);
}

/* Unreferences `image`, which is at the file's own size. */
static bool decode_still(struct job *job, VipsImage *image, struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	bool is_drawing = document_is_drawing(&document);
	enum picture_fit fit =
		is_drawing && wanted->fit == PICTURE_WITHIN ? PICTURE_CONTAIN : wanted->fit;
	struct sizing sizing = sizing_for(image, wanted->box, fit);
	sizing.is_drawing = is_drawing;
	double width = vips_image_get_width(image), height = vips_image_get_height(image);
	if (width * height > LARGE_PIXELS && !job_reserve(job, budget_limit(BUDGET_MEDIA) / 2, error)) {
		g_object_unref(image);
		return false;
	}

	double scale = fmax(sizing.scaled.width / width, sizing.scaled.height / height);
	bool shrinks_itself = document.format == FORMAT_JPEG || document.format == FORMAT_WEBP;
	if (is_drawing || (shrinks_itself && scale < 0.5)) {
		g_object_unref(image);
		if (!(image = document_read(&document, wanted->page, scale, error)))
			return false;
	}
	/* A drawing may come out a pixel too large. Cropping that keeps it sharp. */
	struct size drawn = {vips_image_get_width(image), vips_image_get_height(image)};
	if (is_drawing && abs(drawn.width - sizing.scaled.width) <= 1 &&
	    abs(drawn.height - sizing.scaled.height) <= 1)
		sizing.scaled = drawn;
	return develop(job, image, sizing, error);
}

static bool decode(struct job *job, struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	if (animation)
		return decode_frame(job, error);

	VipsImage *image;
	if (!open_afresh(job, error) || !(image = document_read(&document, wanted->page, 1, error)))
		return false;
	((struct picture_info *)job->info)->fronts_video = document.fronts_video;
	bool may_move = document.format == FORMAT_GIF || document.format == FORMAT_WEBP;
	if (!may_move || vips_image_get_n_pages(image) < 2)
		return decode_still(job, image, error);
	animation = animation_create(&document, image, error);
	g_object_unref(image);
	return animation && decode_frame(job, error);
}

static bool count_pages(struct job *job, struct error *error)
{
	VipsImage *image;
	if (!open_afresh(job, error) || !(image = document_read(&document, 0, 1, error)))
		return false;
	*(int32_t *)job->info = document.format == FORMAT_PDF ? vips_image_get_n_pages(image) : 1;
	g_object_unref(image);
	return true;
}

static bool read_palette(struct job *job, struct error *error)
{
	return open_afresh(job, error) && document_read_palette(&document, job->info, error);
}

static bool encode_png(struct job *job, struct error *error)
{
	const struct encode_parameters *given = job->parameters;
	size_t rgb_size = (size_t)3 * given->size.width * given->size.height;
	uint8_t *rgb = allocate(rgb_size, 1, error), *out = rgb;
	if (!rgb)
		return false;
	for (int y = 0; y < given->size.height; y++) {
		const uint32_t *row = (const uint32_t *)job->input.bytes + (size_t)y * given->stride;
		for (int x = 0; x < given->size.width; x++) {
			for (int channel = 2; channel >= 0; channel--)
				*out++ = (uint8_t)color_channel(row[x], channel);
		}
	}
	VipsImage *image = vips_image_new_from_memory(rgb, rgb_size, given->size.width,
	                                              given->size.height, 3, VIPS_FORMAT_UCHAR);
	void *png = NULL, *output = NULL;
	size_t png_size;
	if (!image || vips_pngsave_buffer(image, &png, &png_size, "compression", 3, "filter",
	                                  VIPS_FOREIGN_PNG_FILTER_UP, NULL) != 0)
		error_set(error, "%s", vips_error_buffer());
	else if ((output = job_output(job, png_size, error)))
		memcpy(output, png, png_size);
	g_free(png);
	g_clear_object(&image);
	free(rgb);
	return output != NULL;
}

int main(int argc UNUSED, char **argv)
{
	/* Large pictures would otherwise spill into temporary files, and wear out an SD card. */
	setenv("VIPS_DISC_THRESHOLD", "100g", true);
	setenv("MAGICK_DISK_LIMIT", "0", true);
	setenv("VIPS_WARNING", "0", true);
	if (VIPS_INIT(argv[0]) != 0)
		vips_error_exit(NULL);
	vips_concurrency_set(1);
	vips_cache_set_max(0);

	static job_handler *const handlers[] = {
		[PICTURE_DECODE] = decode,
		[PICTURE_COUNT_PAGES] = count_pages,
		[PICTURE_PALETTE] = read_palette,
		[PICTURE_ENCODE_PNG] = encode_png,
	};
	jobs_serve(handlers, LENGTH_OF(handlers), REACH_NOTHING);
}
