#include "loaders/picture/apng.h"

#include <unistd.h>
#include <zlib.h>

#include "base/time.h"
#include "pixel/color.h"

#define SIGNATURE_BYTES 8
#define CHUNK_OVERHEAD 12 /* length, type and checksum */
#define HEADER_BYTES 13
#define MAX_CHUNKS_BEFORE_PIXELS 1000

enum disposal {
	DISPOSE_NONE,
	DISPOSE_CLEAR,
	DISPOSE_RESTORE,
};

struct frame {
	struct rect area;
	int64_t delay_ns;
	enum disposal disposal;
	bool blends;
	uint64_t offset; /* of the chunk after its fcTL */
};

struct apng {
	struct bytes file;
	struct size size;
	GArray *frames;
	uint32_t *canvas, *saved; /* the bytes R, G, B and A, not premultiplied */
};

struct chunk {
	struct bytes whole, data;
};

static struct chunk chunk_at(struct bytes file, uint64_t offset)
{
	uint64_t length = bytes_big_endian(file, offset, 4);
	struct bytes whole = bytes_part(file, offset, length + CHUNK_OVERHEAD);
	if (whole.size != length + CHUNK_OVERHEAD)
		return (struct chunk){0};
	return (struct chunk){whole, bytes_part(whole, 8, length)};
}

static bool chunk_is(struct chunk chunk, const char *type)
{
	return bytes_match(chunk.whole, 4, type);
}

bool apng_is_in(int fd)
{
	uint8_t buffer[12];
	struct bytes start = {buffer, sizeof(buffer)};
	off_t offset = SIGNATURE_BYTES;
	for (int i = 0; i < MAX_CHUNKS_BEFORE_PIXELS; i++) {
		if (pread(fd, buffer, sizeof(buffer), offset) != sizeof(buffer) ||
		    bytes_match(start, 4, "IDAT"))
			break;
		if (bytes_match(start, 4, "acTL"))
			return bytes_big_endian(start, 8, 4) > 1;
		offset += (off_t)bytes_big_endian(start, 0, 4) + CHUNK_OVERHEAD;
	}
	return false;
}

static bool add_frame(struct apng *apng, struct bytes control, uint64_t offset)
{
	uint64_t width = bytes_big_endian(control, 4, 4), height = bytes_big_endian(control, 8, 4);
	uint64_t x = bytes_big_endian(control, 12, 4), y = bytes_big_endian(control, 16, 4);
	if (!width || !height || x + width > (uint64_t)apng->size.width ||
	    y + height > (uint64_t)apng->size.height)
		return false;
	uint32_t per_second = bytes_big_endian(control, 22, 2);
	struct frame frame = {
		{(int)x, (int)y, (int)width, (int)height},
		bytes_big_endian(control, 20, 2) * NS_PER_S / (per_second ? per_second : 100),
		(enum disposal)bytes_big_endian(control, 24, 1),
		bytes_big_endian(control, 25, 1) != 0,
		offset,
	};
	g_array_append_val(apng->frames, frame);
	return true;
}

static bool find_frames(struct apng *apng)
{
	struct chunk chunk;
	for (uint64_t offset = SIGNATURE_BYTES; (chunk = chunk_at(apng->file, offset)).whole.size;) {
		offset += chunk.whole.size;
		if (chunk_is(chunk, "IEND"))
			return apng->frames->len > 0;
		if (chunk_is(chunk, "fcTL") && !add_frame(apng, chunk.data, offset))
			break;
	}
	return false;
}

struct apng *apng_create(struct bytes file, struct size size, struct error *error)
{
	struct apng *apng = g_new(struct apng, 1);
	*apng = (struct apng){file, size, g_array_new(false, false, sizeof(struct frame))};
	size_t count = (size_t)size.width * size.height;
	if (chunk_at(file, SIGNATURE_BYTES).data.size != HEADER_BYTES || !find_frames(apng))
		error_set(error, "is damaged or incomplete at frame %u", apng->frames->len);
	else if ((apng->canvas = allocate(count, sizeof(uint32_t), error)) &&
	         (apng->saved = allocate(count, sizeof(uint32_t), error)))
		return apng;
	apng_destroy(apng);
	return NULL;
}

void apng_destroy(struct apng *apng)
{
	g_array_unref(apng->frames);
	free(apng->canvas);
	free(apng->saved);
	g_free(apng);
}

static const struct frame *frame_of(const struct apng *apng, int index)
{
	return &g_array_index(apng->frames, struct frame, index);
}

int apng_frame_count(const struct apng *apng)
{
	return (int)apng->frames->len;
}

int64_t apng_delay_ns(const struct apng *apng, int index)
{
	return frame_of(apng, index)->delay_ns;
}

static void append_chunk(GByteArray *png, const char *type, struct bytes data)
{
	uint8_t number[4];
	put_big_endian(number, (uint32_t)data.size, 4);
	g_byte_array_append(png, number, 4);
	unsigned start = png->len;
	g_byte_array_append(png, (const uint8_t *)type, 4);
	g_byte_array_append(png, data.at, (unsigned)data.size);
	put_big_endian(number, (uint32_t)crc32(0, png->data + start, png->len - start), 4);
	g_byte_array_append(png, number, 4);
}

/* An ordinary PNG file of one frame's own pixels. */
static GByteArray *extract(struct bytes file, const struct frame *frame)
{
	GByteArray *png = g_byte_array_append(g_byte_array_new(), file.at, SIGNATURE_BYTES);
	uint8_t header[HEADER_BYTES];
	memcpy(header, file.at + SIGNATURE_BYTES + 8, sizeof(header));
	put_big_endian(header, (uint32_t)frame->area.width, 4);
	put_big_endian(header + 4, (uint32_t)frame->area.height, 4);
	append_chunk(png, "IHDR", (struct bytes){header, sizeof(header)});

	struct chunk chunk;
	for (uint64_t at = SIGNATURE_BYTES;
	     (chunk = chunk_at(file, at)).whole.size && !chunk_is(chunk, "IDAT");
	     at += chunk.whole.size) {
		if (chunk_is(chunk, "PLTE") || chunk_is(chunk, "tRNS"))
			g_byte_array_append(png, chunk.whole.at, (unsigned)chunk.whole.size);
	}
	for (uint64_t at = frame->offset;
	     (chunk = chunk_at(file, at)).whole.size && !chunk_is(chunk, "fcTL");
	     at += chunk.whole.size) {
		if (chunk_is(chunk, "IDAT"))
			g_byte_array_append(png, chunk.whole.at, (unsigned)chunk.whole.size);
		else if (chunk_is(chunk, "fdAT"))
			append_chunk(png, "IDAT", bytes_part(chunk.data, 4, chunk.data.size));
	}
	append_chunk(png, "IEND", (struct bytes){0});
	return png;
}

/* Neither is premultiplied. */
static uint32_t blend(uint32_t top, uint32_t bottom)
{
	int own = color_alpha(top) * 255, rest = color_alpha(bottom) * (255 - color_alpha(top));
	if (own == 0 || rest == 0)
		return own ? top : bottom;
	uint32_t color = (uint32_t)((own + rest + 127) / 255) << 24;
	for (int channel = 0; channel < 3; channel++) {
		int sum = color_channel(top, channel) * own + color_channel(bottom, channel) * rest;
		color |= (uint32_t)((sum + (own + rest) / 2) / (own + rest)) << 8 * channel;
	}
	return color;
}

static void paint(struct apng *apng, const struct frame *frame, const uint8_t *in, int bands)
{
	for (int y = frame->area.y; y < rect_bottom(frame->area); y++) {
		size_t at = (size_t)y * apng->size.width + frame->area.x;
		for (int x = 0; x < frame->area.width; x++, at++, in += bands) {
			uint32_t color = color_pack(bands > 3 ? in[3] : 255, in[2], in[1], in[0]);
			if (frame->disposal == DISPOSE_RESTORE)
				apng->saved[at] = apng->canvas[at];
			apng->canvas[at] = frame->blends ? blend(color, apng->canvas[at]) : color;
		}
	}
}

static void dispose(struct apng *apng, struct rect area, enum disposal disposal)
{
	for (int y = area.y; y < rect_bottom(area); y++) {
		size_t at = (size_t)y * apng->size.width + area.x;
		if (disposal == DISPOSE_RESTORE)
			memcpy(apng->canvas + at, apng->saved + at, area.width * sizeof(uint32_t));
		else if (disposal == DISPOSE_CLEAR)
			memset(apng->canvas + at, 0, area.width * sizeof(uint32_t));
	}
}

VipsImage *apng_draw_frame(struct apng *apng, int index, struct error *error)
{
	if (index == 0)
		dispose(apng, rect_of_size(apng->size), DISPOSE_CLEAR);
	else
		dispose(apng, frame_of(apng, index - 1)->area, frame_of(apng, index - 1)->disposal);

	g_autoptr(GByteArray) png = extract(apng->file, frame_of(apng, index));
	VipsImage *stored = NULL, *rgb = NULL;
	const uint8_t *pixels = NULL;
	if (vips_pngload_buffer(png->data, png->len, &stored, "fail_on", VIPS_FAIL_ON_TRUNCATED,
	                        "access", VIPS_ACCESS_SEQUENTIAL, NULL) == 0 &&
	    vips_colourspace(stored, &rgb, VIPS_INTERPRETATION_sRGB, NULL) == 0 &&
	    (pixels = vips_image_get_data(rgb)))
		paint(apng, frame_of(apng, index), pixels, vips_image_get_bands(rgb));
	g_clear_object(&rgb);
	g_clear_object(&stored);
	if (pixels)
		return image_of_rgba(apng->canvas, apng->size, error);
	error_from_vips(error);
	return NULL;
}
