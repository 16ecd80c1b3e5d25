#include <stdlib.h>
#include <string.h>

#include "assets/catalog.h"
#include "assets/picture_stream.h"
#include "base/maths.h"
#include "base/random.h"
#include "media/path.h"
#include "scenes/content/backdrop.h"
#include "scenes/content/classes.h"
#include "scenes/content/video.h"

#define PAN_ZOOM 1.14
/* A brief slide gets only the start of a move, rather than a hurried one. */
#define PAN_SHORTEST_NS (8 * NS_PER_S)
#define PAN_ENDLESS_NS (20 * NS_PER_S)
/* An animation that is kept whole is also decoded whole before it first shows. */
#define MOST_LOOP_BYTES (128 * MIB)

struct image {
	struct scene scene;
	const struct picture_config *config;
	struct picture_request request;
	struct picture_stream *stream; /* NULL once the picture is part of `composed` */
	struct rect area;              /* of the picture */
	uint32_t seed;
	double pan_hertz;

	struct backdrop backdrop;
	struct surface composed; /* a still picture on its backdrop */

	struct projection projection;
	bool opaque, shown;
};

static struct collection collection(const void *settings)
{
	const struct picture_config *config = settings;
	return (struct collection){config->path, config->order == ORDER_SHUFFLE};
}

static bool fetch(void *context, struct picture_stream *stream, struct moment at,
                  struct timed_picture *item, struct error *error)
{
	struct image *image = context;
	bool loaded = picture_stream_load_file(stream, &image->request, at.time_ns, item, error);
	image->request.most_loop_bytes = 0;
	if (loaded && item->picture.loop.count > 0)
		budget_charge(&item->picture.blob.reservation, BUDGET_LOOPS, item->picture.blob.size);
	return loaded;
}

/* The view moves between the whole window and a closer one toward a corner, and back. */
static struct window pan(const struct image *image, struct window window, int64_t time_ns)
{
	float turns = 0.05f + turns_at(time_ns, image->pan_hertz) + (image->seed & 1 ? 0.5f : 0);
	double closeness = 0.5 - 0.5 * cos_turns(turns);
	double spare = (1 - 1 / PAN_ZOOM) * closeness;
	/* Heads are usually in the upper half, so less is taken from the top. */
	double across = image->seed & 2 ? 0.1 : 0.9, down = image->seed & 4 ? 0.15 : 0.6;
	return (struct window){window.x + window.width * spare * across,
	                       window.y + window.height * spare * down, window.width * (1 - spare),
	                       window.height * (1 - spare)};
}

static void project(struct image *image, int64_t time_ns, int64_t *still_ns)
{
	const struct picture *picture = &picture_stream_current(image->stream)->picture;
	struct size size = surface_size(&picture->surface);
	struct window window =
		window_covering(size, image->config->fit == FIT_COVER ? rect_size(image->area) : size);
	if (image->config->motion == MOTION_PAN)
		window = pan(image, window, time_ns);
	struct surface frame =
		picture->loop.count ? picture_frame(picture, time_ns, still_ns) : picture->surface;
	image->projection = projection_of(&frame, window, image->area);
	image->opaque = picture->opaque;
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct image *image = (const struct image *)scene;
	struct rect inside = rect_intersection(tile->area, image->area);
	if (image->backdrop.surface.pixels)
		backdrop_draw_around(&image->backdrop, tile, inside);
	if (!rect_empty(inside)) {
		struct tile part = tile_part(tile, inside);
		projection_draw(&image->projection, &part);
	}
}

/* Draws a still picture and its backdrop once and for all. */
static bool compose(struct image *image, struct size canvas, struct error *error)
{
	size_t scratch_size = sizeof(uint32_t) * 2 * CANVAS_MAX_SIDE;
	uint8_t *memory = allocate(scratch_size, 1, error);
	bool ready = memory && surface_init(&image->composed, canvas, error);
	if (ready) {
		project(image, 0, &(int64_t){0});
		draw(&image->scene, &(struct tile){rect_of_size(canvas),
		                                   image->composed.pixels,
		                                   image->composed.stride,
		                                   {memory, memory + scratch_size}});
		picture_stream_destroy(image->stream);
		image->stream = NULL;
	}
	free(memory);
	return ready;
}

static bool arrange(struct image *image, struct size canvas, struct error *error)
{
	const struct picture_config *config = image->config;
	const struct picture *picture = &picture_stream_current(image->stream)->picture;
	struct size size = canvas;
	if (config->fit == FIT_CONTAIN)
		size = size_contained(picture->surface.width, picture->surface.height, canvas);
	image->area = (struct rect){(canvas.width - size.width) / 2, (canvas.height - size.height) / 2,
	                            size.width, size.height};

	/* A picture with clear parts has no edge for a backdrop to continue. */
	if (config->fill == FILL_NONE || size_equal(size, canvas) || !picture->opaque)
		return true;
	if (!backdrop_init(&image->backdrop, &picture->surface, canvas, error))
		return false;
	return picture->animated || config->motion == MOTION_PAN || compose(image, canvas, error);
}

static void destroy(struct scene *scene)
{
	struct image *image = (struct image *)scene;
	picture_stream_destroy(image->stream);
	backdrop_finish(&image->backdrop);
	surface_finish(&image->composed);
	free(image);
}

/* An animated AVIF plays as a video, but loops for its turn like a GIF. Else it stays a still. */
static struct scene *animate(struct image *image, const struct scene_setup *setup)
{
	const struct picture *still = &picture_stream_current(image->stream)->picture;
	struct error error;
	struct scene *video =
		still->fronts_video && still->opaque
			? video_scene_create(image->request.path, image->config, setup, &error)
			: NULL;
	if (video)
		video->length_ns = 0;
	return video;
}

static struct scene *create(const void *settings, const struct scene_setup *setup,
                            struct error *error)
{
	const struct picture_config *config = settings;
	struct media_item item = setup->item ? *setup->item : (struct media_item){config->path};
	if (path_names_video(item.path))
		return video_scene_create(item.path, config, setup, error);

	size_t path_size = strlen(item.path) + 1;
	struct image *image = allocate(1, sizeof(*image) + path_size, error);
	if (!image)
		return NULL;
	image->config = config;

	double zoom = config->motion == MOTION_PAN ? PAN_ZOOM : 1;
	image->request = (struct picture_request){
		.path = memcpy(image + 1, item.path, path_size),
		.page = item.page,
		.box = {(int)lround(setup->size.width * zoom), (int)lround(setup->size.height * zoom)},
		.fit = picture_config_fit(config),
		.most_loop_bytes =
			min_int64((int64_t)budget_limit(BUDGET_LOOPS) - (int64_t)budget_used(BUDGET_LOOPS),
	                  MOST_LOOP_BYTES),
	};
	image->seed = hash_pair(hash_text(basename(item.path)), (uint32_t)item.page);
	/* A third of a turn in the slide's time leaves it moving the same way as it fades out. */
	int64_t move_ns =
		setup->duration_ns ? max_int64(setup->duration_ns, PAN_SHORTEST_NS) : PAN_ENDLESS_NS;
	image->pan_hertz = (double)NS_PER_S / (3 * (double)move_ns);

	image->stream = picture_stream_create(setup->deps, fetch, image, error);
	struct scene *video = image->stream ? animate(image, setup) : NULL;
	if (!video && image->stream && arrange(image, setup->size, error))
		return &image->scene;
	destroy(&image->scene);
	return video;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct image *image = (struct image *)scene;
	bool pans = image->config->motion == MOTION_PAN, changed = pans;
	report->surface = image->composed;
	report->still_ns = TIME_NEVER;
	if (image->stream) {
		changed |=
			picture_stream_seek(image->stream, (struct moment){frame->time_ns, frame->wall_ns},
		                        frame->wait, &report->still_ns);
		const uint32_t *before = image->projection.picture.pixels;
		project(image, frame->time_ns, &report->still_ns);
		changed |= image->projection.picture.pixels != before;
	}
	if (!image->backdrop.surface.pixels) {
		report->bounds = image->area;
		if (!pans && size_equal(surface_size(&image->projection.picture), rect_size(image->area)))
			report->surface = image->projection.picture;
	}
	if (pans)
		report->still_ns = 0;
	if (image->shown)
		report->damage = changed ? image->area : (struct rect){0};
	report->opaque = image->opaque;
	report->write_only = true;
	image->shown = true;
}

const struct scene_class image_class = {
	.key = "image",
	.summary = "a picture, or each one of a folder in turn",
	.config_size = sizeof(struct picture_config),
	.keys = image_key_groups,
	.collection = collection,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};
