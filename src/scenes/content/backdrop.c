#include "scenes/content/backdrop.h"

#include <math.h>

#include "media/picture.h"
#include "pixel/color.h"

#define SIDE 192
#define MOVING_SIDE 64
#define RADIUS_SHARE 16 /* of the longer side */
#define BRIGHTNESS 0.6f
/* Along each side of a moving backdrop's pixel, so that fine detail does not make it flicker. */
#define PROBES 3

/* Blurs `count` pixels that lie `step` apart. */
static void blur_line(uint32_t *pixels, ptrdiff_t step, int count, const float *weights, int radius,
                      float gain)
{
	uint32_t line[SIDE];
	for (int i = 0; i < count; i++)
		line[i] = pixels[i * step];
	for (int i = 0; i < count; i++) {
		float sums[4] = {0};
		for (int k = -radius; k <= radius; k++) {
			for (int channel = 0; channel < 4; channel++)
				sums[channel] += weights[k + radius] *
				                 color_channel(line[clamp_int(i + k, 0, count - 1)], channel);
		}
		pixels[i * step] = color_pack((int)lroundf(sums[3]), (int)lroundf(gain * sums[2]),
		                              (int)lroundf(gain * sums[1]), (int)lroundf(gain * sums[0]));
	}
}

/* With a raised cosine. */
static void blur_and_dim(const struct surface *surface)
{
	int radius = max_int(surface->width, surface->height) / RADIUS_SHARE;
	float weights[2 * SIDE / RADIUS_SHARE + 1];
	for (int k = -radius; k <= radius; k++)
		weights[k + radius] = (1 + cosf((float)M_PI * k / (radius + 1))) / (2 * radius + 2);
	for (int y = 0; y < surface->height; y++)
		blur_line(surface_row(surface, y), 1, surface->width, weights, radius, 1);
	for (int x = 0; x < surface->width; x++)
		blur_line(surface->pixels + x, surface->stride, surface->height, weights, radius,
		          BRIGHTNESS);
}

static bool init(struct backdrop *backdrop, int side, struct size canvas, struct error *error)
{
	struct size size = size_contained(canvas.width, canvas.height, (struct size){side, side});
	if (!surface_init(&backdrop->surface, size, error))
		return false;
	backdrop->projection = projection_of(
		&backdrop->surface, (struct window){0, 0, size.width, size.height}, rect_of_size(canvas));
	return true;
}

bool backdrop_init(struct backdrop *backdrop, const struct surface *picture, struct size canvas,
                   struct error *error)
{
	struct window window = window_covering(surface_size(picture), canvas);
	struct surface middle = surface_part(picture, (struct rect){(int)window.x, (int)window.y,
	                                                            max_int((int)window.width, 1),
	                                                            max_int((int)window.height, 1)});
	if (!init(backdrop, SIDE, canvas, error) || !surface_resize(&backdrop->surface, &middle, error))
		return false;
	blur_and_dim(&backdrop->surface);
	return true;
}

void backdrop_finish(struct backdrop *backdrop)
{
	surface_finish(&backdrop->surface);
}

bool backdrop_init_moving(struct backdrop *backdrop, struct size canvas, struct error *error)
{
	return init(backdrop, MOVING_SIDE, canvas, error);
}

/* Which of `length` samples a probe reads, if `count` of them span the middle `share` of those. */
static int probe_at(int probe, int count, double share, int length)
{
	return (int)(length * (0.5 + share * ((probe + 0.5) / count - 0.5)));
}

static void probe_plane(uint8_t *out, struct size size, const uint8_t *plane, ptrdiff_t pitch_bytes,
                        struct size plane_size, double across, double down)
{
	int columns[MOVING_SIDE * PROBES];
	for (int i = 0; i < size.width * PROBES; i++)
		columns[i] = probe_at(i, size.width * PROBES, across, plane_size.width);
	for (int y = 0; y < size.height; y++, out += MOVING_SIDE) {
		int sums[MOVING_SIDE] = {0};
		for (int probe = y * PROBES; probe < (y + 1) * PROBES; probe++) {
			const uint8_t *row =
				plane +
				probe_at(probe, size.height * PROBES, down, plane_size.height) * pitch_bytes;
			for (int i = 0; i < size.width * PROBES; i++)
				sums[i / PROBES] += row[columns[i]];
		}
		for (int x = 0; x < size.width; x++)
			out[x] = (uint8_t)((sums[x] + PROBES * PROBES / 2) / (PROBES * PROBES));
	}
}

void backdrop_follow(struct backdrop *backdrop, const struct yuv_format *format,
                     const struct yuv_frame *frame, const struct yuv_matrix *matrix,
                     struct size shown)
{
	const struct surface *surface = &backdrop->surface;
	struct window window = window_covering(shown, rect_size(backdrop->projection.area));
	uint8_t planes[3][MOVING_SIDE][MOVING_SIDE];
	for (int plane = 0; plane < 3; plane++)
		probe_plane((uint8_t *)planes[plane], surface_size(surface), frame->planes[plane],
		            frame->pitches_bytes[plane], yuv_plane_size(format, plane),
		            window.width / shown.width, window.height / shown.height);
	for (int y = 0; y < surface->height; y++) {
		for (int x = 0; x < surface->width; x++)
			surface_row(surface, y)[x] =
				yuv_color(matrix, planes[0][y][x] * YUV_WEIGHT_ONE,
			              planes[1][y][x] * YUV_WEIGHT_ONE, planes[2][y][x] * YUV_WEIGHT_ONE);
	}
	blur_and_dim(surface);
}

void backdrop_draw_around(const struct backdrop *backdrop, const struct tile *tile,
                          struct rect hole)
{
	struct rect parts[4];
	rect_surround(tile->area, hole, parts);
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		if (!rect_empty(parts[i])) {
			struct tile part = tile_part(tile, parts[i]);
			projection_draw(&backdrop->projection, &part);
		}
	}
}
