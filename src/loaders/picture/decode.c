#include "loaders/picture/decode.h"

#include <string.h>

#include "loaders/picture/animation.h"
#include "loaders/picture/still.h"

/* So many animations can play at once through one loader without starting over at each frame. */
#define KEPT_ANIMATIONS 8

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

static bool describe(struct task *task, const struct surface *picture)
{
	struct picture_info *info = task->info;
	info->size = surface_size(picture);
	info->opaque = surface_is_opaque(picture);
	return true;
}

static bool send_loop(struct task *task, struct animation *animation, struct sizing sizing,
                      struct error *error)
{
	struct frame_times times = animation_times(animation);
	struct picture_info *info = task->info;
	*info = (struct picture_info){sizing.scaled, .opaque = true, .loop_frames = times.count};
	char *out = task_output(task, (size_t)loop_bytes(info->size, times.count), error);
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
static bool send_animation(struct task *task, struct animation *animation, struct error *error)
{
	const struct picture_parameters *wanted = task->parameters;
	struct sizing sizing = sizing_for(animation_size(animation), wanted->box, PICTURE_WITHIN);
	sizing.deinterlace = wanted->deinterlace;
	struct frame_times times = animation_times(animation);
	if (loop_bytes(sizing.scaled, times.count) <= wanted->most_loop_bytes) {
		bool sent = send_loop(task, animation, sizing, error);
		animation_destroy(animation);
		return sent;
	}
	keep(animation);
	struct picture_info *info = task->info;
	info->animated = true;
	int index = frame_at(times, wanted->time_ns, &info->from_ns, &info->until_ns);
	struct surface out = output_surface(task, sizing.scaled, error);
	VipsImage *frame = out.pixels ? animation_frame(animation, index, error) : NULL;
	return frame && convert(&out, frame, sizing, error) && describe(task, &out);
}

/* Unreferences `header`. */
static bool send_still(struct task *task, struct document *document, VipsImage *header,
                       struct error *error)
{
	const struct picture_parameters *wanted = task->parameters;
	bool enlarges = document_is_drawing(document) && wanted->fit == PICTURE_WITHIN;
	struct sizing sizing =
		sizing_for(upright_size(header), wanted->box, enlarges ? PICTURE_CONTAIN : wanted->fit);
	if (!rect_empty(wanted->part))
		sizing.kept = wanted->part;
	sizing.deinterlace = wanted->deinterlace && !document_is_drawing(document);
	struct surface out;
	return convert_still(&out, task, document, header, wanted->page, sizing, error) &&
	       describe(task, &out);
}

bool decode(struct task *task, struct document *document, struct error *error)
{
	const struct picture_parameters *wanted = task->parameters;
	struct animation *animation = rect_empty(wanted->part) ? take_kept(document) : NULL;
	if (animation)
		return send_animation(task, animation, error);

	VipsImage *header = document_read(document, wanted->page, 1, error);
	if (!header)
		return false;
	if (!rect_empty(wanted->part) || !document_is_animated(document, header))
		return send_still(task, document, header, error);
	if (document_move_to_memory(document, error))
		animation = animation_create(document, header, error);
	g_object_unref(header);
	return animation && send_animation(task, animation, error);
}
