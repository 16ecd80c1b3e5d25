/*
 * Light is kept as it is up to a knee, and above that bends so that the clip's peak is white. It
 * is all worked out once, for a lattice of colours; a frame then costs one look-up in that for each
 * chroma sample, and one in a curve for each pixel.
 */

#include "loaders/video/tone_map.h"

#include <libavutil/mastering_display_metadata.h>
#include <math.h>

#define LEVELS 1024
#define LUMA_BITS 5
/* PQ keeps all ordinary colours close to grey, so the lattice is finer in that direction. */
#define CHROMA_BITS 4
#define NODES(cell_bits) ((LEVELS >> (cell_bits)) + 1)

#define WHITE_NITS 203.0f /* of paper, by BT.2408 */
#define USUAL_PEAK_NITS 1000.0f
#define KNEE 0.5f
#define DISPLAY_GAMMA 2.4f

/* Output levels in Q4: luma less that of the same level of grey, U, V, and a spare. */
typedef int16_t node __attribute__((vector_size(8)));

struct tone_map {
	int16_t grey[LEVELS];
	node lattice[NODES(CHROMA_BITS)][NODES(CHROMA_BITS)][NODES(LUMA_BITS)];
};

struct rgb {
	float red, green, blue;
};

static struct rgb each(struct rgb color, float (*function)(float))
{
	return (struct rgb){function(color.red), function(color.green), function(color.blue)};
}

static struct rgb scaled(struct rgb color, float factor)
{
	return (struct rgb){color.red * factor, color.green * factor, color.blue * factor};
}

static float luma_of(struct rgb color, enum yuv_encoding encoding)
{
	struct yuv_shares share = yuv_shares_of(encoding);
	return color.green + share.red * (color.red - color.green) +
	       share.blue * (color.blue - color.green);
}

/* Both by BT.2100. */
static float pq_to_nits(float level)
{
	float root = powf(clamp_float(level, 0, 1), 1 / 78.84375f);
	return 10000 * powf(max_float(root - 0.8359375f, 0) / (18.8515625f - 18.6875f * root),
	                    1 / 0.1593017578125f);
}

static float hlg_to_scene_light(float level)
{
	level = clamp_float(level, 0, 1);
	return level <= 0.5f ? level * level / 3
	                     : (expf((level - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
}

static struct rgb to_nits(struct color_signal signal, int y, int u, int v)
{
	struct yuv_shares share = yuv_shares_of(signal.encoding);
	float luma = signal.full_range ? (float)y / 1023 : (float)(y - 64) / 876;
	float span = signal.full_range ? 1023 : 896;
	float red = 2 * (1 - share.red) * (float)(v - 512) / span;
	float blue = 2 * (1 - share.blue) * (float)(u - 512) / span;
	float green = -(share.red * red + share.blue * blue) / (1 - share.red - share.blue);
	struct rgb levels = {luma + red, luma + green, luma + blue};
	if (signal.transfer == AVCOL_TRC_SMPTE2084)
		return each(levels, pq_to_nits);
	struct rgb light = each(levels, hlg_to_scene_light);
	return scaled(light, USUAL_PEAK_NITS * powf(luma_of(light, YUV_BT2020), 0.2f));
}

/* By BT.2407. */
static struct rgb to_bt709_primaries(struct rgb wide)
{
	return (struct rgb){1.6605f * wide.red - 0.5876f * wide.green - 0.0728f * wide.blue,
	                    -0.1246f * wide.red + 1.1329f * wide.green - 0.0083f * wide.blue,
	                    -0.0182f * wide.red - 0.1006f * wide.green + 1.1187f * wide.blue};
}

/* All channels are scaled alike, which keeps the hue. The bend is Reinhard's. */
static struct rgb compress(struct rgb light, float peak)
{
	float most = max_float(light.red, max_float(light.green, light.blue));
	if (most <= KNEE)
		return light;
	float over = (most - KNEE) / (1 - KNEE), top = (peak - KNEE) / (1 - KNEE);
	float bent = min_float(over * (1 + over / (top * top)) / (1 + over), 1);
	return scaled(light, (KNEE + (1 - KNEE) * bent) / most);
}

static float to_display_level(float light)
{
	return powf(clamp_float(light, 0, 1), 1 / DISPLAY_GAMMA);
}

static int16_t to_q4(float level)
{
	return (int16_t)lroundf(16 * level);
}

static node map_color(struct color_signal signal, float peak, int y, int u, int v)
{
	struct rgb light = scaled(to_nits(signal, y, u, v), 1 / WHITE_NITS);
	if (signal.encoding == YUV_BT2020)
		light = to_bt709_primaries(light);
	struct rgb levels = each(compress(light, peak), to_display_level);
	struct yuv_shares share = yuv_shares_of(YUV_BT709);
	float luma = luma_of(levels, YUV_BT709);
	return (node){to_q4(16 + 219 * luma),
	              to_q4(128 + 112 * (levels.blue - luma) / (1 - share.blue)),
	              to_q4(128 + 112 * (levels.red - luma) / (1 - share.red))};
}

static float peak_nits(struct color_signal signal, const AVFrame *frame)
{
	if (signal.transfer != AVCOL_TRC_SMPTE2084)
		return USUAL_PEAK_NITS;
	const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
	const AVContentLightMetadata *content = side ? (const void *)side->data : NULL;
	if (content && content->MaxCLL > 0)
		return (float)content->MaxCLL;
	side = av_frame_get_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
	const AVMasteringDisplayMetadata *display = side ? (const void *)side->data : NULL;
	return display && display->has_luminance ? (float)av_q2d(display->max_luminance)
	                                         : USUAL_PEAK_NITS;
}

struct tone_map *tone_map_create(struct color_signal signal, const AVFrame *first,
                                 struct error *error)
{
	struct tone_map *map = allocate(1, sizeof(*map), error);
	if (!map)
		return NULL;
	float peak = clamp_float(peak_nits(signal, first), WHITE_NITS, 10000) / WHITE_NITS;
	for (int y = 0; y < LEVELS; y++)
		map->grey[y] = map_color(signal, peak, y, 512, 512)[0];
	for (int y = 0; y < NODES(LUMA_BITS); y++) {
		node grey = {map->grey[min_int(y << LUMA_BITS, LEVELS - 1)]};
		for (int u = 0; u < NODES(CHROMA_BITS); u++) {
			for (int v = 0; v < NODES(CHROMA_BITS); v++)
				map->lattice[u][v][y] =
					map_color(signal, peak, y << LUMA_BITS, u << CHROMA_BITS, v << CHROMA_BITS) -
					grey;
		}
	}
	return map;
}

/* In 16 bits, so the difference is split to keep its product in range. */
static ALWAYS_INLINE node between(node a, node b, int level, int cell_bits)
{
	int16_t mask = (int16_t)((1 << cell_bits) - 1), half = (int16_t)(1 << (cell_bits - 1));
	int16_t weight = (int16_t)(level & mask);
	node span = b - a;
	return a + (span >> cell_bits) * weight + (((span & mask) * weight + half) >> cell_bits);
}

static ALWAYS_INLINE node along_luma(const node *column, int y)
{
	return between(column[y >> LUMA_BITS], column[(y >> LUMA_BITS) + 1], y, LUMA_BITS);
}

static ALWAYS_INLINE node along_v(const struct tone_map *map, int y, int u_node, int v)
{
	return between(along_luma(map->lattice[u_node][v >> CHROMA_BITS], y),
	               along_luma(map->lattice[u_node][(v >> CHROMA_BITS) + 1], y), v, CHROMA_BITS);
}

static ALWAYS_INLINE node look_up(const struct tone_map *map, int y, int u, int v)
{
	int u_node = u >> CHROMA_BITS;
	return between(along_v(map, y, u_node, v), along_v(map, y, u_node + 1, v), u, CHROMA_BITS);
}

static ALWAYS_INLINE uint8_t to_byte(int level_q4)
{
	return (uint8_t)clamp_int((level_q4 + 8) >> 4, 0, 255);
}

static const uint16_t *row_in(const AVFrame *frame, int plane, int y)
{
	return (const void *)(frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane]);
}

static uint8_t *row_out(const struct yuv_frame *frame, int plane, int y)
{
	return frame->planes[plane] + (ptrdiff_t)y * frame->pitches_bytes[plane];
}

void tone_map_apply(const struct tone_map *map, const AVFrame *in, const struct yuv_frame *out)
{
	const int mask = LEVELS - 1, width = in->width;
	for (int top = 0; top < in->height; top += 2) {
		int bottom = min_int(top + 1, in->height - 1);
		const uint16_t *above = row_in(in, 0, top), *below = row_in(in, 0, bottom);
		const uint16_t *u = row_in(in, 1, top / 2), *v = row_in(in, 2, top / 2);
		uint8_t *new_above = row_out(out, 0, top), *new_below = row_out(out, 0, bottom);
		uint8_t *new_u = row_out(out, 1, top / 2), *new_v = row_out(out, 2, top / 2);
		for (int left = 0; left < width; left += 2) {
			int right = min_int(left + 1, width - 1);
			int a = above[left] & mask, b = above[right] & mask;
			int c = below[left] & mask, d = below[right] & mask;
			node color = look_up(map, (a + b + c + d) / 4, u[left / 2] & mask, v[left / 2] & mask);
			new_above[left] = to_byte(map->grey[a] + color[0]);
			new_above[right] = to_byte(map->grey[b] + color[0]);
			new_below[left] = to_byte(map->grey[c] + color[0]);
			new_below[right] = to_byte(map->grey[d] + color[0]);
			new_u[left / 2] = to_byte(color[1]);
			new_v[left / 2] = to_byte(color[2]);
		}
	}
}
