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

struct film {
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
	struct film *film = (struct film *)scene;
	subtitler_finish(&film->subtitler);
	video_destroy(film->video);
	backdrop_finish(&film->backdrop);
	yuv_projection_finish(&film->projection);
	free(film);
}

static bool set_up(struct film *film, const char *path, const struct picture_config *config,
                   const struct scene_setup *setup, struct error *error)
{
	struct size canvas = setup->size;
	struct video_request request = {
		path,           canvas,         picture_config_fit(config), setup->look->deinterlace,
		config->volume, setup->start_ns};
	if (!(film->video = video_create(setup->deps, &request, error)))
		return false;
	const struct video_info *info = video_info(film->video);
	struct size size = info->shown;
	struct rect area = {(canvas.width - size.width) / 2, (canvas.height - size.height) / 2,
	                    size.width, size.height};
	film->scene.length_ns = info->length_ns;
	film->matrix = yuv_matrix_of(info->encoding, info->full_range);
	return yuv_projection_init(&film->projection, &info->format, info->window, area, error) &&
	       (config->fill == FILL_NONE || size_equal(size, canvas) ||
	        backdrop_init_moving(&film->backdrop, canvas, error)) &&
	       subtitler_init(&film->subtitler, film->video, setup, error);
}

struct scene *video_scene_create(const char *path, const struct picture_config *config,
                                 const struct scene_setup *setup, struct error *error)
{
	struct film *film = allocate(1, sizeof(*film), error);
	if (!film)
		return NULL;
	film->scene.class = &video_class;
	film->scene.deinterlaces = true;
	film->sounded_ns = INT64_MIN;
	if (set_up(film, path, config, setup, error))
		return &film->scene;
	destroy(&film->scene);
	return NULL;
}

static struct scene *create(const void *settings, const struct scene_setup *setup,
                            struct error *error)
{
	const struct picture_config *config = settings;
	return video_scene_create(config->path, config, setup, error);
}

/* Time stands still in a pause, and for a clip that has ended and is fading out. */
static void keep_sound_in_step(struct film *film, const struct scene_frame *frame)
{
	int64_t latency_ns = min_int64(max_int64(frame->wall_ns - realtime_ns(), 0), MAX_LATENCY_NS);
	if (frame->wait || frame->time_ns == film->sounded_ns)
		video_stop_sound(film->video);
	else
		video_play_sound(film->video, frame->time_ns, monotonic_ns() + latency_ns);
	film->sounded_ns = frame->time_ns;
}

/* Returns whether it has changed. */
static bool seek_subtitle(struct film *film, const struct scene_frame *frame,
                          struct scene_report *report)
{
	struct picture_stream *stream = film->subtitler.stream;
	int64_t still_ns;
	bool changed = picture_stream_seek(stream, (struct moment){max_int64(frame->time_ns, 0)},
	                                   frame->wait, &still_ns);
	report->still_ns = min_int64(report->still_ns, still_ns);

	const struct timed_picture *item = picture_stream_current(stream);
	struct rect area = film->projection.area;
	film->subtitle = item->picture.surface;
	film->subtitle_area = (struct rect){area.x + (int)item->x, area.y + item->y,
	                                    film->subtitle.width, film->subtitle.height};
	return changed;
}

static struct plane_offer offer(const struct film *film)
{
	struct dmabuf_frame *dmabuf = film->frame.dmabuf;
	struct rect window = video_info(film->video)->dmabuf_window;
	if (!dmabuf || film->backdrop.surface.pixels ||
	    !rect_contains(rect_of_size(dmabuf->layout.size), window))
		return (struct plane_offer){0};
	return (struct plane_offer){dmabuf,
	                            window,
	                            film->projection.area,
	                            film->subtitle,
	                            film->subtitle_area.x,
	                            film->subtitle_area.y};
}

static void set_on_plane(struct scene *scene, bool on_plane)
{
	struct film *film = (struct film *)scene;
	film->frame = video_want_pixels(film->video, !on_plane);
}

static void prepare(struct scene *scene, const struct scene_frame *frame,
                    struct scene_report *report)
{
	struct film *film = (struct film *)scene;
	const struct video_info *info = video_info(film->video);
	struct video_frame before = film->frame;
	film->frame = video_seek(film->video, frame->time_ns, frame->wait, &report->still_ns);
	bool changed = film->frame.serial != before.serial || film->frame.pixels != before.pixels;
	if (changed && film->backdrop.surface.pixels && film->frame.pixels)
		backdrop_follow(&film->backdrop, &info->format, film->frame.pixels, &film->matrix,
		                info->shown);
	if (film->subtitler.stream)
		changed |= seek_subtitle(film, frame, report);
	if (info->has_sound) {
		keep_sound_in_step(film, frame);
		report->still_ns = min_int64(report->still_ns, VIDEO_SOUND_INTERVAL_NS);
	}

	report->offer = offer(film);
	if (!report->offer.frame)
		set_on_plane(scene, false);
	if (!film->backdrop.surface.pixels)
		report->bounds = film->projection.area;
	report->damage = changed ? report->bounds : (struct rect){0};
	report->opaque = true;
	report->write_only = true;
}

static void draw_picture(const struct film *film, const struct tile *tile)
{
	struct surface surface = tile_surface(tile);
	if (film->frame.pixels)
		yuv_project(&film->projection, film->frame.pixels, &film->matrix, tile);
	else
		surface_fill(&surface, COLOR_BLACK);
}

/* The picture goes through scratch memory here, so that the tile is never read. */
static void draw_subtitled(const struct film *film, const struct tile *tile, struct rect part)
{
	struct scratch scratch = tile->scratch;
	struct tile picture = tile_take(&scratch, part);
	draw_picture(film, &picture);
	struct rect place = film->subtitle_area;
	for (int y = part.y; y < rect_bottom(part); y++)
		pixel_kernels()->over(tile_at(tile, part.x, y),
		                      surface_row(&film->subtitle, y - place.y) + (part.x - place.x),
		                      tile_at(&picture, part.x, y), 255, part.width);
}

static void draw(const struct scene *scene, const struct tile *tile)
{
	const struct film *film = (const struct film *)scene;
	struct rect inside = rect_intersection(tile->area, film->projection.area);
	if (film->backdrop.surface.pixels)
		backdrop_draw_around(&film->backdrop, tile, inside);

	struct rect subtitled = rect_intersection(inside, film->subtitle_area), parts[4];
	rect_surround(inside, subtitled, parts);
	for (size_t i = 0; i < LENGTH_OF(parts); i++) {
		if (!rect_empty(parts[i])) {
			struct tile part = tile_part(tile, parts[i]);
			draw_picture(film, &part);
		}
	}
	if (!rect_empty(subtitled))
		draw_subtitled(film, tile, subtitled);
}

const struct scene_class video_class = {
	.key = "video",
	.summary = "a video, with its subtitles and sound",
	.config_size = sizeof(struct picture_config),
	.keys = video_key_groups,
	.create = create,
	.destroy = destroy,
	.prepare = prepare,
	.draw = draw,
	.set_on_plane = set_on_plane,
};
