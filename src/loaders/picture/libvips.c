#include "loaders/picture/libvips.h"

#include <string.h>

#include "pixel/color.h"

bool error_from_vips(struct error *error)
{
	/* A file that reaches libheif is whole, and phones are often ahead of it. */
	const char *of_heif = strstr(vips_error_buffer(), "heif: ");
	/* The first line is the cause. It starts with the name of the code that found it. */
	const char *line = of_heif ? of_heif : vips_error_buffer();
	size_t name_length = strcspn(line, " \n");
	if (name_length > 0 && line[name_length - 1] == ':')
		line += name_length + 1;
	int length = (int)strcspn(line, "\n");
	if (strcasestr(line, "memory") || strstr(line, "resources exhausted"))
		error_set(error, "is too large for this machine's memory");
	else if (of_heif)
		error_set(error,
		          "is whole, but this system's libheif cannot read it (%.*s); a newer libheif "
		          "with its decoder plugins may, or export it as JPEG",
		          length, line);
	else
		error_set(error, "is damaged or incomplete%s%.*s", length ? ": " : "", length, line);
	vips_error_clear();
	return false;
}

VipsImage *image_of_rgba(const void *pixels, struct size size, struct error *error)
{
	VipsImage *image = vips_image_new_from_memory(pixels, (size_t)4 * size.width * size.height,
	                                              size.width, size.height, 4, VIPS_FORMAT_UCHAR);
	if (image)
		image->Type = VIPS_INTERPRETATION_sRGB;
	else
		error_from_vips(error);
	return image;
}

VipsImage *image_of_surface(const struct surface *surface)
{
	VipsImage *image = vips_image_new_memory();
	vips_image_init_fields(image, surface->width, surface->height, 3, VIPS_FORMAT_UCHAR,
	                       VIPS_CODING_NONE, VIPS_INTERPRETATION_sRGB, 1, 1);
	if (vips_image_write_prepare(image) != 0)
		g_clear_object(&image);
	for (int y = 0; image && y < surface->height; y++) {
		uint8_t *out = VIPS_IMAGE_ADDR(image, 0, y);
		for (int x = 0; x < surface->width; x++) {
			for (int channel = 2; channel >= 0; channel--)
				*out++ = (uint8_t)color_channel(surface_row(surface, y)[x], channel);
		}
	}
	return image;
}
