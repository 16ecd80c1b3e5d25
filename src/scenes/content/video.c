#include "scenes/content/video.h"

#include <stdlib.h>

#include "assets/video.h"
#include "pixel/color.h"
#include "pixel/kernels.h"
#include "scenes/content/backdrop.h"
#include "scenes/content/classes.h"
#include "scenes/content/subtitler.h"

/* A frame is seen within this long of being prepared, unless the wall clock has stepped. */
#define MAX_LATENCY_NS (100 * NS_PER_MS)

struct video_scene {
	struct scene scene;
	struct video *video;
	struct yuv_matrix matrix;
	struct yuv_projection projection;
	struct backdrop backdrop;
	struct subtitler subtitler;

	struct video_frame frame;
	struct surface subtitle;
	struct rect subtitle_area;
	int64_t sounded_ns; /* the time of the last frame */
};

static void destroy(struct scene *scene)
{
	struct video_scene *clip = (struct video_scene *)scene;
	subtitler_finish(&clip->subtitler);
	video_destroy(clip->video);
	backdrop_finish(&clip->backdrop);
	yuv_projection_finish(&clip->projection);
	free(clip);
}

/* A texture's configuration has no words at all. */
static bool is_one_of(const char *typed, const char *const *words)
{
	if (!typed)
		return false;
	while (*words && !key_word_is(typed, *words))
		words++;
	return *words != NULL;
}

static bool set_up(struct video_scene *clip, const char *path, const struct picture_config *config,
                   const struct scene_setup *setup, struct error *error)
{
	struct size canvas = setup->size;
	struct video_request request = {
		.path = path,
		.box = canvas,
		.fit = picture_config_fit(config),
		.deinterlace = setup->look->deinterlace,
		.volume = config->volume,
		.start_ns = setup->start_ns,
		.once = setup->once,
		.is_preload = setup->is_preload,
		.may_use_plane = setup->role == SCENE_ROLE_SLIDE,
		.audio = setup->audio,
		.subtitled = !is_one_of(config->subtitles,
	                            (const char *const[]){"no", "off", "false", "none", NULL}),
		.language =
			is_one_of(config->subtitles, (const char *const[]){"auto", "yes", "on", "true", NULL})
				? NULL
				: config->subtitles,
		.locale = setup->locale,
		.encoding = config->encoding,
	};
	if (!(clip->video = video_create(setup->deps, &request, error)))
		return false;
	const struct video_info *info = video_info(clip->video);
	struct size size = info->shown;
	struct rect area = {(canvas.width - size.width) / 2, (canvas.height - size.height) / 2,
	                    size.width, size.height};
	clip->scene.length_ns = info->length_ns;
	clip->matrix = yuv_matrix_of(info->encoding, info->full_range);
	return yuv_projection_init(&clip->projection, &info->format, info->window, area, error) &&
	       (config->fill == FILL_NONE || info->format.has_alpha || size_equal(size, canvas) ||
	        backdrop_init_moving(&clip->backdrop, canvas, error)) &&
	       subtitler_init(&clip->subtitler, clip->video, setup, error);
}

struct scene *video_scene_create(const char *path, const struct picture_config *config,
                                 const struct scene_setup *setup, struct error *error)
{
	struct video_scene *clip = allocate(1, sizeof(*clip), error);
	if (!clip)
		return NULL;
	clip->scene.class = &video_class;
	clip->scene.deinterlaces = true;
	clip->sounded_ns = INT64_MIN;
	if (set_up(clip, path, config, setup, error))
		return &clip->scene;
	destroy(&clip->scene);
	return NULL;
}

static struct scene *create(const void *settings, const struct scene_setup *setup,
                            struct error *error)
{
	const struct picture_config *config = settings;
	return video_scene_create(config->path, config, setup, error);
}

/* Time stands still in a pause, and for a clip that has ended and is fading out. */
static void keep_sound_in_step(struct video_scene *clip, const struct scene_frame *frame)
{
	int64_t latency_ns = min_int64(max_int64(frame->wall_ns - realtime_ns(), 0), MAX_LATENCY_NS);
	if (frame->wait || frame->time_ns == clip->sounded_ns)
		video_stop_sound(clip->video);
	else
		video_play_sound(clip->video, frame->time_ns, monotonic_ns() + latency_ns,
		                 frame->connector);
	clip->sounded_ns = frame->time_ns;
}

/* Returns whether it has changed. */
static bool seek_subtitle(struct video_scene *clip, const struct scene_frame *frame,
                          struct scene_report *report)
{
	struct picture_stream *stream = clip->subtitler.stream;
	int64_t still_ns;
	bool changed = picture_stream_seek(stream, (struct moment){max_int64(frame->time_ns, 0)},
	                                   frame->wait, &still_ns);
	report->still_ns = min_int64(report->still_ns, still_ns);

	const struct timed_picture *item = picture_stream_current(stream);
	struct rect area = clip->projection.area;
	clip->subtitle = item->picture.surface;
	clip->subtitle_area = (struct rect){area.x + (int)item->x, area.y + item->y,
	                                    clip->subtitle.width, clip->subtitle.height};
	return changed;
}

static struct plane_offer offer(const struct video_scene *clip)
{
	struct dmabuf_frame *dmabuf = clip->frame.dmabuf;
	struct rect window = video_info(clip->video)->dmabuf_window;
	if (!dmabuf || clip->backdrop.surface.pixels ||
	    !rect_contains(rect_of_size(dmabuf->layout.size), window))
		return (struct plane_offer){0};
	return (struct plane_offer){dmabuf,
	                            window,
	                            clip->projection.area,
	                            clip->subtitle,
	                            clip->subtitle_area.x,
	                            clip->subtitle_area.y};
}

static void set_on_plane(struct scene *scene, bool on_plane)
{
	struct video_scene *clip = (struct video_scene *)scene;
	clip->frame = video_want_pixels(clip->video, !on_plane);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct video_scene *clip = (struct video_scene *)scene;
	const struct video_info *info = video_info(clip->video);
	struct video_frame before = clip->frame;
	clip->frame = video_seek(clip->video, frame->time_ns, frame->wait, &report->still_ns);
	bool changed = clip->frame.serial != before.serial || clip->frame.pixels != before.pixels;
	if (changed && clip->backdrop.surface.pixels && clip->frame.pixels)
		backdrop_follow(&clip->backdrop, &info->format, clip->frame.pixels, &clip->matrix,
		                info->shown);
	if (clip->subtitler.stream)
		changed |= seek_subtitle(clip, frame, report);
	if (info->has_sound) {
		keep_sound_in_step(clip, frame);
		report->still_ns = min_int64(report->still_ns, VIDEO_SOUND_INTERVAL_NS);
	}

	report->offer = offer(clip);
	if (!report->offer.frame)
		set_on_plane(scene, false);
	if (!clip->backdrop.surface.pixels)
		report->bounds = clip->projection.area;
	report->damage = changed ? report->bounds : (struct rect){0};
	report->opaque = !info->format.has_alpha;
	report->write_only = true;
}

static void draw_picture(const struct video_scene *clip, const struct tile *tile)
{
	struct surface surface = tile_surface(tile);
	if (clip->frame.pixels)
		yuv_project(&clip->projection, clip->frame.pixels, &clip->matrix, tile);
	else
		surface_fill(&surface, COLOR_BLACK);
}

/* The picture goes through scratch memory here, so that the tile is never read. */
static void draw_subtitled(const struct video_scene *clip, const struct tile *tile,
                           struct rect part)
{
	struct scratch scratch = tile->scratch;
	struct tile picture = tile_take(&scratch, part);
	draw_picture(clip, &picture);
	struct rect place = clip->subtitle_area;
	for (int y = part.y; y < rect_bottom(part); y++)
		pixel_kernels()->over(tile_at(tile, part.x, y),
		                      surface_row(&clip->subtitle, y - place.y) + (part.x - place.x),
		                      tile_at(&picture, part.x, y), 255, part.width);
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct video_scene *clip = (const struct video_scene *)scene;
	struct rect inside = rect_intersection(tile->area, clip->projection.area);
	if (clip->backdrop.surface.pixels)
		backdrop_draw_around(&clip->backdrop, tile, inside);

	struct rect subtitled = rect_intersection(inside, clip->subtitle_area), parts[4];
	rect_surround(inside, subtitled, parts);
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		if (!rect_empty(parts[i])) {
			struct tile part = tile_part(tile, parts[i]);
			draw_picture(clip, &part);
		}
	}
	if (!rect_empty(subtitled))
		draw_subtitled(clip, tile, subtitled);
}

static struct items items(const void *settings)
{
	const struct picture_config *config = settings;
	return (struct items){config->path, .is_clip = true};
}

const struct scene_class video_class = {
	.key = "video",
	.summary = "a video, with its subtitles and sound",
	.config_size = sizeof(struct picture_config),
	.keys = video_key_groups,
	.items = items,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
	.set_on_plane = set_on_plane,
};
