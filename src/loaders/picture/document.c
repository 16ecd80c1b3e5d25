#include "loaders/picture/document.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "loaders/picture/apng.h"
#include "loaders/picture/box.h"
#include "loaders/picture/heif.h"
#include "loaders/picture/jpeg.h"
#include "loaders/picture/svg.h"
#include "media/file_names.h"

/* libvips reads many more formats, with decoders that see less scrutiny than these. */
static const char *const loader_classes[] = {
	[FORMAT_JPEG] = "VipsForeignLoadJpegSource",   [FORMAT_PNG] = "VipsForeignLoadPngSource",
	[FORMAT_WEBP] = "VipsForeignLoadWebpSource",   [FORMAT_GIF] = "VipsForeignLoadNsgifSource",
	[FORMAT_TIFF] = "VipsForeignLoadTiffSource",   [FORMAT_HEIF] = "VipsForeignLoadHeifSource",
	[FORMAT_SVG] = "VipsForeignLoadSvgSource",     [FORMAT_PDF] = "VipsForeignLoadPdfSource",
	[FORMAT_JPEG_XL] = "VipsForeignLoadJxlSource", [FORMAT_JPEG_2000] = "VipsForeignLoadJp2kSource",
	[FORMAT_NETPBM] = "VipsForeignLoadPpmSource",
};

static bool identify(struct document *document, struct error *error)
{
	uint8_t magic[12] = {0};
	if (pread(document->fd, magic, sizeof(magic), 0) == 0)
		return error_set(error, "is empty");
	bool is_bmp = magic[0] == 'B' && magic[1] == 'M';
	bool is_pcx = magic[0] == 10 && magic[1] <= 5 && magic[2] <= 1;
	if (is_bmp || is_pcx) {
		document->format = is_bmp ? FORMAT_BMP : FORMAT_PCX;
		return true;
	}
	/* libvips does not know an animated AVIF by its brand, but can read its still picture. */
	if (memcmp(magic + 4, "ftypavis", 8) == 0) {
		document->format = FORMAT_HEIF;
		document->fronts_video = true;
		return true;
	}
	const char *class = vips_foreign_find_load_source(document->source);
	vips_error_clear();
	for (size_t i = 0; class && i < LENGTH_OF(loader_classes); i++) {
		if (strcmp(class, loader_classes[i]) == 0) {
			document->format = (enum format)i;
			return true;
		}
	}
	document->format = FORMAT_SVG;
	return svg_is_in(document->fd) ||
	       error_set(error, "is not a JPEG, PNG or other picture that can be shown, whatever its "
	                        "name says; see vitrine.ini(5) for the formats");
}

struct bytes bytes_of(GMappedFile *map)
{
	if (!map)
		return (struct bytes){0};
	return (struct bytes){(const uint8_t *)g_mapped_file_get_contents(map),
	                      g_mapped_file_get_length(map)};
}

/* Changes to the mapping stay in this process, and only the pages that are used are read. */
static VipsSource *mended_heif(int fd)
{
	GMappedFile *map = g_mapped_file_new_from_fd(fd, true, NULL);
	if (!map)
		return NULL;
	struct bytes file = bytes_of(map);
	heif_unlink_tone_maps((uint8_t *)file.at, file.size);
	VipsSource *source = vips_source_new_from_memory(file.at, file.size);
	g_object_set_data_full(G_OBJECT(source), "map", map, (GDestroyNotify)g_mapped_file_unref);
	return source;
}

/* With no name to go by, an SVG file cannot refer to others. */
static bool renew_source(struct document *document, struct error *error)
{
	lseek(document->fd, 0, SEEK_SET);
	VipsSource *source = document->format == FORMAT_HEIF ? mended_heif(document->fd) : NULL;
	if (!source && !(source = vips_source_new_from_descriptor(document->fd)))
		return error_from_vips(error);
	g_clear_object(&document->source);
	document->source = source;
	return true;
}

bool document_adopt(struct document *document, int fd, struct error *error)
{
	*document = (struct document){fd, .version = file_version_of(fd)};
	if (renew_source(document, error) && identify(document, error) &&
	    (document->format != FORMAT_HEIF || renew_source(document, error)))
		return true;
	g_clear_object(&document->source);
	close(fd);
	return false;
}

bool document_open(struct document *document, struct task *task, struct error *error)
{
	int fd = -1;
	if (task->path)
		fd = task_open(task, task->path, error);
	else if ((fd = fcntl(task->input_fd, F_DUPFD_CLOEXEC, 0)) < 0)
		error_set(error, "is empty");
	if (fd < 0)
		return false;
	if (document_adopt(document, fd, error))
		return true;
	const char *remedy = task->path ? name_remedy(task->path) : NULL;
	return remedy && error_set(error, "%s", remedy);
}

bool document_vet(struct document *document, struct task *task, struct error *error)
{
	if (document->format == FORMAT_SVG)
		document->is_long = svg_inspect(task, document->fd);
	if (document->format != FORMAT_JPEG && document->format != FORMAT_HEIF)
		return true;
	g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(document->fd, false, NULL);
	bool whole = true;
	if (map && document->format == FORMAT_JPEG) {
		enum jpeg_ending ending = jpeg_ending_of(bytes_of(map));
		document->lacks_end_marker = ending == JPEG_UNMARKED;
		whole = ending != JPEG_CUT_SHORT;
	} else if (map) {
		whole = boxes_are_whole(bytes_of(map));
	}
	return whole || error_set(error, "is damaged or incomplete: it ends early");
}

void document_close(struct document *document)
{
	if (document->source) {
		g_object_unref(document->source);
		close(document->fd);
	}
	*document = (struct document){0};
}

bool document_move_to_memory(struct document *document, struct error *error)
{
	/* The old source has a descriptor of its own, and may have mapped the file. */
	return file_move_to_memory(document->fd, error) && renew_source(document, error);
}

bool document_is_animated(const struct document *document, VipsImage *header)
{
	if (document->format == FORMAT_PNG)
		return apng_is_in(document->fd);
	return (document->format == FORMAT_GIF || document->format == FORMAT_WEBP) &&
	       vips_image_get_n_pages(header) > 1;
}

static unsigned bytes_per_pixel(const struct document *document, VipsImage *header)
{
	bool interlaced = vips_image_get_typeof(header, "interlaced");
	const char *chroma = "";
	switch (document->format) {
	case FORMAT_JPEG:
		if (vips_image_get_typeof(header, "jpeg-chroma-subsample"))
			vips_image_get_string(header, "jpeg-chroma-subsample", &chroma);
		return !interlaced                    ? 0
		       : strcmp(chroma, "4:2:0") == 0 ? 3
		                                      : 2 * vips_image_get_bands(header);
	case FORMAT_PNG:
		return interlaced ? (unsigned)VIPS_IMAGE_SIZEOF_PEL(header) : 0;
	case FORMAT_WEBP:
	case FORMAT_GIF:
		return 4;
	case FORMAT_HEIF:
		return 5;
	case FORMAT_JPEG_XL:
	case FORMAT_JPEG_2000:
		return 12;
	case FORMAT_BMP:
	case FORMAT_PCX:
		return 8;
	default:
		return 0;
	}
}

uint64_t document_decoder_bytes(const struct document *document, VipsImage *header)
{
	return (uint64_t)bytes_per_pixel(document, header) * (uint64_t)vips_image_get_width(header) *
	       (uint64_t)vips_image_get_height(header);
}

/* Decoding at a fraction is a box filter, so the last halving is left to a better one. */
static int jpeg_shrink(double scale)
{
	int shrink = 1;
	while (shrink < 8 && scale * shrink <= 0.25)
		shrink *= 2;
	return shrink;
}

/* ImageMagick wants a path. Its prefix keeps it from choosing a decoder by itself. */
static int read_with_magick(const struct document *document, VipsImage **image)
{
	char name[64];
	snprintf(name, sizeof(name), "%s:/proc/self/fd/%d",
	         document->format == FORMAT_BMP ? "bmp" : "pcx", document->fd);
	return vips_magickload(name, image, NULL);
}

/* Unless told, libvips fills in what a half-copied file lacks. */
#define STRICTLY "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", VIPS_FAIL_ON_TRUNCATED, NULL

static int read_image(const struct document *document, int page, double scale, VipsImage **image)
{
	VipsSource *source = document->source;
	switch (document->format) {
	case FORMAT_JPEG:
		if (document->lacks_end_marker)
			return vips_jpegload_source(source, image, "shrink", jpeg_shrink(scale), "access",
			                            VIPS_ACCESS_SEQUENTIAL, NULL);
		return vips_jpegload_source(source, image, "shrink", jpeg_shrink(scale), STRICTLY);
	case FORMAT_PNG:
		return vips_pngload_source(source, image, STRICTLY);
	case FORMAT_WEBP:
		return vips_webpload_source(source, image, "scale", MIN(2 * scale, 1.0), STRICTLY);
	case FORMAT_GIF:
		return vips_gifload_source(source, image, "n", page == ALL_PAGES ? -1 : 1, STRICTLY);
	case FORMAT_TIFF:
		return vips_tiffload_source(source, image, STRICTLY);
	case FORMAT_HEIF:
		return vips_heifload_source(source, image, STRICTLY);
	case FORMAT_SVG:
		return vips_svgload_source(source, image, "scale", scale, "unlimited", document->is_long,
		                           STRICTLY);
	case FORMAT_PDF:
		return vips_pdfload_source(source, image, "page", page, "scale", scale, STRICTLY);
	case FORMAT_JPEG_XL:
		return vips_jxlload_source(source, image, STRICTLY);
	case FORMAT_JPEG_2000:
		return vips_jp2kload_source(source, image, STRICTLY);
	case FORMAT_NETPBM:
		return vips_ppmload_source(source, image, STRICTLY);
	default:
		return read_with_magick(document, image);
	}
}

VipsImage *document_read_thumbnail(const struct document *document)
{
	VipsImage *image = NULL;
	if (vips_source_rewind(document->source) != 0 ||
	    vips_heifload_source(document->source, &image, "thumbnail", TRUE, STRICTLY) != 0)
		vips_error_clear();
	return image;
}

VipsImage *document_read(const struct document *document, int page, double scale,
                         struct error *error)
{
	VipsImage *image = NULL;
	if (vips_source_rewind(document->source) != 0 ||
	    read_image(document, page, scale, &image) != 0) {
		error_from_vips(error);
		return NULL;
	}
	double megapixels = 1e-6 * vips_image_get_width(image) * vips_image_get_page_height(image);
	if (megapixels > PICTURE_MAX_MEGAPIXELS && !document_is_drawing(document)) {
		error_set(error, "has %dx%d pixels; the limit is %d megapixels",
		          vips_image_get_width(image), vips_image_get_page_height(image),
		          PICTURE_MAX_MEGAPIXELS);
		g_object_unref(image);
		return NULL;
	}
	return image;
}
