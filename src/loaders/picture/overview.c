#include "loaders/picture/overview.h"

#include "loaders/picture/still.h"
#include "pixel/color.h"

/* libvips looks for the subject on a grid of so many cells each way. */
#define ATTENTION_CELLS 32

/* In a thumbnail, a hairline is this faint. */
#define INK_ALPHA 8
#define DARK_LUMA 72
#define DARK_CHANNEL 0xb0 /* pure red and blue have little luma, yet stand out from black */
#define LIGHT_LUMA 200
#define LEAST_CLEAR_SHARE 0.1

/* By detail, skin tones and strong colour. */
static struct picture_point find_subject(const struct surface *picture)
{
	VipsImage *cropped = NULL, *image = image_of_surface(picture);
	struct picture_point subject = {0.5f, 0.5f};
	int x, y;
	/* The crop's size only sets how large a thing counts as one subject. */
	if (image && vips_smartcrop(image, &cropped, divide_up(picture->width * 2, 3),
	                            divide_up(picture->height * 2, 3), "attention_x", &x, "attention_y",
	                            &y, NULL) == 0)
		subject =
			(struct picture_point){(float)x / (float)picture->width + 0.5f / ATTENTION_CELLS,
		                           (float)y / (float)picture->height + 0.5f / ATTENTION_CELLS};
	g_clear_object(&cropped);
	g_clear_object(&image);
	return subject;
}

/* Sums of alpha, over the pixels at which ink meets the clear ground. */
struct outline {
	int64_t dark, light, all;
	int64_t clear_pixels;
};

static void count_edge(struct outline *outline, const uint32_t *pixel, ptrdiff_t step, int peak)
{
	/* Past any soft shadow, to the thing that casts it. */
	while (color_alpha(*pixel) * 5 < peak * 4)
		pixel += step;
	int alpha = color_alpha(*pixel), luma = color_luma(*pixel) * 255 / alpha;
	int strongest = max_int(color_red(*pixel), max_int(color_green(*pixel), color_blue(*pixel)));
	outline->all += alpha;
	if (luma < DARK_LUMA && strongest * 255 / alpha < DARK_CHANNEL)
		outline->dark += alpha;
	else if (luma > LIGHT_LUMA)
		outline->light += alpha;
}

static void trace_line(struct outline *outline, const uint32_t *line, ptrdiff_t step, int count)
{
	for (int start = 0, end; start < count; start = end + 1) {
		int peak = 0;
		for (end = start; end < count && color_alpha(line[end * step]) >= INK_ALPHA; end++)
			peak = max_int(peak, color_alpha(line[end * step]));
		outline->clear_pixels += end < count;
		if (peak > 0 && start > 0)
			count_edge(outline, line + start * step, step, peak);
		if (peak > 0 && end < count)
			count_edge(outline, line + (end - 1) * step, -step, peak);
	}
}

/* Edges decide, not areas: a chart's boxes may be pale while its arrows and labels are black. */
static bool needs_light_ground(const struct surface *picture)
{
	struct outline outline = {0};
	for (int y = 0; y < picture->height; y++)
		trace_line(&outline, surface_row(picture, y), 1, picture->width);
	for (int x = 0; x < picture->width; x++)
		trace_line(&outline, picture->pixels + x, picture->stride, picture->height);
	return (double)outline.clear_pixels >
	           LEAST_CLEAR_SHARE * 2 * picture->width * picture->height &&
	       outline.dark > outline.light && outline.dark * 3 > outline.all;
}

bool send_overview(struct task *task, struct document *document, struct error *error)
{
	const struct overview_parameters *wanted = task->parameters;
	struct overview_info *info = task->info;
	VipsImage *header = document_read(document, wanted->page, 1, error);
	if (!header)
		return false;
	bool may_be_clear = vips_image_hasalpha(header) && document->format != FORMAT_PDF;
	*info = (struct overview_info){
		.size = upright_size(header),
		.is_drawing = document_is_drawing(document),
		.animated = document_is_animated(document, header),
		.fronts_video = document->fronts_video && !may_be_clear,
		.subject = {0.5f, 0.5f},
	};
	if (!wanted->wants_thumbnail && !(wanted->wants_ground && may_be_clear)) {
		g_object_unref(header);
		return true;
	}

	struct sizing sizing = sizing_for(info->size, (struct size){THUMBNAIL_SIDE, THUMBNAIL_SIDE},
	                                  info->is_drawing ? PICTURE_CONTAIN : PICTURE_WITHIN);
	sizing.is_rough = !may_be_clear;
	struct surface thumbnail;
	if (!convert_still(&thumbnail, task, document, header, wanted->page, sizing, error))
		return false;
	info->thumbnail_size = surface_size(&thumbnail);
	info->opaque = surface_is_opaque(&thumbnail);
	info->needs_light_ground = wanted->wants_ground && needs_light_ground(&thumbnail);
	if (wanted->wants_subject)
		info->subject = find_subject(&thumbnail);
	return true;
}
