#include <stdlib.h>
#include <string.h>

#include "assets/text.h"
#include "scenes/content/classes.h"
#include "scenes/content/data_fields.h"

/* Of a slide's shorter side, which leaves room for a caption. */
#define SLIDE_SHARE 0.68

struct qr_config {
	const char *text;
};

static const struct key qr_keys[] = {
	{"qr", &key_string, offsetof(struct qr_config, text),
     .summary = "a QR code of a text or a web address"},
	{0},
};

struct qr {
	struct scene scene;
	char *text;
	struct text_request request;
	struct picture_stream *stream; /* NULL if data has left nothing to encode */
	struct rect box;
	bool shown;
};

static bool validate(const void *settings, const char **key, struct error *error)
{
	const struct qr_config *config = settings;
	*key = "qr";
	return strlen(config->text) <= QR_MAX_BYTES ||
	       error_set(error, "a QR code holds at most %d bytes", QR_MAX_BYTES);
}

static bool fetch(void *request, struct picture_stream *stream, struct moment at UNUSED,
                  struct timed_picture *item, struct error *error)
{
	return picture_stream_load_text(stream, request, item, error);
}

static struct rect box_on_slide(struct size slide)
{
	int side = (int)(SLIDE_SHARE * min_int(slide.width, slide.height));
	return (struct rect){(slide.width - side) / 2, (slide.height - side) / 2, side, side};
}

static int caption_room(struct size slide)
{
	return box_on_slide(slide).y;
}

static void destroy(struct scene *scene)
{
	struct qr *qr = (struct qr *)scene;
	picture_stream_destroy(qr->stream);
	free(qr->text);
	free(qr);
}

static struct scene *create(const void *settings, const struct scene_setup *setup,
                            struct error *error)
{
	const struct qr_config *config = settings;
	struct qr *qr = allocate(1, sizeof(*qr), error);
	if (!qr)
		return NULL;
	qr->box =
		setup->role == SCENE_ROLE_SLIDE ? box_on_slide(setup->size) : rect_of_size(setup->size);
	qr->text = data_fields_expand(config->text, setup, error);
	qr->request = (struct text_request){TEXT_QR, qr->text, .parameters.box = rect_size(qr->box)};
	bool is_too_long = qr->text && strlen(qr->text) > QR_MAX_BYTES;
	if (is_too_long)
		asset_deps_warn(setup->deps, "a QR code is left out: it holds at most %d bytes",
		                QR_MAX_BYTES);
	qr->scene.is_empty = qr->scene.chooses_background =
		qr->text && (!*qr->text || is_too_long) && setup->role == SCENE_ROLE_LAYER;
	if (qr->text && (!*qr->text || is_too_long ||
	                 (qr->stream = picture_stream_create(setup->deps, fetch, &qr->request, error))))
		return &qr->scene;
	destroy(&qr->scene);
	return NULL;
}

static void prepare(struct scene *scene, const struct scene_frame *frame UNUSED,
                    struct scene_report *report)
{
	struct qr *qr = (struct qr *)scene;
	static const struct timed_picture nothing;
	const struct timed_picture *item = qr->stream ? picture_stream_current(qr->stream) : &nothing;
	report->surface = item->picture.surface;
	report->bounds = (struct rect){qr->box.x + (int)item->x, qr->box.y + item->y,
	                               report->surface.width, report->surface.height};
	report->opaque = true;
	report->still_ns = TIME_NEVER;
	if (qr->shown)
		report->damage = (struct rect){0};
	qr->shown = true;
}

const struct scene_class qr_class = {
	.key = "qr",
	.summary = "a QR code",
	.config_size = sizeof(struct qr_config),
	.keys = (const struct key_group[]){{qr_keys}, {0}},
	.validate = validate,
	.caption_room = caption_room,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
};
