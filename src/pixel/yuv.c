#include "pixel/yuv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct yuv_shares yuv_shares_of(enum yuv_encoding encoding)
{
	static const struct yuv_shares shares[] = {
		[YUV_BT601] = {0.299f, 0.114f},
		[YUV_BT709] = {0.2126f, 0.0722f},
		[YUV_BT2020] = {0.2627f, 0.0593f},
	};
	return shares[encoding];
}

static int16_t to_q13(float gain)
{
	return (int16_t)lroundf(gain * 8192);
}

struct yuv_matrix yuv_matrix_of(enum yuv_encoding encoding, bool full_range)
{
	struct yuv_shares share = yuv_shares_of(encoding);
	float luma = full_range ? 1 : 255.0f / 219, chroma = full_range ? 1 : 255.0f / 224;
	float red_v = 2 * (1 - share.red) * chroma, blue_u = 2 * (1 - share.blue) * chroma;
	float green_share = 1 - share.red - share.blue;
	return (struct yuv_matrix){
		.luma = to_q13(luma),
		.bias = (int16_t)lroundf(16 * (0.5f - (full_range ? 0 : 16 * luma))),
		.red_v = to_q13(red_v),
		.green_u = to_q13(-blue_u * share.blue / green_share),
		.green_v = to_q13(-red_v * share.red / green_share),
		.blue_u = to_q13(blue_u),
	};
}

struct size yuv_plane_size(const struct yuv_format *format, int plane)
{
	if (plane == 0 || plane == 3)
		return format->size;
	return (struct size){divide_up(format->size.width, 1 << format->across.shift),
	                     divide_up(format->size.height, 1 << format->down.shift)};
}

static size_t plane_bytes(struct size size)
{
	return align_up((size_t)size.width, CACHE_LINE) * (size_t)size.height;
}

size_t yuv_frame_bytes(const struct yuv_format *format)
{
	size_t bytes = CACHE_LINE;
	for (int plane = 0; plane < yuv_plane_count(format); plane++)
		bytes += plane_bytes(yuv_plane_size(format, plane));
	return bytes;
}

struct yuv_frame yuv_frame_in_memory(const struct yuv_format *format, void *memory)
{
	struct yuv_frame frame = {0};
	uint8_t *next = memory;
	for (int plane = 0; plane < yuv_plane_count(format); plane++) {
		struct size size = yuv_plane_size(format, plane);
		frame.planes[plane] = next;
		frame.pitches_bytes[plane] = (int)align_up((size_t)size.width, CACHE_LINE);
		next += plane_bytes(size);
	}
	return frame;
}

/* Where the first pixel is read, from the centre of the plane's first sample; and the next. */
struct axis {
	int64_t first_q16, step_q16;
};

static struct axis axis_of(int start, int length, int count, struct yuv_sampling sampling)
{
	double scale = 65536.0 / (1 << sampling.shift);
	int64_t step_q16 = llround(scale * length / count);
	int64_t middle_q16 = llround(scale * (start + (length - 1 - sampling.siting) / 2.0));
	return (struct axis){middle_q16 - step_q16 * (count - 1) / 2, step_q16};
}

/* Two neighbouring samples, and the weight of the second. Beyond the ends, samples repeat. */
struct tap {
	int first, second, weight;
};

static struct tap tap_at(int64_t position_q16, int length)
{
	int position_q6 =
		clamp_int((int)((position_q16 + 512) >> 10), 0, (length - 1) * YUV_WEIGHT_ONE);
	int first = position_q6 / YUV_WEIGHT_ONE, weight = position_q6 % YUV_WEIGHT_ONE;
	return (struct tap){first, first + (weight > 0), weight};
}

static void fill_taps(struct yuv_taps *groups, int count, struct axis axis, int length)
{
	for (int x = 0; x < count; x++) {
		struct yuv_taps *taps = &groups[x / YUV_GROUP];
		struct tap tap = tap_at(axis.first_q16 + x * axis.step_q16, length);
		int i = x % YUV_GROUP;
		if (i % 8 == 0)
			taps->starts[i / 8] = tap.first;
		assert(tap.second - taps->starts[i / 8] < YUV_REACH);
		taps->offsets[i][0] = (uint8_t)(tap.first - taps->starts[i / 8]);
		taps->offsets[i][1] = (uint8_t)(tap.second - taps->starts[i / 8]);
		taps->weights[i][0] = (uint8_t)(YUV_WEIGHT_ONE - tap.weight);
		taps->weights[i][1] = (uint8_t)tap.weight;
	}
}

static bool map_plane(struct yuv_plane_map *map, const struct yuv_format *format,
                      struct rect window, struct size size, struct error *error)
{
	int groups = divide_up(size.width, YUV_GROUP);
	struct axis down = axis_of(window.y, window.height, size.height, format->down);
	*map = (struct yuv_plane_map){yuv_plane_size(format, 1),
	                              allocate((size_t)groups, sizeof(*map->taps), error),
	                              down.first_q16, down.step_q16};
	if (map->taps)
		fill_taps(map->taps, groups * YUV_GROUP,
		          axis_of(window.x, window.width, size.width, format->across), map->size.width);
	return map->taps != NULL;
}

bool yuv_projection_init(struct yuv_projection *projection, const struct yuv_format *format,
                         struct rect window, struct rect area, struct error *error)
{
	*projection = (struct yuv_projection){area, window.width == area.width, format->has_alpha};
	if (window.width > YUV_MAX_SHRINK * area.width)
		return error_set(error, "a frame is too large for its place");
	if (map_plane(&projection->luma, &(struct yuv_format){format->size}, window, rect_size(area),
	              error) &&
	    map_plane(&projection->chroma, format, window, rect_size(area), error))
		return true;
	yuv_projection_finish(projection);
	return false;
}

void yuv_projection_finish(struct yuv_projection *projection)
{
	free(projection->luma.taps);
	free(projection->chroma.taps);
	*projection = (struct yuv_projection){0};
}

/* The columns of one plane that a tile needs, and room for a row of it. */
struct plane_reader {
	const struct yuv_plane_map *map;
	const uint8_t *plane;
	ptrdiff_t pitch_bytes;
	int first, count;
	uint8_t *row;
};

static struct plane_reader open_reader(const struct yuv_plane_map *map,
                                       const struct yuv_frame *frame, int plane, struct rect part,
                                       struct scratch *scratch)
{
	int first = map->taps[part.x / YUV_GROUP].starts[0];
	int end = map->taps[(rect_right(part) - 1) / YUV_GROUP].starts[1] + YUV_REACH;
	return (struct plane_reader){map,   frame->planes[plane], frame->pitches_bytes[plane],
	                             first, end - first,          scratch_take(scratch, (size_t)end)};
}

static const uint8_t *read_row(const struct plane_reader *reader, int y)
{
	const struct yuv_plane_map *map = reader->map;
	struct tap tap = tap_at(map->y_q16 + y * map->y_step_q16, map->size.height);
	const uint8_t *above = reader->plane + tap.first * reader->pitch_bytes;
	if (tap.weight == 0)
		return above;
	above += reader->first;
	yuv_kernels()->blend(reader->row + reader->first, above, above + reader->pitch_bytes,
	                     tap.weight, reader->count);
	return reader->row;
}

/* Groups are anchored to the area, so those at a tile's ends may be wanted only in part. */
static void convert_row(uint32_t *out, struct yuv_row row, const struct yuv_matrix *matrix, int x,
                        int count)
{
	while (count > 0) {
		struct yuv_row rest = row;
		if (rest.luma_taps)
			rest.luma_taps += x / YUV_GROUP;
		else
			rest.y += x - x % YUV_GROUP;
		rest.chroma_taps += x / YUV_GROUP;
		int skipped = x % YUV_GROUP, done;
		if (skipped == 0 && count >= YUV_GROUP) {
			done = count - count % YUV_GROUP;
			yuv_kernels()->convert(out, &rest, matrix, done / YUV_GROUP);
		} else {
			uint32_t group[YUV_GROUP];
			done = min_int(YUV_GROUP - skipped, count);
			yuv_kernels()->convert(group, &rest, matrix, 1);
			memcpy(out, group + skipped, (size_t)done * sizeof(*out));
		}
		out += done;
		x += done;
		count -= done;
	}
}

/* The kernel scales alpha too, as the luma of a grey picture. */
static void convert_translucent_row(uint32_t *out, struct yuv_row row, const uint8_t *alpha,
                                    const struct yuv_matrix *matrix, int x, int count)
{
	static const struct yuv_matrix to_grey = {.luma = 8192, .bias = 8};
	struct yuv_row alpha_row = row;
	alpha_row.y = alpha;
	uint32_t colors[16 * YUV_GROUP], greys[LENGTH_OF(colors)];
	for (int done = 0, some; done < count; done += some) {
		some = min_int(count - done, LENGTH_OF(colors));
		convert_row(colors, row, matrix, x + done, some);
		convert_row(greys, alpha_row, &to_grey, x + done, some);
		for (int i = 0; i < some; i++)
			out[done + i] = color_scale(colors[i], color_blue(greys[i]));
	}
}

void yuv_project(const struct yuv_projection *projection, const struct yuv_frame *frame,
                 const struct yuv_matrix *matrix, const struct tile *tile)
{
	struct rect part = rect_moved(tile->area, -projection->area.x, -projection->area.y);
	struct scratch scratch = tile->scratch;
	struct plane_reader luma = open_reader(&projection->luma, frame, 0, part, &scratch);
	struct plane_reader u = open_reader(&projection->chroma, frame, 1, part, &scratch);
	struct plane_reader v = open_reader(&projection->chroma, frame, 2, part, &scratch);
	struct plane_reader alpha = {0};
	if (projection->has_alpha)
		alpha = open_reader(&projection->luma, frame, 3, part, &scratch);
	const struct yuv_taps *luma_taps = projection->keeps_width ? NULL : projection->luma.taps;
	int first = luma_taps ? 0 : projection->luma.taps->starts[0];
	for (int y = part.y; y < rect_bottom(part); y++) {
		struct yuv_row row = {read_row(&luma, y) + first, read_row(&u, y), read_row(&v, y),
		                      luma_taps, projection->chroma.taps};
		uint32_t *out = tile->pixels + (y - part.y) * tile->stride;
		if (alpha.map)
			convert_translucent_row(out, row, read_row(&alpha, y) + first, matrix, part.x,
			                        part.width);
		else
			convert_row(out, row, matrix, part.x, part.width);
	}
}
