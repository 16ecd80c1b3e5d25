#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/data.h"
#include "assets/text.h"
#include "pixel/kernels.h"
#include "scenes/content/caption.h"
#include "scenes/content/classes.h"
#include "scenes/content/data_fields.h"
#include "scenes/content/date_locale.h"
#include "scenes/content/fields.h"
#include "scenes/content/pair.h"
#include "scenes/content/sine_scroller.h"
#include "scenes/content/text_config.h"
#include "scenes/content/typing.h"

/* A ticker's strip covers its canvas for as long as it takes to move half way across, or these. */
#define STRIP_SHORTEST_NS (500 * NS_PER_MS)
#define STRIP_LONGEST_NS (60 * NS_PER_S)
/* Keeps the strip of the widest canvas within what Cairo can draw. */
#define FASTEST_PX_PER_S CANVAS_MAX_SIDE
/* While the loader catches up with a clock that has jumped, no time is better than a wrong one. */
#define OUTDATED_NS (3600 * NS_PER_S)
/* Either way, as a share of the canvas's height, which leaves room for the letters. */
#define HIGHEST_WAVE 0.4f

struct text {
	struct scene scene;
	char *own_text;
	const char *template;
	locale_t locale;
	struct text_request request;
	struct picture_stream *stream;

	/* Of a ticker. */
	double pixels_per_ns;
	int64_t strip_ns;
	int offset_q8; /* of the canvas's left edge in the strip */
	struct sine_scroller wave;

	/* Of text that comes or goes by letters or words. */
	struct text_letters letters;
	struct reveal reveal;

	struct surface picture;
	int64_t time_ns;
	struct rect shown;
};

/* Where on the tape the canvas starts. At first the text lies just beyond its far edge. */
static double tape_position(const struct text *text, int64_t time_ns)
{
	return text->pixels_per_ns * (double)max_int64(time_ns, 0) - text->request.parameters.box.width;
}

static bool fetch(void *context, struct picture_stream *stream, struct moment at,
                  struct timed_picture *item, struct error *error)
{
	const struct text *text = context;
	struct text_request request = text->request;
	struct expansion expansion;
	if (!fields_expand(&expansion, text->template, at.wall_ns, text->locale, error))
		return false;
	item->from.wall_ns = expansion.from_ns;
	item->until.wall_ns = expansion.until_ns;
	if (request.kind == TEXT_STRIP) {
		int64_t start_ns = max_int64(at.time_ns - at.time_ns % text->strip_ns, 0);
		item->from.time_ns = start_ns > 0 ? start_ns : INT64_MIN;
		item->until.time_ns = start_ns + text->strip_ns;
		request.parameters.strip_start = (int64_t)floor(tape_position(text, start_ns));
	}
	request.text = expansion.text;
	bool loaded = picture_stream_load_text(stream, &request, item, error);
	item->x += request.parameters.strip_start;
	free(expansion.text);
	return loaded;
}

static void set_up_ticker(struct text *text, struct length scroll, const struct scene_setup *setup)
{
	double speed =
		length_pixels(scroll, setup->stage.width) * (scroll.is_fraction ? 1 : setup->pixel_scale);
	if (!(speed > 0) || !*text->template)
		return;
	text->pixels_per_ns = fmin(speed, FASTEST_PX_PER_S) / NS_PER_S;
	double half_way_ns = setup->size.width / 2.0 / text->pixels_per_ns;
	text->strip_ns = (int64_t)fmax(fmin(half_way_ns, STRIP_LONGEST_NS), STRIP_SHORTEST_NS);
	text->request.kind = TEXT_STRIP;
	text->request.parameters.strip_width =
		setup->size.width + (int)ceil(text->pixels_per_ns * (double)text->strip_ns) + 2;
}

static bool set_up_wave(struct text *text, struct length wave, const struct scene_setup *setup,
                        struct error *error)
{
	float height = type_size_px(wave, setup);
	if (!(height > 0) || text->request.kind != TEXT_STRIP)
		return true;
	height = min_float(height, floorf(HIGHEST_WAVE * (float)setup->size.height));
	bool made = sine_scroller_init(&text->wave, height, setup->size, error);
	text->request.parameters.box.height -= 2 * text->wave.reach;
	return made;
}

static bool make_template(struct text *text, const struct text_config *config,
                          const struct scene_setup *setup, struct error *error)
{
	char *read =
		config->path ? text_load_file(setup->deps, config->path, config->encoding, error) : NULL;
	const char *typed = config->path ? read : config->text;
	text->template = text->own_text = typed ? data_fields_fill(typed, setup, error) : NULL;
	free(read);
	if (!text->template)
		return false;
	text->locale = strchr(text->template, '{') ? date_locale_open(setup)
	                                           : newlocale(LC_TIME_MASK, "C", (locale_t)0);
	if (!text->locale)
		return error_no_memory(error);

	bool of_picture = setup->role == SCENE_ROLE_CAPTION && setup->item;
	if (!fields_check(text->template, error) ||
	    fields_find_stray(text->template, of_picture, error))
		asset_deps_warn(setup->deps, "%s%s%s", config->path ? config->path : "",
		                config->path ? ": " : "", error->message);
	if (!of_picture)
		return true;
	char *filled = caption_fill(text->template, setup->item, setup->deps, text->locale, error);
	free(text->own_text);
	return (text->template = text->own_text = filled);
}

static bool set_up(struct text *text, const struct text_config *config,
                   const struct scene_setup *setup, struct error *error)
{
	if (!make_template(text, config, setup, error))
		return false;
	/* A notice that has nothing to say leaves no band of colour either. */
	text->scene.is_empty =
		(config->path || *config->text) && !*text->template && setup->role == SCENE_ROLE_LAYER;
	text->request = (struct text_request){TEXT_BLOCK, .font_path = config->font.path,
	                                      .parameters = text_parameters_for(config, setup)};
	if (!strstr(text->template, data_credit(setup->deps)))
		text_parameters_credit(&text->request.parameters, config, data_credit(setup->deps), setup);
	set_up_ticker(text, config->scroll, setup);
	if (!set_up_wave(text, config->wave, setup, error))
		return false;
	text->stream = picture_stream_create(setup->deps, fetch, text, error);
	return text->stream != NULL;
}

static void destroy(struct scene *scene)
{
	struct text *text = (struct text *)scene;
	picture_stream_destroy(text->stream);
	if (text->locale)
		freelocale(text->locale);
	sine_scroller_finish(&text->wave);
	free(text->own_text);
	free(text);
}

static struct scene *create(const void *config, const struct scene_setup *setup,
                            struct error *error)
{
	const char *lines = ((const struct text_config *)config)->text;
	if (setup->item && setup->item->partner && lines && caption_has_fields(lines))
		return pair_create(config, setup, error);
	struct text *text = allocate(1, sizeof(*text), error);
	if (!text)
		return NULL;
	if (set_up(text, config, setup, error))
		return &text->scene;
	destroy(&text->scene);
	return NULL;
}

/* If the next strip is late, the ticker stops at the end of this one. */
static struct rect scroll(struct text *text, const struct timed_picture *item, int64_t time_ns)
{
	int last_q8 = (text->picture.width - text->scene.size.width) * 256;
	double offset_q8 = round((tape_position(text, time_ns) - (double)item->x) * 256);
	offset_q8 = item->reversed ? last_q8 - offset_q8 : offset_q8;
	text->offset_q8 = (int)fmax(fmin(offset_q8, last_q8), 0);
	if (text->wave.reach > 0)
		sine_scroller_prepare(&text->wave, time_ns, text->offset_q8 & 255);
	return (struct rect){0, item->y, text->scene.size.width,
	                     text->picture.height + 2 * text->wave.reach};
}

static bool would_mislead(const struct timed_picture *item, const struct scene_frame *frame)
{
	if (item->from.wall_ns <= WALL_UNKNOWN_BELOW)
		return false;
	return !frame->wall_trusted || item->until.wall_ns < frame->wall_ns - OUTDATED_NS;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct text *text = (struct text *)scene;
	struct moment at = {frame->time_ns, frame->wall_trusted ? frame->wall_ns : WALL_UNKNOWN};
	bool changed = picture_stream_seek(text->stream, at, frame->wait, &report->still_ns);
	const struct timed_picture *item = picture_stream_current(text->stream);
	const struct surface *surface = &item->picture.surface;
	text->picture = *surface;
	text->letters = text_letters_of(&item->picture);

	if (!surface->pixels || would_mislead(item, frame)) {
		report->bounds = (struct rect){0};
	} else if (text->request.kind == TEXT_STRIP) {
		int offset_before_q8 = text->offset_q8;
		report->bounds = scroll(text, item, frame->time_ns);
		report->still_ns = 0;
		changed |= text->offset_q8 != offset_before_q8 ||
		           (text->wave.reach > 0 && frame->time_ns != text->time_ns);
	} else {
		report->bounds = (struct rect){(int)item->x, item->y, surface->width, surface->height};
		changed |= !reveal_equal(frame->reveal, text->reveal);
		if (!entrance_needs_text(frame->reveal.kind))
			report->surface = *surface;
	}
	changed |= !rect_equal(report->bounds, text->shown);
	report->damage = changed ? rect_union(text->shown, report->bounds) : (struct rect){0};
	report->write_only = text->request.kind == TEXT_STRIP;
	text->reveal = frame->reveal;
	text->time_ns = frame->time_ns;
	text->shown = report->bounds;
}

static void draw_ticker(const struct text *text, const struct tile *tile)
{
	struct rect area = tile->area;
	int weight = text->offset_q8 & 255, first = text->offset_q8 >> 8;
	struct surface strip = surface_part(
		&text->picture, (struct rect){first, 0, text->picture.width - first, text->picture.height});
	if (text->wave.reach > 0) {
		sine_scroller_draw(&text->wave, &strip, text->shown.y + text->wave.reach, weight, tile);
		return;
	}
	for (int y = area.y; y < rect_bottom(area); y++) {
		const uint32_t *row = surface_row(&strip, y - text->shown.y) + area.x;
		pixel_kernels()->mix(tile_at(tile, area.x, y), row, row + (weight > 0), weight, area.width);
	}
}

/* Text that stands still, and is all there, is a surface. */
static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct text *text = (const struct text *)scene;
	if (text->request.kind == TEXT_STRIP)
		draw_ticker(text, tile);
	else
		typing_draw(&text->letters, text->reveal, &text->picture, text->shown, tile);
}

static bool validate(const void *settings, const char **key, struct error *error)
{
	const struct text_config *config = settings;
	*key = "wave";
	if (config->wave.amount > 0 && !(config->scroll.amount > 0))
		return error_set(error,
		                 "only a ticker has a wave: give it a speed, such as 'scroll = 10%%'");
	*key = "text";
	return !config->text || fields_check(config->text, error);
}

/* A ticker must be cut off at the padding. */
static bool pads_itself(const void *config)
{
	return !(((const struct text_config *)config)->scroll.amount > 0);
}

const struct scene_class text_class = {
	.key = "text",
	.summary = "text, a clock, a countdown or a ticker",
	.config_size = sizeof(struct text_config),
	.keys = text_key_groups,
	.pads_itself = pads_itself,
	.validate = validate,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};

const struct scene_class text_file_class = {
	.key = "text-file",
	.summary = "the same, from a file",
	.config_size = sizeof(struct text_config),
	.keys = text_file_key_groups,
	.pads_itself = pads_itself,
	.validate = validate,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};
