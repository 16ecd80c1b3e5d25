#include "loaders/video/orientation.h"

#include <libavcodec/avcodec.h>
#include <string.h>

#define BLOCK 16

typedef uint8_t block_row __attribute__((vector_size(BLOCK)));

static const int32_t *display_matrix(const AVStream *stream)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 102) /* FFmpeg 6.1 */
	const AVPacketSideData *side =
		av_packet_side_data_get(stream->codecpar->coded_side_data,
	                            stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
	return side ? (const void *)side->data : NULL;
#else
	return (const void *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
struct orientation orientation_of(const AVStream *stream)
{
	const int32_t *m = display_matrix(stream);
	if (!m)
		return (struct orientation){0};
	if (llabs(m[1]) > llabs(m[0]))
		return (struct orientation){true, m[3] < 0, m[1] < 0};
	return (struct orientation){false, m[0] < 0, m[4] < 0};
}

static struct yuv_format transposed(struct orientation orientation, struct yuv_format format)
{
	if (!orientation.transposes)
		return format;
	return (struct yuv_format){
		{format.size.height, format.size.width}, format.down, format.across, format.has_alpha};
}

static struct yuv_format flipped(struct orientation orientation, struct yuv_format format)
{
	if (orientation.flips_across)
		format.across.siting = 2 * format.across.shift - format.across.siting;
	if (orientation.flips_down)
		format.down.siting = 2 * format.down.shift - format.down.siting;
	return format;
}

struct yuv_format orientation_apply_format(struct orientation orientation, struct yuv_format format)
{
	return flipped(orientation, transposed(orientation, format));
}

struct yuv_format orientation_undo_format(struct orientation orientation, struct yuv_format format)
{
	return transposed(orientation, flipped(orientation, format));
}

struct rows {
	uint8_t *first;
	ptrdiff_t pitch;
};

static struct rows rows_of(const struct yuv_frame *frame, int plane, int count, bool backward)
{
	ptrdiff_t pitch = frame->pitches_bytes[plane];
	return backward ? (struct rows){frame->planes[plane] + (count - 1) * pitch, -pitch}
	                : (struct rows){frame->planes[plane], pitch};
}

/* Four perfect shuffles of sixteen rows transpose them. */
static void transpose_block(struct rows out, struct rows in)
{
	block_row rows[BLOCK], mixed[BLOCK];
	for (int i = 0; i < BLOCK; i++)
		memcpy(&rows[i], in.first + i * in.pitch, BLOCK);
	for (int round = 0; round < 4; round++) {
		for (int i = 0; i < BLOCK / 2; i++) {
			block_row a = rows[i], b = rows[i + BLOCK / 2];
			mixed[2 * i] = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21,
			                                       6, 22, 7, 23);
			mixed[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28,
			                                           13, 29, 14, 30, 15, 31);
		}
		memcpy(rows, mixed, sizeof(rows));
	}
	for (int i = 0; i < BLOCK; i++)
		memcpy(out.first + i * out.pitch, &rows[i], BLOCK);
}

/* `size` is that of `in`. The last blocks overlap those before. */
static void transpose(struct rows out, struct rows in, struct size size)
{
	if (size.width < BLOCK || size.height < BLOCK) {
		for (int y = 0; y < size.height; y++) {
			for (int x = 0; x < size.width; x++)
				out.first[x * out.pitch + y] = in.first[y * in.pitch + x];
		}
		return;
	}
	for (int left = 0; left < size.width; left += BLOCK) {
		for (int top = 0; top < size.height; top += BLOCK) {
			int x = min_int(left, size.width - BLOCK), y = min_int(top, size.height - BLOCK);
			transpose_block((struct rows){out.first + x * out.pitch + y, out.pitch},
			                (struct rows){in.first + y * in.pitch + x, in.pitch});
		}
	}
}

static void mirror_row(uint8_t *out, const uint8_t *in, int count)
{
	int x = 0;
	for (uint64_t word; x + 8 <= count; x += 8) {
		memcpy(&word, in + count - 8 - x, 8);
		word = __builtin_bswap64(word);
		memcpy(out + x, &word, 8);
	}
	for (; x < count; x++)
		out[x] = in[count - 1 - x];
}

static void copy(struct rows out, struct rows in, struct size size, bool mirrored)
{
	for (int y = 0; y < size.height; y++) {
		if (mirrored)
			mirror_row(out.first + y * out.pitch, in.first + y * in.pitch, size.width);
		else
			memcpy(out.first + y * out.pitch, in.first + y * in.pitch, (size_t)size.width);
	}
}

void orientation_apply(struct orientation orientation, const struct yuv_format *format,
                       const struct yuv_frame *in, const struct yuv_frame *out)
{
	for (int plane = 0; plane < yuv_plane_count(format); plane++) {
		struct size size = yuv_plane_size(format, plane);
		if (orientation.transposes)
			transpose(rows_of(out, plane, size.width, orientation.flips_down),
			          rows_of(in, plane, size.height, orientation.flips_across), size);
		else
			copy(rows_of(out, plane, size.height, orientation.flips_down),
			     rows_of(in, plane, size.height, false), size, orientation.flips_across);
	}
}
