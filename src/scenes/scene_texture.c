#include "scenes/scene_texture.h"

#include <math.h>
#include <stdlib.h>

#include "assets/listing.h"
#include "assets/picture.h"
#include "media/path.h"
#include "pixel/kernels.h"
#include "scenes/content/classes.h"
#include "scenes/content/picture_config.h"
#include "scenes/patterns.h"

/* The longest side of a texture that is not a poster. More would cost cache and show no more. */
#define TILE_SIDE 1024
#define SURFACE_SIDE 2048
#define POSTER_SIDE 4096

/* How much of a tile or a poster a logo may take. */
#define LOGO_SHARE 0.72f

static uint32_t opaque_background(const struct scene_setup *setup)
{
	return color_premultiply(setup->look->background) | COLOR_BLACK;
}

static int difference(uint32_t a, uint32_t b)
{
	return abs(color_red(a) - color_red(b)) + abs(color_green(a) - color_green(b)) +
	       abs(color_blue(a) - color_blue(b));
}

/* Whether the last of `length` pixels, `step` apart, meets the first as well as neighbours meet. */
static bool edges_meet(const uint32_t *pixels, ptrdiff_t step, int length, ptrdiff_t next_line,
                       int lines)
{
	if (length < 2)
		return true;
	int64_t across_seam = 0, beside_seam = 0;
	for (int line = 0; line < lines; line++) {
		const uint32_t *first = pixels + line * next_line, *last = first + (length - 1) * step;
		across_seam += difference(*first, *last);
		beside_seam += difference(first[0], first[step]) + difference(last[0], last[-step]);
	}
	return across_seam <= beside_seam + 6 * lines;
}

static bool tiles_by_itself(const struct surface *picture)
{
	return edges_meet(picture->pixels, 1, picture->width, picture->stride, picture->height) &&
	       edges_meet(picture->pixels, picture->stride, picture->height, 1, picture->width);
}

static struct size scaled(struct size size, float factor)
{
	return (struct size){max_int((int)lroundf((float)size.width * factor), 1),
	                     max_int((int)lroundf((float)size.height * factor), 1)};
}

/* `size`, made no longer than `side` either way. */
static struct size at_most(struct size size, int side)
{
	return scaled(size, min_float((float)side / (float)max_int(size.width, size.height), 1));
}

static struct size padded_size(struct size logo, enum texture_use use, struct size canvas)
{
	if (use == TEXTURE_USE_TILED) {
		int gap = (int)(sqrtf((float)logo.width * (float)logo.height) * (1 / LOGO_SHARE - 1));
		return (struct size){logo.width + gap, logo.height + gap};
	}
	float fit = max_float((float)logo.width / (float)canvas.width,
	                      (float)logo.height / (float)canvas.height);
	return scaled(canvas, fit / LOGO_SHARE);
}

static bool take_logo(struct scene_texture *loaded, const struct surface *logo,
                      enum texture_use use, const struct scene_setup *setup, struct error *error)
{
	struct size size = padded_size(surface_size(logo), use, setup->size);
	if (!texture_init(&loaded->texture, size,
	                  use == TEXTURE_USE_TILED ? TEXTURE_REPEAT : TEXTURE_MIRROR, true, error))
		return false;
	const struct surface *texels = &loaded->texture.levels[0];
	surface_fill(texels, opaque_background(setup));
	for (int y = 0; y < logo->height; y++) {
		uint32_t *row = surface_row(texels, y + (size.height - logo->height) / 2) +
		                (size.width - logo->width) / 2;
		pixel_kernels()->over(row, surface_row(logo, y), row, 255, logo->width);
	}
	return true;
}

static bool take_picture(struct scene_texture *loaded, const struct picture *picture,
                         enum texture_use use, const struct scene_setup *setup, struct error *error)
{
	const struct surface *surface = &picture->surface;
	loaded->opaque = picture->opaque || use != TEXTURE_USE_SURFACE;
	if (loaded->opaque && !picture->opaque)
		return take_logo(loaded, surface, use, setup, error);

	bool repeats =
		use == TEXTURE_USE_SURFACE || (use == TEXTURE_USE_TILED && tiles_by_itself(surface));
	if (!texture_init(&loaded->texture, surface_size(surface),
	                  repeats ? TEXTURE_REPEAT : TEXTURE_MIRROR, true, error))
		return false;
	surface_copy(&loaded->texture.levels[0], surface);
	return true;
}

static bool init_picture(struct scene_texture *loaded, const char *path, enum texture_use use,
                         const struct scene_setup *setup, struct error *error)
{
	int side = use == TEXTURE_USE_TILED ? TILE_SIDE : SURFACE_SIDE;
	struct picture_request request = {.path = path, .box = {side, side}, .fit = PICTURE_WITHIN};
	if (use == TEXTURE_USE_POSTER)
		request.box = at_most(setup->size, POSTER_SIDE);
	struct picture picture;
	if (!picture_load(&picture, setup->deps, &request, error))
		return false;

	/* A photo covers the canvas, for which one of another shape needs more pixels. */
	if (use == TEXTURE_USE_POSTER && picture.opaque &&
	    !size_equal(surface_size(&picture.surface), request.box)) {
		float cover = max_float((float)request.box.width / (float)picture.surface.width,
		                        (float)request.box.height / (float)picture.surface.height);
		request.box = at_most(scaled(surface_size(&picture.surface), cover), POSTER_SIDE);
		picture_finish(&picture);
		if (!picture_load(&picture, setup->deps, &request, error))
			return false;
	}
	bool taken = take_picture(loaded, &picture, use, setup, error);
	picture_finish(&picture);
	return taken;
}

bool scene_texture_init_pattern(struct scene_texture *loaded, const struct pattern *pattern,
                                uint32_t seed, int pixels, struct error *error)
{
	*loaded = (struct scene_texture){.aspect = 1, .opaque = true};
	int side = pattern_side(pattern, pixels);
	if (!texture_init(&loaded->texture, (struct size){side, side}, TEXTURE_REPEAT, true, error))
		return false;
	pattern_draw(pattern, seed, &loaded->texture.levels[0]);
	texture_update(&loaded->texture);
	return true;
}

static bool draw_first_frame(struct scene_texture *loaded, struct error *error)
{
	struct scene_frame frame = {.wall_trusted = true, .wait = true, .pool = pool_create(1, error)};
	if (!frame.pool)
		return false;
	frame.viewport = rect_of_size(loaded->live->size);
	const struct scene_report *report = scene_prepare(loaded->live, &frame);
	loaded->opaque = report->opaque && rect_equal(report->bounds, frame.viewport);
	scene_render(loaded->live, frame.viewport, &loaded->texture.levels[0], frame.pool);
	pool_destroy(frame.pool);

	/* Text on a plain ground repeats, and stays readable; a picture that fills it is mirrored. */
	if (loaded->texture.wrap == TEXTURE_MIRROR && !loaded->once && loaded->live->background &&
	    !loaded->live->report.opaque)
		loaded->texture.wrap = TEXTURE_REPEAT;
	return true;
}

static bool init_layer(struct scene_texture *loaded, const struct source *layer,
                       const struct media_item *item, enum texture_use use,
                       const struct scene_setup *setup, struct error *error)
{
	struct scene_setup inner = *setup;
	int side = min_int(min_int(setup->size.width, setup->size.height), TILE_SIDE);
	inner.size =
		use == TEXTURE_USE_POSTER ? at_most(setup->size, POSTER_SIDE) : (struct size){side, side};
	inner.stage = inner.size;
	inner.role = SCENE_ROLE_TEXTURE;
	inner.item = item;

	struct source source = *layer;
	if (use != TEXTURE_USE_SURFACE)
		source.look.background =
			color_over(color_premultiply(layer->look.background), opaque_background(setup));
	loaded->live = scene_create(&source, &inner, error);
	return loaded->live &&
	       texture_init(&loaded->texture, inner.size,
	                    use == TEXTURE_USE_SURFACE ? TEXTURE_REPEAT : TEXTURE_MIRROR, true,
	                    error) &&
	       draw_first_frame(loaded, error);
}

/* A video plays as a layer would that had it fill its area. */
static bool init_file(struct scene_texture *loaded, const char *path, enum texture_use use,
                      const struct scene_setup *setup, struct error *error)
{
	static const struct picture_config covering = {.fit = FIT_COVER};
	if (!path_names_video(path))
		return init_picture(loaded, path, use, setup, error);
	return init_layer(loaded, &(struct source){&image_class, &covering}, &(struct media_item){path},
	                  use, setup, error);
}

bool scene_texture_init(struct scene_texture *loaded, const struct texture_source *source,
                        enum texture_use use, uint32_t seed, const struct scene_setup *setup,
                        struct error *error)
{
	if (source->pattern)
		return scene_texture_init_pattern(loaded, source->pattern, seed,
		                                  min_int(setup->size.width, setup->size.height), error);
	*loaded = (struct scene_texture){.once = use == TEXTURE_USE_POSTER};
	bool made = source->path ? init_file(loaded, source->path, use, setup, error)
	                         : init_layer(loaded, source->layer, NULL, use, setup, error);
	if (!made) {
		scene_texture_finish(loaded);
		return false;
	}
	loaded->aspect =
		(float)loaded->texture.levels[0].width / (float)loaded->texture.levels[0].height;
	texture_update(&loaded->texture);
	return true;
}

void scene_texture_finish(struct scene_texture *loaded)
{
	scene_destroy(loaded->live);
	texture_finish(&loaded->texture);
	*loaded = (struct scene_texture){0};
}

bool scene_texture_sample(struct scene_texture *loaded, struct error *error)
{
	if (!loaded->live)
		return true;
	struct pool *pool = pool_create(1, error);
	if (!pool)
		return false;
	scene_sample(loaded->live, &loaded->texture.levels[0], pool);
	pool_destroy(pool);
	loaded->sampled = true;
	return true;
}

bool scene_texture_update(struct scene_texture *loaded, const struct scene_frame *frame)
{
	if (!loaded->live)
		return false;
	struct scene_frame whole = *frame;
	whole.turn = (struct hand_turn){0};
	whole.viewport = rect_of_size(loaded->live->size);
	whole.morph = (struct morph_partner){0};
	struct rect damage = scene_prepare(loaded->live, &whole)->damage;
	if (loaded->sampled)
		damage = whole.viewport;
	loaded->sampled = false;
	if (rect_empty(damage))
		return false;
	struct surface part = surface_part(&loaded->texture.levels[0], damage);
	scene_render(loaded->live, damage, &part, frame->pool);
	texture_update(&loaded->texture);
	return true;
}

int64_t scene_texture_still_ns(const struct scene_texture *loaded)
{
	return loaded->live ? loaded->live->shown.still_ns : TIME_NEVER;
}
