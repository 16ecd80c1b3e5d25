#include "loaders/picture/develop.h"

#include <math.h>

#include "pixel/color.h"
#include "pixel/surface.h"

struct sizing sizing_for(VipsImage *image, struct size box, enum picture_fit fit)
{
	struct size own = {vips_image_get_width(image), vips_image_get_height(image)};
	if (vips_image_get_orientation_swap(image))
		box = (struct size){box.height, box.width};

	if (fit == PICTURE_STRETCH)
		return (struct sizing){box, box};
	if (fit == PICTURE_COVER) {
		double scale = fmax((double)box.width / own.width, (double)box.height / own.height);
		struct size scaled = {(int)fmin(round(own.width * scale), VIPS_MAX_COORD),
		                      (int)fmin(round(own.height * scale), VIPS_MAX_COORD)};
		return (struct sizing){scaled, box};
	}
	if (fit == PICTURE_WITHIN && own.width <= box.width && own.height <= box.height)
		return (struct sizing){own, own};
	struct size contained = size_contained(own.width, own.height, box);
	return (struct sizing){contained, contained};
}

/* A chain of operations, each of which replaces the image. */
struct chain {
	VipsImage *image, *next;
};

/* Takes the status of an operation that wrote to `next`. */
static bool advance(struct chain *chain, int status)
{
	if (status != 0)
		return false;
	g_object_unref(chain->image);
	chain->image = chain->next;
	return true;
}

#define APPLY(chain, operation, ...) \
	advance(chain, operation((chain)->image, &(chain)->next, __VA_ARGS__))

/* Computes the pixels, after which they can be read in any order. */
static bool realize(struct chain *chain)
{
	chain->next = vips_image_copy_memory(chain->image);
	return advance(chain, chain->next == NULL);
}

static bool convert_to_srgb(struct chain *chain)
{
	/* Without compensation, a print's black would come out as the grey that ink is. */
	bool is_print = vips_image_get_interpretation(chain->image) == VIPS_INTERPRETATION_CMYK;
	if ((is_print || vips_image_get_typeof(chain->image, VIPS_META_ICC_NAME)) &&
	    !APPLY(chain, vips_icc_transform, "srgb", "embedded", TRUE, "depth", 8,
	           "black_point_compensation", TRUE, is_print ? "input_profile" : NULL, "cmyk", NULL)) {
		/* As in a browser, a picture with a broken profile is shown as if it had none. */
		vips_error_clear();
		if (!APPLY(chain, vips_copy, NULL))
			return false;
		vips_image_remove(chain->image, VIPS_META_ICC_NAME);
	}
	return APPLY(chain, vips_colourspace, VIPS_INTERPRETATION_sRGB, NULL) &&
	       APPLY(chain, vips_extract_band, 0, "n", MIN(vips_image_get_bands(chain->image), 4),
	             NULL) &&
	       APPLY(chain, vips_cast_uchar, NULL);
}

static VipsInterpolate *bicubic(void)
{
	static VipsInterpolate *shared;
	return shared ? shared : (shared = vips_interpolate_new("bicubic"));
}

/* vips_resize would enlarge half a pixel off centre. */
static bool enlarge(struct chain *chain, struct size size)
{
	double across = (double)size.width / vips_image_get_width(chain->image);
	double down = (double)size.height / vips_image_get_height(chain->image);
	if (across == 1 && down == 1)
		return true;
	return realize(chain) && APPLY(chain, vips_affine, across, 0, 0, down, "interpolate", bicubic(),
	                               "idx", 0.5, "idy", 0.5, "odx", -0.5, "ody", -0.5, "extend",
	                               VIPS_EXTEND_COPY, "premultiplied", TRUE, NULL);
}

static bool resize(struct chain *chain, struct sizing sizing)
{
	double across = fmin((double)sizing.scaled.width / vips_image_get_width(chain->image), 1);
	double down = fmin((double)sizing.scaled.height / vips_image_get_height(chain->image), 1);
	if ((across < 1 || down < 1) && !APPLY(chain, vips_resize, across, "vscale", down, NULL))
		return false;
	return enlarge(chain, sizing.scaled) &&
	       APPLY(chain, vips_gravity, VIPS_COMPASS_DIRECTION_CENTRE, sizing.kept.width,
	             sizing.kept.height, "extend", VIPS_EXTEND_COPY, NULL);
}

static int premultiply_region(VipsRegion *out, void *in, void *image UNUSED, void *unused UNUSED,
                              gboolean *stop UNUSED)
{
	VipsRect *area = &out->valid;
	if (vips_region_prepare(in, area) != 0)
		return -1;
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++) {
		const uint32_t *from = (const uint32_t *)VIPS_REGION_ADDR((VipsRegion *)in, area->left, y);
		uint32_t *to = (uint32_t *)VIPS_REGION_ADDR(out, area->left, y);
		for (int x = 0; x < area->width; x++)
			to[x] = color_premultiply(from[x]);
	}
	return 0;
}

/* Of four bands of bytes. vips_premultiply gives floats, which make all that follows slow. */
static bool premultiply(struct chain *chain)
{
	VipsImage *in = chain->image;
	/* The new image takes over the reference to its input. */
	chain->image = vips_image_new();
	vips_object_local(chain->image, in);
	return vips_image_pipelinev(chain->image, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL) == 0 &&
	       vips_image_generate(chain->image, vips_start_one, premultiply_region, vips_stop_one, in,
	                           NULL) == 0;
}

/* Gives premultiplied sRGB in three or four bands of bytes. */
static bool run_chain(struct chain *chain, struct sizing sizing)
{
	bool done;
	if (vips_image_hasalpha(chain->image)) {
		/* Clear pixels must not lend their colour to their neighbours. */
		done = convert_to_srgb(chain) &&
		       (vips_image_get_bands(chain->image) < 4 || premultiply(chain)) &&
		       resize(chain, sizing);
	} else {
		/* Colour management is slow, so it comes after most pixels are gone. */
		done = resize(chain, sizing) && convert_to_srgb(chain);
	}
	if (done && vips_image_get_orientation(chain->image) != 1)
		done = realize(chain) && APPLY(chain, vips_autorot, NULL);
	return done && realize(chain);
}

static bool is_opaque(const struct surface *surface)
{
	uint32_t all = COLOR_WHITE;
	for (int y = 0; y < surface->height; y++) {
		for (int x = 0; x < surface->width; x++)
			all &= surface_row(surface, y)[x];
	}
	return color_alpha(all) == 255;
}

/* A drawing that fills its page still covers only part of the pixels in which the page ends. */
static void close_edges(const struct surface *surface)
{
	struct rect inner = {1, 1, surface->width - 2, surface->height - 2};
	if (rect_empty(inner))
		return;
	struct surface inside = surface_part(surface, inner);
	if (!is_opaque(&inside))
		return;
	for (int y = 0; y < surface->height; y++) {
		const uint32_t *nearest = surface_row(surface, clamp_int(y, 1, inner.height));
		uint32_t *row = surface_row(surface, y);
		for (int x = 0; x < surface->width; x++)
			row[x] = color_over(row[x], nearest[clamp_int(x, 1, inner.width)]);
	}
}

static bool deliver(struct job *job, VipsImage *image, bool is_drawing, struct error *error)
{
	struct picture_info *info = job->info;
	info->size = (struct size){vips_image_get_width(image), vips_image_get_height(image)};
	int bands = vips_image_get_bands(image);
	const uint8_t *in = vips_image_get_data(image);
	if (!in || bands < 3)
		return error_set(error, "has colours of an unknown kind");
	size_t count = (size_t)info->size.width * info->size.height;
	uint32_t *out = job_output(job, count * sizeof(*out), error);
	if (!out)
		return false;

	for (size_t i = 0; i < count; i++, in += bands) {
		/* A sharp filter overshoots, which could leave a colour brighter than its alpha. */
		int alpha = bands == 4 ? in[3] : 255;
		out[i] =
			color_pack(alpha, min_int(in[0], alpha), min_int(in[1], alpha), min_int(in[2], alpha));
	}
	struct surface surface = {out, info->size.width, info->size.height, info->size.width};
	if (is_drawing)
		close_edges(&surface);
	info->opaque = is_opaque(&surface);
	return true;
}

bool develop(struct job *job, VipsImage *image, struct sizing sizing, struct error *error)
{
	struct chain chain = {image};
	bool done = run_chain(&chain, sizing) ? deliver(job, chain.image, sizing.is_drawing, error)
	                                      : error_from_vips(error);
	g_object_unref(chain.image);
	return done;
}
