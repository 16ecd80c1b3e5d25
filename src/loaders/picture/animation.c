#include "loaders/picture/animation.h"

#include <stdlib.h>
#include <webp/demux.h>

#include "base/time.h"
#include "loaders/picture/apng.h"

/* Files rely on browsers showing a frame with next to no delay for this long. */
#define NO_DELAY_NS (10 * NS_PER_MS)
#define USUAL_DELAY_NS (100 * NS_PER_MS)

struct animation {
	struct document document;
	struct size size;
	int next_frame; /* the first that has not been decoded */

	VipsImage *strip;      /* a GIF's frames */
	WebPAnimDecoder *webp; /* libvips would decode all of a WebP's frames at once */
	struct apng *apng;

	int frame_count;
	int64_t starts_ns[]; /* of each frame, and of the next loop */
};

struct animation *animation_create(struct document *document, VipsImage *header,
                                   struct error *error)
{
	struct size size = {vips_image_get_width(header), vips_image_get_height(header)};
	struct apng *apng = NULL;
	if (document->format == FORMAT_PNG) {
		struct bytes file = {0};
		file.at = vips_source_map(document->source, &file.size);
		if (!(apng = apng_create(file, size, error)))
			return NULL;
	}
	int count = apng ? apng_frame_count(apng) : vips_image_get_n_pages(header);
	struct animation *animation =
		g_malloc0(sizeof(*animation) + sizeof(int64_t) * ((size_t)count + 1));
	*animation = (struct animation){*document, size, .apng = apng, .frame_count = count};
	*document = (struct document){0};

	int *delays_ms = NULL, delay_count = 0;
	if (vips_image_get_typeof(header, "delay"))
		vips_image_get_array_int(header, "delay", &delays_ms, &delay_count);
	for (int i = 0; i < count; i++) {
		int64_t delay_ns = apng              ? apng_delay_ns(apng, i)
		                   : i < delay_count ? delays_ms[i] * NS_PER_MS
		                                     : 0;
		animation->starts_ns[i + 1] =
			animation->starts_ns[i] + (delay_ns > NO_DELAY_NS ? delay_ns : USUAL_DELAY_NS);
	}
	return animation;
}

static void rewind_decoder(struct animation *animation)
{
	g_clear_object(&animation->strip);
	g_clear_pointer(&animation->webp, WebPAnimDecoderDelete);
	animation->next_frame = 0;
}

void animation_destroy(struct animation *animation)
{
	if (!animation)
		return;
	rewind_decoder(animation);
	g_clear_pointer(&animation->apng, apng_destroy);
	document_close(&animation->document);
	g_free(animation);
}

static VipsImage *decode_gif(struct animation *animation, int index, struct error *error)
{
	if (!animation->strip &&
	    !(animation->strip = document_read(&animation->document, ALL_PAGES, 1, error)))
		return NULL;
	struct size size = animation->size;
	VipsImage *frame = NULL;
	if (vips_crop(animation->strip, &frame, 0, index * size.height, size.width, size.height, NULL))
		error_from_vips(error);
	return frame;
}

static VipsImage *decode_webp(struct animation *animation, int index, struct error *error)
{
	if (!animation->webp) {
		WebPData data;
		data.bytes = vips_source_map(animation->document.source, &data.size);
		animation->webp = data.bytes ? WebPAnimDecoderNew(&data, NULL) : NULL;
	}
	uint8_t *rgba = NULL;
	int end_ms;
	WebPAnimInfo info;
	bool decoded = animation->webp && WebPAnimDecoderGetInfo(animation->webp, &info);
	for (int i = animation->next_frame; decoded && i <= index; i++)
		decoded = WebPAnimDecoderGetNext(animation->webp, &rgba, &end_ms);
	if (!decoded) {
		error_set(error, "is damaged or incomplete at frame %d", index + 1);
		return NULL;
	}
	return image_of_rgba(rgba, (struct size){(int)info.canvas_width, (int)info.canvas_height},
	                     error);
}

static VipsImage *decode_apng(struct animation *animation, int index, struct error *error)
{
	for (int i = animation->next_frame;; i++) {
		VipsImage *frame = apng_draw_frame(animation->apng, i, error);
		if (!frame || i == index)
			return frame;
		g_object_unref(frame);
	}
}

VipsImage *animation_frame(struct animation *animation, int index, struct error *error)
{
	if (index < animation->next_frame)
		rewind_decoder(animation);
	enum format format = animation->document.format;
	VipsImage *frame = format == FORMAT_GIF   ? decode_gif(animation, index, error)
	                   : format == FORMAT_PNG ? decode_apng(animation, index, error)
	                                          : decode_webp(animation, index, error);
	animation->next_frame = frame ? index + 1 : animation->frame_count;
	return frame;
}

struct frame_times animation_times(const struct animation *animation)
{
	return (struct frame_times){animation->starts_ns, animation->frame_count};
}

struct size animation_size(const struct animation *animation)
{
	return animation->size;
}

bool animation_is_of(const struct animation *animation, const struct document *document)
{
	return file_version_equal(&animation->document.version, &document->version);
}
