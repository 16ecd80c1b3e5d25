#include "loaders/picture/decode.h"

#include <math.h>
#include <string.h>

#include "loaders/picture/animation.h"
#include "loaders/picture/convert.h"

/* So many animations can play at once through one loader without starting over at each frame. */
#define KEPT_ANIMATIONS 8
#define LARGE_BYTES (8 * MIB)

/* The latest to be used comes first. */
static GQueue animations = G_QUEUE_INIT;

void decode_drop_animations(void)
{
	g_queue_clear_full(&animations, (GDestroyNotify)animation_destroy);
}

static struct animation *take_kept(const struct document *document)
{
	for (GList *link = animations.head; link; link = link->next) {
		struct animation *animation = link->data;
		if (animation_is_of(animation, document)) {
			g_queue_delete_link(&animations, link);
			return animation;
		}
	}
	return NULL;
}

static void keep(struct animation *animation)
{
	g_queue_push_head(&animations, animation);
	if (animations.length > KEPT_ANIMATIONS)
		animation_destroy(g_queue_pop_tail(&animations));
}

static size_t surface_bytes(struct size size)
{
	return sizeof(uint32_t) * size.width * size.height;
}

/* Unreferences `image`. */
static bool send_picture(struct job *job, VipsImage *image, struct sizing sizing,
                         struct error *error)
{
	struct picture_info *info = job->info;
	info->size = rect_size(sizing.kept);
	struct surface out = {job_output(job, surface_bytes(info->size), error), info->size.width,
	                      info->size.height, info->size.width};
	if (!out.pixels) {
		g_object_unref(image);
		return false;
	}
	if (!convert(&out, image, sizing, error))
		return false;
	info->opaque = surface_is_opaque(&out);
	return true;
}

static bool send_loop(struct job *job, struct animation *animation, struct sizing sizing,
                      struct error *error)
{
	struct frame_times times = animation_times(animation);
	struct picture_info *info = job->info;
	*info = (struct picture_info){sizing.scaled, .opaque = true, .loop_frames = times.count};
	char *out = job_output(job, (size_t)loop_bytes(info->size, times.count), error);
	if (!out)
		return false;
	out = mempcpy(out, times.starts_ns, sizeof(*times.starts_ns) * (times.count + 1));
	for (int i = 0; i < times.count; i++, out += surface_bytes(info->size)) {
		struct surface surface = {(uint32_t *)out, info->size.width, info->size.height,
		                          info->size.width};
		VipsImage *frame = animation_frame(animation, i, error);
		if (!frame || !convert(&surface, frame, sizing, error))
			return false;
		info->opaque &= surface_is_opaque(&surface);
	}
	return true;
}

/* Takes over the animation. */
static bool send_animation(struct job *job, struct animation *animation, struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	struct sizing sizing = sizing_for(animation_size(animation), wanted->box, PICTURE_WITHIN);
	struct frame_times times = animation_times(animation);
	if (loop_bytes(sizing.scaled, times.count) <= wanted->most_loop_bytes) {
		bool sent = send_loop(job, animation, sizing, error);
		animation_destroy(animation);
		return sent;
	}
	keep(animation);
	struct picture_info *info = job->info;
	info->animated = true;
	int index = frame_at(times, wanted->time_ns, &info->from_ns, &info->until_ns);
	VipsImage *frame = animation_frame(animation, index, error);
	return frame && send_picture(job, frame, sizing, error);
}

/* Unreferences `header`. */
static bool send_still(struct job *job, struct document *document, VipsImage *header,
                       struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	bool is_drawing = document_is_drawing(document);
	uint64_t decoder_bytes = document_decoder_bytes(document, header);
	bool is_large = decoder_bytes > LARGE_BYTES;
	enum picture_fit fit =
		is_drawing && wanted->fit == PICTURE_WITHIN ? PICTURE_CONTAIN : wanted->fit;
	struct size own = upright_size(header);
	struct sizing sizing = sizing_for(own, wanted->box, fit);
	sizing.is_drawing = is_drawing;

	double scale =
		fmax((double)sizing.scaled.width / own.width, (double)sizing.scaled.height / own.height);
	bool shrinks_itself = document->format == FORMAT_JPEG || document->format == FORMAT_WEBP;
	if (!is_drawing && !is_large && !(shrinks_itself && scale < 0.5))
		return send_picture(job, header, sizing, error);
	g_object_unref(header);
	if (is_large &&
	    !(document_move_to_memory(document, error) &&
	      job_reserve(job, decoder_bytes + surface_bytes(rect_size(sizing.kept)), error)))
		return false;
	VipsImage *image = document_read(document, wanted->page, scale, error);
	return image && send_picture(job, image, sizing, error);
}

bool decode(struct job *job, struct document *document, struct error *error)
{
	const struct picture_parameters *wanted = job->parameters;
	struct animation *animation = take_kept(document);
	if (animation)
		return send_animation(job, animation, error);

	VipsImage *header = document_read(document, wanted->page, 1, error);
	if (!header)
		return false;
	((struct picture_info *)job->info)->fronts_video = document->fronts_video;
	bool may_move = document->format == FORMAT_GIF || document->format == FORMAT_WEBP;
	if (!may_move || vips_image_get_n_pages(header) < 2)
		return send_still(job, document, header, error);
	if (document_move_to_memory(document, error))
		animation = animation_create(document, header, error);
	g_object_unref(header);
	return animation && send_animation(job, animation, error);
}
