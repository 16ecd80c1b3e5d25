/* Transitions that treat every pixel alike. */

#include "pixel/kernels.h"
#include "scenes/transitions/transitions.h"

static void mix_rows(const struct tile *tile, const struct surface *from, const struct surface *to,
                     int weight)
{
	const struct pixel_kernels *kernels = pixel_kernels();
	struct surface out = tile_surface(tile);
	for (int y = 0; y < out.height; y++)
		(tile->on_panel ? kernels->stream_mix : kernels->mix)(
			surface_row(&out, y), surface_row(from, y), surface_row(to, y), weight, out.width);
}

static int weight_of(float share)
{
	return (int)(share * 256 + 0.5f);
}

void transition_crossfade(const struct transition *transition, const struct tile *tile, float share)
{
	int weight = weight_of(share);
	struct scratch scratch = tile->scratch;
	struct surface from = transition->fetch(
		transition->context, weight < 256 ? SIDE_OUTGOING : SIDE_INCOMING, tile->area, &scratch);
	struct surface to = from;
	if (weight > 0 && weight < 256)
		to = transition->fetch(transition->context, SIDE_INCOMING, tile->area, &scratch);
	mix_rows(tile, &from, &to, weight);
}

static void draw_fade(const struct transition *transition, const struct tile *tile)
{
	transition_crossfade(transition, tile, transition->progress);
}

/* The sides have one shape, so only their textures and captions are left to dissolve. */
static void draw_morph(const struct transition *transition, const struct tile *tile)
{
	float progress = transition->progress;
	transition_crossfade(transition, tile,
	                     transition->morphing ? smoothstep(0.3f, 0.7f, progress) : progress);
}

static void draw_dip(const struct transition *transition, const struct tile *tile)
{
	struct scratch scratch = tile->scratch;
	struct surface color = {scratch_take(&scratch, tile->area.width * sizeof(uint32_t)),
	                        .stride = 0};
	pixel_kernels()->fill(color.pixels, transition->color, tile->area.width);
	enum side side = transition->progress < 0.5f ? SIDE_OUTGOING : SIDE_INCOMING;
	struct surface slide = transition->fetch(transition->context, side, tile->area, &scratch);
	mix_rows(tile, &color, &slide,
	         weight_of(smoothstep(0, 0.5f, fabsf(transition->progress - 0.5f))));
}

const struct transition_class transition_fade = {"fade", "dissolve one slide into the other",
                                                 draw_fade};

const struct transition_class transition_morph = {
	"morph", "bend one grid effect into the other, or else fade", draw_morph, .morphs = true};

const struct transition_class transition_dip = {"dip", "fade through a colour", draw_dip};
