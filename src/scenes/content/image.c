#include <stdlib.h>
#include <string.h>

#include "assets/listing.h"
#include "assets/picture_stream.h"
#include "base/maths.h"
#include "base/random.h"
#include "media/budget.h"
#include "media/path.h"
#include "pixel/color.h"
#include "scenes/content/backdrop.h"
#include "scenes/content/classes.h"
#include "scenes/content/image_layout.h"
#include "scenes/content/pair.h"
#include "scenes/content/video.h"

/* A brief slide gets only the start of a move, rather than a hurried one. */
#define PAN_SHORTEST_NS (8 * NS_PER_S)
#define PAN_ENDLESS_NS (20 * NS_PER_S)
/* An animation that is kept whole is also decoded whole before it first shows. */
#define MOST_LOOP_BYTES (128 * MIB)

struct image {
	struct scene scene;
	struct image_layout layout;
	struct rect viewport;
	double pan_hertz;
	float pan_start_turns;

	struct picture_request request;
	struct picture still;          /* the part that the viewport needs */
	struct picture_stream *stream; /* or else an animation */

	struct backdrop backdrop;
	struct surface composed; /* the viewport, with a still picture on its backdrop */

	struct projection projection;
	bool opaque, shown;
};

static struct items items(const void *settings)
{
	const struct picture_config *config = settings;
	return (struct items){config->path, .shuffle = config->order == ORDER_SHUFFLE,
	                      .newest_first = config->order == ORDER_NEWEST, .dated = config->dated,
	                      .paired = config->pair};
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

/* A pan moves between the whole crop and a closer view, and back. */
static struct window window_at(const struct image *image, int64_t time_ns)
{
	float turns = image->pan_start_turns + turns_at(time_ns, image->pan_hertz);
	return image_layout_window(&image->layout, 0.5 - 0.5 * cos_turns(turns));
}

static void project_still(struct image *image, int64_t time_ns)
{
	/* From the crop's corner, since a position in all of a long picture may not fit its type. */
	struct rect crop = image->layout.crop;
	struct window window = window_at(image, time_ns);
	window.x -= crop.x;
	window.y -= crop.y;
	image->projection = projection_of(&image->still.surface, window, image->layout.area);
	projection_skip(&image->projection, image->request.part.x - crop.x,
	                image->request.part.y - crop.y);
}

/* Returns whether the frame is another than before. */
static bool project_animation(struct image *image, const struct scene_frame *frame,
                              int64_t *still_ns)
{
	bool changed = picture_stream_seek(
		image->stream, (struct moment){frame->time_ns, frame->wall_ns}, frame->wait, still_ns);
	const struct picture *picture = &picture_stream_current(image->stream)->picture;
	struct surface surface =
		picture->loop.count ? picture_frame(picture, frame->time_ns, still_ns) : picture->surface;
	changed |= surface.pixels != image->projection.picture.pixels;

	/* Frames are not enlarged before they are drawn. */
	double across = (double)surface.width / image->layout.scaled.width;
	double down = (double)surface.height / image->layout.scaled.height;
	struct window window = window_at(image, frame->time_ns);
	window = (struct window){window.x * across, window.y * down, window.width * across,
	                         window.height * down};
	image->projection = projection_of(&surface, window, image->layout.area);
	image->opaque = picture->opaque;
	return changed;
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct image *image = (const struct image *)scene;
	struct rect inside = rect_intersection(tile->area, image->layout.area);
	if (image->backdrop.surface.pixels)
		backdrop_draw_around(&image->backdrop, tile, inside);
	if (!rect_empty(inside)) {
		struct tile part = tile_part(tile, inside);
		projection_draw(&image->projection, &part);
	}
}

/* Draws a still picture and its backdrop once and for all. */
static bool compose(struct image *image, struct error *error)
{
	size_t scratch_size = sizeof(uint32_t) * 2 * CANVAS_MAX_SIDE;
	uint8_t *memory = allocate(scratch_size, 1, error);
	bool ready = memory && surface_init(&image->composed, rect_size(image->viewport), error);
	if (ready) {
		project_still(image, 0);
		draw(&image->scene, &(struct tile){image->viewport,
		                                   image->composed.pixels,
		                                   image->composed.stride,
		                                   {memory, memory + scratch_size}});
		picture_finish(&image->still);
	}
	free(memory);
	return ready;
}

static bool load_still(struct image *image, struct asset_deps *deps, struct error *error)
{
	const struct image_layout *layout = &image->layout;
	image->request.box = layout->scaled;
	image->request.fit = PICTURE_STRETCH;
	image->request.part = image_layout_source(layout, image->viewport);
	/* A tile that shows none of a damaged file must skip it as the rest of its wall does. */
	if (rect_empty(image->request.part))
		image->request.part = (struct rect){layout->crop.x, layout->crop.y, 1, 1};
	if (!picture_load(&image->still, deps, &image->request, error))
		return false;
	image->opaque = image->still.opaque;
	bool fills_viewport = rect_contains(layout->area, image->viewport);
	if (fills_viewport)
		backdrop_finish(&image->backdrop);
	return !image->backdrop.surface.pixels || layout->pans || compose(image, error);
}

static bool load_animation(struct image *image, struct asset_deps *deps, struct error *error)
{
	int64_t room = (int64_t)budget_limit(BUDGET_LOOPS) - (int64_t)budget_used(BUDGET_LOOPS);
	image->request.box = (struct size){min_int(image->layout.scaled.width, CANVAS_MAX_SIDE),
	                                   min_int(image->layout.scaled.height, CANVAS_MAX_SIDE)};
	image->request.most_loop_bytes = min_int64(room, MOST_LOOP_BYTES);
	return (image->stream = picture_stream_create(deps, fetch, image, error));
}

static bool load(struct image *image, const struct picture_config *config,
                 const struct overview *overview, const struct scene_setup *setup,
                 struct error *error)
{
	uint32_t seed =
		hash_pair(hash_text(basename(image->request.path)), (uint32_t)image->request.page);
	image->layout = image_layout_of(config, &overview->info, setup->size, seed);
	image->viewport = rect_empty(setup->viewport)
	                      ? rect_of_size(setup->size)
	                      : rect_intersection(setup->viewport, rect_of_size(setup->size));

	/* A third of a turn in the slide's time leaves it moving the same way as it fades out. */
	int64_t move_ns =
		setup->duration_ns ? max_int64(setup->duration_ns, PAN_SHORTEST_NS) : PAN_ENDLESS_NS;
	image->pan_hertz = (double)NS_PER_S / (3 * (double)move_ns);
	image->pan_start_turns = seed & 1 ? 0.55f : 0.05f;

	if (overview->info.needs_light_ground) {
		image->scene.chooses_background = true;
		image->scene.background = COLOR_WHITE;
	}
	/* A picture with clear parts has no edge for a backdrop to continue. */
	if (image->layout.blurs && overview->thumbnail.opaque &&
	    !backdrop_init(&image->backdrop, &overview->thumbnail.surface, setup->size, error))
		return false;
	return (overview->info.animated ? load_animation : load_still)(image, setup->deps, error);
}

static void destroy(struct scene *scene)
{
	struct image *image = (struct image *)scene;
	picture_stream_destroy(image->stream);
	picture_finish(&image->still);
	backdrop_finish(&image->backdrop);
	surface_finish(&image->composed);
	free(image);
}

static struct scene *create_picture(const struct picture_config *config, struct media_item item,
                                    const struct overview *overview,
                                    const struct scene_setup *setup, struct error *error)
{
	size_t path_size = strlen(item.path) + 1;
	struct image *image = allocate(1, sizeof(*image) + path_size, error);
	if (!image)
		return NULL;
	image->request = (struct picture_request){memcpy(image + 1, item.path, path_size), item.page};
	image->scene.deinterlaces = !overview->info.is_drawing;
	image->request.deinterlace = setup->look->deinterlace > 0 && image->scene.deinterlaces;
	if (load(image, config, overview, setup, error))
		return &image->scene;
	destroy(&image->scene);
	return NULL;
}

static struct overview_parameters overview_wanted(const struct picture_config *config, int page,
                                                  const struct scene_setup *setup)
{
	bool finds_subject = config->focus.kind == FOCUS_AUTO &&
	                     (config->fit == FIT_COVER || config->motion == MOTION_PAN);
	return (struct overview_parameters){
		.page = page,
		.wants_thumbnail =
			finds_subject || (config->fill == FILL_BLUR && config->fit == FIT_CONTAIN),
		.wants_subject = finds_subject,
		.wants_ground = setup->role == SCENE_ROLE_SLIDE && setup->background_is_default,
	};
}

static struct scene *create(const void *settings, const struct scene_setup *setup,
                            struct error *error)
{
	const struct picture_config *config = settings;
	struct media_item item = setup->item ? *setup->item : (struct media_item){config->path};
	if (item.partner)
		return pair_create(config, setup, error);
	if (path_names_video(item.path))
		return video_scene_create(item.path, config, setup, error);

	struct overview overview;
	if (!overview_load(&overview, setup->deps, item.path, overview_wanted(config, item.page, setup),
	                   error))
		return NULL;
	/* An animated AVIF plays as a video, but loops for its time like a GIF. Else it is a still. */
	struct scene *scene =
		overview.info.fronts_video ? video_scene_create(item.path, config, setup, error) : NULL;
	if (scene)
		scene->length_ns = 0;
	else
		scene = create_picture(config, item, &overview, setup, error);
	picture_finish(&overview.thumbnail);
	return scene;
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct image *image = (struct image *)scene;
	const struct image_layout *layout = &image->layout;
	bool changed = layout->pans;
	report->still_ns = TIME_NEVER;
	if (image->stream)
		changed |= project_animation(image, frame, &report->still_ns);
	else
		project_still(image, frame->time_ns);

	report->bounds = image->viewport;
	report->surface = image->composed;
	if (!image->backdrop.surface.pixels) {
		report->bounds =
			image->stream ? layout->area : rect_intersection(layout->area, image->viewport);
		struct size size = surface_size(&image->projection.picture);
		if (!layout->pans && size_equal(size, rect_size(report->bounds)) &&
		    (!image->stream || size_equal(size, layout->scaled)))
			report->surface = image->projection.picture;
	}
	if (layout->pans)
		report->still_ns = 0;
	if (image->shown)
		report->damage = changed ? layout->area : (struct rect){0};
	report->opaque = image->opaque;
	report->write_only = true;
	image->shown = true;
}

const struct scene_class image_class = {
	.key = "image",
	.summary = "a picture, or each one of a folder in turn",
	.config_size = sizeof(struct picture_config),
	.keys = image_key_groups,
	.items = items,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
};
