#include "scenes/look.h"

#include <stdlib.h>

#include "assets/picture.h"
#include "base/random.h"
#include "scenes/background.h"
#include "scenes/scene.h"

/* A moving source is sampled this many times, a few seconds apart. */
#define SAMPLE_MOMENTS 3
#define SAMPLE_INTERVAL_NS (3 * NS_PER_S)
#define USER_SAMPLE_SIZE ((struct size){192, 108})

static const char *const color_counts[] = {
	[LOOK_TRUE_COLOR] = "true",
	[LOOK_256_COLORS] = "256",
	NULL,
};

#define AT(member) offsetof(struct look, member)

const struct key look_keys[] = {
	{"gradient", &key_gradient_course, AT(gradient.course), "180",
     "how a background of several colours runs: degrees, or radial"},
	{"padding", &key_padding, AT(box.padding), NULL, "room between the edges and the source"},
	{"resolution", &key_size, AT(resolution), NULL, "draw this small, and enlarge with hard pixels",
     1, CANVAS_MAX_SIDE},
	{"soften", &key_switch, AT(soften), "no", "blur by half a pixel"},
	{"deinterlace", &key_optional_switch, AT(deinterlace), NULL,
     "rebuild odd rows from their neighbours"},
	{"colors", &key_choice, AT(colors), "true", "true for every colour, or 256 for a palette",
     .choices = color_counts},
	{"palette", &key_path, AT(palette), NULL, "an indexed picture whose 256 colours to use"},
	{"light-levels", &key_integer, AT(light_levels), "32", "steps of light with 256 colours", 2,
     PALETTE_MAX_LEVELS},
	{"dither", &key_switch, AT(dither), "no", "dither with 256 colours"},
	{0},
};

bool scene_sample(struct scene *scene, const struct surface *samples, struct pool *pool)
{
	bool still = true;
	struct scene_frame frame = {
		.wall_trusted = true,
		.wait = true,
		.viewport = rect_of_size(scene->size),
		.pool = pool,
	};
	for (int moment = 0; moment < SAMPLE_MOMENTS; moment++) {
		frame.time_ns = moment * SAMPLE_INTERVAL_NS;
		still &= scene_prepare(scene, &frame)->still_ns == TIME_NEVER;
		for (int i = moment; i < samples->height; i += SAMPLE_MOMENTS) {
			int y = (2 * i + 1) * scene->size.height / (2 * samples->height);
			struct surface row = surface_part(samples, (struct rect){0, i, samples->width, 1});
			scene_render(scene, (struct rect){0, y, samples->width, 1}, &row, pool);
		}
	}
	return still;
}

/* One of the slide's own colours, under some of its light. */
static uint32_t color_under(const struct palette_recipe *recipe, struct random *random)
{
	if (recipe->swatch_count == 0)
		return recipe->background | COLOR_BLACK;
	const struct swatch *swatch =
		&recipe->swatches[random_below(random, (uint32_t)recipe->swatch_count)];
	const uint32_t *row =
		surface_row(&swatch->surface, (int)random_below(random, swatch->surface.height));
	uint32_t color = row[random_below(random, swatch->surface.width)] | COLOR_BLACK;
	const struct lighting *lighting = &recipe->lighting;
	int light = (int)random_between(random, lighting->darkest, lighting->brightest);
	return swatch->unlit || random_below(random, 2) ? color
	                                                : lighting_apply(lighting, color, light);
}

/* Draws the layer on `samples`, and returns how many colours it makes, which then come first. */
static int sample_user(const struct palette_user *user, const struct palette_recipe *recipe,
                       const struct scene_setup *setup, const struct surface *samples,
                       struct pool *pool)
{
	struct source source = *user->source;
	source.look.colors = LOOK_TRUE_COLOR;
	struct scene_setup small = {USER_SAMPLE_SIZE,   USER_SAMPLE_SIZE,        SCENE_ROLE_TEXTURE,
	                            setup->duration_ns, .locale = setup->locale, .deps = setup->deps};
	/* A layer that fails is reported when it is made to be shown. */
	struct error ignored;
	struct scene *scene = scene_create(&source, &small, &ignored);
	if (!scene)
		return 0;
	scene_sample(scene, samples, pool);
	scene_destroy(scene);

	struct random random = {0};
	int count = 0;
	for (int i = 0; i < samples->width * samples->height; i++) {
		uint32_t top = surface_row(samples, i / samples->width)[i % samples->width];
		if (top == 0)
			continue;
		/* The mid-colour table needs the layer's own colours as well as the mixed ones. */
		uint32_t under = color_under(recipe, &random), color = color_over(top, under);
		samples->pixels[count] =
			user->half_clear && count % 4 ? color_mix(color, under, 128) : color;
		count++;
	}
	return count;
}

/* Serves the layers too: each as much as the slide itself, or if it is half clear, three times. */
static struct palette *create_shared_palette(const struct palette_recipe *own,
                                             const struct scene_setup *setup, struct error *error)
{
	const struct look *look = setup->look;
	const struct size size = USER_SAMPLE_SIZE;
	struct palette_recipe shared = *own;
	struct swatch *swatches =
		allocate(own->swatch_count + look->palette_user_count, sizeof(*swatches), error);
	uint32_t *pixels =
		allocate(look->palette_user_count, sizeof(*pixels) * size.width * size.height, error);
	struct pool *pool = pool_create(1, error);
	struct palette *palette = NULL;
	if (swatches && pixels && pool) {
		float weight = 1e-6f;
		for (size_t i = 0; i < own->swatch_count; i++) {
			swatches[i] = own->swatches[i];
			weight += swatches[i].weight;
		}
		for (size_t i = 0; i < look->palette_user_count; i++) {
			const struct palette_user *user = &look->palette_users[i];
			struct surface samples = {pixels + i * size.width * size.height, size.width,
			                          size.height, size.width};
			int count = sample_user(user, own, setup, &samples, pool);
			if (count > 0)
				swatches[shared.swatch_count++] =
					(struct swatch){{samples.pixels, count, 1, count},
				                    user->half_clear ? 3 * weight : weight,
				                    .unlit = true};
		}
		shared.swatches = swatches;
		palette = palette_create(&shared, error);
	}
	pool_destroy(pool);
	free(pixels);
	free(swatches);
	return palette;
}

struct palette *scene_create_palette(const struct scene_setup *setup, const struct swatch *swatches,
                                     size_t swatch_count, struct lighting lighting,
                                     struct error *error)
{
	const struct look *look = setup->look;
	uint32_t fixed[PALETTE_SIZE];
	struct palette_recipe recipe = {
		.swatches = swatches,
		.swatch_count = swatch_count,
		.background = color_premultiply(look->background),
		.lighting = lighting,
		.level_count = look->light_levels,
	};
	if (look->palette) {
		if (!picture_load_palette(setup->deps, look->palette, fixed, &recipe.fixed_count, error))
			return NULL;
		recipe.fixed_colors = fixed;
	} else if (look->palette_user_count > 0) {
		return create_shared_palette(&recipe, setup, error);
	}
	return palette_create(&recipe, error);
}
