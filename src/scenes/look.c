#include "scenes/look.h"

#include "assets/picture.h"
#include "scenes/scene.h"

/* A moving source is sampled this many times, a few seconds apart. */
#define SAMPLE_MOMENTS 3
#define SAMPLE_INTERVAL_NS (3 * NS_PER_S)

static const char *const color_counts[] = {
	[LOOK_TRUE_COLOR] = "true",
	[LOOK_256_COLORS] = "256",
	NULL,
};

#define AT(member) offsetof(struct look, member)

const struct key look_keys[] = {
	{"resolution", &key_size, AT(resolution), NULL, "draw this small, and enlarge with hard pixels",
     1, CANVAS_MAX_SIDE},
	{"soften", &key_switch, AT(soften), "no", "blur by half a pixel"},
	{"deinterlace", &key_switch, AT(deinterlace), "no", "rebuild odd rows from their neighbours"},
	{"colors", &key_choice, AT(colors), "true", "true colour, or a palette",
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
	}
	return palette_create(&recipe, error);
}
